"""Reads a calendar's answer to an invitation (RFC 5546)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from shortlist.engine.inbox import mime

_LONGEST = 100_000
_ANSWERS = {"ACCEPTED": "accepted", "DECLINED": "declined", "TENTATIVE": "answered maybe to"}


@dataclass(frozen=True)
class CalendarReply:
    uid: str
    text: str  # Some calendars send no words of their own.
    only_accepts: bool


def reply_in(calendars: Sequence[str], text: str) -> CalendarReply | None:
    """`text` is that of the mail that brought them."""
    for calendar in calendars[:2]:
        # The parser fails in many ways. The mail is then a message like any other.
        with suppress(Exception):
            if reply := _reply(calendar[:_LONGEST], text):
                return reply
    return None


def _reply(source: str, text: str) -> CalendarReply | None:
    # Imported here, since it is slow to load and few mails need it.
    from icalendar import Calendar

    # As bytes, since the library would take one line of text for the path of a file.
    calendar = Calendar.from_ical(source.encode())
    method, event = str(calendar.get("METHOD", "")).upper(), calendar.events[0]
    if method not in ("REPLY", "COUNTER"):
        return None
    guests = [guest.params for guest in _listed(event.get("ATTENDEE", []))]
    answers = {str(guest.get("PARTSTAT", "")).upper() for guest in guests}
    comments = [*_listed(event.get("COMMENT", [])), *(g.get("X-RESPONSE-COMMENT") for g in guests)]
    notes = [note for comment in comments if (note := mime.clean(str(comment or "")).strip())]
    if method == "COUNTER":
        said = f"Their calendar proposes another time: {_in_words(event.start)}."
    else:
        verb = _ANSWERS.get(min(answers), "answered") if len(answers) == 1 else "answered"
        said = f"Their calendar {verb} the invitation."
    has_a_note = bool(notes) or "with a note" in text
    return CalendarReply(
        uid=str(event.get("UID", "")),
        text="\n".join([f"[{said}]", *(note for note in notes if note not in text)]),
        only_accepts=method == "REPLY" and answers == {"ACCEPTED"} and not has_a_note,
    )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _in_words(start: Any) -> str:
    day = f"{start:%A} {start.day} {start:%B %Y}"
    return mime.clean(f"{day} at {start:%H:%M %Z}".strip()) if isinstance(start, datetime) else day
