"""A round's own clocks, and going from one round to the next.

An interview brings a reminder to both sides before it. Once it has ended, its hosts are asked for
scorecards, and the applicant is owed an answer again.
"""

from datetime import datetime

from shortlist.engine.store.database import Tx
from shortlist.hiring.interviews import diary, hosts, scorecards
from shortlist.hiring.interviews.facts import BookingStatus
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.threads import clocks, ledger, moves, rows
from shortlist.hiring.threads.clocks import Clock, is_due
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.tables import Thread


def begin_next(thread: Thread) -> None:
    """The interview of the round that ends stays as it is, past or still to come."""
    thread.round, thread.booking_id = thread.round + 1, None


def is_over_by(tx: Tx, booking: Booking, start: datetime | None) -> bool:
    """Whether this interview has begun, and ends before one that begins at `start`."""
    return diary.has_begun(tx, booking) and start is not None and _end(booking) <= start


def go_back(tx: Tx, thread: Thread) -> None:
    """Undoes `begin_next`. Only an outside service can have made a booking meanwhile."""
    for booking in diary.live_bookings(tx, thread):
        booking.status = BookingStatus.REPLACED
        moves.flag(thread, Flag.CANCEL_OUTSIDE_BOOKING)
    thread.round -= 1
    # If it was cancelled meanwhile, the thread must still have it to learn of that.
    booked = diary.last_booking(tx, thread)
    thread.booking_id, thread.invited_at = booked.id, thread.invited_at or booked.at
    if booked.followed_up and thread.outcome_by is None:
        _promise(tx, thread, booked)


def set_clocks(tx: Tx, thread: Thread) -> None:
    """A clock that is left over from a booking does no harm: each step looks before it acts."""
    role = rows.role(tx, thread.role).file
    ahead = [one for one in diary.interviews(tx, thread) if not one.followed_up]
    reminders = filter(None, (_reminder_time(role, one) for one in ahead))
    thread.interview_reminder_at = min(reminders, default=None)
    thread.interview_ends_at = min(map(_end, ahead), default=None)


def remind_of_interview(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if not is_due(tx, thread, Clock.INTERVIEW_REMINDER):
        return thread
    role = rows.role(tx, thread.role).file
    for booking in diary.interviews(tx, thread):
        if (at := _reminder_time(role, booking)) is None or at > tx.now:
            continue
        booking.reminded = True
        if not diary.has_begun(tx, booking):
            ledger.queue(tx, thread, MailKind.INTERVIEW_REMINDER, **diary.about(booking))
            for host in hosts.of(tx, thread.role, booking.host_id):
                ledger.queue(tx, thread, MailKind.HOST_REMINDER, to=host, **diary.about(booking))
    set_clocks(tx, thread)
    return thread


def follow_up_interview(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if not is_due(tx, thread, Clock.INTERVIEW_END):
        return thread
    for booking in diary.interviews(tx, thread):
        if booking.followed_up or _end(booking) > tx.now:
            continue
        booking.followed_up = True
        for host in scorecards.still_to_come_from(tx, thread, booking):
            ledger.queue(tx, thread, MailKind.SCORECARD, to=host, **diary.about(booking))
        if booking.id == thread.booking_id:
            _promise(tx, thread, booking)
    set_clocks(tx, thread)
    return thread


def note_late_outcome(tx: Tx, application_id: str) -> Thread:
    """Silence after an interview is no decline either. It brings an honest note."""
    thread = rows.lock_thread(tx, application_id)
    if is_due(tx, thread, Clock.OUTCOME_NOTE):
        thread.outcome_note_at = None
        ledger.queue(tx, thread, MailKind.DELAY, booking_id=thread.booking_id, round=thread.round)
    return thread


def _promise(tx: Tx, thread: Thread, booking: Booking) -> None:
    # An interview that was recorded afterwards leaves the whole time to decide.
    clocks.promise_outcome(thread, rows.role(tx, thread.role).file, max(_end(booking), booking.at))


def _reminder_time(role: RoleFile, booking: Booking) -> datetime | None:
    """Someone who books later than that has just had their confirmation, and needs none."""
    if booking.start is None or booking.reminded:
        return None
    at = booking.start - role.interviews.remind_before.span
    return at if at > booking.at else None


def _end(booking: Booking) -> datetime:
    return booking.end or booking.start or booking.at
