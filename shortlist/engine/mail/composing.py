"""Builds the bytes of every mail that leaves, and reads them back.

The headers are encoded here, so that users' text stays text. Given a value, the standard library
decodes any encoded word in it, line breaks included, and its folding can split a name at a comma.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from email import message_from_bytes, policy
from email.charset import BASE64, Charset
from email.header import Header
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import format_datetime, formataddr
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

from shortlist.engine.language.messages import gettext

_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
# A word that is too long to fold is encoded, since encoded words can be split.
_NEEDS_ENCODING = re.compile(r"[^ -~]|=\?|\S{200}")
# Apprise changes how the whole process encodes UTF-8, to a form that can overrun a line.
_UTF8 = Charset("utf-8")
_UTF8.header_encoding = BASE64
_SAME_IN_MOST_MAIL = ("Content-Type", "Content-Transfer-Encoding", "MIME-Version")


class File(NamedTuple):
    name: str
    content_type: str
    data: bytes


class _Headers(HeaderRegistry):
    """The library's own makes a new class for each header, and parses the same few many times."""

    def __init__(self) -> None:
        super().__init__()
        self._kind_of = cache(super().__getitem__)
        self._parsed = lru_cache(64)(super().__call__)

    def __call__(self, name: str, value: Any) -> Any:
        return (self._parsed if name in _SAME_IN_MOST_MAIL else super().__call__)(name, value)

    def __getitem__(self, name: str) -> Any:
        return self._kind_of(name)


# Only an address in another script is written as UTF-8, since an address has no encoded form.
POLICY = policy.SMTP.clone(
    cte_type="7bit", utf8=True, refold_source="none", header_factory=_Headers()
)


def compose(
    *,
    sender: tuple[str, str],
    to: tuple[str, str],
    subject: str,
    date: datetime,
    message_id: str,
    text: str,
    html: str | None = None,
    calendar: tuple[str, bytes] | None = None,
    files: Sequence[File] = (),
    headers: Mapping[str, str | None] = {},
) -> bytes:
    """`sender` and `to` are each a name, which may be empty, and an address.

    `calendar` is a method and its iCalendar text. `headers` are for addresses, ids and keywords,
    which are written as they are. One with no value is left out.
    """
    message = EmailMessage(POLICY)
    message.set_raw("From", _mailbox(*sender))
    message.set_raw("To", _mailbox(*to))
    message.set_raw("Subject", _subject(subject))
    message.set_raw("Date", format_datetime(date))
    for name, value in {"Message-ID": message_id, **headers}.items():
        if value:
            message.set_raw(name, "\n ".join(_one_line(value).split()))
    message.set_content(text + "\n", cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    if calendar:
        method, event = calendar
        parameters = {"method": method, "charset": "UTF-8"}
        message.add_alternative(event, "text", "calendar", params=parameters)
        # Gmail holds back an unknown sender's invitation, but still offers it as a file. As a
        # second text/calendar part, some programs would show the event twice.
        filename = gettext("cancellation.ics") if method == "CANCEL" else gettext("invitation.ics")
        files = [*files, File(filename, "application/ics", event)]
    # Every part is quoted-printable or base64, and neither can hold "=_".
    if html or calendar:
        message.set_boundary("=_alternative")
    if files:
        message.make_mixed("=_mixed")
    for file in files:
        part = EmailMessage(POLICY)
        part.set_content(file.data, *file.content_type.split("/"))
        del part["MIME-Version"]
        part.set_raw("Content-Disposition", f"attachment;\n {_filename(file.name)}")
        message.attach(part)
    return message.as_bytes()


def read(frozen: bytes) -> tuple[str, str]:
    """The subject and the text of a message as it was sent."""
    message = message_from_bytes(frozen, policy=policy.default)
    body = message.get_body(("plain",))
    return str(message["Subject"]), body.get_content().replace("\r\n", "\n") if body else ""


def identity(frozen: bytes) -> tuple[str, str]:
    """The Message-ID and the subject of a message as it was sent."""
    headers = BytesHeaderParser(policy=POLICY).parsebytes(frozen)
    return str(headers["Message-ID"]), str(headers["Subject"])


def _one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()


def _subject(text: str) -> str:
    text = _one_line(text)
    charset = _UTF8 if _NEEDS_ENCODING.search(text) else "us-ascii"
    return Header(text, charset, header_name="Subject").encode().lstrip()


def _mailbox(name: str, address: str) -> str:
    name, address = _one_line(name), _one_line(address)
    if not name:
        return address
    if _NEEDS_ENCODING.search(name) or not address.isascii():
        return f"{_UTF8.header_encode(name)} <{address}>"
    return formataddr((name, address))


def _filename(name: str) -> str:
    """Any name but a plain one is written as RFC 2231 says, in pieces that each fit on a line."""
    name = _one_line(name)
    if re.fullmatch(r"[\w .,()'+-]{1,200}", name, re.ASCII):
        return f'filename="{name}"'
    pieces = [quote(name[start : start + 60], safe="") for start in range(0, len(name), 60)]
    if len(pieces) <= 1:
        return f"filename*=utf-8''{''.join(pieces)}"
    pieces[0] = f"utf-8''{pieces[0]}"
    return ";\n ".join(f"filename*{number}*={piece}" for number, piece in enumerate(pieces))
