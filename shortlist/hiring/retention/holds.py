"""A hold keeps one application past its erasure date, until a person lifts it."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.engine import outbox
from shortlist.engine.errors import Invalid
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import events, rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.tables import ApplicationRow


class Hold(BaseModel):
    id: str
    role: str
    name: str
    by: str
    at: datetime
    reason: str


def holds(tx: Tx) -> list[Hold]:
    held_at = col(ApplicationRow.held_at)
    held = select(ApplicationRow).where(held_at.is_not(None)).order_by(held_at)
    return [hold for application in tx.exec(held) if (hold := hold_on(application))]


def hold_on(application: ApplicationRow) -> Hold | None:
    if application.held_at is None:
        return None
    return Hold(
        id=application.id,
        role=application.role,
        name=application.name,
        by=application.held_by or "",
        at=application.held_at,
        reason=application.hold_reason or "",
    )


def hold(tx: Tx, application_id: str, reason: str, *, by: str) -> ApplicationRow:
    application = rows.lock_application(tx, application_id)
    if not reason.strip():
        raise Invalid({"reason": "Say why it must be kept."})
    application.held_by, application.held_at, application.hold_reason = by, tx.now, reason
    events.record(tx, application, "held", reason, by=by)
    return application


def lift_hold(tx: Tx, application_id: str, *, by: str) -> ApplicationRow:
    """If its date has passed, the application is then erased."""
    application = rows.lock_application(tx, application_id)
    if application.held_at:
        application.held_by = application.held_at = application.hold_reason = None
        events.record(tx, application, "hold_lifted", by=by)
        outbox.announce(tx, Subject.ROLE, application.role, "hold_lifted", by=by)
    return application
