"""Tells a bounce, a delay notice and a robot's answer from a message that a person wrote."""

import re
from email.message import EmailMessage
from email.utils import parseaddr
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
_AUTOMATIC_REPLY = re.compile(
    r"\s*(?:(?:out of office )?auto(?:matic|mated)?[ -]?(?:reply|response|antwort)"
    r"|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática"
    r"|automatisch antwoord|risposta automatica|resposta automática)\s*(?::|$)",
    re.IGNORECASE,
)
# A person can write this too, so it counts only on mail that a program sent.
_AWAY = re.compile(r"\s*out of (?:the )?office", re.IGNORECASE)
FORWARD = re.compile(r"\s*(?:fwd?|wg|tr|rv)\s*:", re.IGNORECASE)
# The last is on all of our own mail, which must never be taken for a person's if it comes back.
_ROBOTS_HEADERS = ("X-Autoreply", "X-Autorespond", "X-Shortlist-Kind")
# Microsoft 365 adds one for each mailbox whose rule has acted on the mail.
_RULE = "X-MS-Exchange-Inbox-Rules-Loop"


def kind_of(message: EmailMessage, text: str) -> MessageKind:
    subject = str(message.get("Subject", ""))
    if actions := {action.lower() for action in report_fields(message, "Action")}:
        if any(action.startswith("failed") for action in actions):
            return MessageKind.BOUNCE
        return MessageKind.DELAY if "delayed" in actions else MessageKind.AUTOMATIC
    if _AUTOMATIC_REPLY.match(subject):
        return MessageKind.AUTOMATIC
    if "X-Failed-Recipients" in message:
        return MessageKind.BOUNCE
    is_a_server = bool(_A_SERVER.search(str(message.get("From", ""))))
    if is_a_server or (_has_no_sender(message) and _FAILED.search(subject)):
        if _DELAYED.search(subject) or _STILL_TRYING.search(text[:600]):
            return MessageKind.DELAY
        has_failed = _FAILED.search(f"{subject}\n{text[:600]}") or re.search(r"\b55\d[ -]", text)
        return MessageKind.BOUNCE if has_failed else MessageKind.AUTOMATIC
    is_a_robots = is_a_robots_answer(message) or (
        _is_from_a_program(message) and not _is_passed_on(message)
    )
    return MessageKind.AUTOMATIC if is_a_robots else MessageKind.MESSAGE


def is_a_robots_answer(message: EmailMessage) -> bool:
    """No person wrote it. Other automatic mail, such as a job board's, can carry their words."""
    subject, sender = str(message.get("Subject", "")), str(message.get("From", ""))
    rules = {str(mailbox).strip().lower() for mailbox in message.get_all(_RULE, [])}
    is_by_own_rule = parseaddr(sender)[1].lower() in rules and not FORWARD.match(subject)
    return bool(
        _keyword(message, "Auto-Submitted") == "auto-replied"
        or _keyword(message, "Precedence") == "auto_reply"
        # iCloud puts this header, with other values, on all the mail that it receives.
        or _keyword(message, "X-Apple-Action") == "vacation"
        or message.get_content_type() == "multipart/report"
        or any(header in message for header in _ROBOTS_HEADERS)
        or _AUTOMATIC_REPLY.match(subject)
        or _A_SERVER.search(sender)
        or is_by_own_rule
        or (_is_from_a_program(message) and _AWAY.match(subject))
        or (_has_no_sender(message) and not _is_passed_on(message))
    )


def _is_from_a_program(message: EmailMessage) -> bool:
    # A group that people write to, as jobs@ often is, offers a way to unsubscribe too.
    is_a_group = "List-Post" in message or _keyword(message, "Precedence") == "list"
    return (
        _keyword(message, "Auto-Submitted") not in ("", "no")
        or _keyword(message, "Precedence") in ("bulk", "junk")
        or ("List-Unsubscribe" in message and not is_a_group)
    )


def _is_passed_on(message: EmailMessage) -> bool:
    """By a rule or a group, which marks a person's mail as a program's."""
    return any(header in message for header in (_RULE, "Resent-From", "List-Post"))


def _has_no_sender(message: EmailMessage) -> bool:
    return _keyword(message, "Return-Path") == "<>"


def _keyword(message: EmailMessage, name: str) -> str:
    return re.split(r"[\s;(]", str(message.get(name, "")).strip().lower())[0]


def report_fields(message: EmailMessage, name: str) -> list[str]:
    """From the part that a mail server writes for programs. A forwarded report does not count."""
    return [
        str(block[name]).strip()
        for part in message.iter_parts()
        if part.get_content_type() == "message/delivery-status"
        for block in part.walk()
        if name in block
    ]
