"""Dates as spreadsheets write them. One that could be two dates is never guessed."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import parser

_NUMBERS = re.compile(r"(\d{1,2}) ?([-/.]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{2})(?!\d)")
_SPREADSHEET_DAY_ZERO = "1899-12-30"
# In hours. CST and IST are left out, since each names several zones.
_ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_HOW = "Write it like 2026-11-30."


def day_comes_first(column: Iterable[str]) -> bool | None:
    """A spreadsheet saves a column in one order, so a 25/12 in it settles a 03/04."""
    pairs = [(int(m[1]), int(m[3])) for cell in column if (m := _year_last(cell))]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def read_date(typed: str, zone: tzinfo, day_first: bool | None) -> datetime:
    """A time with no offset is in `zone`."""
    if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", typed):
        days = timedelta(seconds=round(float(typed.replace(",", ".")) * 86_400))
        read = datetime.fromisoformat(_SPREADSHEET_DAY_ZERO) + days
    elif found := _year_last(typed):
        read = _read_numbers(typed, found, day_first)
    else:
        read = _parse(typed, day_first=False)
    if not 1990 <= read.year < 2100:
        raise ValueError(f"“{typed}” is not a likely date. {_HOW}")
    return read.replace(tzinfo=read.tzinfo or zone).astimezone(UTC)


def _year_last(typed: str) -> re.Match[str] | None:
    return _NUMBERS.search(re.sub(r"\d{4}[-/.]\d+[-/.]\d+", "", typed))


def _read_numbers(typed: str, found: re.Match[str], day_first: bool | None) -> datetime:
    if found[2] == "-" and len(found[4]) == 2:
        raise ValueError(f"“{typed}” is ambiguous: the year could come first or last. {_HOW}")
    # Only countries that put the day first write dots.
    if day_first is not None or found[2] == ".":
        return _parse(typed, day_first is not False)
    one, other = _parse(typed, day_first=True), _parse(typed, day_first=False)
    if one != other:
        raise ValueError(
            f"“{typed}” is ambiguous: {one.day} {one:%B} or {other.day} {other:%B}. {_HOW} "
            "Or say whether the day or the month comes first."
        )
    return one


def _parse(typed: str, day_first: bool) -> datetime:
    # The parser fills a missing part from its default, which two different defaults expose.
    defaults = map(datetime.fromisoformat, ("2000-01-01", "2004-03-03"))
    # People mean GMT+1 as an hour ahead. The parser follows POSIX, where it is an hour behind.
    text = re.sub(r"(?i)\b(GMT|UTC) ?(?=[+-]\d)", "", typed)
    try:
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first, tzinfos=_offset)
            for default in defaults
        )
    except KeyError:
        raise ValueError(f"“{typed}” has an unknown zone. Write its offset, like +05:30.") from None
    except (ValueError, OverflowError):
        raise ValueError(f"“{typed}” cannot be read as a date. {_HOW}") from None
    if one != other:
        raise ValueError(f"“{typed}” lacks its day, month or year. {_HOW}")
    return one


def _offset(name: str | None, seconds: int | None) -> int | None:
    return _ZONES[name] * 3600 if name and seconds is None else seconds
