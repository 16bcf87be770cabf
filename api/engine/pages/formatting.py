"""Template filters that format times, amounts and error messages."""

import re
from collections.abc import Callable, Mapping
from datetime import timedelta
from zoneinfo import ZoneInfo, available_timezones

from shortlist.cv.reading import MAX_BYTES
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.language import formats
from shortlist.engine.language.messages import Translatable, colon, gettext, translatable
from shortlist.engine.text import counted, fold

ZONES = sorted(name for name in available_timezones() if re.match(r"(?!Etc/)[A-Z][a-z]+/", name))


def zone_options(current: str) -> list[tuple[str, str]]:
    # A zone's other keys can have the same translated name. The current one is last, so it wins.
    named = {formats.zone_name(key): key for key in (*ZONES, "UTC", current) if key}
    return [(named[name], name) for name in sorted(named, key=fold)]


def span(length: timedelta) -> str:
    """To the nearest unit, or a three-day promise would have two days left as soon as it began."""
    seconds = int(abs(length.total_seconds()))
    for unit, size, least in (("day", 86_400, 2), ("hour", 3_600, 2), ("minute", 60, 1)):
        if seconds >= size * least:
            return formats.duration(round(seconds / size), unit)
    return formats.duration(seconds, "second")


def exact_span(length: timedelta) -> str:
    seconds = round(length.total_seconds())
    units = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))
    unit, size = next((unit, size) for unit, size in units if seconds % size == 0)
    return formats.duration(seconds // size, unit)


def usd(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def scorer(name: str) -> str:
    return "keyword scorer" if name == KEYWORD_SCORER else name


def answer(value: object) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    return formats.number(value, grouped=False) if isinstance(value, int | float) else str(value)


def label(word: str) -> str:
    return word.replace("_", " ").capitalize().replace(" cv", " CV")


MAIL_STATUSES = {
    "pending": ("Waiting to go", "plain"),
    "sending": ("Going now", "plain"),
    "sent": ("Sent", "good"),
    "failed": ("Not sent", "bad"),
    "bounced": ("Bounced", "bad"),
    "unknown": ("May not have arrived", "warn"),
    "captured": ("Captured, not sent", "warn"),
    "cancelled": ("Cancelled", "plain"),
}
# Pydantic speaks of types.
_PLAIN_WORDS = {
    r"String should have at least 1 character|This is missing\. Add it\.": translatable(
        "Fill this in."
    ),
    r"Input should be a valid integer.*": "Give a whole number.",
    r"Input should be a (valid|finite) number.*": "Give a number.",
    r"Input should be greater than or equal to (\d+)": r"Give \1 or more.",
    r"Input should be less than or equal to (\d+)": r"Give \1 or less.",
    r"List should have at least 1 item.*": "Add at least one.",
    r"List should have at most (\d+) items.*": r"Keep this to \1 at most.",
    r"Write a length from 1 second to 20 years.*": "Give a whole number, up to 20 years’ worth.",
}


def plain(message: str, more: Mapping[str, str] = {}) -> str:
    if isinstance(message, Translatable):
        return message
    if found := re.fullmatch(r"String should have at most (\d+) characters", message):
        return translatable("Use %(most)s characters at most.", most=found[1])
    for pattern, words in {**_PLAIN_WORDS, **more}.items():
        message = re.sub(pattern, words, message)
    return message


def field_name(path: str, shown: str | None = None) -> str:
    """How a summary of errors names a field: by the label `shown`, if the page has one."""
    name = label(path.rpartition(".")[2]) if shown is None else shown
    return name if not name or name.endswith("?") else name + colon()


_FILTERS: tuple[Callable[..., str], ...] = (
    *(span, exact_span, usd, scorer, answer, label, counted, plain, field_name),
)
FILTERS = {function.__name__: function for function in _FILTERS}
NAMES = {
    "MAIL_STATUSES": MAIL_STATUSES,
    "KEYWORD_SCORER": KEYWORD_SCORER,
    "MAX_CV_BYTES": MAX_BYTES,
    "UTC": ZoneInfo("UTC"),
    "zone_options": zone_options,
}
