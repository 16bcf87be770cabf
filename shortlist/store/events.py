"""Facts are stored, then signalled: writing events, and handing them to the relay."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from sqlmodel import col, select, update

from shortlist.screening.stages import Stage
from shortlist.store.database import Tx
from shortlist.store.tables import Event, Subject, Thread

# An event that was taken but not marked delivered within this time is taken again.
DELIVERY_LEASE = timedelta(seconds=8)


class Signal(StrEnum):
    VERDICT = "verdict"
    BOOKING = "booking"
    QUESTION = "question"
    CONFIRMATION = "confirmation"
    STOP = "stop"
    CHANGE = "change"


def record(
    tx: Tx,
    thread: Thread,
    kind: str,
    detail: str = "",
    *,
    by: str | None = None,
    signal: Signal | None = None,
) -> None:
    """Adds a line to the timeline. With `signal`, the workflow is told `kind` and nothing more."""
    event = Event(
        subject=Subject.THREAD,
        subject_id=thread.id,
        application_id=thread.id,
        kind=kind,
        detail=detail,
        by=by,
        at=tx.now,
    )
    _add(tx, event, signal)


def announce(
    tx: Tx,
    subject: Subject,
    subject_id: str,
    kind: str,
    detail: str = "",
    by: str | None = None,
    *,
    signal: Signal = Signal.CHANGE,
) -> None:
    """Wakes a workflow that is not an applicant's."""
    event = Event(
        subject=subject, subject_id=subject_id, kind=kind, detail=detail, by=by, at=tx.now
    )
    _add(tx, event, signal)


def _add(tx: Tx, event: Event, signal: Signal | None) -> None:
    if signal:
        event.signal, event.deliver_at = signal, tx.now
        tx.owes_signals = True
    tx.add(event)


@dataclass(frozen=True)
class Delivery:
    event_id: int
    subject: Subject
    subject_id: str
    signal: str
    kind: str
    role: str | None
    stage: Stage | None


def any_due(tx: Tx) -> bool:
    return (
        tx.exec(select(Event.id).where(col(Event.deliver_at) <= tx.now).limit(1)).first()
        is not None
    )


def undelivered_subjects(tx: Tx) -> set[str]:
    return set(tx.exec(select(Event.subject_id).where(col(Event.deliver_at).is_not(None))))


def take_due(tx: Tx, limit: int) -> list[Delivery]:
    due = tx.exec(
        select(Event, col(Thread.role), col(Thread.stage))
        .outerjoin(Thread, col(Thread.id) == Event.application_id)
        .where(col(Event.deliver_at) <= tx.now)
        # A flood of applications must not keep a verdict or a booking waiting.
        .order_by(col(Event.signal) == Signal.CHANGE, col(Event.deliver_at))
        .limit(limit)
        .with_for_update(of=Event, skip_locked=True)
    ).all()
    for event, _, _ in due:
        event.deliver_at = tx.now + DELIVERY_LEASE
    return [
        Delivery(e.id or 0, e.subject, e.subject_id, e.signal or "", e.kind, role, stage)
        for e, role, stage in due
    ]


def mark_delivered(tx: Tx, event_ids: Sequence[int]) -> None:
    # Waiting for an erasure that is deleting these, in another order, would be a deadlock.
    free = select(Event.id).where(col(Event.id).in_(event_ids)).with_for_update(skip_locked=True)
    tx.exec(update(Event).where(col(Event.id).in_(free)).values(deliver_at=None))
