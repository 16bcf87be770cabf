"""The one way in which the job search uses the web."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from importlib.metadata import version
from typing import Any, Self
from urllib.parse import urljoin

import httpx2
from protego import Protego
from pydantic import BaseModel

from shortlist.engine.failures import Failure, Kind
from shortlist.seeking.web import trouble
from shortlist.seeking.web.addresses import forbidden, is_web, origin
from shortlist.seeking.web.guard import keep_public

MAX_BYTES = 50 * 1024 * 1024
MAX_SECONDS = 60
MAX_REDIRECTS = 5
# A longer wait is handed back as `retry_after`, so that a durable timer can keep it.
LONGEST_WAIT_SECONDS = 35
_ROBOTS_LAST_SECONDS = 3600
_ROBOTS_BYTES = 500 * 1024
_NAME = "Shortlist"
_HEADERS = {
    "User-Agent": f"{_NAME}/{version('shortlist')} (one person's job search)",
    "Accept": "*/*",
    "Accept-Encoding": "gzip",
}


@dataclass(frozen=True)
class Terms:
    """How a site may be read."""

    pace: float = 0.25  # The seconds from one request's start to the next one's.
    at_once: int = 8
    rest: timedelta = timedelta()  # The least time between sweeps, which the caller keeps.
    robots: bool = False  # It is for pages, and not for an interface that is made for programs.
    well_known: bool = True  # Its name surely exists, so a failure to find it is this computer's.


PAGES = Terms(pace=0.5, at_once=2, robots=True, well_known=False)


class Validators(BaseModel, frozen=True):
    """What lets a site answer that nothing has changed."""

    etag: str | None = None
    last_modified: str | None = None
    good_until: datetime | None = None  # An ordinary page's are used only before this.


@dataclass(frozen=True)
class Reply:
    url: str  # After any redirects.
    body: bytes
    charset: str | None
    validators: Validators
    unchanged: bool


@dataclass
class _Host:
    places: asyncio.Semaphore
    line: asyncio.Lock = field(default_factory=asyncio.Lock)
    free_at: float = 0
    reading_robots: asyncio.Lock = field(default_factory=asyncio.Lock)
    robots: Protego = field(default_factory=lambda: Protego.parse(""))
    robots_until: float = 0

    @asynccontextmanager
    async def turn(self, pace: float) -> AsyncIterator[None]:
        async with self.places:
            async with self.line:
                while (wait := self.free_at - time.monotonic()) > 0:
                    if wait > LONGEST_WAIT_SECONDS:
                        reason = "The site asked to be left alone for a while."
                        raise Failure(Kind.PASSING, reason, timedelta(seconds=wait))
                    await asyncio.sleep(wait)
                self.hold(pace)
            yield

    def hold(self, seconds: float) -> None:
        self.free_at = max(self.free_at, time.monotonic() + seconds)


def _transport() -> httpx2.AsyncBaseTransport:
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=32)
    return httpx2.AsyncHTTPTransport(limits=limits)


class Fetcher:
    """Share one in a process, since it is what remembers each host's pace. It never retries."""

    def __init__(
        self,
        transport: Callable[[], httpx2.AsyncBaseTransport] = _transport,
        *,
        time_limit: float = MAX_SECONDS,
    ) -> None:
        # With one pool, a stranger's link could reuse a connection that the guard never saw.
        self._typed, self._guarded = transport(), transport()
        self._time_limit = time_limit
        self._hosts: dict[str, _Host] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._typed.aclose()
        await self._guarded.aclose()

    async def get(
        self, url: str, terms: Terms, *, typed: bool = False, since: Validators | None = None
    ) -> Reply:
        """Raises `Failure`. Only an address on an origin that she `typed` may be private."""
        for _ in range(MAX_REDIRECTS + 1):
            if not is_web(url):
                raise Failure(Kind.PERMANENT, "A link or redirect is not a web address.")
            if reason := forbidden(url):
                raise Failure(Kind.PERMANENT, reason)
            host = self._hosts.setdefault(origin(url), _Host(asyncio.Semaphore(terms.at_once)))
            pace = await self._ask_robots(host, url, terms, typed) if terms.robots else terms.pace
            try:
                async with host.turn(pace), asyncio.timeout(self._time_limit):
                    answer = await self._send(host, url, typed, since or Validators())
            except (httpx2.HTTPError, OSError, UnicodeError) as error:
                raise trouble.from_error(error, name_exists=terms.well_known) from None
            if isinstance(answer, Reply):
                return answer
            typed = typed and is_web(answer) and origin(answer) == origin(url)
            url = answer
        raise Failure(Kind.PERMANENT, "The site redirects without end.")

    async def post(
        self,
        url: str,
        fields: Mapping[str, str],
        files: Mapping[str, tuple[str, bytes]],
        *,
        typed: bool,
        deadline: float,
    ) -> tuple[int, Mapping[str, str], bytes]:
        """The status, headers and body. No redirect is followed, since she approved this address.

        Raises `Failure`, which is `IN_DOUBT` once any of the request can have left.
        """
        has_left = False

        async def watch(event: str, details: dict[str, Any]) -> None:
            nonlocal has_left
            has_left |= event.endswith("send_request_headers.started")
            if not typed:
                await keep_public(event, details)

        if asyncio.get_running_loop().time() >= deadline:
            raise Failure(Kind.PASSING, "The worker stalled before the application left.")
        request = httpx2.Request(
            "POST", url, headers=_HEADERS, data=fields, files=files, extensions={"trace": watch}
        )
        transport = self._typed if typed else self._guarded
        try:
            async with asyncio.timeout_at(deadline):
                async with aclosing(await transport.handle_async_request(request)) as response:
                    return response.status_code, response.headers, await _body(response)
        except (httpx2.HTTPError, OSError, UnicodeError, Failure) as error:
            if has_left:
                raise Failure(Kind.IN_DOUBT, "The site never said whether it took it.") from None
            if isinstance(error, Failure):
                raise
            raise trouble.from_error(error, name_exists=False) from None

    async def _send(self, host: _Host, url: str, typed: bool, since: Validators) -> Reply | str:
        """The reply, or the address to which it redirects."""
        asked = {"If-None-Match": since.etag, "If-Modified-Since": since.last_modified}
        conditions = {name: value for name, value in asked.items() if value and value.isascii()}
        extensions = {} if typed else {"trace": keep_public}
        request = httpx2.Request("GET", url, headers=_HEADERS | conditions, extensions=extensions)
        transport = self._typed if typed else self._guarded
        async with aclosing(await transport.handle_async_request(request)) as response:
            headers = response.headers
            if response.has_redirect_location:
                return _joined(url, headers["Location"])
            unchanged = response.status_code == 304 and bool(conditions)
            if response.status_code != 200 and not unchanged:
                failure = trouble.from_status(response)
                host.hold((failure.retry_after or timedelta()).total_seconds())
                raise failure
            now = Validators(etag=headers.get("ETag"), last_modified=headers.get("Last-Modified"))
            return Reply(url, await _body(response), response.charset_encoding, now, unchanged)

    async def _ask_robots(self, host: _Host, url: str, terms: Terms, typed: bool) -> float:
        """The pace that the site asks for, if it allows this page to be read at all."""
        async with host.reading_robots:
            if time.monotonic() >= host.robots_until:
                plain = replace(terms, robots=False)
                try:
                    rules = (await self.get(urljoin(url, "/robots.txt"), plain, typed=typed)).body
                except Failure as failure:
                    # RFC 9309: missing rules allow everything, and unreachable ones nothing.
                    if failure.kind is not Kind.PERMANENT:
                        raise
                    rules = b""
                host.robots = Protego.parse(rules[:_ROBOTS_BYTES].decode("utf-8-sig", "replace"))
                host.robots_until = time.monotonic() + _ROBOTS_LAST_SECONDS
        if not host.robots.can_fetch(url, _NAME):
            reason = "The site's robots.txt asks programs not to read this. Paste a posting's text."
            raise Failure(Kind.PERMANENT, reason)
        return max(terms.pace, host.robots.crawl_delay(_NAME) or 0)


def too_large() -> Failure:
    return Failure(Kind.PERMANENT, f"The reply is larger than {MAX_BYTES // 2**20} MB.")


def _joined(url: str, location: str) -> str:
    try:
        return urljoin(url, location)
    except ValueError:
        return ""


async def _body(response: httpx2.Response) -> bytes:
    if int(response.headers.get("Content-Length", 0)) > MAX_BYTES:
        raise too_large()
    chunks, size = [], 0
    # These are unpacked a megabyte at a time, so the limit holds for a compressed reply too.
    async for chunk in response.aiter_bytes():
        size += len(chunk)
        if size > MAX_BYTES:
            raise too_large()
        chunks.append(chunk)
    return b"".join(chunks)
