"""Setting a thread's deadlines. They are stored as instants, and every timer derives from them."""

from datetime import datetime

from shortlist.screening import workdays
from shortlist.screening.role_file import RoleFile
from shortlist.store.tables import Thread


def start_promise(thread: Thread, role: RoleFile, now: datetime) -> None:
    thread.expires_at = workdays.expiry_time(role, now)
    thread.promised_at = thread.due_at = workdays.promised_time(role, now)
    thread.delay_note_at = workdays.delay_note_time(role, thread.promised_at)
    thread.answered_at = None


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
