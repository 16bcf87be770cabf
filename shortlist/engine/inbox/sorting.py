"""Tells a bounce, a delay notice and a robot's answer from a message that a person wrote."""

import re
from email.message import EmailMessage
from enum import StrEnum


class MessageKind(StrEnum):
    BOUNCE = "bounce"
    DELAY = "delay"
    AUTOMATIC = "automatic"
    MESSAGE = "message"


_A_SERVER = re.compile(r"mailer.?daemon|postmaster@|mail delivery (?:sub)?system", re.IGNORECASE)
_FAILED = re.compile(
    r"undeliver|not (?:be )?delivered|delivery (?:status|fail|has fail)|failure notice"
    r"|returned (?:mail|to sender)|unzustellbar|non remis|no se puede entregar",
    re.IGNORECASE,
)
# After a colon comes the subject of the mail that it is about.
_DELAYED = re.compile(r"^warning|^[^:]*delay", re.IGNORECASE)
_STILL_TRYING = re.compile(r"warning (?:message )?only|will be retried|will (?:keep|retry)", re.I)
_AWAY = re.compile(
    r"\s*(?:auto(?:matic|mated)?[ -]?(?:reply|response|antwort)|out of (?:the )?office(?: \w+)?"
    r"|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática"
    r"|automatisch antwoord|risposta automatica|resposta automática)\s*(?::|$)",
    re.IGNORECASE,
)
# The last is on all of our own mail, which must never be taken for a person's if it comes back.
_ROBOTS_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Apple-Action", "X-Shortlist-Kind")


def kind_of(message: EmailMessage, text: str) -> MessageKind:
    subject = str(message.get("Subject", ""))
    has_no_sender = str(message.get("Return-Path", "")).strip() == "<>"
    if actions := {action.lower() for action in report_fields(message, "Action")}:
        if any(action.startswith("failed") for action in actions):
            return MessageKind.BOUNCE
        return MessageKind.DELAY if "delayed" in actions else MessageKind.AUTOMATIC
    if _AWAY.match(subject):
        return MessageKind.AUTOMATIC
    if "X-Failed-Recipients" in message:
        return MessageKind.BOUNCE
    is_a_server = bool(_A_SERVER.search(str(message.get("From", ""))))
    if is_a_server or (has_no_sender and _FAILED.search(subject)):
        if _DELAYED.search(subject) or _STILL_TRYING.search(text[:600]):
            return MessageKind.DELAY
        has_failed = _FAILED.search(f"{subject}\n{text[:600]}") or re.search(r"\b55\d[ -]", text)
        return MessageKind.BOUNCE if has_failed else MessageKind.AUTOMATIC
    is_a_robots = (
        has_no_sender
        or message.get_content_type() == "multipart/report"
        or not str(message.get("Auto-Submitted", "no")).strip().lower().startswith("no")
        or str(message.get("Precedence", "")).strip().lower() in ("bulk", "junk", "auto_reply")
        or any(header in message for header in _ROBOTS_HEADERS)
    )
    return MessageKind.AUTOMATIC if is_a_robots else MessageKind.MESSAGE


def report_fields(message: EmailMessage, name: str) -> list[str]:
    """From the part that a mail server writes for programs. A forwarded report does not count."""
    return [
        str(block[name]).strip()
        for part in message.iter_parts()
        if part.get_content_type() == "message/delivery-status"
        for block in part.walk()
        if name in block
    ]
