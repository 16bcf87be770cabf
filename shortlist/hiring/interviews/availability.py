"""Finds hosts' free slots, and an application's bookings."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import bindparam
from sqlmodel import col, select

from shortlist.engine.mail.notices import notify
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.calendars import busy_cache
from shortlist.hiring.interviews import hosts, slots
from shortlist.hiring.interviews.facts import LIVE, BookingStatus
from shortlist.hiring.interviews.hosts import is_among
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.roles.tables import Role

_TAKEN = (
    select(Booking, ApplicationRow.role)
    .outerjoin(ApplicationRow, col(ApplicationRow.id) == Booking.application_id)
    .where(col(Booking.status).in_(LIVE), col(Booking.end) > bindparam("since"))
)
_LIVE = (
    select(Booking)
    .where(Booking.application_id == bindparam("application"), col(Booking.status).in_(LIVE))
    .order_by(col(Booking.round), col(Booking.at))
)
# Today's interviews count towards the most for a day, even once they are over.
_TODAY = timedelta(days=1)


def free_slots(
    tx: Tx, role: Role, application: ApplicationRow | None = None, round: int | None = None
) -> Iterator[datetime]:
    """For an application, in its own round or in `round`. Otherwise for a first interview."""
    round = round or (application.round if application else 1)
    own = interviews(tx, application) if application else []
    # Their own booking is about to be moved, so it needs no gap and fills no day.
    moving = [booking for booking in own if booking.round == round]
    people = hosts.of_round(tx, role.file, round)
    others = (one for one in bookings_of(tx, people, tx.now - _TODAY) if one not in moving)
    taken = [(one.start, one.end) for one in others if one.start and one.end]
    busy = busy_cache.busy_times(tx, people, role.file.zone)
    busy += [(one.start, one.end) for one in moving if one.start and one.end]
    # A round cannot come before an earlier one that is still ahead.
    busy += [(tx.now, one.end) for one in own if one.end and one.round < round]
    return slots.free_slots(role.file, tx.now, taken, busy, round)


def bookings_of(tx: Tx, people: list[Reviewer], since: datetime) -> list[Booking]:
    """For any role. One that matches nobody could be anyone's, and so counts for everyone."""

    @cache
    def concerns_them(slug: str | None, *host_ids: str) -> bool:
        theirs = hosts.of(tx, slug, host_ids) if slug else []
        return not theirs or any(is_among(host, people) for host in theirs)

    booked = tx.exec(_TAKEN, params={"since": since}).all()
    return [booking for booking, slug in booked if concerns_them(slug, *booking.host_ids)]


def check_for_room(tx: Tx, application: ApplicationRow, role: Role) -> bool:
    """Whether any slot is free. If none is, it flags that, and tells reviewers once a day."""
    is_outside = bool(role.file.round(application.round).booking_url)
    room = is_outside or any(free_slots(tx, role, application))
    moves.flag(application, Flag.NO_FREE_SLOT, not room)
    if not room:
        notify(tx, MailKind.NO_FREE_SLOT, f"{role.slug}/{tx.now.date()}", role=role.slug)
    return room


def awaits_host(tx: Tx, application: ApplicationRow) -> bool:
    requests = (b for b in live_bookings(tx, application) if b.status is BookingStatus.REQUESTED)
    return any(request.start and request.start > tx.now for request in requests)


def live_bookings(tx: Tx, application: ApplicationRow) -> list[Booking]:
    """Those of the round that the application is in."""
    return [one for one in in_any_round(tx, application) if one.round == application.round]


def interviews(tx: Tx, application: ApplicationRow) -> list[Booking]:
    """The confirmed booking of each round, past or still to come."""
    return [b for b in in_any_round(tx, application) if b.status is BookingStatus.CONFIRMED]


def last_booking(tx: Tx, application: ApplicationRow) -> Booking:
    """This round's interview or, if none stands, its latest booking. There must have been one."""
    theirs = select(Booking).filter_by(application_id=application.id, round=application.round)
    return max(tx.exec(theirs), key=lambda b: (b.status is BookingStatus.CONFIRMED, b.at))


def has_begun(tx: Tx, booking: Booking | None) -> bool:
    return booking is not None and booking.start is not None and booking.start <= tx.now


def was_interviewed(tx: Tx, application: ApplicationRow) -> bool:
    return any(has_begun(tx, booking) for booking in interviews(tx, application))


def assign(tx: Tx, booking: Booking, application: ApplicationRow, round: int) -> None:
    """Gives a new booking to this application, with its round's present title and hosts."""
    role = rows.role(tx, application.role).file
    booking.application_id, booking.round = application.id, round
    booking.title = role.round(round).title
    booking.host_ids = [host.id for host in hosts.named(tx, role, round)]


def coming_bookings(
    tx: Tx, role: Role, stages: tuple[Stage, ...] = (Stage.BOOKED,)
) -> list[Booking]:
    booked = select(Booking).join(ApplicationRow, col(ApplicationRow.booking_id) == Booking.id)
    booked = booked.where(ApplicationRow.role == role.slug, col(Booking.start) > tx.now)
    return list(tx.exec(booked.where(rows.at_stage(stages)).order_by(rows.ID)))


def in_any_round(tx: Tx, application: ApplicationRow) -> list[Booking]:
    return list(tx.exec(_LIVE, params={"application": application.id}))
