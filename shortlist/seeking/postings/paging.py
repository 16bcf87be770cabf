"""Reading a source one page at a time, so that a workflow can stop and resume between pages."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field, replace

import httpx2
from pydantic import BaseModel

from shortlist.engine.failures import Failure, Kind
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import MISSHAPEN
from shortlist.seeking.postings.identity import finished
from shortlist.seeking.postings.listing import Contents, contents
from shortlist.seeking.postings.posting import Posting, digest
from shortlist.seeking.postings.source import NO_POSTING, Source
from shortlist.seeking.postings.sources import PAGE
from shortlist.seeking.web.fetcher import Fetcher, Validators
from shortlist.seeking.web.trouble import Gone, Offline

PAGE_SIZE = 100
MAX_PAGES = 100
EMPTY = "This board lists nothing. If the company is hiring, check its spelling in the address."
PARTIAL = "This site has more pages of postings than were read. Add each page as a source."


class Cursor(BaseModel, frozen=True):
    """Numbers and a digest only, so that a workflow may hold it."""

    page: int = 0
    offset: int = 0
    total: int | None = None
    last: str = ""  # The digest of the page before.
    shifted: bool = False  # The listing changed under us, so a posting may have slipped past.


@dataclass(frozen=True)
class Page:
    postings: list[Posting] = field(default_factory=list)  # Those that are new or changed.
    listed: set[str] = field(default_factory=set)  # Every identity on the page, changed or not.
    malformed: int = 0  # Could not be read. They count as listed, and are tried next time.
    next: Cursor | None = None
    whole: bool = False  # This was the last page, and whatever no page listed is closed.
    unchanged: bool = False  # The source says that all is as it was, so nothing is listed here.
    validators: Validators | None = None  # To store in place of the last ones, even if None.
    note: str | None = None  # For her to see beside the source.


async def fetch_page(
    fetcher: Fetcher,
    source: Source,
    cursor: Cursor | None = None,
    *,
    since: Validators | None = None,
    known: Mapping[str, str] = {},
) -> Page:
    """Raises `Failure`. `known` has the stamp of each of the source's postings, by identity."""
    page = await fetch_summaries(fetcher, source, cursor, since)
    fresh = [posting for posting in page.postings if known.get(posting.identity) != posting.stamp]
    if not source.format.text_in_detail:
        return replace(page, postings=fresh)
    details = await asyncio.gather(
        *(fetch_detail(fetcher, source, posting) for posting in fresh), return_exceptions=True
    )
    failures = [detail for detail in details if isinstance(detail, BaseException)]
    for failure in failures:
        if isinstance(failure, Offline) or not isinstance(failure, Failure):
            raise failure
    gone = {p.identity for p, detail in zip(fresh, details, strict=True) if detail is None}
    read = [detail for detail in details if isinstance(detail, Posting)]
    if fresh and not read and len(fresh) == len(page.postings):
        if failures:
            raise failures[0]
        if source.format is PAGE:
            raise Failure(Kind.PERMANENT, NO_POSTING)
    return replace(
        page,
        postings=read,
        listed=page.listed - gone,
        malformed=page.malformed + len(failures),
        validators=None if failures else page.validators,
    )


async def fetch_pages(fetcher: Fetcher, source: Source) -> AsyncIterator[Page]:
    """All of a source, for a caller that has nothing to resume."""
    cursor: Cursor | None = Cursor()
    while cursor:
        page = await fetch_page(fetcher, source, cursor)
        yield page
        cursor = page.next


async def fetch_summaries(
    fetcher: Fetcher, source: Source, cursor: Cursor | None, since: Validators | None = None
) -> Page:
    """What the listing itself says, with no request for any one posting."""
    cursor, format, url = cursor or Cursor(), source.format, source.url
    if format.paging:
        paging = dict(zip(format.paging, (cursor.offset, PAGE_SIZE), strict=True))
        url = str(httpx2.URL(url).copy_merge_params(paging))
    reply = await source.get(fetcher, url, None if cursor.page else since)
    if reply.unchanged:
        return Page(unchanged=True, validators=since)
    found = await asyncio.to_thread(
        contents, format, Document(reply.body, reply.url, reply.charset)
    )
    if found.malformed and not found.postings and not cursor.page:
        raise Failure(Kind.PERMANENT, "None of this source's postings could be read.")
    after = _after(cursor, found)
    more = _has_more(cursor, after, found, paged=bool(format.paging))
    return Page(
        postings=found.postings,
        listed=found.listed,
        malformed=found.malformed,
        next=after if more else None,
        whole=not (more or after.shifted or found.partial or format.latest_only),
        # An unchanged first page says nothing about the pages after it.
        validators=None if more or cursor.page else reply.validators,
        note=PARTIAL if found.partial else None if found.listed or cursor.page else EMPTY,
    )


async def fetch_detail(fetcher: Fetcher, source: Source, posting: Posting) -> Posting | None:
    """The posting with all that its source can tell, or None if it is not open."""
    if not (url := source.format.detail_url(posting, source.url)):
        return posting
    try:
        document = await source.document(fetcher, url)
        full = await asyncio.to_thread(source.format.with_detail, posting, document)
        kept = {"identity": posting.identity, "stamp": posting.stamp}
        return finished(full.model_copy(update=kept)) if full else None
    except Gone:
        # A page's link may be dead, but a board that has just listed a posting has it open.
        # With no stamp, its detail is asked for again next time.
        return None if source.format is PAGE else posting.model_copy(update={"stamp": ""})
    except MISSHAPEN:
        raise Failure(Kind.PASSING, "A posting's own page could not be read.") from None


def _after(cursor: Cursor, found: Contents) -> Cursor:
    return Cursor(
        page=cursor.page + 1,
        offset=cursor.offset + found.items,
        total=found.total,
        last=digest(*sorted(found.listed)),
        shifted=cursor.shifted or (cursor.page > 0 and found.total != cursor.total),
    )


def _has_more(before: Cursor, after: Cursor, found: Contents, *, paged: bool) -> bool:
    is_full = paged and found.items == PAGE_SIZE
    more = is_full if found.total is None else after.offset < found.total
    if more and not (paged and found.items):
        raise Failure(Kind.PASSING, "The source sent only a part of its listing.")
    if (found.listed and after.last == before.last) or (more and after.page >= MAX_PAGES):
        raise Failure(Kind.PERMANENT, "The source's listing repeats itself or has no end.")
    return more
