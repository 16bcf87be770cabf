"""Dates, lengths of time, numbers, money, lists and places, as the current language writes them.

Babel's own date formats would reword English mail, and would cut a weekday short where a page has
room for it. So each catalogue has the patterns, and Babel fills them in.
"""

import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Literal
from zoneinfo import ZoneInfo

from shortlist.engine.language import languages
from shortlist.engine.language.messages import pgettext

if TYPE_CHECKING:
    from babel import Locale


def when(instant: datetime, zone: ZoneInfo) -> str:
    # Translators: VV is the time zone's name in English, and VVV its city in your language.
    pattern = pgettext("date pattern", "EEEE d MMMM y 'at' HH:mm (VV)")
    # Babel would give the zone another of its names, such as Etc/UTC for UTC.
    pattern = re.sub(r"\bVV\b", f"'{zone.key.replace('_', ' ')}'", pattern)
    return _dated(instant.astimezone(zone), pattern)


def day(instant: datetime, zone: ZoneInfo) -> str:
    return _dated(instant.astimezone(zone).date(), pgettext("date pattern", "d MMM y"))


def long_date(local: date) -> str:
    return _dated(local, pgettext("date pattern", "d MMMM y"))


def moment(instant: datetime, zone: ZoneInfo) -> str:
    return _dated(instant.astimezone(zone), pgettext("date pattern", "EEE d MMM, HH:mm"))


def weekday_and_date(local: date) -> str:
    return _dated(local, pgettext("date pattern", "EEEE d MMMM"))


def time_of_day(local: datetime) -> str:
    return _dated(local, pgettext("date pattern", "HH:mm"))


def duration(amount: int, unit: str) -> str:
    """`unit` is second, minute, hour, day or month."""
    from babel.units import format_unit

    return format_unit(amount, f"duration-{unit}", format="0", locale=_locale())


def number(value: float, *, grouped: bool = True) -> str:
    from babel.numbers import format_decimal

    return format_decimal(
        value, locale=_locale(), decimal_quantization=False, group_separator=grouped
    )


def decimal_sign() -> str:
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(_locale())


def money(amount: float, currency: str) -> str:
    """A whole amount has no cents."""
    from babel.numbers import format_currency

    pattern = _locale().currency_formats["standard"].pattern
    pattern = pattern.replace(".00", "") if amount == int(amount) else pattern
    written = format_currency(amount, currency, pattern, _locale(), currency_digits=False)
    # Babel leaves out the space that belongs between a currency's letters and the digits.
    return re.sub(r"(?<=[A-Z])(?=\d)", " ", written)


def listed(items: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
    from babel.lists import format_list

    # Our English puts no comma before the last item.
    is_english = languages.current() == languages.ENGLISH
    return format_list(items, style, languages.locale("en-GB") if is_english else _locale())


def country(code: str) -> str:
    return str(_locale().territories.get(code, code))


def zone_name(key: str) -> str:
    """The names of the tz database are English, so another language gets the city and country."""
    if languages.current() == languages.ENGLISH or "/" not in key:
        return key.replace("_", " ")
    return _zone_name(key, languages.current())


@lru_cache(maxsize=4096)
def _zone_name(key: str, language: str) -> str:
    from babel.core import get_global
    from babel.dates import get_timezone_location

    locale = languages.locale(language)
    city = get_timezone_location(ZoneInfo(key), locale, return_city=True)
    code = get_global("zone_territories").get(get_global("zone_aliases").get(key, key), "001")
    return city if code == "001" else f"{city} ({locale.territories.get(code, code)})"


def _dated(local: date, pattern: str) -> str:
    from babel.dates import parse_pattern

    return parse_pattern(pattern).apply(local, _locale())


def _locale() -> "Locale":
    return languages.locale(languages.current())
