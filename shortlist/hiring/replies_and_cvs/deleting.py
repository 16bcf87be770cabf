"""Finding and deleting the CVs that were never confirmed, which no application leads to."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy.orm import defer
from sqlmodel import col, delete, select

from shortlist.engine import signing
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key
from shortlist.hiring.applications.tables import Cv
from shortlist.hiring.replies_and_cvs.tables import Arrival, ArrivalFile, Reply, grave_of

ADDED = "cv_added"  # The kind of the event that says that a CV was once an arrival.
ARRIVALS_LAST = timedelta(days=180)


def arrivals_of(tx: Tx, addresses: Collection[str]) -> list[Arrival]:
    """Those whose CV or whose mail has one of these addresses. Few are ever waiting."""
    wanted, lines = set(filter(None, addresses)), defer(Arrival.lines)  # type: ignore[arg-type]
    return [
        one
        for one in tx.exec(select(Arrival).options(lines).order_by(col(Arrival.at)))
        if wanted & {email_key(one.email or ""), email_key(one.note.sender if one.note else "")}
    ]


def graves(tx: Tx, application_ids: Collection[str], arrivals: Sequence[Arrival]) -> set[str]:
    """The keys of the tombstones for these people's messages and added files.

    After a restore the mailbox is read again from where the backup stood. The tombstones keep
    an erased person's mail from being stored a second time.
    """
    replies = tx.exec(select(Reply).where(col(Reply.application_id).in_(application_ids))).all()
    notes = [*(reply.note for reply in replies), *(one.note for one in arrivals)]
    added = select(Event.application_id).where(Event.kind == ADDED)
    added = added.where(col(Event.application_id).in_(application_ids))
    files = tx.exec(select(Cv.digest).where(col(Cv.application_id).in_(added))).all()
    of_files = {_grave_of_file(tx, one) for one in (*files, *(one.digest for one in arrivals))}
    return of_files | {grave_of(note.key) for note in notes if note}


def delete_arrivals(tx: Tx, *which: Any) -> int:
    tx.exec(delete(ArrivalFile).where(col(ArrivalFile.id).in_(select(Arrival.id).where(*which))))
    return tx.exec(delete(Arrival).where(*which)).rowcount


def erase_again(tx: Tx, keys: Collection[str]) -> None:
    """After a restore. A CV may have been confirmed, and then erased, since the backup."""
    for one in tx.exec(select(Arrival)).all():
        if _grave_of_file(tx, one.digest) in keys:
            delete_arrivals(tx, Arrival.id == one.id)


def forget_old_arrivals(tx: Tx) -> None:
    delete_arrivals(tx, col(Arrival.at) < tx.now - ARRIVALS_LAST)


def _grave_of_file(tx: Tx, digest: str) -> str:
    return grave_of(signing.keyed_hash(tx.settings, digest))
