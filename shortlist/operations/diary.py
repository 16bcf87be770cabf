"""The reviewers' diary: what is free, and telling both sides when an interview changes."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, select

from shortlist.booking import slots
from shortlist.booking.facts import LIVE, BookingStatus
from shortlist.mail import ledger
from shortlist.mail.kinds import MailKind, MailStatus
from shortlist.operations import moves
from shortlist.screening.flags import Flag
from shortlist.screening.stages import Stage
from shortlist.store import rows
from shortlist.store.columns import new_id
from shortlist.store.database import Tx
from shortlist.store.tables import Booking, Mail, Role, Thread

_TAKEN = select(Booking.start, Booking.end).where(
    col(Booking.status).in_(LIVE), col(Booking.end) > bindparam("now")
)


def free_slots(tx: Tx, role: Role) -> Iterator[datetime]:
    """Bookings for any role count, since the same people give the interviews."""
    booked = tx.exec(_TAKEN, params={"now": tx.now})
    taken = [(start, end) for start, end in booked if start and end]
    return slots.free_slots(role.file, tx.now, taken)


def has_room(tx: Tx, thread: Thread, role: Role) -> bool:
    """Whether an invited applicant has a time to choose. If not, reviewers hear, once a day."""
    room = bool(role.file.booking_url) or any(free_slots(tx, role))
    moves.flag(thread, Flag.NO_FREE_SLOT, not room)
    if not room:
        ledger.notify(tx, MailKind.NO_FREE_SLOT, f"{role.slug}/{tx.now.date()}", role=role.slug)
    return room


def awaits_host(tx: Tx, thread: Thread) -> bool:
    requests = (b for b in live_bookings(tx, thread) if b.status is BookingStatus.REQUESTED)
    return any(request.start and request.start > tx.now for request in requests)


def live_bookings(tx: Tx, thread: Thread) -> list[Booking]:
    live = select(Booking).where(Booking.application_id == thread.id, col(Booking.status).in_(LIVE))
    return list(tx.exec(live.order_by(col(Booking.at))))


def coming_bookings(tx: Tx, role: Role) -> list[Booking]:
    booked = select(Booking).join(Thread, col(Thread.booking_id) == Booking.id)
    booked = booked.where(Thread.role == role.slug, col(Booking.start) > tx.now)
    return list(tx.exec(booked.where(Thread.stage == Stage.BOOKED).order_by(col(Thread.id))))


def tell_of(tx: Tx, thread: Thread, booking: Booking, **what: bool) -> dict[str, Any]:
    """Updates the reviewers' calendars. Returns the details for the applicant's own mail."""
    ledger.cancel_kinds(
        tx, thread, MailKind.CONFIRMATION, MailKind.CANCELLATION, MailKind.INTERVIEW
    )
    details: dict[str, Any] = {"booking_id": booking.id, "moved": False, "cancelled": False, **what}
    if booking.source.is_ours:
        details["sequence"] = thread.calendar_sequence
        thread.calendar_sequence += 1
        for reviewer in rows.reviewers(tx):
            ledger.queue(tx, thread, MailKind.INTERVIEW, to=reviewer, **details)
    return details


def call_off(tx: Tx, thread: Thread) -> dict[str, Any]:
    """Frees an interview that is still to come, or flags it if only its own service can."""
    details: dict[str, Any] = {}
    for booking in live_bookings(tx, thread):
        if booking.start is None or booking.start <= tx.now:
            continue
        details = tell_of(tx, thread, booking, cancelled=True)
        if booking.source.is_ours:
            booking.status, thread.booking_id = BookingStatus.CANCELLED, None
        else:
            moves.flag(thread, Flag.CANCEL_OUTSIDE_BOOKING)
    return details


def call_off_before_erasure(tx: Tx, thread: Thread) -> None:
    """Erasure deletes the thread's own mail, so this mail belongs to no thread and names nobody."""
    told = select(Mail).where(Mail.application_id == thread.id, Mail.kind == MailKind.INTERVIEW)
    last_told = {mail.reviewer_id: mail for mail in tx.exec(told.order_by(col(Mail.position)))}
    outside = [booking for booking in live_bookings(tx, thread) if not booking.source.is_ours]
    for reviewer in rows.reviewers(tx):
        standing, mail = list(outside), last_told.get(reviewer.id)
        if mail and not (mail.details["cancelled"] and mail.status is MailStatus.SENT):
            standing.append(tx.get_one(Booking, mail.details["booking_id"]))
        for booking in standing:
            if booking.start and booking.start > tx.now:
                ledger.notify(
                    tx,
                    MailKind.INTERVIEW_OFF,
                    new_id(),
                    role=thread.role,
                    to=reviewer,
                    event_id=thread.id,
                    sequence=thread.calendar_sequence if booking.source.is_ours else None,
                    start=booking.start.isoformat(),
                    end=(booking.end or booking.start).isoformat(),
                )
