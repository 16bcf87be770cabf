"""Carries applications over a restore, so that none that went after the backup goes again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import col, delete, select, update

from shortlist.engine import outbox
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.seeking.documents.packet import File
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.pursuits import rows
from shortlist.seeking.pursuits.rows import MAY_HAVE_GONE
from shortlist.seeking.pursuits.tables import Pursuit
from shortlist.seeking.pursuits.views import BLIND_RESTORE
from shortlist.seeking.search import keeping
from shortlist.seeking.search import rows as search_rows
from shortlist.seeking.search.tables import Stage, StoredPosting


@dataclass(frozen=True)
class Kept:
    """An application, carried over from the database that a restore replaces."""

    posting: Posting
    stage: Stage
    reason: str | None
    revision: int
    pursuit: dict[str, Any]
    files: list[File]
    timeline: list[dict[str, Any]]


def to_keep(tx: Tx) -> list[Kept] | None:
    """None if this database has no search, so that it says nothing of what went."""
    if (search := search_rows.search_if_any(tx)) is None:
        return None
    # One that failed is kept too, or it would go back to a proposal with no sign that it was tried.
    was_tried = col(StoredPosting.stage).in_([*MAY_HAVE_GONE, Stage.FAILED])
    tried = rows.where(tx, search, was_tried)
    postings = search_rows.each_whole(tx, [one.posting for one in tried])
    timelines = rows.timelines(tx, [one.pursuit.id for one in tried])
    return [
        Kept(
            *(posting, one.stage, one.posting.reason, one.posting.revision),
            one.pursuit.model_dump() | {"packet": one.pursuit.packet},
            [rows.file_of(tx, each) for each in one.packet.attachments]
            if one.pursuit.packet
            else [],
            [event.model_dump(exclude={"id", "deliver_at"}) for event in timelines[one.pursuit.id]],
        )
        for one, posting in zip(tried, postings, strict=True)
    ]


def carry_over(tx: Tx, kept: list[Kept] | None, taken_at: datetime) -> None:
    search = search_rows.lock_search(tx)
    _skip_used_revisions(tx, taken_at)
    for some in search_rows.in_batches(kept or []):
        _put_back(tx, some)
    if kept is None:
        warning = (
            f"The search was restored from a backup of {taken_at:%Y-%m-%d %H:%M} UTC, and cannot "
            "know what went after that. Check that you have not applied for this."
        )
        subject = search_rows.SUBJECT.name
        outbox.announce(tx, subject, search.id, BLIND_RESTORE, warning, signal=None)
    for approved in rows.where(tx, search, col(StoredPosting.stage) == Stage.APPROVED):
        approved.pursuit.status = SendStatus.UNKNOWN
        reason = "It was approved when the search was restored, and may have arrived since."
        rows.move(tx, approved, Stage.UNKNOWN, reason)


def _skip_used_revisions(tx: Tx, taken_at: datetime) -> None:
    """A page from before the restore must not approve other words under its own number.

    The database that knew the latest revisions may be lost. No posting changes as often as once
    a second, so adding the seconds since the backup skips every number that can have been used.
    """
    most_used = 1000 + max(0, int((tx.now - taken_at).total_seconds()))
    tx.exec(update(StoredPosting).values(revision=col(StoredPosting.revision) + most_used))


def _put_back(tx: Tx, some: Sequence[Kept]) -> None:
    postings = keeping.find_or_add(tx, [kept.posting for kept in some])
    is_older = col(Pursuit.posting_id).in_([posting.id for posting in postings])
    tx.exec(delete(Event).where(col(Event.subject_id).in_(select(Pursuit.id).where(is_older))))
    tx.exec(delete(Pursuit).where(is_older))
    rows.keep_files(tx, [file for kept in some for file in kept.files])
    # Two that turned out to be one posting lead to one row, which can have only one pursuit.
    by_id = {posting.id: (posting, kept) for posting, kept in zip(postings, some, strict=True)}
    for posting, kept in by_id.values():
        posting.stage, posting.reason, posting.revision = kept.stage, kept.reason, kept.revision
        posting.ruled_out_by = posting.chosen_in = posting.drop_text_at = None
        tx.add(Pursuit.model_validate(kept.pursuit, update={"posting_id": posting.id}))
        tx.add_all(Event(**moment) for moment in kept.timeline)
