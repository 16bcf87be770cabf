"""Finds the search's rows."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from sqlmodel import col, select

from shortlist.engine.errors import NotFound
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import SubjectKind
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.search.tables import PostingText, Search, Step, StoredPosting, Sweep

T = TypeVar("T")

SUBJECT = SubjectKind("search", "search", Search.id, col(Search.id).is_not(None))
AT_ONCE = 500
# Every step asks these, and building a query costs more than answering it.
_LOCKED_SEARCH = select(Search).with_for_update()
_OPEN_SWEEP = select(Sweep).where(col(Sweep.ended_at).is_(None)).order_by(col(Sweep.id).desc())


class NoSearch(NotFound):
    def __init__(self) -> None:
        super().__init__(
            "No search has been started. Start one on Profile, or with `shortlist seek start`."
        )


def search_if_any(tx: Tx) -> Search | None:
    return tx.exec(select(Search)).first()


def search(tx: Tx) -> Search:
    if (found := search_if_any(tx)) is None:
        raise NoSearch
    return found


def lock_search(tx: Tx, id: str | None = None) -> Search:
    """A workflow gives its `id`, so that one from before a `forget` cannot run a later search."""
    found = tx.exec(_LOCKED_SEARCH).first()
    if found is None or id not in (None, found.id):
        raise NoSearch
    return found


def latest_sweep(tx: Tx, *which: Any) -> Sweep | None:
    return tx.exec(select(Sweep).where(*which).order_by(col(Sweep.id).desc()).limit(1)).first()


def open_sweep(tx: Tx) -> Sweep | None:
    return tx.exec(_OPEN_SWEEP).first()


def at_step(tx: Tx, search_id: str | None, step: Step) -> tuple[Search, Sweep | None]:
    search, sweep = lock_search(tx, search_id), open_sweep(tx)
    return search, sweep if sweep and sweep.step is step else None


def posting(tx: Tx, id: str) -> StoredPosting:
    if (found := tx.get(StoredPosting, id)) is None:
        raise NotFound("There is no such posting.")
    return found


def postings(tx: Tx, ids: Sequence[str]) -> Iterator[StoredPosting]:
    """In the order given, and read a batch at a time."""
    for some in in_batches(ids):
        found = tx.exec(select(StoredPosting).where(col(StoredPosting.id).in_(some)))
        by_id = {one.id: one for one in found}
        yield from (by_id[id] for id in some)


def whole(tx: Tx, stored: StoredPosting) -> Posting:
    return next(each_whole(tx, [stored]))


def each_whole(tx: Tx, stored: Sequence[StoredPosting]) -> Iterator[Posting]:
    """With their texts, which are empty once they have been dropped."""
    for some in in_batches(stored):
        which = col(PostingText.posting_id).in_([one.id for one in some])
        texts = dict(tx.exec(select(PostingText.posting_id, PostingText.text).where(which)).all())
        yield from (one.summary.model_copy(update={"text": texts.get(one.id, "")}) for one in some)


def with_text(tx: Tx, *which: Any) -> Iterator[tuple[str, Posting]]:
    """Ids and whole postings, a few at a time, so that any number fit in memory."""
    query = select(StoredPosting.id, col(StoredPosting.summary), PostingText.text).join(PostingText)
    for id, summary, text in tx.exec(query.where(*which).execution_options(yield_per=AT_ONCE)):
        yield id, summary.model_copy(update={"text": text})


def in_batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """A statement takes only so many values."""
    return (items[at : at + AT_ONCE] for at in range(0, len(items), AT_ONCE))
