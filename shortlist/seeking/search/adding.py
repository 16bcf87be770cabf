"""Brings in one posting by its address."""

from collections.abc import Callable

from shortlist.engine.errors import Refused
from shortlist.engine.failures import Failure
from shortlist.engine.store.database import Database
from shortlist.seeking.postings.single import fetch_posting
from shortlist.seeking.search import keeping, rows
from shortlist.seeking.web.fetcher import Fetcher


async def add_at(
    database: Database, url: str, open_fetcher: Callable[[], Fetcher] = Fetcher
) -> tuple[str, bool]:
    """Returns the posting's id, and whether it is new."""
    await database.ask(rows.search)
    try:
        async with open_fetcher() as fetcher:
            origin, posting = await fetch_posting(fetcher, url)
    except Failure as failure:
        raise Refused(failure.reason) from None
    return await database.do(keeping.add_by_hand, posting, origin)
