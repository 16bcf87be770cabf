"""Keeps an address that came from someone else's data out of our own network."""

import asyncio
import socket
from typing import Any

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.web.addresses import is_public

_PRIVATE = "A link or redirect leads to a private address, so it was not followed."


async def keep_public(event: str, details: dict[str, Any]) -> None:
    """A request's `trace` extension, which is told of each connection before it is used."""
    if event == "connection.connect_tcp.started":
        if not all(map(is_public, await resolve(details["host"]))):
            raise Failure(Kind.PERMANENT, _PRIVATE)
    elif event == "connection.connect_tcp.complete":
        # A name can give one address when it is checked and another when it is dialled.
        stream = details["return_value"]
        if not is_public(stream.get_extra_info("server_addr")[0]):
            await stream.aclose()
            raise Failure(Kind.PERMANENT, _PRIVATE)


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]
