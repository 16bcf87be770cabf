"""How stages, times and amounts read on a page."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from shortlist.mail.message import when
from shortlist.scoring.request import KEYWORD_SCORER
from shortlist.screening.rubric import Route
from shortlist.screening.stages import Stage
from shortlist.text import counted

# Each with the tone of its badge.
STAGES = {
    Stage.SCREENING: ("Screening", "plain"),
    Stage.REVIEW: ("To review", "accent"),
    Stage.INVITING: ("Inviting", "good"),
    Stage.DECLINING: ("Declining", "bad"),
    Stage.INVITED: ("Invited", "good"),
    Stage.BOOKED: ("Booked", "good"),
    Stage.HIRED: ("Hired", "good"),
    Stage.DECLINED: ("Declined", "plain"),
    Stage.LAPSED: ("Invite lapsed", "warn"),
    Stage.EXPIRED: ("Wait expired", "warn"),
    Stage.WITHDRAWN: ("Withdrawn", "plain"),
}
ROUTES = {
    Route.INVITE: ("Proposed invite", "good"),
    Route.REVIEW: ("Your call", "accent"),
    Route.DECLINE: ("Proposed decline", "bad"),
}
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
}


def day(instant: datetime, zone: ZoneInfo) -> str:
    local = instant.astimezone(zone)
    return f"{local.day} {local:%b %Y}"


def moment(instant: datetime, zone: ZoneInfo) -> str:
    local = instant.astimezone(zone)
    return f"{local:%a} {local.day} {local:%b, %H:%M}"


def span(length: timedelta) -> str:
    seconds = int(abs(length.total_seconds()))
    for unit, size, least in (("day", 86_400, 2), ("hour", 3_600, 2), ("minute", 60, 1)):
        if seconds >= size * least:
            return counted(seconds // size, unit)
    return counted(seconds, "second")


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
    for function in (when, day, moment, span, usd, scorer, answer, label, counted)
}
NAMES: dict[str, Any] = {
    "STAGES": STAGES,
    "ROUTES": ROUTES,
    "MAIL_STATUSES": MAIL_STATUSES,
    "EVENTS": EVENTS,
    "KEYWORD_SCORER": KEYWORD_SCORER,
}
