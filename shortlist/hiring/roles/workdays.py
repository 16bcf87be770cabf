"""A role's calendar: the days that count, the promised date and the times of the digest."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import count

from shortlist.hiring.roles.role_file import WEEKDAYS, RoleFile

_DAY = timedelta(days=1)
_BACK_AT_WORK = time(9)


def is_working_day(role: RoleFile, day: date) -> bool:
    usual = not role.working_days or WEEKDAYS[day.weekday()] in role.working_days
    return usual and day not in role.away_dates


def promised_time(role: RoleFile, applied_at: datetime) -> datetime:
    plain = role.timing.answer_within.after(applied_at, role.zone)
    return skipping_days_off(role, applied_at, plain)


def skipping_days_off(role: RoleFile, start: datetime, end: datetime) -> datetime:
    """When a wait from `start` to `end` is over, if the clock stops on days that are not worked."""
    if not role.working_days and not role.away_dates:
        return end
    left, cursor = end - start, _counted_from(role, start)
    while True:
        day = cursor.astimezone(role.zone).date()
        midnight = instant(role, day + _DAY, time())
        if is_working_day(role, day):
            if cursor + left <= midnight:
                return cursor + left
            left -= midnight - cursor
        cursor = midnight


def expiry_time(role: RoleFile, applied_at: datetime) -> datetime:
    """Days away move the expiry as far as they move the promise, so the two keep their order."""
    plain = role.timing.answer_within.after(applied_at, role.zone)
    moved_by = promised_time(role, applied_at) - plain
    return role.timing.review_expires_after.after(applied_at, role.zone) + moved_by


def delay_note_time(role: RoleFile, promised_at: datetime) -> datetime:
    """Early enough that the note arrives by the promised time, as does any verdict before it."""
    lead = min(timedelta(minutes=15), role.timing.answer_within.span / 10)
    if not undo_window_is_too_long(role):
        lead = max(lead, role.timing.undo_window.span)
    return promised_at - lead


def undo_window_is_too_long(role: RoleFile) -> bool:
    """A delay note goes one undo window before the promised time. With a window this long, that
    would be in the first half of the wait, so the note keeps its usual lead instead.
    """
    return role.timing.undo_window.span > role.timing.answer_within.span / 2


def last_review_time(role: RoleFile, now: datetime) -> datetime | None:
    """The role's most recent review time, whether or not that day was worked."""
    today = now.astimezone(role.zone).date()
    times = [at for day in (today - _DAY, today) for at in _review_times(role, day) if at <= now]
    return max(times, default=None)


def next_digest_time(role: RoleFile, now: datetime) -> datetime | None:
    if not role.timing.review_times:
        return None
    today = now.astimezone(role.zone).date()
    days = (day for ahead in count() if is_working_day(role, day := today + ahead * _DAY))
    return next(at for day in days for at in _review_times(role, day) if at > now)


def instant(role: RoleFile, day: date, at: time) -> datetime:
    return datetime.combine(day, at, role.zone).astimezone(UTC)


def _counted_from(role: RoleFile, start: datetime) -> datetime:
    """A wait that begins during a break counts from the morning after it, and not from midnight.

    The break lasts until that morning, so that a later start never gives an earlier deadline.
    """
    day = start.astimezone(role.zone).date()
    while not is_working_day(role, day):
        day += _DAY
    if is_working_day(role, day - _DAY):
        return start
    return max(start, instant(role, day, _BACK_AT_WORK))


def _review_times(role: RoleFile, day: date) -> Iterator[datetime]:
    return (instant(role, day, time.fromisoformat(at)) for at in sorted(role.timing.review_times))
