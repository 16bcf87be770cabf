"""One try at one page of one source. Its row says whether, and when, there is another."""

import asyncio
import logging

from sqlalchemy.exc import OperationalError
from temporalio import activity

from activities.engine.base import Activities, minutes, slow
from shortlist.engine import logs
from shortlist.engine.errors import NotFound, Refused
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.store.database import Database
from shortlist.seeking.postings.paging import fetch_page
from shortlist.seeking.postings.source import NO_POSTING, find_source
from shortlist.seeking.search import fetching
from shortlist.seeking.search.fetching import Fetched, PageRequest
from shortlist.seeking.web.fetcher import Fetcher

log = logging.getLogger(__name__)

# Less than the activity's own limit, since Temporal would try it again without end.
LONGEST_PAGE_SECONDS = 25 * 60


class Fetching(Activities):
    def __init__(self, database: Database, fetcher: Fetcher) -> None:
        super().__init__(database)
        self._fetcher = fetcher

    @activity.defn
    @slow(minutes(30))
    async def fetch_source(self, source_id: str) -> Fetched:
        if (request := await self._database.ask(fetching.next_request, source_id)) is None:
            return Fetched(found="It is not due.")
        try:
            return await self._fetch(request)
        except (NotFound, OperationalError):
            raise
        except Exception as error:
            failure = as_failure(error, source_id)
        pause = await self._do(fetching.fail, request, failure)
        return Fetched(found=failure.reason, retry_after=pause)

    async def _fetch(self, request: PageRequest) -> Fetched:
        async with asyncio.timeout(LONGEST_PAGE_SECONDS):
            source = request.source or await find_source(self._fetcher, request.url)
            page = await fetch_page(
                self._fetcher, source, request.cursor, since=request.since, known=request.known
            )
        return await self._do(fetching.keep_page, request, source, page)


def as_failure(error: Exception, source_id: str) -> Failure:
    """Any error that one source's data causes must not stop the other sources."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, Refused):
        # Its own words can name addresses, which would then enter the history.
        return Failure(Kind.PERMANENT, f"It leads to no single board. {NO_POSTING}")
    if isinstance(error, TimeoutError):
        return Failure(Kind.PERMANENT, "The site took too long to read.")
    log.error("A source could not be read.", exc_info=error, extra=logs.fields(source=source_id))
    return Failure(Kind.PERMANENT, "Shortlist could not read this source. Its log says where.")
