"""One incoming message, taken apart. All of it is a stranger's word, the sender included."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from email.utils import getaddresses
from typing import NamedTuple

from shortlist.engine.inbox import sorting, wording
from shortlist.engine.inbox.sorting import MessageKind
from shortlist.engine.text import email_key, scrubbed

MAX_MESSAGE_BYTES = 40 * 2**20
TOO_LARGE = f"It is over {MAX_MESSAGE_BYTES // 2**20} MB."
_LONGEST_TEXT = 20_000
_LONGEST_PART = 1_000_000
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{3,250}>")
ADDRESS = re.compile(r"[\w.+%'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_FORWARD = re.compile(r"\s*(?:fwd?|wg|tr|rv)\s*:", re.IGNORECASE)
_FORWARD_MARK = re.compile(r"^(?:-+ ?|Begin )forwarded message", re.IGNORECASE | re.MULTILINE)
_FROM_LINE = re.compile(r"^[> *]*(?:From|Von|De|Van|Da) ?:\*? *(.{1,300})$", re.MULTILINE)


class Unparsable(Exception):
    """Its text is in our own words, and quotes nothing."""


class Party(NamedTuple):
    name: str
    address: str


class Attachment(NamedTuple):
    filename: str
    data: bytes


@dataclass(frozen=True)
class Incoming:
    key: str  # The same however the message reached us, and says nothing of it.
    kind: MessageKind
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
    # These three are set only for a bounce.
    failed: list[str]
    status: str
    quoted: str  # All its text, with whatever it returns of the mail that failed.


def parse(raw: bytes) -> Incoming:
    if len(raw) > MAX_MESSAGE_BYTES:
        raise Unparsable(TOO_LARGE)
    try:
        message = message_from_bytes(raw.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
        if "From" in message:
            return _incoming(message, raw)
    except Exception:
        # The parser fails on broken mail in more ways than can be listed.
        raise Unparsable("It is damaged.") from None
    raise Unparsable("It names no sender, so it may not be a mail at all.")


def key_of(*parts: str | bytes) -> str:
    encoded = (p if isinstance(p, bytes) else p.encode(errors="replace") for p in parts)
    return hashlib.sha256(b"\0".join(encoded)).hexdigest()


def _incoming(message: EmailMessage, raw: bytes) -> Incoming:
    text, subject = _text_of(message), scrubbed(_header(message, "Subject"))
    kind = sorting.kind_of(message, text)
    is_bounce = kind is MessageKind.BOUNCE
    enclosed = [part for part in list(message.walk())[1:] if "From" in part]
    is_forward = bool(enclosed or _FORWARD.match(subject) or _FORWARD_MARK.search(text))
    forwarded_from = [party for part in enclosed for party in _parties(part, "From")]
    if is_forward and not is_bounce:
        forwarded_from += filter(None, map(_party_in, _FROM_LINE.findall(text)))
        text = "\n\n".join([text, *map(_text_of, enclosed)]).strip()
    # Each server on the way adds headers, so only those that the author wrote count.
    own = (_header(message, name) for name in ("Message-ID", "From", "Date", "Subject"))
    body = raw.replace(b"\r\n", b"\n").partition(b"\n\n")[2].strip()
    following = f"{_header(message, 'References')} {_header(message, 'In-Reply-To')}"
    to = _parties(message, "To", "Cc", "Delivered-To", "X-Original-To")
    quoted = _everything_in(message, raw) if is_bounce else ""
    status = re.search(r"(?<![\d.])[45]\.\d\.\d{1,3}(?!\.?\d)", _status_words(message, text))
    return Incoming(
        key=key_of(*own, body),
        kind=kind,
        message_id="".join(_MESSAGE_ID.findall(_header(message, "Message-ID"))[:1]),
        references=_MESSAGE_ID.findall(following)[::-1][:100],
        sender=next(iter(_parties(message, "From")), Party("", "")),
        reply_to=next(iter(_parties(message, "Reply-To")), None),
        recipients=[email_key(party.address) for party in to],
        subject=subject,
        text=text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}\n[Cut short here.]",
        is_forward=is_forward,
        forwarded_from=forwarded_from,
        attachments=list(_attachments(message)),
        failed=_failed(message, text) if is_bounce else [],
        status=status[0] if is_bounce and status else "",
        quoted=quoted,
    )


def _header(message: EmailMessage, name: str) -> str:
    return _clean(str(message.get(name, "")))


def _clean(text: str) -> str:
    """Neither database takes a NUL or half a character."""
    with suppress(UnicodeEncodeError):
        text = text.encode(errors="surrogateescape").decode(errors="replace")
    return _UNPRINTABLE.sub("", text.encode(errors="replace").decode())


def _parties(message: EmailMessage, *names: str) -> list[Party]:
    values = [_clean(str(value)) for name in names for value in message.get_all(name, [])]
    found = (pair for value in values for pair in getaddresses([value]))
    return [Party(scrubbed(name), scrubbed(address)) for name, address in found if "@" in address]


def _party_in(line: str) -> Party | None:
    found = ADDRESS.search(line)
    name = line[: found.start()].removesuffix("mailto:").strip(" \"'<[(*") if found else ""
    return Party(scrubbed(name), found[0]) if found else None


def _text_of(message: EmailMessage) -> str:
    plain, html = (message.get_body((kind,)) for kind in ("plain", "html"))
    if plain and (text := wording.tidied(_decoded(plain))):
        return text
    return _clean(wording.html_as_text(_decoded(html))) if html else ""


def _decoded(part: MIMEPart) -> str:
    data = part.get_payload(decode=True)
    data = data[:_LONGEST_PART] if isinstance(data, bytes) else b""
    with suppress(LookupError, ValueError):
        return _clean(data.decode(part.get_content_charset("utf-8")))
    return _clean(data.decode(errors="replace"))


def _attachments(message: EmailMessage) -> Iterator[Attachment]:
    for part in message.walk():
        # A picture that the text shows is a logo or a signature.
        is_shown = part.get_content_maintype() == "image" and "Content-ID" in part
        name = part.get_filename() if part.is_attachment() or not is_shown else None
        if name and isinstance(data := part.get_payload(decode=True), bytes):
            yield Attachment(scrubbed(_clean(name)), data)


def _status_words(message: EmailMessage, text: str) -> str:
    return " ".join([*sorting.report_fields(message, "Status"), text[:2000]])


def _everything_in(message: EmailMessage, raw: bytes) -> str:
    texts = (_decoded(part) for part in message.walk() if part.get_content_maintype() == "text")
    return "\n".join([raw[:_LONGEST_PART].decode(errors="replace"), *texts])


def _failed(message: EmailMessage, text: str) -> list[str]:
    """The addresses that a bounce is about."""
    # Imported here, since only a bounce needs its many detectors.
    from flufl.bounce import all_failures

    named = [
        *sorting.report_fields(message, "Original-Recipient"),
        *sorting.report_fields(message, "Final-Recipient"),
        _header(message, "X-Failed-Recipients"),
    ]
    found = ADDRESS.findall(" ".join(named))
    if not found:
        temporary, permanent = all_failures(message)
        found = [address.decode(errors="replace") for address in permanent | temporary]
    return sorted({email_key(_clean(one)) for one in found or ADDRESS.findall(text[:1000])[:1]})
