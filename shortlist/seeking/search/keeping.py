"""Stores postings: one row for each, however many sources and addresses lead to it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from types import SimpleNamespace
from typing import cast

from sqlmodel import SQLModel, col, delete, exists, insert, select, update

from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Tx
from shortlist.engine.text import fold
from shortlist.seeking.postings.posting import Posting, digest
from shortlist.seeking.postings.source import Source
from shortlist.seeking.search import rows
from shortlist.seeking.search.filtering import FILTERED, TEXT_IS_KEPT, Filter, catch_up
from shortlist.seeking.search.tables import (
    Identity,
    PostingText,
    Search,
    Sighting,
    Stage,
    StoredPosting,
    StoredSource,
)

# One that is approved is checked by its own pursuit, and one that has gone stays as it is.
_CAN_CLOSE = (*FILTERED, Stage.PREPARING, Stage.PROPOSED, Stage.EXPIRED)


def keep_listed(tx: Tx, search: Search, lister: StoredSource, postings: Sequence[Posting]) -> int:
    """Stores a page's new and changed postings. Returns how many were new."""
    new = 0
    for some in rows.in_batches(postings):
        batch = _Batch(tx, search, some)
        keys = [digest(posting.identity) for posting in some]
        seen = select(Sighting).where(Sighting.source_id == lister.id, col(Sighting.key).in_(keys))
        sightings = {sighting.key: sighting for sighting in tx.exec(seen)}
        for key, posting in zip(keys, some, strict=True):
            stored = batch.keep(posting, lister.source, lister.id)
            if stored.stage is not Stage.CLOSED:
                stored.drop_text_at = None
            if sighting := sightings.get(key):
                sighting.stamp, sighting.posting_id = posting.stamp, stored.id
            else:
                said = {"identity": posting.identity, "stamp": posting.stamp}
                batch.add(Sighting, source_id=lister.id, key=key, posting_id=stored.id, **said)
        new += batch.write()
    return new


def add_by_hand(tx: Tx, posting: Posting, origin: Source | None = None) -> tuple[str, bool]:
    """Returns the posting's id, and whether it is new. It is scored whatever the limits say."""
    search = rows.lock_search(tx)
    batch = _Batch(tx, search, [posting])
    stored = batch.keep(posting, origin, None)
    stored.by_hand = True
    if stored.stage in FILTERED:
        stored.drop_text_at = None
        batch.filter.apply(stored)
    search.has_changed = True
    rows.SUBJECT.wake(tx, search.id, "posting_added")
    return stored.id, bool(batch.write())


def find_or_add(tx: Tx, postings: Sequence[Posting]) -> list[StoredPosting]:
    """For those that the user has applied for. What is known of one already stays as it is."""
    found: list[StoredPosting] = []
    for some in rows.in_batches(postings):
        batch = _Batch(tx, rows.lock_search(tx), some)
        ids = [(batch.find(one) or batch.keep(one, None, None)).id for one in some]
        batch.write()
        found += rows.postings(tx, ids)
    return found


def refresh(tx: Tx, search: Search, stored: StoredPosting, posting: Posting) -> None:
    """Takes its words as they stand at its own source."""
    batch = _Batch(tx, search, [posting])
    batch.keep(posting, stored.origin, stored.source_id)
    batch.write()


def rewrite(tx: Tx, search: Search, stored: StoredPosting, posting: Posting) -> None:
    """Takes the user's correction of a typed posting. A name that it had no longer leads to it."""
    names = [digest(alias) for alias in stored.summary.aliases if alias not in posting.aliases]
    if posting.identity.startswith("hand:"):
        names.append(digest(posting.identity))
    tx.exec(
        delete(Identity).where(col(Identity.posting_id) == stored.id, col(Identity.key).in_(names))
    )
    for key in map(digest, posting.aliases):
        if tx.get(Identity, key) is None:
            tx.add(Identity(key=key, posting_id=stored.id))
    _Batch(tx, search, [posting]).take(stored, posting, None, None)
    stored.revision += 1


def delete_posting(tx: Tx, stored: StoredPosting) -> None:
    for table in (Sighting, Identity, PostingText):
        tx.exec(delete(table).where(col(table.posting_id) == stored.id))
    tx.delete(stored)


def close_unlisted(tx: Tx, lister: StoredSource, listed: Collection[str]) -> int:
    """For a listing that was read whole. Returns how many postings it closed."""
    closed, lost = 0, lose_unlisted(tx, lister, listed)
    listers = _listers(tx, lost)
    for stored in lost:
        # A feed lags behind the employer's own board, so it keeps no posting open against that.
        others = [one for one in listers[stored.id] if not _is_a_feed(one.source)]
        if stored.source_id not in (None, lister.id):
            continue
        if others:
            stored.source_id, stored.origin = others[0].id, others[0].source
        elif stored.stage in _CAN_CLOSE:
            stored.drop_text_at = tx.now + TEXT_IS_KEPT if stored.stage in FILTERED else None
            stored.stage, stored.reason = Stage.CLOSED, "Its source no longer lists it."
            stored.ruled_out_by = stored.chosen_in = None
            stored.revision += 1
            closed += 1
    return closed


def lose_unlisted(tx: Tx, lister: StoredSource, listed: Collection[str]) -> list[StoredPosting]:
    """The postings that this source has stopped listing. They may still be open."""
    sighted = select(Sighting.identity, Sighting.key).where(Sighting.source_id == lister.id)
    gone = [key for identity, key in tx.exec(sighted).all() if identity not in listed]
    return _lose_sight(tx, lister, gone)


def remove_source(tx: Tx, lister: StoredSource) -> None:
    """Its postings stay, with their fits, so that naming it again soon costs nothing."""
    keys = tx.exec(select(Sighting.key).where(Sighting.source_id == lister.id)).all()
    lost = _lose_sight(tx, lister, keys)
    listers = _listers(tx, lost)
    for stored in lost:
        if stored.source_id == lister.id:
            heir = next(iter(listers[stored.id]), None)
            stored.source_id, stored.filtered_for = heir.id if heir else None, ""
            stored.origin = heir.source if heir else stored.origin
    own = update(StoredPosting).where(col(StoredPosting.source_id) == lister.id)
    tx.exec(own.values(source_id=None))
    tx.delete(lister)


def drop_old_text(tx: Tx, search: Search) -> None:
    """Of postings that closed, and of those that no source lists and so none will ever close.

    A fit goes too, since it quotes the text.
    """
    stage, drop_at = col(StoredPosting.stage), col(StoredPosting.drop_text_at)
    is_listed = exists().where(col(Sighting.posting_id) == StoredPosting.id)
    has_no_end = stage.in_(FILTERED), drop_at.is_(None), col(StoredPosting.version) != ""
    unlisted = update(StoredPosting).where(*has_no_end, ~is_listed)
    tx.exec(unlisted.values(drop_text_at=tx.now + TEXT_IS_KEPT))
    is_due = (drop_at <= tx.now) & stage.in_([*FILTERED, Stage.CLOSED])
    old = select(StoredPosting.id).where(is_due)
    tx.exec(delete(PostingText).where(col(PostingText.posting_id).in_(old)))
    dropped = {"drop_text_at": None, "fit": None, "total": None, "version": "", "filtered_for": ""}
    if tx.exec(update(StoredPosting).where(is_due).values(dropped)).rowcount:
        catch_up(tx, search)


class _Batch:
    """Looks several postings up at once, and writes them at once.

    New rows are plain values, since making a model of each would be half of a first sweep's work.
    """

    def __init__(self, tx: Tx, search: Search, postings: Sequence[Posting]) -> None:
        self._tx, self.filter = tx, Filter.of(tx, search)
        keys = [key for posting in postings for key in _keys(posting)]
        known = select(Identity.key, StoredPosting).join(StoredPosting)
        self._known = dict(tx.exec(known.where(col(Identity.key).in_(keys))).all())
        self._new: dict[str, StoredPosting] = {}
        self._children: defaultdict[type[SQLModel], list[dict[str, str]]] = defaultdict(list)
        self._blank = dict(
            StoredPosting(summary=postings[0], version="", words="", found_at=tx.now)
        )

    def add(self, table: type[SQLModel], **values: str) -> None:
        self._children[table].append(values)

    def find(self, posting: Posting) -> StoredPosting | None:
        return next((self._known[key] for key in _keys(posting) if key in self._known), None)

    def keep(self, posting: Posting, origin: Source | None, source_id: str | None) -> StoredPosting:
        if (stored := self.find(posting)) is None:
            stored = cast(StoredPosting, SimpleNamespace(**self._blank | {"id": new_id()}))
            self.add(PostingText, posting_id=stored.id, text=posting.text)
            self.take(stored, posting, origin, source_id)
            self._new[stored.id], stored.revision = stored, 1
        elif stored.version and origin is None and posting.identity.startswith("text:"):
            pass  # The same words are pasted again, which must not undo the user's corrections.
        elif posting.is_unread and stored.stage not in (*FILTERED, Stage.CLOSED):
            pass  # It is being pursued, and must not lose its text.
        elif stored.id not in self._new and _speaks_for(stored, origin, source_id):
            if stored.version != posting.version:
                self._tx.merge(PostingText(posting_id=stored.id, text=posting.text))
                stored.revision, stored.was_cut_off = stored.revision + 1, False
            self.take(stored, posting, origin, source_id or stored.source_id)
        for key in _keys(posting):
            if key not in self._known:
                self._known[key] = stored
                self.add(Identity, key=key, posting_id=stored.id)
            elif self._known[key] is not stored:
                _note_twin(self._known[key], stored.summary.identity)
        return stored

    def write(self) -> int:
        self._tx.flush()
        if self._new:
            new = [*map(vars, self._new.values())]
            # Half of the columns are empty in every new row, and each would be encoded for each.
            used = [name for name in self._blank if any(row[name] is not None for row in new)]
            filled = [{name: row[name] for name in used} for row in new]
            self._tx.connection().execute(insert(StoredPosting), filled)
        for table, values in self._children.items():
            self._tx.connection().execute(insert(table), values)
        return len(self._new)

    def take(
        self, stored: StoredPosting, posting: Posting, origin: Source | None, source_id: str | None
    ) -> None:
        stored.summary, stored.version = posting.model_copy(update={"text": ""}), posting.version
        stored.words = fold(" ".join([posting.title, posting.company, *posting.locations]))
        stored.posted_at, stored.origin, stored.source_id = posting.posted_at, origin, source_id
        stored.drop_text_at = None
        self.filter.apply(stored)


def _note_twin(stored: StoredPosting, identity: str) -> None:
    """Two rows turn out to be one posting when a feed's entry gains its link. Both stay."""
    aliases = sorted({*stored.summary.aliases, identity})
    stored.summary = stored.summary.model_copy(update={"aliases": aliases})


def _speaks_for(stored: StoredPosting, origin: Source | None, source_id: str | None) -> bool:
    """Whether this source may set the posting's text.

    Only one may, or two wordings would replace each other, and be scored again each time.
    """
    if not stored.version and stored.stage is not Stage.CLOSED:
        return True
    if stored.source_id is None:
        return origin is not None or stored.origin is None
    if source_id == stored.source_id:
        return True
    is_first_hand = origin is not None and not _is_a_feed(origin)
    return is_first_hand and (stored.stage is Stage.CLOSED or _is_a_feed(stored.origin))


def _lose_sight(tx: Tx, lister: StoredSource, keys: Sequence[str]) -> list[StoredPosting]:
    lost: list[StoredPosting] = []
    for some in rows.in_batches(keys):
        which = col(Sighting.source_id) == lister.id, col(Sighting.key).in_(some)
        lost += tx.exec(select(StoredPosting).join(Sighting).where(*which)).all()
        tx.exec(delete(Sighting).where(*which))
    return lost


def _listers(tx: Tx, postings: Sequence[StoredPosting]) -> defaultdict[str, list[StoredSource]]:
    """By the posting's id."""
    listers = defaultdict(list)
    listing = select(Sighting.posting_id, StoredSource).join(StoredSource)
    for some in rows.in_batches([one.id for one in postings]):
        which = col(Sighting.posting_id).in_(some)
        for id, source in tx.exec(listing.where(which).order_by(col(StoredSource.id))):
            listers[id].append(source)
    return listers


def _is_a_feed(source: Source | None) -> bool:
    return bool(source and source.format.aggregator)


def _keys(posting: Posting) -> list[str]:
    return [digest(identity) for identity in (posting.identity, *posting.aliases)]
