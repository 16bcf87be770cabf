"""Ports for servers that are told a number, because they cannot be handed a socket."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def reserved(preferred: int = 0) -> Iterator[int]:
    """Holds a port while the block runs: the preferred one if it is free, or else any other.

    The port is bound and never listened on. So the kernel gives it to nobody who asks for any free
    port, while a server that names it, with the usual SO_REUSEADDR, can start on it at any time.
    """
    with socket.socket() as holder, socket.socket(type=socket.SOCK_DGRAM) as claim:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            if preferred:
                # Two processes could both hold this TCP port, but only one gets it for UDP.
                claim.bind(("127.0.0.1", preferred))
            holder.bind(("", preferred))
        except OSError:
            claim.close()
            holder.bind(("", 0))
        yield holder.getsockname()[1]
