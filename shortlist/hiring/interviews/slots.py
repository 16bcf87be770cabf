"""The slots that the built-in picker offers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from shortlist.hiring.calendars.tables import Interval
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.workdays import instant, is_working_day

_SATURDAY = 5
# However short an interview is, slots start no closer together than this.
_CLOSEST = timedelta(minutes=5)


def free_slots(
    role: RoleFile,
    now: datetime,
    taken: Sequence[Interval],
    busy: Sequence[Interval] = (),
    round: int = 1,
) -> Iterator[datetime]:
    """Starts, in order. `taken` is the hosts' other interviews, and `busy` their other events."""
    interviews, length = role.interviews, role.round(round).length.span
    gap = interviews.gap.span if interviews.gap else timedelta()
    blocked = [*busy, *((start - gap, end + gap) for start, end in taken)]
    on_day = Counter(start.astimezone(role.zone).date() for start, _ in taken)
    earliest = interviews.notice.after(now)
    for day in _days(role, earliest.astimezone(role.zone).date()):
        if interviews.most_per_day and on_day[day] >= interviews.most_per_day:
            continue
        for stretch in interviews.stretches:
            start, closes = (instant(role, day, at) for at in stretch)
            near = [(a, b) for a, b in blocked if a < closes and start < b]
            while (end := start + length) <= closes:
                if start >= earliest and not any(a < end and start < b for a, b in near):
                    yield start
                start += max(length + gap, _CLOSEST)


def _days(role: RoleFile, first: date) -> Iterator[date]:
    """A role that lists no working days interviews from Monday to Friday."""
    for day in (first + timedelta(days=ahead) for ahead in range(role.interviews.days_ahead)):
        if is_working_day(role, day) and (role.working_days or day.weekday() < _SATURDAY):
            yield day
