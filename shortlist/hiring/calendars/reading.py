"""Fetching a host's calendar: when it is connected, every few minutes, and at a booking."""

import asyncio
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from urllib.parse import urlsplit

from shortlist.engine import signing
from shortlist.engine.errors import Invalid
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Database, Tx
from shortlist.engine.subjects import Polled
from shortlist.engine.web.addresses import web_address
from shortlist.engine.web.client import Client
from shortlist.hiring.calendars import busy_cache
from shortlist.hiring.calendars.tables import Calendar, Interval

MOST_SECONDS = 30
# An applicant is waiting for the page, and the last copy is at most a few minutes old.
MOST_SECONDS_AT_A_BOOKING = 8
_LONGEST_ADDRESS = 2000
# Microsoft 365 answers with a 500 for many published calendars unless it is asked by a browser.
_BROWSER = (
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko)"
    " Chrome/139.0.0.0 Safari/537.36"
)
# Not the loop's own, which it would wait for even after the time limit.
_THREADS = ThreadPoolExecutor(4, "calendar")


async def connect(
    database: Database, host: Reviewer, typed: str, *, may_be_private: bool = False
) -> Calendar:
    """An address that cannot be read is refused, and any earlier one stays."""
    address, began_at = _address(typed), database.clock()
    try:
        found = await _read(address, may_be_private, host, began_at, MOST_SECONDS)
    except Failure as failure:
        raise Invalid({"address": f"The calendar could not be read. {failure.reason}"}) from None
    calendar = Calendar(
        reviewer_id=host.id,
        sealed_address=signing.seal(database.settings, address),
        site=urlsplit(address).hostname or "",
        may_be_private=may_be_private,
        busy=found,
        read_at=began_at,
    )
    await database.do(busy_cache.connect, calendar)
    return calendar


async def look_again(database: Database, hosts: Sequence[Reviewer]) -> None:
    """Just before a booking, which then goes by the copies."""
    await asyncio.gather(*(refresh(database, one.id, MOST_SECONDS_AT_A_BOOKING) for one in hosts))


async def refresh(database: Database, host_id: str, seconds: float = MOST_SECONDS) -> Polled:
    def stored(tx: Tx) -> tuple[Calendar | None, Reviewer | None]:
        return busy_cache.of(tx, host_id), tx.get(Reviewer, host_id)

    (calendar, host), began_at = await database.ask(stored), database.clock()
    if calendar is None or host is None:
        return Polled(found="No calendar is connected.")
    if host.removed_at:
        await database.do(busy_cache.disconnect, host_id)
        return Polled(found="Its host has left, so the calendar is forgotten.")
    try:
        if (address := signing.unseal(database.settings, calendar.sealed_address)) is None:
            raise Failure(Kind.PERMANENT, "The installation's secret key has changed.")
        found = await _read(address, calendar.may_be_private, host, began_at, seconds)
    except Failure as failure:
        await database.do(busy_cache.keep_problem, calendar, failure.reason, began_at)
        said, is_news = f"The last copy stays. {failure.reason}", calendar.problem is None
    else:
        await database.do(busy_cache.keep, calendar, found, began_at)
        said, is_news = "The calendar was read.", calendar.problem is not None
    again_at = database.settings.calendar_every.after(database.clock())
    return Polled(found=said, read_again_at=again_at, is_news=is_news)


async def _read(
    address: str, may_be_private: bool, host: Reviewer, now: datetime, seconds: float
) -> list[Interval]:
    # Imported here, so that an installation with no calendar does not hold its libraries.
    from shortlist.hiring.calendars.busy import busy_times

    try:
        async with (
            asyncio.timeout(seconds),
            Client("a host's busy times", browser=_BROWSER) as client,
        ):
            file = (await client.get(address, may_be_private=may_be_private)).body
            parsing = _THREADS.submit(busy_times, file, host.email, now)
            return await asyncio.wrap_future(parsing)
    except TimeoutError:
        raise Failure(Kind.PASSING, "It took too long to read.") from None


def _address(typed: str) -> str:
    if len(typed) > _LONGEST_ADDRESS:
        raise Invalid({"address": f"An address has at most {_LONGEST_ADDRESS} characters."})
    try:
        # iCloud gives a webcal address, which is an ordinary one under another name.
        return web_address(re.sub(r"(?i)^webcals?://", "https://", typed.strip()))
    except ValueError as error:
        raise Invalid({"address": str(error)}) from None
