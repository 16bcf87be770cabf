"""Reads postings and sources for display, on the pages and in the terminal alike."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json
from sqlmodel import case, col, func, select

from shortlist.engine.installation import Installation
from shortlist.engine.model import exams
from shortlist.engine.model.exams import Standing
from shortlist.engine.store.database import Tx
from shortlist.engine.text import fold
from shortlist.engine.web.failures import BOT_CHECK
from shortlist.seeking.fit import limits, titles
from shortlist.seeking.fit.fit import Requirement
from shortlist.seeking.fit.limits import Check
from shortlist.seeking.postings.pay import Pay
from shortlist.seeking.postings.posting import Apply, Credit, Workplace
from shortlist.seeking.search import directory, rows, twins
from shortlist.seeking.search.tables import (
    Board,
    PostingText,
    Stage,
    StoredPosting,
    StoredSource,
    Sweep,
)

PAGE_SIZE = 50
_TODAY_AT_MOST = 30
_MOST_WORDS = 10
_HAS_A_FIT = col(StoredPosting.total).is_not(None)
_SCORER = case((_HAS_A_FIT, col(StoredPosting.fit)["scorer"].as_string()), else_="")
# Among those with a fit, one that falls short comes after all that do not. Two models' fits do not
# compare, so the present model's come first, and then each other's.
BEST_FIRST = (
    col(StoredPosting.reason).is_not(None),
    select(func.coalesce(Installation.scorer, "")).scalar_subquery() != _SCORER,
    _SCORER,
    col(StoredPosting.unknown_limits),
    col(StoredPosting.total).desc(),
)
# Those that wait for the user's answer, or soon will.
IS_PROPOSED = col(StoredPosting.stage).in_((Stage.PREPARING, Stage.PROPOSED))
_ORDER = (
    ~IS_PROPOSED,
    col(StoredPosting.stage) != Stage.SCORED,
    col(StoredPosting.stage) != Stage.FOUND,
    col(StoredPosting.stage) == Stage.CLOSED,
    *BEST_FIRST,
    col(StoredPosting.rank).desc().nulls_last(),
    col(StoredPosting.found_at).desc(),
    col(StoredPosting.id),
)


class Listed(BaseModel):
    id: str
    stage: Stage
    reason: str | None
    revision: int
    fit: int | None
    scorer: str | None
    scorer_warning: str | None  # Such as “failed the exam”.
    title: str
    company: str
    url: str
    locations: list[str]
    workplace: Workplace | None
    workplace_quote: str
    pay: Pay | None
    pay_quote: str
    posted_at: datetime | None
    found_at: datetime
    scored_at: datetime | None
    credit: Credit | None
    apply: Apply
    requirements: list[Requirement]
    gaps: list[Requirement]
    text: str = ""


class Twin(BaseModel):
    id: str
    locations: list[str]


class Shown(Listed):
    twins: list[Twin]  # The same job in other places.
    limits: list[Check]
    code_word_requests: list[str]
    text_was_dropped: bool
    is_unread: bool  # Its text was not fetched, since its title or place ruled it out.
    is_typed: bool  # The user pasted or recorded it, and may correct it.


class Today(BaseModel):
    best: list[Listed]
    places: dict[str, list[str]]  # By id, for each posting that stands for its twins too.
    new_since: datetime | None


class SourceSeen(BaseModel):
    id: str
    url: str
    kind: str | None
    count: int
    succeeded_at: datetime | None
    trouble: str | None
    note: str | None
    not_before: datetime | None
    name: str | None  # The employer's in the directory, or the feed's.
    found_for: str | None  # The posting that a sweep followed it for, unless the user named it.
    is_refusing: bool  # It answers with a check for bots.


def show(tx: Tx, id: str) -> Shown:
    return next(show_each(tx, [rows.posting(tx, id)]))


def show_each(tx: Tx, every: Sequence[StoredPosting]) -> Iterator[Shown]:
    standings, wants = exams.standings(tx), rows.search(tx).profile.wants
    parts = zip(every, rows.each_whole(tx, every), twins.twins_of(tx, every), strict=True)
    for stored, posting, its_twins in parts:
        yield Shown(
            **dict(listed(stored, standings, posting.text)),
            limits=limits.check(posting, wants, tx.now),
            twins=[Twin(id=one.id, locations=one.summary.locations) for one in its_twins],
            is_typed=stored.is_typed,
            code_word_requests=posting.code_word_requests,
            is_unread=posting.is_unread,
            text_was_dropped=not stored.version,
        )


def everything(tx: Tx, stage: Stage | None = None) -> Iterator[Listed]:
    """With their texts, a few at a time, so that any number fit in memory."""
    ids = tx.exec(select(StoredPosting.id).where(*_which("", stage)).order_by(*_ORDER)).all()
    standings = exams.standings(tx)
    with_text = select(StoredPosting, PostingText.text).outerjoin(PostingText).order_by(*_ORDER)
    for some in rows.in_batches(ids):
        for one, text in tx.exec(with_text.where(col(StoredPosting.id).in_(some))):
            yield listed(one, standings, text or "")


def as_json(postings: Iterable[Listed]) -> Iterator[bytes]:
    """A JSON array, piece by piece."""
    yield b"["
    for number, one in enumerate(postings):
        yield (b",\n" if number else b"\n") + to_json(one, indent=2)
    yield b"\n]"


def postings(
    tx: Tx, words: str = "", stage: Stage | None = None, limit: str = "", page: int = 1
) -> tuple[list[Listed], bool]:
    """One page, without the texts, and whether there is another."""
    query = select(StoredPosting).where(*_which(words, stage, limit)).order_by(*_ORDER)
    found = tx.exec(query.offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)).all()
    standings = exams.standings(tx)
    return [listed(one, standings) for one in found[:PAGE_SIZE]], len(found) > PAGE_SIZE


def in_order(tx: Tx, words: str, stage: Stage | None) -> Iterator[StoredPosting]:
    """With no `stage`, those that are neither passed over nor closed."""
    which = [*_which(words, stage)]
    if not stage:
        which.append(col(StoredPosting.stage).not_in((Stage.PASSED_OVER, Stage.CLOSED)))
    ids = tx.exec(select(StoredPosting.id).where(*which).order_by(*_ORDER)).all()
    # Most callers want only the first few.
    return chain(rows.postings(tx, ids[:PAGE_SIZE]), rows.postings(tx, ids[PAGE_SIZE:]))


def tally(tx: Tx, words: str = "") -> tuple[dict[Stage, int], dict[str, int]]:
    """How many postings are at each stage, and how many each limit was the first to rule out."""
    groups = col(StoredPosting.stage), col(StoredPosting.ruled_out_by)
    counts = select(*groups, func.count()).where(*_which(words)).group_by(*groups)
    stages, by_limit = dict.fromkeys(Stage, 0), {}
    for stage, limit, count in tx.exec(counts.order_by(func.count().desc())):
        stages[stage] += count
        if limit:
            by_limit[limit] = count
    return stages, by_limit


def near_misses(tx: Tx) -> list[tuple[str, int]]:
    """Titles to add, with how many postings each would let in that meet every other limit."""
    if not (wanted := rows.search(tx).profile.wants.titles):
        return []
    title = col(StoredPosting.summary)["title"].as_string().label("title")
    only_by_title = col(StoredPosting.reason) == limits.lacks_title(wanted)
    missed = select(title).where(StoredPosting.stage == Stage.PASSED_OVER, only_by_title)
    return titles.near_misses(Counter(tx.exec(missed)), wanted)


def today(tx: Tx) -> Today:
    """The proposals, then what the latest sweep scored, and then what was scored earlier."""
    scoring = rows.latest_sweep(tx, col(Sweep.whole).is_(True), col(Sweep.scored) > 0)
    since = scoring.began_at if scoring else None
    falls_short, *by_merit = BEST_FIRST
    is_old = col(StoredPosting.scored_at) < (since or tx.now)
    scored = select(StoredPosting).where(StoredPosting.stage == Stage.SCORED)
    best = scored.order_by(falls_short, is_old, *by_merit, col(StoredPosting.id)).limit(
        _TODAY_AT_MOST
    )
    order = col(StoredPosting.stage).desc(), *by_merit, col(StoredPosting.id)
    proposed = tx.exec(select(StoredPosting).where(IS_PROPOSED).order_by(*order)).all()
    groups = twins.grouped([*proposed, *tx.exec(best)])
    places = {
        first.id: list(dict.fromkeys(at for one in (first, *rest) for at in one.summary.locations))
        for first, *rest in groups
        if rest
    }
    standings = exams.standings(tx)
    return Today(
        best=[listed(group[0], standings) for group in groups], places=places, new_since=since
    )


def sources(tx: Tx) -> list[SourceSeen]:
    """Those that need attention come first."""
    every, names, seen = tx.exec(select(StoredSource)).all(), dict[str, str](), []
    for some in rows.in_batches([directory.id_of(one.source) for one in every if one.source]):
        names.update(tx.exec(select(Board.id, Board.name).where(col(Board.id).in_(some))).all())
    for one in every:
        source = one.source
        name = source and (source.format.aggregator or names.get(directory.id_of(source)))
        more = {"kind": source and source.kind, "is_refusing": one.trouble == BOT_CHECK}
        seen.append(SourceSeen(**dict(one) | more, name=name))
    return sorted(seen, key=lambda one: (not one.trouble, not one.note, one.url))


def pay_in_words(pay: Pay | None) -> str:
    if pay is None:
        return ""
    amounts = dict.fromkeys(f"{amount:,.10g}" for amount in (pay.min, pay.max) if amount)
    bound = "" if pay.min and pay.max else "from" if pay.min else "up to"
    parts = bound, "–".join(amounts), pay.currency, "per", pay.period
    return " ".join(filter(None, parts))


def _which(words: str, stage: Stage | None = None, limit: str = "") -> Sequence[Any]:
    which: list[Any] = [StoredPosting.stage == stage] if stage else []
    if limit:
        which.append(StoredPosting.ruled_out_by == limit)
    for word in words.split()[:_MOST_WORDS]:
        in_text = col(PostingText.text).icontains(word, autoescape=True)
        has_it = select(PostingText.posting_id).where(in_text)
        in_summary = col(StoredPosting.words).contains(fold(word), autoescape=True)
        which.append(in_summary | col(StoredPosting.id).in_(has_it))
    return which


def listed(stored: StoredPosting, standings: Callable[[str], Standing], text: str = "") -> Listed:
    fit = stored.fit if stored.total is not None else None
    own = {
        "fit": stored.total,
        "scorer": fit and fit.scorer,
        "scorer_warning": fit and standings(fit.scorer).warning,
        "requirements": fit.requirements if fit else [],
        "gaps": fit.gaps if fit else [],
        "text": text,
    }
    return Listed(**dict(stored) | dict(stored.summary) | own)
