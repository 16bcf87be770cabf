"""Setting a thread's deadlines. They are stored as instants, and every timer derives from them."""

from datetime import datetime, timedelta
from enum import StrEnum

from shortlist.engine.store.database import Tx
from shortlist.hiring.roles import workdays
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.threads.stages import AWAITING_VERDICT, IN_UNDO_WINDOW, INTERVIEWING, Stage
from shortlist.hiring.threads.tables import Thread

# A timer that fires later than this was kept waiting by us.
_ON_TIME = timedelta(minutes=1)


class Clock(StrEnum):
    """A deadline that sets something off. Its value names the column that holds it."""

    DELAY_NOTE = "delay_note_at"
    EXPIRY = "expires_at"
    UNDO = "undo_until"
    REMINDER = "remind_at"
    LAPSE = "lapse_at"
    INTERVIEW_REMINDER = "interview_reminder_at"
    INTERVIEW_END = "interview_ends_at"
    OUTCOME_NOTE = "outcome_note_at"


# At other stages a deadline stays in its column, so that an undo finds it as it was.
RUNS_AT = {
    Clock.DELAY_NOTE: AWAITING_VERDICT,
    Clock.EXPIRY: AWAITING_VERDICT,
    Clock.UNDO: IN_UNDO_WINDOW,
    Clock.REMINDER: (Stage.INVITED,),
    Clock.LAPSE: (Stage.INVITED,),
    Clock.INTERVIEW_REMINDER: INTERVIEWING,
    Clock.INTERVIEW_END: INTERVIEWING,
    Clock.OUTCOME_NOTE: (Stage.BOOKED,),
}


def running(thread: Thread) -> dict[Clock, datetime]:
    """The deadlines that count at the thread's stage, in the order in which they come."""
    counting = (clock for clock, stages in RUNS_AT.items() if thread.stage in stages)
    return {clock: at for clock in counting if (at := getattr(thread, clock))}


def is_due(tx: Tx, thread: Thread, clock: Clock) -> bool:
    """A timer may have been set before the thread moved on, so each step asks this first."""
    at = running(thread).get(clock)
    return at is not None and at <= tx.now


def start_promise(thread: Thread, role: RoleFile, now: datetime) -> None:
    thread.expires_at = workdays.expiry_time(role, now)
    thread.promised_at = thread.due_at = workdays.promised_time(role, now)
    thread.delay_note_at = workdays.delay_note_time(role, thread.promised_at)
    thread.answered_at = None


def promise_outcome(thread: Thread, role: RoleFile, interviewed_at: datetime) -> None:
    thread.outcome_by = workdays.promised_time(role, interviewed_at)
    thread.outcome_note_at = workdays.delay_note_time(role, thread.outcome_by)


def drop_outcome(thread: Thread) -> None:
    thread.outcome_by = thread.outcome_note_at = None


def start_invite(thread: Thread, role: RoleFile, now: datetime) -> None:
    thread.invited_at = thread.invited_at or now
    thread.remind_at = remind_time(role, now)
    thread.lapse_at = lapse_time(role, now)
    thread.reminded = False


def remind_time(role: RoleFile, now: datetime) -> datetime:
    """When an invite that goes now has its reminder."""
    return workdays.skipping_days_off(role, now, role.timing.remind_after.after(now))


def lapse_time(role: RoleFile, now: datetime) -> datetime:
    """When an invite that goes now closes."""
    return workdays.skipping_days_off(role, now, role.timing.lapse_after.after(now))


def stop_invite(thread: Thread) -> None:
    """For a new invite, whose clock starts only when it is handed over."""
    thread.invited_at = thread.remind_at = thread.lapse_at = None
    thread.reminded = False


def lapse_after_reminder(thread: Thread, role: RoleFile, reminded_at: datetime) -> datetime:
    """A late reminder still leaves the usual time to act on it."""
    gap = role.timing.lapse_after.span - role.timing.remind_after.span
    at_the_earliest = workdays.skipping_days_off(role, reminded_at, reminded_at + gap)
    return max(thread.lapse_at or reminded_at, at_the_earliest)


def leave_time_to_book(thread: Thread, role: RoleFile, since: datetime) -> None:
    """An invite does not close on the heels of a message, which may answer a question about it."""
    if thread.stage is Stage.INVITED and thread.lapse_at:
        thread.lapse_at = lapse_after_reminder(thread, role, since)


def lapse_after_downtime(
    thread: Thread, role: RoleFile, now: datetime, downtime: tuple[datetime, timedelta] | None
) -> datetime:
    """Nobody could book while we were down, so they get that time again.

    If the deadline itself passed meanwhile, they get as long as a reminder would give them.
    """
    lapse_at = thread.lapse_at or now
    if now - lapse_at > _ON_TIME:
        return lapse_after_reminder(thread, role, now)
    if downtime is None:
        return lapse_at
    back_at, length = downtime
    in_full = lapse_after_reminder(thread, role, back_at)
    return in_full if lapse_at <= back_at else min(in_full, max(lapse_at, back_at + length))
