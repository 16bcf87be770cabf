"""Mail about hiring that belongs to no application and brings no CV. It waits for an owner."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlmodel import col, func, select

from shortlist.engine.store.database import Tx
from shortlist.hiring.replies_and_cvs.deleting import delete_arrivals
from shortlist.hiring.replies_and_cvs.tables import NO_CV, Arrival, Note

WHY = "It may be about hiring, but it has no CV to take and belongs to no application."


def keep(tx: Tx, note: Note, slug: str | None, address: str | None, at: datetime) -> None:
    """`address` is its author's, by which it is found for an export or an erasure."""
    row = Arrival(id=note.key, digest=note.key, batch=NO_CV, filename="", read=True, at=at)
    row.role, row.note, row.email = slug, note, address
    tx.add(row)


def waiting(tx: Tx, slug: str | None, limit: int | None) -> Sequence[Arrival]:
    """Those for this role or for none, or with no slug all of them."""
    found = select(Arrival).where(Arrival.batch == NO_CV)
    if slug:
        found = found.where(col(Arrival.role).is_(None) | (col(Arrival.role) == slug))
    return tx.exec(found.order_by(col(Arrival.at), col(Arrival.id)).limit(limit)).all()


def has_written(tx: Tx, addresses: Collection[str]) -> bool:
    """Whether a mail or a CV from one of these addresses is waiting."""
    theirs = func.lower(Arrival.email).in_(addresses)
    return tx.exec(select(Arrival.id).where(theirs).limit(1)).first() is not None


def forget(tx: Tx, key: str) -> None:
    delete_arrivals(tx, Arrival.id == key, Arrival.batch == NO_CV)
