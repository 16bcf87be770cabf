"""Keeping applications no longer than the privacy notice says, unless a person holds one."""

from datetime import timedelta

from sqlmodel import col, delete, select

from shortlist.errors import Invalid
from shortlist.mail import ledger
from shortlist.mail.kinds import MailKind
from shortlist.operations import erasure
from shortlist.store import events, rows
from shortlist.store.database import Tx
from shortlist.store.tables import Booking, Subject, Thread
from shortlist.views.retention import erase_time

BY_RETENTION = "the retention period"
UNMATCHED_BOOKINGS_LAST = timedelta(days=30)
# Small enough that one transaction never keeps applicants waiting for long.
_BATCH = 200


def warn(tx: Tx, slug: str) -> None:
    role = rows.lock_role(tx, slug)
    if (erase_at := erase_time(role)) and role.warned_of != erase_at:
        role.warned_of = erase_at
        ledger.notify(tx, MailKind.RETENTION, f"{slug}/{erase_at.isoformat()}", role=slug)


def erase_some(tx: Tx, slug: str) -> None:
    """Erases the next batch, if the date has come and the role has not been reopened meanwhile."""
    rows.lock_diary(tx)
    role = rows.lock_role(tx, slug)
    if role.closed_at is None or (erase_time(role) or tx.now) > tx.now:
        return
    due = select(Thread).where(Thread.role == slug, col(Thread.held_at).is_(None))
    if threads := tx.exec(due.order_by(col(Thread.id)).limit(_BATCH).with_for_update()).all():
        erasure.erase(tx, threads, by=BY_RETENTION)
    # Nobody knows which role these were for, so they go with any that was open when they came.
    unmatched = delete(Booking).where(col(Booking.application_id).is_(None))
    tx.exec(unmatched.where(col(Booking.at).between(role.created_at, role.closed_at)))


def forget_old_unmatched_bookings(tx: Tx) -> None:
    unmatched = delete(Booking).where(col(Booking.application_id).is_(None))
    tx.exec(unmatched.where(col(Booking.at) < tx.now - UNMATCHED_BOOKINGS_LAST))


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
        events.announce(tx, Subject.ROLE, thread.role, "hold_lifted", by=by)
    return thread
