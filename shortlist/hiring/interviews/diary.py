"""The reviewers' diary: what is free, and telling both sides when an interview changes."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, select

from shortlist.engine import reviewers
from shortlist.engine.mail.notices import notify
from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import SendStatus
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Tx
from shortlist.hiring.interviews import slots
from shortlist.hiring.interviews.facts import LIVE, BookingStatus
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.threads import ledger, moves
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.mail_kinds import MailKind, details_of
from shortlist.hiring.threads.stages import Stage
from shortlist.hiring.threads.tables import Thread

_TAKEN = select(Booking.start, Booking.end).where(
    col(Booking.status).in_(LIVE), col(Booking.end) > bindparam("now")
)


def free_slots(tx: Tx, role: Role) -> Iterator[datetime]:
    """Bookings for any role count, since the same people give the interviews."""
    booked = tx.exec(_TAKEN, params={"now": tx.now})
    taken = [(start, end) for start, end in booked if start and end]
    return slots.free_slots(role.file, tx.now, taken)


def check_for_room(tx: Tx, thread: Thread, role: Role) -> bool:
    """Flags a thread that has no time to choose, and tells reviewers once a day. True if it has."""
    room = bool(role.file.booking_url) or any(free_slots(tx, role))
    moves.flag(thread, Flag.NO_FREE_SLOT, not room)
    if not room:
        notify(tx, MailKind.NO_FREE_SLOT, f"{role.slug}/{tx.now.date()}", role=role.slug)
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
        for reviewer in reviewers.present(tx):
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
    for reviewer in reviewers.present(tx):
        standing, mail = list(outside), last_told.get(reviewer.id)
        if mail and not (details_of(mail).cancelled and mail.status is SendStatus.SENT):
            standing.append(tx.get_one(Booking, details_of(mail).booking_id))
        for booking in standing:
            if booking.start and booking.start > tx.now:
                notify(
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
