"""Reads a source one page at a time, so that a workflow can stop and resume between pages."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from pydantic import BaseModel

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.web.client import Validators
from shortlist.engine.web.failures import BotCheck, Denied, Gone, Offline
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import MISSHAPEN, Format
from shortlist.seeking.postings.identity import finished, identity_of, stamped
from shortlist.seeking.postings.jsonld import has_expired, job_postings
from shortlist.seeking.postings.listing import Contents, contents
from shortlist.seeking.postings.posting import Posting, digest, instant
from shortlist.seeking.postings.source import NO_POSTING, Source
from shortlist.seeking.postings.sources import PAGE
from shortlist.seeking.postings.sources.page import links_in
from shortlist.seeking.postings.wanted import EVERYTHING, Wanted
from shortlist.seeking.web.fetcher import Fetcher

MAX_PAGES = 100
EMPTY = "This board lists nothing. If the company is hiring, check its spelling in the address."
GONE = "This page is gone, so what it advertised is closed."
PARTIAL = "This site has more pages of postings than were read. Add each page as a source."


class Cursor(BaseModel, frozen=True):
    """Numbers and a digest only, so that a workflow may hold it."""

    page: int = 0
    offset: int = 0
    total: int | None = None
    last: str = ""  # The digest of the page before.
    edge: str = ""  # The digest of that page's last posting, if this page is to repeat it.
    shifted: bool = False  # A posting may have slipped past, unread or unnamed.


@dataclass(frozen=True)
class Page:
    postings: list[Posting] = field(default_factory=list)  # Those that are new or changed.
    listed: set[str] = field(default_factory=set)  # Every identity on the page, changed or not.
    malformed: int = 0  # Could not be read. They count as listed, and are tried next time.
    next: Cursor | None = None
    whole: bool = False  # This was the last page, and whatever no page listed is closed.
    is_a_window: bool = False  # The source never shows all, so what it omits may still be open.
    unchanged: bool = False  # The source says that all is as it was, so nothing is listed here.
    validators: Validators | None = None  # To store in place of the last ones, even if None.
    note: str | None = None  # For the user to see beside the source.


async def fetch_page(
    fetcher: Fetcher,
    source: Source,
    cursor: Cursor | None = None,
    *,
    since: Validators | None = None,
    known: Mapping[str, str] = {},
    wanted: Wanted = EVERYTHING,
) -> Page:
    """Raises `Failure`. `known` has the stamp of each of the source's postings, by identity."""
    is_a_page = source.format is PAGE
    if is_a_page and not (since and since.good_until and since.good_until > datetime.now(UTC)):
        since = None
    try:
        page = await fetch_summaries(fetcher, source, cursor, since, known, wanted)
    except Gone:
        if is_a_page and {one.partition("#")[0] for one in known} == {identity_of(source.url)}:
            return Page(whole=True, note=GONE)
        raise
    except Denied as denied:
        if advice := source.format.if_denied:
            raise Failure(denied.kind, f"{denied.reason} {advice}") from None
        raise
    fresh = [p for p in page.postings if is_a_page or known.get(p.identity) != p.stamp]
    lacks_text = any(source.format.text_urls(posting, source.url) for posting in fresh)
    if not (source.format.text_in_detail or lacks_text):
        return replace(page, postings=fresh)
    unread: list[Posting] = []
    if source.format.text_in_detail and not is_a_page:
        fresh, unread = await asyncio.to_thread(_worth_reading, fresh, wanted)
    details = await _fetch_details(fetcher, source, fresh)
    failures = [detail for detail in details if isinstance(detail, Failure)]
    gone = {p.identity for p, detail in zip(fresh, details, strict=True) if detail is None}
    read = [detail for detail in details if isinstance(detail, Posting)]
    if fresh and not read and len(fresh) == len(page.postings):
        if failures:
            raise failures[0]
        if is_a_page and not known:
            raise Failure(Kind.PERMANENT, NO_POSTING)
    return replace(
        page,
        postings=[one for one in (*read, *unread) if known.get(one.identity) != one.stamp],
        listed=page.listed - gone,
        malformed=page.malformed + len(failures),
        # The limits may come to let in what is unread, though the listing stays as it is.
        validators=None if failures or unread else page.validators,
    )


async def fetch_pages(
    fetcher: Fetcher, source: Source, wanted: Wanted = EVERYTHING
) -> AsyncIterator[Page]:
    """All of a source, for a caller that has nothing to resume."""
    cursor: Cursor | None = Cursor()
    while cursor:
        page = await fetch_page(fetcher, source, cursor, wanted=wanted)
        yield page
        cursor = page.next


async def fetch_summaries(
    fetcher: Fetcher,
    source: Source,
    cursor: Cursor | None,
    since: Validators | None = None,
    known: Collection[str] = (),
    wanted: Wanted = EVERYTHING,
) -> Page:
    """What the listing itself says, with no request for any one posting."""
    cursor, format = cursor or Cursor(), source.format
    if searches := format.searches(source.url, wanted):
        # The user may have dropped a title since the page before.
        url, json, since = searches[min(cursor.page, len(searches) - 1)], None, None
    else:
        url, json = format.page_request(source.url, cursor.page, cursor.offset)
    reply = await source.get(fetcher, url, None if cursor.page or json else since, json)
    if reply.unchanged:
        return Page(unchanged=True, validators=since)
    document, validators = Document(reply.body, reply.url, reply.charset), reply.validators
    found = await asyncio.to_thread(contents, format, document)
    if format is PAGE:
        found = await asyncio.to_thread(_with_known_links, found, document, known)
        until = await asyncio.to_thread(_good_until, found, document)
        validators = validators.model_copy(update={"good_until": until})
    if found.malformed and not found.postings and not cursor.page:
        raise Failure(Kind.PERMANENT, "None of this source's postings could be read.")
    if cursor.page and found.items and found.total == 0:
        found = replace(found, total=cursor.total)  # Workday gives it only on the first page.
    after = _after(cursor, found)
    is_cut = after.page == format.most_pages and found.more is not False
    if searches:
        more = after.page < len(searches)
    else:
        more = not is_cut and _has_more(cursor, after, found, format)
    is_a_window = found.partial or format.latest_only or is_cut
    return Page(
        postings=found.postings,
        listed=found.listed,
        malformed=found.malformed,
        next=after if more else None,
        whole=not (more or after.shifted or is_a_window),
        is_a_window=is_a_window,
        # An unchanged first page says nothing about the pages after it.
        validators=None if more or cursor.page else validators,
        note=(is_cut and format.if_cut) or (None if cursor.page else _note(format, found)),
    )


async def fetch_detail(fetcher: Fetcher, source: Source, posting: Posting) -> Posting | None:
    """The posting with all that its source can tell, or None if it is not open."""
    if source.format.text_urls(posting, source.url):
        return await _with_text(fetcher, source, posting)
    if not (url := source.format.detail_url(posting, source.url)):
        return posting
    try:
        document = await source.document(fetcher, url)
        full = await asyncio.to_thread(_with_detail, source.format, posting, document)
        if full is None:
            return None
        # A bare link does not change when the posting behind it does.
        stamp = stamped(full).stamp if source.format is PAGE else posting.stamp
        return finished(full.model_copy(update={"identity": posting.identity, "stamp": stamp}))
    except Gone:
        # A page's link may be dead, but a board that has just listed a posting has it open.
        if source.format is PAGE:
            return None
        if source.format.text_in_detail:
            raise Failure(Kind.PASSING, "A listed posting's own page is missing.") from None
        # With no stamp, its detail is asked for again next time.
        return posting.model_copy(update={"stamp": ""})
    except MISSHAPEN:
        raise Failure(Kind.PASSING, "A posting's own page could not be read.") from None


def _with_detail(format: Format, posting: Posting, document: Document) -> Posting | None:
    try:
        return format.with_detail(posting, document)
    except MISSHAPEN:
        if document.is_a_bot_check:
            raise BotCheck from None
        raise


def _worth_reading(postings: list[Posting], wanted: Wanted) -> tuple[list[Posting], list[Posting]]:
    """Those whose text is to be fetched, and the others, marked so that they are judged again."""
    suit, unread = [], []
    for one in postings:
        if wanted.may_suit(one):
            suit.append(one)
        else:
            unread.append(one.model_copy(update={"is_unread": True, "stamp": f"-{one.stamp}"}))
    return suit, unread


async def _fetch_details(
    fetcher: Fetcher, source: Source, postings: Sequence[Posting]
) -> list[Posting | Failure | None]:
    """One that fails loses no other, unless the others would be turned away too."""

    async def fetch(posting: Posting) -> Posting | Failure | None:
        try:
            return await fetch_detail(fetcher, source, posting)
        except (Offline, BotCheck):
            raise
        except Failure as failure:
            return failure

    tasks = [asyncio.create_task(fetch(posting)) for posting in postings]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def _with_text(fetcher: Fetcher, source: Source, posting: Posting) -> Posting:
    for url in source.format.text_urls(posting, source.url):
        with suppress(Gone, *MISSHAPEN):
            document = await source.document(fetcher, url)
            if text := await asyncio.to_thread(source.format.text_in, posting, document):
                return finished(posting.model_copy(update={"text": text}))
    # With no stamp, its text is looked for again next time.
    return posting.model_copy(update={"stamp": ""})


def _note(format: Format, found: Contents) -> str | None:
    if found.partial:
        return PARTIAL
    return found.note or (None if found.listed or format.latest_only else EMPTY)


def _with_known_links(found: Contents, document: Document, known: Collection[str]) -> Contents:
    """A page that spells out some postings still lists the known ones that it only links to."""
    links = {identity_of(link): link for link in links_in(document)}
    still = [one for one in links if one in known and one not in found.listed]
    unread = filter(None, (PAGE.posting((links[one], None), document) for one in still))
    postings = [*found.postings, *map(finished, unread)]
    return replace(found, postings=postings, listed=found.listed.union(still))


def _good_until(found: Contents, document: Document) -> datetime | None:
    """For how long an unchanged page means unchanged postings, which is until one expires.

    It says nothing about the pages that it links to.
    """
    if any(posting.detail_id for posting in found.postings):
        return None
    ends = (instant(j.get("validThrough")) for j in job_postings(document) if not has_expired(j))
    return min(filter(None, ends), default=datetime.max.replace(tzinfo=UTC))


def _after(cursor: Cursor, found: Contents) -> Cursor:
    # With no total to compare, pages overlap by one posting, which shows whether they moved.
    edge = found.postings[-1:] if found.total is None and found.more is None else []
    has_moved = bool(cursor.edge) and cursor.edge not in map(digest, found.listed)
    has_resized = cursor.page > 0 and found.total != cursor.total
    return Cursor(
        page=cursor.page + 1,
        offset=cursor.offset + found.items - len(edge),
        total=found.total,
        last=digest(*sorted(found.listed)),
        edge=digest(edge[0].identity) if edge else "",
        shifted=cursor.shifted or has_moved or has_resized or found.has_unnamed,
    )


def _has_more(before: Cursor, after: Cursor, found: Contents, format: Format) -> bool:
    is_full = format.has_pages and found.items == format.page_size
    more = is_full if found.total is None else after.offset < found.total
    more = more if found.more is None else found.more
    if more and not (format.has_pages and found.items):
        raise Failure(Kind.PASSING, "The source sent only a part of its listing.")
    if (found.listed and after.last == before.last) or (more and after.page >= MAX_PAGES):
        raise Failure(Kind.PERMANENT, "The source's listing repeats itself or has no end.")
    return more
