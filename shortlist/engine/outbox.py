"""Facts are stored, then signalled: writing events, and handing them to the relay."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import bindparam
from sqlmodel import Field, SQLModel, col, select, update

from shortlist.engine.store.columns import Words
from shortlist.engine.store.database import Tx

# An event that was taken but not marked delivered within this time is taken again.
DELIVERY_LEASE = timedelta(seconds=8)
SUBJECT_NAMES = Words()


class Signal(StrEnum):
    VERDICT = "verdict"
    BOOKING = "booking"
    ANSWER = "answer"
    APPROVAL = "approval"
    QUESTION = "question"
    CONFIRMATION = "confirmation"
    STOP = "stop"
    CHANGE = "change"


class Event(SQLModel, table=True):
    """A fact: a line of a timeline and, until it is delivered, a signal that Temporal is owed."""

    id: int | None = Field(default=None, primary_key=True)
    subject: str = Field(sa_type=SUBJECT_NAMES)  # The name of a `SubjectKind`.
    subject_id: str = Field(index=True)
    application_id: str | None = Field(default=None, index=True)  # It is erased with this.
    kind: str
    detail: str = ""
    by: str | None = None
    at: datetime
    signal: str | None = None
    # Cleared row by row: PostgreSQL's ids can commit out of order, so no high-water mark is safe.
    deliver_at: datetime | None = Field(default=None, index=True)


def announce(
    tx: Tx,
    subject: str,
    subject_id: str,
    kind: str,
    detail: str = "",
    by: str | None = None,
    *,
    signal: Signal | None = Signal.CHANGE,
    application_id: str | None = None,
) -> None:
    """Stores a fact. With a `signal`, the subject's workflow is told `kind` and nothing more."""
    tx.owes_signals |= signal is not None
    tx.add(
        Event(
            subject=subject,
            subject_id=subject_id,
            application_id=application_id,
            kind=kind,
            detail=detail,
            by=by,
            at=tx.now,
            signal=signal,
            deliver_at=tx.now if signal else None,
        )
    )


_ANY_DUE = select(Event.id).where(col(Event.deliver_at) <= bindparam("now")).limit(1)


def any_due(tx: Tx) -> bool:
    return tx.exec(_ANY_DUE, params={"now": tx.now}).first() is not None


def undelivered_subjects(tx: Tx) -> set[str]:
    return set(tx.exec(select(Event.subject_id).where(col(Event.deliver_at).is_not(None))))


def lease_due(tx: Tx, limit: int) -> Sequence[Event]:
    due = tx.exec(
        select(Event)
        .where(col(Event.deliver_at) <= tx.now)
        # A flood of changes must not keep a person's decision waiting.
        .order_by(col(Event.signal) == Signal.CHANGE, col(Event.deliver_at))
        .limit(limit)
        .with_for_update(skip_locked=True)
    ).all()
    for event in due:
        event.deliver_at = tx.now + DELIVERY_LEASE
    return due


def mark_delivered(tx: Tx, event_ids: Sequence[int]) -> None:
    # An erasure may be deleting these rows in another order, and waiting for it would deadlock.
    free = select(Event.id).where(col(Event.id).in_(event_ids)).with_for_update(skip_locked=True)
    tx.exec(update(Event).where(col(Event.id).in_(free)).values(deliver_at=None))
