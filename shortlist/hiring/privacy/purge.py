"""Keeping applications no longer than the privacy notice says, unless a person holds one."""

from datetime import timedelta

from sqlmodel import col, delete, select

from shortlist.engine.mail.notices import notify
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.privacy import erasure
from shortlist.hiring.replies_and_cvs import deleting
from shortlist.hiring.replies_and_cvs.tables import Arrival
from shortlist.hiring.retention.dates import erase_time, warn_time, warning_occasion

BY_RETENTION = "the retention period"
UNMATCHED_BOOKINGS_LAST = timedelta(days=30)
# Small enough that one transaction never keeps applicants waiting for long.
_BATCH = 200


def warn(tx: Tx, slug: str) -> None:
    role = rows.lock_role(tx, slug)
    if (erase_at := erase_time(role)) is None:
        return
    occasion = warning_occasion(role, erase_at)
    if role.warned_of != erase_at:
        role.warned_of = erase_at
        notify(tx, MailKind.RETENTION, occasion, role=slug)
    elif (again_at := warn_time(tx, role, erase_at)) and again_at <= tx.now:
        notify(tx, MailKind.RETENTION, f"{occasion}/{again_at.isoformat()}", role=slug)


def erase_some(tx: Tx, slug: str) -> None:
    """Erases the next batch, if the date has come and the role has not been reopened meanwhile."""
    rows.lock_bookings(tx)
    role = rows.lock_role(tx, slug)
    if role.closed_at is None or (erase_time(role) or tx.now) > tx.now:
        return
    due = rows.of_role(slug, col(ApplicationRow.held_at).is_(None)).order_by(rows.ID)
    if applications := tx.exec(due.limit(_BATCH).with_for_update()).all():
        erasure.erase(tx, applications, by=BY_RETENTION)
    deleting.delete_arrivals(tx, Arrival.role == slug)
    # Nobody knows which role these were for, so they go with any that was open when they came.
    unmatched = delete(Booking).where(col(Booking.application_id).is_(None))
    tx.exec(unmatched.where(col(Booking.at).between(role.created_at, role.closed_at)))


def delete_expired(tx: Tx) -> None:
    """Erases what no closing of a role will: ended applications, and what never joined one."""
    is_due = col(ApplicationRow.erase_at).is_not(None), col(ApplicationRow.erase_at) <= tx.now
    due = select(ApplicationRow).where(*is_due, col(ApplicationRow.held_at).is_(None))
    if found := tx.exec(due.limit(_BATCH)).all():
        rows.lock_bookings(tx)
        for slug in sorted({one.role for one in found}):
            rows.lock_role(tx, slug)
        # One may have been reopened or held meanwhile.
        due = due.where(rows.ID.in_([one.id for one in found])).order_by(rows.ID)
        if applications := tx.exec(due.with_for_update()).all():
            erasure.erase(tx, applications, by=BY_RETENTION)
    unmatched = delete(Booking).where(col(Booking.application_id).is_(None))
    tx.exec(unmatched.where(col(Booking.at) < tx.now - UNMATCHED_BOOKINGS_LAST))
    deleting.forget_old_arrivals(tx)
