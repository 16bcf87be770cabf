"""The hosts' diary: what is free, and telling both sides when an interview changes."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, select

from shortlist.engine import reviewers
from shortlist.engine.mail.notices import notify
from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import SendStatus
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Tx
from shortlist.hiring.calendars import copies
from shortlist.hiring.interviews import hosts, slots
from shortlist.hiring.interviews.facts import LIVE, BookingStatus
from shortlist.hiring.interviews.hosts import is_among
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.threads import ledger, moves, rows
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.mail_kinds import MailKind, details_of
from shortlist.hiring.threads.stages import Stage
from shortlist.hiring.threads.tables import Thread

_TAKEN = (
    select(Booking, Thread.role)
    .outerjoin(Thread, col(Thread.id) == Booking.application_id)
    .where(col(Booking.status).in_(LIVE), col(Booking.end) > bindparam("since"))
)
# Today's interviews count towards the most for a day, even once they are over.
_TODAY = timedelta(days=1)


def free_slots(
    tx: Tx, role: Role, thread: Thread | None = None, round: int | None = None
) -> Iterator[datetime]:
    """For a thread, in the round that it is in or in `round`. Otherwise for a first interview."""
    round = round or (thread.round if thread else 1)
    own = interviews(tx, thread) if thread else []
    # Their own booking is about to be moved, so it needs no gap and fills no day.
    moving = [booking for booking in own if booking.round == round]
    people = hosts.of_round(tx, role.file, round)
    others = (one for one in bookings_of(tx, people, tx.now - _TODAY) if one not in moving)
    taken = [(one.start, one.end) for one in others if one.start and one.end]
    busy = copies.busy_times(tx, people, role.file.zone)
    busy += [(one.start, one.end) for one in moving if one.start and one.end]
    # A round cannot come before an earlier one that is still ahead.
    busy += [(tx.now, one.end) for one in own if one.end and one.round < round]
    return slots.free_slots(role.file, tx.now, taken, busy, round)


def bookings_of(tx: Tx, people: list[Reviewer], since: datetime) -> list[Booking]:
    """For any role. One that matches nobody could be anyone's, and so counts for everyone."""

    @cache
    def concerns_them(slug: str | None, host_id: str | None) -> bool:
        theirs = hosts.of(tx, slug, host_id) if slug else []
        return not theirs or any(is_among(host, people) for host in theirs)

    booked = tx.exec(_TAKEN, params={"since": since}).all()
    return [booking for booking, slug in booked if concerns_them(slug, booking.host_id)]


def check_for_room(tx: Tx, thread: Thread, role: Role) -> bool:
    """Flags a thread that has no time to choose, and tells reviewers once a day. True if it has."""
    room = bool(role.file.round(thread.round).booking_url) or any(free_slots(tx, role, thread))
    moves.flag(thread, Flag.NO_FREE_SLOT, not room)
    if not room:
        notify(tx, MailKind.NO_FREE_SLOT, f"{role.slug}/{tx.now.date()}", role=role.slug)
    return room


def awaits_host(tx: Tx, thread: Thread) -> bool:
    requests = (b for b in live_bookings(tx, thread) if b.status is BookingStatus.REQUESTED)
    return any(request.start and request.start > tx.now for request in requests)


def live_bookings(tx: Tx, thread: Thread) -> list[Booking]:
    """Those of the round that the thread is in."""
    return [booking for booking in _in_any_round(tx, thread) if booking.round == thread.round]


def interviews(tx: Tx, thread: Thread) -> list[Booking]:
    """The confirmed booking of each round, past or still to come."""
    return [b for b in _in_any_round(tx, thread) if b.status is BookingStatus.CONFIRMED]


def last_booking(tx: Tx, thread: Thread) -> Booking:
    """This round's interview or, if none stands, its latest booking. There must have been one."""
    theirs = select(Booking).where(
        Booking.application_id == thread.id, Booking.round == thread.round
    )
    return max(tx.exec(theirs), key=lambda b: (b.status is BookingStatus.CONFIRMED, b.at))


def has_begun(tx: Tx, booking: Booking | None) -> bool:
    return booking is not None and booking.start is not None and booking.start <= tx.now


def was_interviewed(tx: Tx, thread: Thread) -> bool:
    return any(has_begun(tx, booking) for booking in interviews(tx, thread))


def assign(tx: Tx, booking: Booking, thread: Thread, round: int) -> None:
    """Makes a new booking this thread's, under the title and the host that its round has now."""
    role = rows.role(tx, thread.role).file
    host = hosts.named(tx, role, round)
    booking.application_id, booking.round = thread.id, round
    booking.title, booking.host_id = role.round(round).title, host.id if host else None


def coming_bookings(tx: Tx, role: Role) -> list[Booking]:
    booked = select(Booking).join(Thread, col(Thread.booking_id) == Booking.id)
    booked = booked.where(Thread.role == role.slug, col(Booking.start) > tx.now)
    return list(tx.exec(booked.where(Thread.stage == Stage.BOOKED).order_by(col(Thread.id))))


def tell_of(tx: Tx, thread: Thread, booking: Booking, **what: bool) -> dict[str, Any]:
    """Updates the hosts' calendars. Returns the details for the applicant's own mail."""
    ledger.cancel_about_round(tx, thread, booking.round)
    details: dict[str, Any] = {**about(booking), "moved": False, "cancelled": False, **what}
    if booking.source.is_ours:
        details["sequence"] = thread.calendar_sequence
        thread.calendar_sequence += 1
        people, told = hosts.of(tx, thread.role, booking.host_id), _in_calendars(tx, thread)
        for reviewer in reviewers.present(tx):
            if is_among(reviewer, people):
                ledger.queue(tx, thread, MailKind.INTERVIEW, to=reviewer, **details)
            elif earlier := told.get((reviewer.id, booking.round)):
                # The round has had a new host since, so this person's event must go.
                off = details | {"booking_id": earlier, "cancelled": True}
                ledger.queue(tx, thread, MailKind.INTERVIEW, to=reviewer, **off)
    return details


def about(booking: Booking) -> dict[str, Any]:
    """The details by which a mail names its booking."""
    return {"booking_id": booking.id, "round": booking.round}


def call_off(tx: Tx, thread: Thread) -> dict[str, Any]:
    """Frees this round's interview if it is still to come."""
    details: dict[str, Any] = {}
    for booking in live_bookings(tx, thread):
        details = _call_off(tx, thread, booking) or details
    return details


def call_off_every_round(tx: Tx, thread: Thread) -> None:
    """Frees each interview that is still to come, and tells the applicant."""
    called_off = call_off(tx, thread)
    # A booking service tells the applicant of its own cancellations.
    if "sequence" in called_off:
        ledger.queue(tx, thread, MailKind.CANCELLATION, **called_off)
    call_off_earlier_rounds(tx, thread)


def call_off_earlier_rounds(tx: Tx, thread: Thread) -> None:
    """For someone who was advanced ahead of an interview. It cannot be taken back."""
    for booking in interviews(tx, thread):
        details = _call_off(tx, thread, booking) if booking.round < thread.round else {}
        if details and booking.source.is_ours:
            ledger.queue(tx, thread, MailKind.CANCELLATION, **details)


def call_off_before_erasure(tx: Tx, thread: Thread) -> None:
    """Erasure deletes the thread's own mail, so this mail belongs to no thread and names nobody."""
    told = _in_calendars(tx, thread)
    outside = [booking for booking in _in_any_round(tx, thread) if not booking.source.is_ours]
    for reviewer in reviewers.present(tx):
        standing = [b for b in outside if is_among(reviewer, hosts.of(tx, thread.role, b.host_id))]
        standing += [tx.get_one(Booking, id) for (to, _), id in told.items() if to == reviewer.id]
        for booking in standing:
            if booking.start and booking.start > tx.now:
                notify(
                    tx,
                    MailKind.INTERVIEW_OFF,
                    new_id(),
                    role=thread.role,
                    to=reviewer,
                    event_id=booking.event_id,
                    sequence=thread.calendar_sequence if booking.source.is_ours else None,
                    start=booking.start.isoformat(),
                    end=(booking.end or booking.start).isoformat(),
                )


def _call_off(tx: Tx, thread: Thread, booking: Booking) -> dict[str, Any]:
    """Only its own service can cancel an outside booking, so that one is flagged."""
    if booking.start is None or booking.start <= tx.now:
        return {}
    details = tell_of(tx, thread, booking, cancelled=True)
    if not booking.source.is_ours:
        moves.flag(thread, Flag.CANCEL_OUTSIDE_BOOKING)
    else:
        booking.status = BookingStatus.CANCELLED
        if booking.round == thread.round:
            thread.booking_id = None
    return details


def _in_any_round(tx: Tx, thread: Thread) -> list[Booking]:
    live = select(Booking).where(Booking.application_id == thread.id, col(Booking.status).in_(LIVE))
    return list(tx.exec(live.order_by(col(Booking.round), col(Booking.at))))


def _in_calendars(tx: Tx, thread: Thread) -> dict[tuple[str | None, int], str]:
    """The booking that may stand in a calendar, by the reviewer's id and the round."""
    told = select(Mail).where(Mail.application_id == thread.id, Mail.kind == MailKind.INTERVIEW)
    last = {
        (mail.reviewer_id, details_of(mail).round): mail
        for mail in tx.exec(told.order_by(col(Mail.position)))
        if details_of(mail).sequence is not None
    }
    return {
        key: details_of(mail).booking_id
        for key, mail in last.items()
        if not (details_of(mail).cancelled and mail.status is SendStatus.SENT)
    }
