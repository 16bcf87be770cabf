"""Turns a failed request into a `Failure` that holds no address and nothing of the reply."""

import errno
import socket
import ssl
from collections.abc import Iterator
from datetime import timedelta

import httpx2

from shortlist.engine.failures import Failure, Kind, retry_after

BOT_CHECK = "The site answers with a check for bots, which Shortlist does not work around."
_BOT_CHECK_HEADERS = ("cf-mitigated", "x-amzn-waf-action")  # Cloudflare's and Amazon's.


class Offline(Failure):
    """No source is to blame, so it should cost none of them a try."""

    def __init__(self) -> None:
        super().__init__(Kind.FAULT, "This computer seems to be offline.")


class Gone(Failure):
    def __init__(self, status: int) -> None:
        super().__init__(Kind.PERMANENT, f"Nothing is at this address ({status}). Check it.")


class BotCheck(Failure):
    """It is never tried again at once, nor in any other guise."""

    def __init__(self) -> None:
        super().__init__(Kind.PERMANENT, BOT_CHECK)


class Denied(Failure):
    def __init__(self, status: int) -> None:
        super().__init__(Kind.PERMANENT, f"The site refused the request ({status}).")


class TooMany(Failure):
    def __init__(self, wait: timedelta | None) -> None:
        super().__init__(Kind.PASSING, "The site asked for fewer requests (429).", wait)


def from_status(response: httpx2.Response) -> Failure:
    status = response.status_code
    if any(header in response.headers for header in _BOT_CHECK_HEADERS):
        return BotCheck()
    if status in (404, 410):
        return Gone(status)
    wait = retry_after(response.headers)
    if status == 429:
        return TooMany(wait)
    if status >= 500 or status == 408 or wait:
        return Failure(Kind.PASSING, f"The site is in trouble ({status}).", wait)
    return Denied(status)


def from_error(error: BaseException, *, name_exists: bool) -> Failure:
    """Some systems say "no such name" when offline, which shows if the name surely exists."""
    for cause in _causes(error):
        if isinstance(cause, socket.gaierror):
            if name_exists or cause.errno == socket.EAI_AGAIN:
                return Offline()
            return Failure(Kind.PASSING, "No site of this name was found. Check its spelling.")
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Failure(Kind.PERMANENT, "The site's certificate cannot be trusted.")
        if _has_no_network(cause):
            return Offline()
    if isinstance(error, TimeoutError | httpx2.TimeoutException):
        return Failure(Kind.PASSING, "The site took too long to answer.")
    if isinstance(error, httpx2.ConnectError):
        return Failure(Kind.PASSING, "The site could not be reached.")
    return Failure(Kind.PASSING, "The site's reply broke off or was damaged.")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _has_no_network(error: BaseException) -> bool:
    # Each address of a host is tried, and many networks have no route to the IPv6 ones.
    if isinstance(error, BaseExceptionGroup):
        return all(map(_has_no_network, error.exceptions))
    return isinstance(error, OSError) and error.errno in (errno.ENETUNREACH, errno.ENETDOWN)
