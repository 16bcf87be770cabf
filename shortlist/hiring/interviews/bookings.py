"""Booking an interview, and keeping a thread in line with its bookings."""

from datetime import datetime, timedelta

from shortlist.engine.errors import Conflict, Invalid
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Signal
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Tx
from shortlist.engine.times import when, zone_named
from shortlist.hiring.calendars import copies
from shortlist.hiring.interviews import diary, hosts, rounds
from shortlist.hiring.interviews.facts import BookingStatus, Source
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.threads import clocks, events, ledger, moves, rows
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.mail_kinds import MailKind, details_of
from shortlist.hiring.threads.stages import IN_UNDO_WINDOW, UNDECIDED, Move, Stage
from shortlist.hiring.threads.tables import Thread

APPLICANT = "the applicant"
_LONGEST_AGO = timedelta(days=180)


def take_slot(tx: Tx, thread: Thread, start: datetime, timezone: str | None) -> None:
    """The built-in picker: books a slot, or moves the booking to it. Lock the diary first."""
    role = rows.role(tx, thread.role)
    if any(booking.start == start for booking in diary.live_bookings(tx, thread)):
        return
    plan = role.file.round(thread.round)
    if plan.booking_url or start not in diary.free_slots(tx, role, thread):
        raise Conflict("That time is no longer free. Please choose another.")
    zone = zone_named(timezone)
    _add_own(tx, thread, Source.BUILT_IN, start, start + plan.length.span, zone)
    follow(tx, thread, by=APPLICANT)


def book_by_hand(
    tx: Tx,
    application_id: str,
    start: datetime,
    end: datetime | None = None,
    *,
    by: str,
    same_round: bool = False,
    unless_busy: bool = False,
) -> None:
    """A time after an interview that has begun is the next round's, unless `same_round` is set.

    With `unless_busy`, a time that a host's own calendar has as busy is refused.
    """
    rows.lock_diary(tx)
    thread = lock_bookable(tx, application_id)
    role, last = rows.role(tx, thread.role).file, tx.get(Booking, thread.booking_id or "")
    if last and rounds.is_over_by(tx, last, start):
        if same_round:
            last.status = BookingStatus.REPLACED
        else:
            rounds.begin_next(thread)
    end = end or start + role.round(thread.round).length.span
    if end <= start:
        raise Invalid({"end": "Give an end that is after the start."})
    if start < tx.now - _LONGEST_AGO:
        raise Invalid({"start": "That is long past. Check the year."})
    live = diary.live_bookings(tx, thread)
    if any((b.start, b.end) == (start, end) for b in live):
        return
    # No mail goes for a past time, so the one that it replaced would stay in both calendars.
    if start <= tx.now and any(b.start and b.start > tx.now for b in live):
        raise Invalid({"start": "That time has passed, and their interview is still to come."})
    people = hosts.of_round(tx, role, thread.round)
    if is_taken(tx, thread, people, start, end):
        raise Conflict("Someone else is booked at that time.", application_id=thread.id)
    if unless_busy and start > tx.now:
        # The interview that is being moved is in their calendars too.
        own = [(booking.start, booking.end) for booking in live]
        for host in people:
            busy = (one for one in copies.busy_times(tx, [host], role.zone) if one not in own)
            if any(busy_from < end and start < busy_to for busy_from, busy_to in busy):
                raise Invalid({"anyway": f"{host.name}’s calendar is busy at that time."})
    _add_own(tx, thread, Source.BY_HAND, start, end, last.timezone if last else None)
    follow(tx, thread, by=by)


def given_a_new_place(tx: Tx, role: Role, file: RoleFile) -> list[Booking]:
    coming = (one for one in diary.coming_bookings(tx, role) if one.source.is_ours)
    return [b for b in coming if file.round(b.round).place != role.file.round(b.round).place]


def tell_of_new_place(tx: Tx, role: Role, *, by: str, file: RoleFile) -> None:
    """`file` is the one that the role is about to have."""
    for booking in given_a_new_place(tx, role, file):
        thread = rows.lock_thread(tx, booking.application_id or "")
        still_stands = thread.stage is Stage.BOOKED and thread.booking_id == booking.id
        if still_stands:
            details = diary.tell_of(tx, thread, booking, moved=True)
            ledger.queue(tx, thread, MailKind.CONFIRMATION, new_place=True, **details)
            events.record(tx, thread, "place_changed", by=by, signal=Signal.BOOKING)


def cancel(tx: Tx, application_id: str, *, by: str) -> None:
    """An invited applicant is asked to choose another time. A hire is not."""
    thread = rows.lock_thread(tx, application_id)
    coming = [one for one in diary.interviews(tx, thread) if not diary.has_begun(tx, one)]
    if thread.stage is Stage.HIRED and coming:
        diary.call_off_every_round(tx, thread)
        detail = _time_of(tx, thread, coming[-1])
        events.record(tx, thread, "booking_cancelled", detail, by=by, signal=Signal.BOOKING)
    elif not moves.allows(thread, Move.CANCEL_BOOKING):
        raise Conflict("There is no booking to cancel.", application_id=thread.id)
    elif diary.has_begun(tx, tx.get(Booking, thread.booking_id or "")):
        raise Conflict(
            "That interview has begun, so it cannot be cancelled. If it did not take place, "
            "book that round again by hand.",
            application_id=thread.id,
        )
    else:
        give_up_slot(tx, thread, by=by)


def give_up_slot(tx: Tx, thread: Thread, *, by: str) -> None:
    for booking in diary.live_bookings(tx, thread):
        booking.status = BookingStatus.CANCELLED
        if not booking.source.is_ours:
            moves.flag(thread, Flag.CANCEL_OUTSIDE_BOOKING)
    follow(tx, thread, by=by)


def put_back(tx: Tx, thread: Thread, unsent: Mail | None) -> None:
    """After an undo, and before `follow`: the applicant knows nothing of what the verdict did."""
    if thread.stage is Stage.BOOKED and thread.booking_id is None:
        told = [m for m in ledger.to_applicant(tx, thread) if m.kind is MailKind.CONFIRMATION]
        thread.booking_id = details_of(told[-1]).booking_id if told else None
    called_off = tx.get(Booking, details_of(unsent).booking_id) if unsent else None
    if called_off is None:
        return
    people = hosts.of(tx, thread.role, called_off.host_id)
    if not called_off.source.is_ours:
        moves.flag(thread, Flag.CANCEL_OUTSIDE_BOOKING, False)
    elif not is_taken(tx, thread, people, called_off.start, called_off.end):
        called_off.status = BookingStatus.CONFIRMED
        if called_off.id == thread.booking_id:
            diary.tell_of(tx, thread, called_off)


def follow(tx: Tx, thread: Thread, *, by: str) -> None:
    """Brings a locked thread into line with its bookings, of which the newest counts."""
    confirmed = [b for b in diary.live_bookings(tx, thread) if b.status is BookingStatus.CONFIRMED]
    is_a_second = thread.stage is Stage.BOOKED and len(confirmed) > 1
    if is_a_second and rounds.is_over_by(tx, confirmed[0], confirmed[-1].start):
        # A booking service has taken a new booking. It is no move of an interview that has been.
        rounds.begin_next(thread)
        confirmed = confirmed[1:]
        for later in confirmed:
            diary.assign(tx, later, thread, thread.round)
    for older in confirmed[:-1]:
        older.status = BookingStatus.REPLACED
        if older.source in (Source.CALCOM, Source.CALENDLY):
            moves.flag(thread, Flag.CANCEL_OUTSIDE_BOOKING)
    booking = confirmed[-1] if confirmed else None
    # A verdict can still be undone. Its undo, or the end of its window, looks again.
    if thread.stage in IN_UNDO_WINDOW or thread.booking_id == (booking.id if booking else None):
        return
    if booking and moves.allows(thread, Move.BOOK):
        _confirm(tx, thread, booking, by)
    elif booking:
        moves.flag(thread, Flag.CANCEL_OUTSIDE_BOOKING)
        events.record(tx, thread, "booking_not_accepted", f"It came at “{thread.stage}”.", by=by)
        # Left standing, it would hide the choice of times from them if an invite follows.
        if thread.stage in UNDECIDED:
            booking.status = BookingStatus.REPLACED
    elif moves.allows(thread, Move.CANCEL_BOOKING):
        _invite_again(tx, thread, by)
    else:
        thread.booking_id = None


def _confirm(tx: Tx, thread: Thread, booking: Booking, by: str) -> None:
    moved = thread.stage is Stage.BOOKED and thread.booking_id is not None
    if thread.stage is Stage.LAPSED:
        moves.flag(thread, Flag.LATE_BOOKING)
    moves.make(tx, thread, Move.BOOK)
    thread.booking_id = booking.id
    clocks.drop_outcome(thread)
    ledger.cancel_kinds(tx, thread, MailKind.DELAY)
    rounds.set_clocks(tx, thread)
    # An interview that is recorded afterwards, so as to give its outcome, is news to nobody.
    if not (booking.source is Source.BY_HAND and booking.start and booking.start <= tx.now):
        details = diary.tell_of(tx, thread, booking, moved=moved)
        ledger.queue(tx, thread, MailKind.CONFIRMATION, **details)
    kind = "booking_moved" if moved else "booked"
    events.record(tx, thread, kind, _time_of(tx, thread, booking), by=by, signal=Signal.BOOKING)


def _invite_again(tx: Tx, thread: Thread, by: str) -> None:
    booking = tx.get_one(Booking, thread.booking_id)
    moves.make(tx, thread, Move.CANCEL_BOOKING)
    moves.flag(thread, Flag.LATE_BOOKING, False)
    thread.booking_id = None
    rounds.set_clocks(tx, thread)
    ask_for_another_time(tx, thread, booking, by=by)


def ask_for_another_time(tx: Tx, thread: Thread, booking: Booking, *, by: str) -> None:
    """For an invited thread whose booking was cancelled, or whose request the host rejected."""
    clocks.start_invite(thread, rows.role(tx, thread.role).file, tx.now)
    details = diary.tell_of(tx, thread, booking, cancelled=True)
    # A move that awaits the host is no reason to ask for another time.
    if not diary.awaits_host(tx, thread):
        ledger.queue(tx, thread, MailKind.CANCELLATION, **details)
    detail = _time_of(tx, thread, booking)
    events.record(tx, thread, "booking_cancelled", detail, by=by, signal=Signal.BOOKING)


def is_taken(
    tx: Tx, thread: Thread, people: list[Reviewer], start: datetime | None, end: datetime | None
) -> bool:
    if start is None or end is None:
        return False
    others = (
        one for one in diary.bookings_of(tx, people, start) if one.application_id != thread.id
    )
    return any(one.start and one.start < end for one in others)


def _time_of(tx: Tx, thread: Thread, booking: Booking) -> str:
    return when(booking.start, rows.role(tx, thread.role).file.zone) if booking.start else ""


def lock_bookable(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if not moves.allows(thread, Move.BOOK):
        raise Conflict("This application has no open invitation.", application_id=thread.id)
    return thread


def _add_own(
    tx: Tx, thread: Thread, source: Source, start: datetime, end: datetime, timezone: str | None
) -> None:
    booking = Booking(
        source=source,
        reference=new_id(),
        status=BookingStatus.CONFIRMED,
        start=start,
        end=end,
        timezone=timezone,
        at=tx.now,
    )
    diary.assign(tx, booking, thread, thread.round)
    tx.add(booking)
