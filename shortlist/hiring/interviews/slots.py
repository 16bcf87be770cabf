"""The slots that the built-in picker offers."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.workdays import instant, is_working_day

_SATURDAY = 5
# However short an interview is, slots start no closer together than this.
_CLOSEST = timedelta(minutes=5)


def free_slots(
    role: RoleFile, now: datetime, taken: Sequence[tuple[datetime, datetime]]
) -> Iterator[datetime]:
    """Starts, in order. A role that lists no working days interviews from Monday to Friday."""
    interviews = role.interviews
    length, earliest = interviews.length.span, interviews.notice.after(now)
    first_day = earliest.astimezone(role.zone).date()
    for day in (first_day + timedelta(days=ahead) for ahead in range(interviews.days_ahead)):
        if not is_working_day(role, day) or (not role.working_days and day.weekday() >= _SATURDAY):
            continue
        start, closes = (instant(role, day, at) for at in interviews.hours)
        while (end := start + length) <= closes:
            if start >= earliest and not any(a < end and start < b for a, b in taken):
                yield start
            start += max(length, _CLOSEST)
