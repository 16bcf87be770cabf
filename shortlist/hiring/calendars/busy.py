"""From an iCalendar file to the intervals in which its owner is busy."""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from math import prod
from typing import Any
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar, Component, Event, vPeriod
from icalendar.timezone import tzp

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.times import zone_named
from shortlist.hiring.calendars.tables import Interval

# Twice the most days that a role can offer, which leaves room for its notice.
AHEAD = timedelta(days=180)
MOST_A_DAY = 24

_FOLD = re.compile(rb"\r?\n[ \t]")
_DATES = re.compile(rb"^DT(?:START|END)[;:].*(\d{8})(?:T\d{6}Z?)?\r?$", re.MULTILINE)
_MAY_OUTLAST_ITS_DATES = re.compile(rb"^(?:RRULE|RDATE|RECURRENCE-ID|DURATION)", re.MULTILINE)
_RULE = re.compile(rb"^RRULE[;:].*", re.MULTILINE)
_IDLE_IN_A_RULE = re.compile(rb" |(?<=[;:])(?:X-[\w-]+=\w*|RSCALE=GREGORIAN|COUNT=-1)(?:;|\r?$)")
_EMPTY_LIST = re.compile(rb"^(?:EXDATE|RDATE|FREEBUSY)(?:;[^:\n]*)?:\r?\n", re.MULTILINE)
_FREE_IN_OUTLOOK = ("FREE", "WORKINGELSEWHERE")
_FURTHEST_EAST = timedelta(hours=13)
_PARSING = threading.Lock()


def busy_times(file: bytes, owner: str, now: datetime) -> list[Interval]:
    """Raises `Failure`. `owner` is an address, by which the meetings they declined are known."""
    since = now - timedelta(days=1)
    try:
        calendar = _parsed(_tidied(_without_the_past(file, since - timedelta(days=1))))
        own_zone = zone_named(str(calendar.get("X-WR-TIMEZONE")))
        if own_zone is None:
            calendar.pop("X-WR-TIMEZONE", None)
        zone, until = ZoneInfo(own_zone) if own_zone else None, now + AHEAD
        periods = list(_busy_periods(calendar))
        # One damaged series from years ago must not hide all the rest.
        calendar.subcomponents = [one for one in calendar.subcomponents if _can_be_placed(one)]
        _refuse_floods(calendar)
        _tell_apart(calendar.events)
        for event in calendar.events:
            _fill_the_day(event)
            _include_the_last_day(event, zone)
        series = recurring_ical_events.of(calendar, skip_bad_series=True)
        events = [one for one in series.between(since, until) if _is_busy(one, owner)]
        spans = [(_as_time(one.start, zone), _as_time(one.end, zone)) for one in events]
        spans += [(start, end) for start, end in periods if start < until and end > since]
        return [
            *_joined(span for span in spans if span[0].tzinfo),
            *_joined(span for span in spans if not span[0].tzinfo),
        ]
    except Failure:
        raise
    except Exception:
        # The libraries raise many kinds of error, and quote the calendar in them.
        reason = "What is at the address is not an iCalendar file, or is damaged."
        raise Failure(Kind.PERMANENT, reason) from None


def _without_the_past(file: bytes, before: datetime) -> bytes:
    """Most of a calendar is years of meetings that are over, and parsing those is what is slow."""
    head, *events = _FOLD.sub(b"", file).split(b"\nBEGIN:VEVENT")
    kept, first_day = [head], f"{before:%Y%m%d}".encode()
    for text in events:
        event, ended, rest = text.partition(b"\nEND:VEVENT")
        is_over = ended and max(_DATES.findall(event), default=first_day) < first_day
        is_needed = not is_over or _MAY_OUTLAST_ITS_DATES.search(event)
        kept.append(b"\nBEGIN:VEVENT" + text if is_needed else rest.lstrip(b"\r"))
    return b"".join(kept)


def _tidied(file: bytes) -> bytes:
    """Without the bits that say nothing, but for which the libraries drop a whole series."""
    return _RULE.sub(lambda rule: _IDLE_IN_A_RULE.sub(b"", rule[0]), _EMPTY_LIST.sub(b"", file))


def _parsed(file: bytes) -> Calendar:
    # The library keeps a file's own time zones by name for good, and Outlook gives different zones
    # one name, “Customized Time Zone”. So each file starts with none.
    with _PARSING:
        tzp.use_default()
        calendar = Calendar.from_ical(file.decode("utf-8-sig", "replace").encode())
    if not isinstance(calendar, Calendar):
        raise ValueError
    return calendar


def _busy_periods(calendar: Calendar) -> Iterator[Interval]:
    """A free/busy feed has no events, only periods, which are always in UTC."""
    for part in calendar.walk("VFREEBUSY"):
        for period in _each(part.get("FREEBUSY")):
            is_free = period.params.get("FBTYPE", "").upper() == "FREE"
            if isinstance(period, vPeriod) and not is_free:
                yield _as_time(period.start, UTC), _as_time(period.end, UTC)


def _tell_apart(events: Iterable[Event]) -> None:
    """Some feeds give many events one UID, and the library would keep only one of them."""
    seen = set()
    for number, event in enumerate(events):
        version = str(event.get("UID")), str(event.get("SEQUENCE", 0))
        if "RECURRENCE-ID" not in event and "RRULE" not in event:
            if version in seen:
                event["UID"] = f"{version[0]} {number}"
            seen.add(version)


def _fill_the_day(event: Event) -> None:
    """Some programs end an all-day event on the date on which it starts."""
    with suppress(ValueError):
        is_marked = str(event.get("X-MICROSOFT-CDO-ALLDAYEVENT")).upper() == "TRUE"
        if (is_marked or not isinstance(event.start, datetime)) and event.end == event.start:
            event.DURATION = timedelta(days=1)


def _include_the_last_day(event: Event, zone: tzinfo | None) -> None:
    """The library can drop a last occurrence if UNTIL is not of the same type as the start."""
    for rule in _each(event.get("RRULE")):
        with suppress(KeyError, ValueError, OverflowError):
            rule["UNTIL"] = [_like_the_start(rule["UNTIL"][0], event.start, zone)]


def _like_the_start(until: date, start: date, zone: tzinfo | None) -> date:
    if not isinstance(start, datetime):
        # Outlook gives the last day's local midnight in UTC, which in the east is the day before.
        is_midnight = isinstance(until, datetime) and until.tzinfo and not until.second
        return until + _FURTHEST_EAST if is_midnight else until
    last = until if isinstance(until, datetime) else datetime.combine(until, time(23, 59, 59))
    if start.tzinfo is None:
        return last
    return _as_time(last, zone if zone and start.tzname() == "UTC" else start.tzinfo)


def _can_be_placed(part: Component) -> bool:
    has_broken_rule = any(name == "RRULE" for name, _ in part.errors)
    return part.name == "VTIMEZONE" or ("DTSTART" in part and not has_broken_rule)


def _refuse_floods(calendar: Calendar) -> None:
    """Working out an event that repeats each second would never end."""
    for part in calendar.walk():
        for rule in _each(part.get("RRULE")):
            every = "".join(rule.get("FREQ", ())).upper()
            a_day = prod(len(rule.get(by, [0])) for by in ("BYHOUR", "BYMINUTE", "BYSECOND"))
            a_day *= 24 if every == "HOURLY" and "BYHOUR" not in rule else 1
            if every in ("SECONDLY", "MINUTELY") or a_day > MOST_A_DAY:
                reason = f"An event in it repeats more than {MOST_A_DAY} times a day."
                raise Failure(Kind.PERMANENT, reason)


def _is_busy(event: Component, owner: str) -> bool:
    def said(name: str) -> str:
        return str(event.get(name, "")).upper()

    is_declined = any(
        one.lower() == f"mailto:{owner}" and one.params.get("PARTSTAT") == "DECLINED"
        for one in _each(event.get("ATTENDEE"))
    )
    is_free = said("TRANSP") == "TRANSPARENT"
    is_free |= said("X-MICROSOFT-CDO-BUSYSTATUS") in _FREE_IN_OUTLOOK
    return not (is_declined or is_free or said("STATUS") == "CANCELLED")


def _each(value: Any) -> list[Any]:
    """A property that a component may have any number of."""
    return value if isinstance(value, list) else [value] if value else []


def _as_time(at: date | datetime, zone: tzinfo | None) -> datetime:
    moment = at if isinstance(at, datetime) else datetime.combine(at, time())
    moment = moment.replace(tzinfo=moment.tzinfo or zone)
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _joined(spans: Iterable[Interval]) -> list[Interval]:
    joined: list[Interval] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        elif start < end:
            joined.append((start, end))
    return joined
