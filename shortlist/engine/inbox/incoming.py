"""One incoming message, taken apart. All of it is a stranger's word, the sender included."""

import hashlib
import re
from dataclasses import dataclass
from email import policy
from email.message import EmailMessage
from email.utils import getaddresses
from typing import NamedTuple

from shortlist.engine.inbox import calendar_replies, classifying, mime, quoted_history
from shortlist.engine.inbox.classifying import MessageKind
from shortlist.engine.inbox.contents import Attachment as Attachment
from shortlist.engine.inbox.contents import contents_of
from shortlist.engine.inbox.mime import Unparsable as Unparsable
from shortlist.engine.inbox.mime import clean, header
from shortlist.engine.text import email_key, scrubbed

MAX_MESSAGE_BYTES = 40 * 2**20
TOO_LARGE = f"It is over {MAX_MESSAGE_BYTES // 2**20} MB."
LONGEST_TEXT = 200_000
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{3,250}>")
ADDRESS = re.compile(r"[\w.+%'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_FORWARD_MARK = re.compile(r"^(?:-+ ?|Begin )forwarded message", re.IGNORECASE | re.MULTILINE)
_FROM_LINE = re.compile(r"^[> *]*(?:From|Von|De|Van|Da) ?:\*? *(.{1,300})$", re.MULTILINE)


class Party(NamedTuple):
    name: str
    address: str


@dataclass(frozen=True)
class Incoming:
    key: str  # The same however the message reached us, and says nothing of it.
    kind: MessageKind
    may_be_a_persons: bool  # A message, or automatic mail of a kind that can carry one.
    message_id: str
    references: list[str]  # The latest first.
    sender: Party
    reply_to: Party | None
    recipients: list[str]
    subject: str
    text: str
    is_forward: bool
    forwarded_from: list[Party]
    attachments: list[Attachment]
    logos: list[str]  # By name: the small pictures in its text.
    is_partly_unread: bool  # Something in it is encrypted, or could not be opened.
    event_uid: str  # Of the invitation that it answers, if a calendar sent it.
    # These three are set only for a bounce.
    failed: list[str]
    status: str
    quoted: str  # All its text, with whatever it returns of the mail that failed.


def parse(raw: bytes) -> Incoming:
    if len(raw) > MAX_MESSAGE_BYTES:
        raise Unparsable(TOO_LARGE)
    try:
        parser = mime.Parser()
        if "From" in (message := parser.parse(raw)):
            return _incoming(message, raw, parser)
    except Unparsable:
        raise
    except Exception:
        # The parser fails on broken mail in more ways than can be listed.
        raise Unparsable("It is damaged.") from None
    raise Unparsable("It names no sender, so it may not be a mail at all.")


def key_of(*parts: str | bytes) -> str:
    encoded = (p if isinstance(p, bytes) else p.encode(errors="replace") for p in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()


def _incoming(message: EmailMessage, raw: bytes, parser: mime.Parser) -> Incoming:
    contents, subject = contents_of(message, parser), scrubbed(header(message, "Subject"))
    text, kind = contents.text, classifying.kind_of(message, contents.text)
    is_bounce = kind is MessageKind.BOUNCE
    may_be_a_persons = kind is MessageKind.MESSAGE or (
        kind is MessageKind.AUTOMATIC and not classifying.is_a_robots_answer(message)
    )
    is_a_report = kind in (MessageKind.BOUNCE, MessageKind.DELAY)
    if answer := None if is_a_report else calendar_replies.reply_in(contents.calendars, text):
        # A calendar sends it, and often says so, but a person pressed the button.
        may_be_a_persons = not answer.only_accepts
        kind = MessageKind.MESSAGE if may_be_a_persons else MessageKind.AUTOMATIC
        text = f"{answer.text}\n\n{text}".strip()
    enclosed = contents.enclosed
    is_forward = bool(enclosed or classifying.FORWARD.match(subject) or _FORWARD_MARK.search(text))
    forwarded_from = [party for mail, _ in enclosed for party in _parties(mail, "From")]
    if is_forward and not is_bounce:
        forwarded_from += filter(None, map(_party_in, _FROM_LINE.findall(text)[:100]))
        text = "\n\n".join([text, *(_introduced(*one) for one in enclosed)]).strip()
    following = f"{header(message, 'References')} {header(message, 'In-Reply-To')}"
    to = _parties(message, "To", "Cc", "Delivered-To", "X-Original-To")
    status = re.search(r"(?<![\d.])[45]\.\d\.\d{1,3}(?!\.?\d)", _status_words(message, text))
    return Incoming(
        key=_key(message, raw),
        kind=kind,
        may_be_a_persons=may_be_a_persons,
        message_id="".join(_MESSAGE_ID.findall(header(message, "Message-ID"))[:1]),
        references=_MESSAGE_ID.findall(following)[::-1][:100],
        sender=_sender(message),
        reply_to=next(iter(_parties(message, "Reply-To")), None),
        recipients=[email_key(party.address) for party in to],
        subject=subject,
        text=text
        if len(text) <= LONGEST_TEXT
        else f"{text[:LONGEST_TEXT]}\n{quoted_history.CUT_SHORT}",
        is_forward=is_forward,
        forwarded_from=forwarded_from,
        attachments=contents.attachments,
        logos=contents.logos,
        is_partly_unread=contents.is_partly_unread,
        event_uid=answer.uid if answer else "",
        failed=_failed(message, text) if is_bounce else [],
        status=status[0] if is_bounce and status else "",
        quoted=_everything_in(message, raw) if is_bounce else "",
    )


def _key(message: EmailMessage, raw: bytes) -> str:
    """Each server on the way adds headers, so only those that the author wrote count.

    Keys are stored, so these are decoded by the standard library alone.
    """
    first = {name.lower(): value for name, value in reversed(list(message.raw_items()))}
    own = (
        clean(str(policy.default.header_fetch_parse(name, first[name]))) if name in first else ""
        for name in ("message-id", "from", "date", "subject")
    )
    return key_of(*own, raw.replace(b"\r\n", b"\n").partition(b"\n\n")[2].strip())


def _introduced(mail: EmailMessage, text: str) -> str:
    sender, subject = (scrubbed(header(mail, name)) for name in ("From", "Subject"))
    return f"[An attached mail from {sender}: {subject}]\n{text}"


def _sender(message: EmailMessage) -> Party:
    if parsed := _parties(message, "From"):
        return parsed[0]
    # The parser drops the address after a name with unquoted brackets, as in Ada [Work] <…>.
    written = next(value for name, value in message.raw_items() if name.lower() == "from")
    return _party_in(clean(written)) or Party("", "")


def _parties(message: EmailMessage, *names: str) -> list[Party]:
    values = [clean(str(value)) for name in names for value in message.get_all(name, [])]
    found = (pair for value in values for pair in getaddresses([value]))
    return [Party(scrubbed(name), scrubbed(address)) for name, address in found if "@" in address]


def _party_in(line: str) -> Party | None:
    found = ADDRESS.search(line)
    name = line[: found.start()].removesuffix("mailto:").strip(" \"'<[(*") if found else ""
    return Party(scrubbed(name), found[0]) if found else None


def _status_words(message: EmailMessage, text: str) -> str:
    return " ".join([*classifying.report_fields(message, "Status"), text[:2000]])


def _everything_in(message: EmailMessage, raw: bytes) -> str:
    texts = (mime.decoded(part) for part in message.walk() if part.get_content_maintype() == "text")
    return "\n".join([raw[: mime.MOST_TEXT_BYTES].decode(errors="replace"), *texts])


def _failed(message: EmailMessage, text: str) -> list[str]:
    """The addresses that a bounce is about."""
    # Imported here, since only a bounce needs its many detectors.
    from flufl.bounce import all_failures

    named = [
        *classifying.report_fields(message, "Original-Recipient"),
        *classifying.report_fields(message, "Final-Recipient"),
        header(message, "X-Failed-Recipients"),
    ]
    found = ADDRESS.findall(" ".join(named))
    if not found:
        temporary, permanent = all_failures(message)
        found = [address.decode(errors="replace") for address in permanent | temporary]
    return sorted({email_key(clean(one)) for one in found or ADDRESS.findall(text[:1000])[:1]})
