"""A hold keeps one application past its erasure date, until a person lifts it."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.engine import outbox
from shortlist.engine.errors import Invalid
from shortlist.engine.store.database import Tx
from shortlist.hiring.threads import events, rows
from shortlist.hiring.threads.events import Subject
from shortlist.hiring.threads.tables import Thread


class Hold(BaseModel):
    id: str
    role: str
    name: str
    by: str
    at: datetime
    reason: str


def holds(tx: Tx) -> list[Hold]:
    held = select(Thread).where(col(Thread.held_at).is_not(None)).order_by(col(Thread.held_at))
    return [hold for thread in tx.exec(held) if (hold := hold_on(thread))]


def hold_on(thread: Thread) -> Hold | None:
    if thread.held_at is None:
        return None
    return Hold(
        id=thread.id,
        role=thread.role,
        name=thread.name,
        by=thread.held_by or "",
        at=thread.held_at,
        reason=thread.hold_reason or "",
    )


def hold(tx: Tx, application_id: str, reason: str, *, by: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if not reason.strip():
        raise Invalid({"reason": "Say why it must be kept."})
    thread.held_by, thread.held_at, thread.hold_reason = by, tx.now, reason
    events.record(tx, thread, "held", reason, by=by)
    return thread


def lift_hold(tx: Tx, application_id: str, *, by: str) -> Thread:
    """If its date has passed, the application is then erased."""
    thread = rows.lock_thread(tx, application_id)
    if thread.held_at:
        thread.held_by = thread.held_at = thread.hold_reason = None
        events.record(tx, thread, "hold_lifted", by=by)
        outbox.announce(tx, Subject.ROLE, thread.role, "hold_lifted", by=by)
    return thread
