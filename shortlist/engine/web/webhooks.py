"""Posts one message, signed as Standard Webhooks says."""

import asyncio
from datetime import UTC, datetime, timedelta
from importlib.metadata import version

import httpx2
from standardwebhooks import Webhook

from shortlist.engine.failures import Blame, Failure, Kind, retry_after

_RECEIVER = "Only events wait: the receiver at SHORTLIST_EVENTS_URL"
_IS_DOWN = (408, 429, 502, 503, 504)


def new_client() -> httpx2.AsyncClient:
    """It follows no redirect, which would turn a POST into a GET that seems to succeed."""
    headers = {"User-Agent": f"Shortlist/{version('shortlist')}"}
    return httpx2.AsyncClient(headers=headers, timeout=None)


async def post(
    client: httpx2.AsyncClient, url: str, secret: str, id: str, body: str, within: timedelta
) -> Failure | None:
    """None if it was taken. A failure holds neither the address nor anything of the reply."""
    now = datetime.now(UTC)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(id, now, body),
    }
    try:
        async with (
            asyncio.timeout(within.total_seconds()),
            client.stream("POST", url, content=body, headers=headers) as response,
        ):
            async for _ in response.aiter_raw():
                pass  # Only a reply that is read to its end leaves the connection fit for reuse.
    except TimeoutError:
        return _down("took too long to answer", "timeout")
    except (httpx2.HTTPError, OSError) as error:
        return _down("could not be reached", type(error).__name__)
    return None if response.is_success else _refusal(response)


def _down(what: str, code: str, wait: timedelta | None = None) -> Failure:
    return Failure(Kind.PASSING, f"{_RECEIVER} {what}.", wait, blame=Blame.PROVIDER, code=code)


def _refusal(response: httpx2.Response) -> Failure:
    status, code = response.status_code, str(response.status_code)
    if status in _IS_DOWN:
        wait = retry_after(response.headers)
        return _down("is not taking events", code, wait)
    if status in (401, 403):
        reason = f"{_RECEIVER} refuses events. Check that it has SHORTLIST_EVENTS_SECRET."
        return Failure(Kind.FAULT, reason, code=code)
    if status < 400 or status in (405, 410):
        reason = f"{_RECEIVER} has moved, or takes no posts. Check the address."
        return Failure(Kind.FAULT, reason, code=code)
    reason = f"{_RECEIVER} answers events with an error."
    return Failure(Kind.PASSING, reason, blame=Blame.UNCLEAR, code=code)
