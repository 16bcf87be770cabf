"""Carries applications over a restore, so that none that went after the backup goes again."""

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
    return [
        Kept(
            search_rows.whole(tx, one.posting),
            *(one.stage, one.posting.reason, one.posting.revision),
            one.pursuit.model_dump() | {"packet": one.pursuit.packet},
            [rows.file_of(tx, each) for each in one.packet.attachments]
            if one.pursuit.packet
            else [],
            [
                event.model_dump(exclude={"id", "deliver_at"})
                for event in tx.exec(_timeline(one.pursuit.id))
            ],
        )
        for one in rows.where(tx, search, was_tried)
    ]


def carry_over(tx: Tx, kept: list[Kept] | None, taken_at: datetime) -> None:
    search = search_rows.lock_search(tx)
    _skip_used_revisions(tx, taken_at)
    for one in kept or []:
        _put_back(tx, one)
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


def _put_back(tx: Tx, kept: Kept) -> None:
    posting = search_rows.posting(tx, keeping.find_or_add(tx, kept.posting))
    posting.stage, posting.reason, posting.revision = kept.stage, kept.reason, kept.revision
    posting.ruled_out_by = posting.chosen_in = posting.drop_text_at = None
    if older := rows.pursuit_of(tx, posting.id):
        tx.exec(delete(Event).where(col(Event.subject_id) == older.id))
        tx.delete(older)
        tx.flush()
    rows.keep_files(tx, kept.files)
    tx.add(Pursuit.model_validate(kept.pursuit, update={"posting_id": posting.id}))
    tx.add_all(Event(**moment) for moment in kept.timeline)


def _timeline(id: str) -> Any:
    return select(Event).where(Event.subject_id == id).order_by(col(Event.id))
