"""How stages, times and amounts read on a page."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from shortlist.cv.reading import MAX_BYTES
from shortlist.mail.message import when
from shortlist.scoring.request import KEYWORD_SCORER
from shortlist.screening.flags import CAN_BE_CLEARED, Flag
from shortlist.screening.labels import ROUTE_LABELS, STAGE_LABELS
from shortlist.screening.role_file import WEEKDAYS
from shortlist.screening.rubric import Route
from shortlist.screening.stages import MOVES, UNDECIDED, Stage, decisions_at
from shortlist.text import counted

_STAGE_TONES = {
    Stage.REVIEW: "accent",
    Stage.DECLINING: "bad",
    **dict.fromkeys((Stage.INVITING, Stage.INVITED, Stage.BOOKED, Stage.HIRED), "good"),
    **dict.fromkeys((Stage.LAPSED, Stage.EXPIRED), "warn"),
}
_ROUTE_TONES = {Route.INVITE: "good", Route.REVIEW: "accent", Route.DECLINE: "bad"}
# Each with the tone of its badge.
STAGES = {stage: (text, _STAGE_TONES.get(stage, "plain")) for stage, text in STAGE_LABELS.items()}
ROUTES = {route: (text, _ROUTE_TONES[route]) for route, text in ROUTE_LABELS.items()}
MAIL_STATUSES = {
    "pending": ("Waiting to go", "plain"),
    "sending": ("Going now", "plain"),
    "sent": ("Sent", "good"),
    "failed": ("Not sent", "bad"),
    "unknown": ("May not have arrived", "warn"),
    "captured": ("Captured, not sent", "warn"),
    "cancelled": ("Cancelled", "plain"),
}
EVENTS = {
    "invite": "Verdict: invite",
    "decline": "Verdict: decline",
    "hire": "Verdict: hire",
    "undo": "Verdict undone",
    "held": "Hold placed",
    "released": "Import released",
    "resumed": "Work resumed",
    "flag_cleared": "Seen to",
    "status_link_asked_for": "Applied again, so the status link goes again",
}
# The operations speak of a role file's keys, and Pydantic of types. The pages have labels.
_PLAIN_WORDS = {
    r"String should have at least 1 character|This is missing\. Add it\.": "Fill this in.",
    r"String should have at most (\d+) characters": r"Use \1 characters at most.",
    r"Input should be a valid integer.*": "Give a whole number.",
    r"Input should be a (valid|finite) number.*": "Give a number.",
    r"Input should be greater than or equal to (\d+)": r"Give \1 or more.",
    r"Input should be less than or equal to (\d+)": r"Give \1 or less.",
    r"List should have at least 1 item.*": "Add at least one.",
    r"List should have at most (\d+) items.*": r"Keep this to \1 at most.",
    r"Write a length from 1 second to 20 years.*": "Give a whole number, up to 20 years’ worth.",
    r"starts must be .*": "Interviews must start earlier in the day than they end.",
    r", with a key of its own| For months, write \S+": "",
    r"\binvite_at\b": "“Invite from”",
    r"\breview_at\b": "“Review from”",
    r"\banswer_within\b": "“Everyone hears within”",
    r"\breview_expires_after\b": "“An undecided wait ends after”",
    r"\bremind_after\b": "“Remind after”",
    r"\blapse_after\b": "“Close the invite after”",
    r"\bat_least\b": "“At least”",
    r"\bat_most\b": "“At most”",
    r"\bkeep_for\b": "retention period",
    r"\bspend_cap_usd\b": "the spending cap",
    r"\bconfirm_(invites|within)\b": "which invites wait for you",
    r"\breply_to\b": "the address for replies",
    r"\bbooking_url\b": "the booking link",
    r"\b(working|away)_(days|dates)\b": r"\1 \2",
    r", by keywords\b": ", by the keyword scorer",
    **{rf"\bRoute: {route}\.": f"{text}." for route, text in ROUTE_LABELS.items()},
}
ZONES = sorted(name for name in available_timezones() if re.match(r"(?!Etc/)[A-Z][a-z]+/", name))


def plain(message: str) -> str:
    for pattern, words in _PLAIN_WORDS.items():
        message = re.sub(pattern, words, message)
    return message


def field_name(path: str, shown: str | None = None) -> str:
    """How a summary of errors names a field: by its row, if it has one, and the label `shown`.

    “rubric.criteria[2].title” is “Criterion 2, What you look for:”.
    """
    path = re.sub(r"^(rubric|answers|timing)\.|^whose-.*", "", path)
    path = path.replace("criteria[", "criterion[").replace("rules[", "rule[")
    if shown is None:
        words = plain(path.replace("[", " ").replace("]", "").replace(".", ", "))
        name = label(words.replace("“", "").replace("”", "")).replace("Cv", "CV")
    elif row := re.match(r"(\w+)\[(\d+)\]", path):
        name = f"{label(row[1])} {row[2]}, {shown}"
    else:
        name = shown
    return name if not name or name.endswith("?") else f"{name}:"


def zone_options(current: str) -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted({*ZONES, "UTC", current} - {""})]


def day(instant: datetime, zone: ZoneInfo) -> str:
    local = instant.astimezone(zone)
    return f"{local.day} {local:%b %Y}"


def moment(instant: datetime, zone: ZoneInfo) -> str:
    local = instant.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b, %H:%M}"


def span(length: timedelta) -> str:
    """To the nearest unit, or a three-day promise would have two days left as soon as it began."""
    seconds = int(abs(length.total_seconds()))
    for unit, size, least in (("day", 86_400, 2), ("hour", 3_600, 2), ("minute", 60, 1)):
        if seconds >= size * least:
            return counted(round(seconds / size), unit)
    return counted(seconds, "second")


def exact_span(length: timedelta) -> str:
    seconds = round(length.total_seconds())
    units = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))
    return next(counted(seconds // size, unit) for unit, size in units if seconds % size == 0)


def usd(amount: float) -> str:
    return f"${amount:,.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def scorer(name: str) -> str:
    return "keyword scorer" if name == KEYWORD_SCORER else name


def answer(value: object) -> str:
    return ("Yes" if value else "No") if isinstance(value, bool) else str(value)


def label(word: str) -> str:
    return word.replace("_", " ").capitalize().replace(" cv", " CV")


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        when,
        day,
        moment,
        span,
        exact_span,
        usd,
        scorer,
        answer,
        label,
        counted,
        plain,
        field_name,
    )
}
NAMES: dict[str, Any] = {
    "STAGES": STAGES,
    "ROUTES": ROUTES,
    "MAIL_STATUSES": MAIL_STATUSES,
    "EVENTS": EVENTS,
    "KEYWORD_SCORER": KEYWORD_SCORER,
    "CAN_BE_CLEARED": CAN_BE_CLEARED,
    "ROUTINE_FLAGS": (Flag.KEYWORD_SCORER, Flag.RESCORED, Flag.IMPORTED),
    # The timeline shows the mail itself in their place.
    "MAIL_EVENTS": [f"mail_{status}" for status in MAIL_STATUSES],
    "MAX_CV_BYTES": MAX_BYTES,
    "WEEKDAYS": WEEKDAYS,
    "MOVES": MOVES,
    "UNDECIDED": UNDECIDED,
    "UTC": ZoneInfo("UTC"),
    "decisions_at": decisions_at,
    "zone_options": zone_options,
}
