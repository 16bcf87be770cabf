"""All that a message holds: its text, its files, and the mails that are packed inside it."""

import base64
import io
import mimetypes
import re
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from pathlib import PurePosixPath
from typing import NamedTuple, cast
from urllib.parse import unquote

import filetype

from shortlist.engine import markup
from shortlist.engine.inbox import mime, quoted_history, tnef
from shortlist.engine.text import scrubbed

_MOST_TNEFS = 5
_MAILS = ("message/rfc822", "message/global")
_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_SIGNATURE = re.compile(r"application/(?:x-)?(?:pkcs7|pgp)-signature")
# A multipart whose boundary is missing comes as one piece of text.
_TEXTS = ("text/plain", "text/html", "text/enriched", "text/markdown", "multipart/")
# Exchange makes a file of any text that follows an attachment.
_TEXT_AS_A_FILE = re.compile(r"ATT\d{5}\.(?:txt|html?)")
_DOCUMENTS = ("pdf", "docx", "doc", "odt", "rtf")
_LINK = re.compile(r"https?://[^\s<>()]+")
_SHOWN = re.compile(r"""cid:([^\s"'>)\]]+)""", re.IGNORECASE)
ENCRYPTED = "[This part is encrypted. Open it in the mailbox.]"
UNOPENED = "[An attachment could not be opened here. Open it in the mailbox.]"


class Attachment(NamedTuple):
    filename: str
    data: bytes


@dataclass
class Contents:
    text: str = ""
    attachments: list[Attachment] = field(default_factory=list)
    logos: list[str] = field(default_factory=list)  # By name: the small pictures in its text.
    calendars: list[str] = field(default_factory=list)  # Its own, not those of enclosed mails.
    enclosed: list[tuple[EmailMessage, str]] = field(default_factory=list)  # Each with its text.
    is_partly_unread: bool = False


def contents_of(message: EmailMessage, parser: mime.Parser) -> Contents:
    return _Reader(parser).read(message)


class _Reader:
    def __init__(self, parser: mime.Parser) -> None:
        self._parser, self._found = parser, Contents()
        self._files: list[tuple[Attachment, str]] = []  # Each with its Content-ID.
        self._shown: set[str] = set()
        self._tnefs, self._room = 0, mime.MOST_TEXT_BYTES

    def read(self, message: EmailMessage) -> Contents:
        self._found.text = self._text(message, 0)
        for file, content_id in self._files:
            if content_id in self._shown and _is_a_logo(file.data):
                self._found.logos.append(file.filename)
            else:
                self._found.attachments.append(file)
        return self._found

    def _text(self, part: EmailMessage, depth: int) -> str:
        """The part's text. Whatever else it holds is collected on the way."""
        if depth > mime.DEEPEST:
            raise mime.Unparsable(mime.TOO_COMPLEX)
        kind = part.get_content_type()
        if kind == "multipart/encrypted":
            return self._unread(ENCRYPTED)
        if not part.is_multipart():
            return self._leaf(part, depth)
        parts = cast(list[EmailMessage], part.get_payload())
        if kind in _MAILS:
            # The parser does not expect an enclosed mail to be encoded, but some programs do it.
            is_encoded = mime.header(part, "Content-Transfer-Encoding").lower() == "base64"
            if is_encoded and not parts[0].keys():
                parts = [self._parser.parse(base64.b64decode(mime.bytes_of(parts[0]) + b"=="))]
            return self._enclose(parts[0], depth)
        if kind.startswith("message/"):
            return ""  # A server's report, which is written for programs.
        texts = [self._text(one, depth + 1) for one in parts]
        if kind == "multipart/alternative":
            return _fullest(texts)
        packed = [text for one, text in zip(parts, texts, strict=True) if _is_tnef(one)]
        plain = "\n\n".join(text for text in texts if text and text not in packed)
        return _joined_once(plain, packed)

    def _leaf(self, part: EmailMessage, depth: int) -> str:
        kind, name = part.get_content_type(), scrubbed(mime.clean(part.get_filename("")))
        ending, said = PurePosixPath(name).suffix.lower(), ""
        is_text = kind.startswith(_TEXTS)
        if is_text and _TEXT_AS_A_FILE.fullmatch(name):
            return self._shown_text(part)
        if is_text and not part.is_attachment():
            said = self._shown_text(part)
            if not name:
                return said
        # A Mac can send a file's icon and attributes beside it, under the same name.
        if _SIGNATURE.fullmatch(kind) or kind == "application/applefile":
            return ""
        if kind == "text/calendar" or ending == ".ics":
            self._found.calendars.append(mime.decoded(part))
            if not name:
                return ""
        data = mime.bytes_of(part)
        if ending == ".eml" and "From" in (mail := self._parser.parse(data)):
            return self._enclose(mail, depth)
        if data.startswith(tnef.SIGNATURE):
            self._tnefs += 1
            if self._tnefs <= _MOST_TNEFS and (inside := tnef.as_mime(data)):
                return self._text(self._parser.parse(inside), depth + 1)
            said = self._unread(UNOPENED)
        elif kind in _SMIME or ending == ".p7m":
            if (inside := _signed_content(data)) is None:
                said = self._unread(ENCRYPTED)
            elif filetype.guess(inside):
                # A file that was signed by itself, such as cv.pdf.p7m.
                name, data = name.removesuffix(".p7m"), inside
            else:
                return self._text(self._parser.parse(inside), depth + 1)
        elif ending == ".msg":
            said = self._unread(UNOPENED)
        file = Attachment(_with_ending(name or "attachment", kind, data), data)
        self._files.append((file, mime.header(part, "Content-ID").strip("<> ")))
        return said

    def _shown_text(self, part: EmailMessage) -> str:
        size = len(mime.bytes_of(part))
        text, is_cut = mime.decoded(part, self._room), size > self._room
        self._room = max(0, self._room - size)
        self._shown.update(map(unquote, _SHOWN.findall(text)))
        if part.get_content_subtype() == "html":
            text = mime.clean(markup.text_of_mail(text))
        return quoted_history.tidied(f"{text}\n{quoted_history.CUT_SHORT}" if is_cut else text)

    def _enclose(self, mail: EmailMessage, depth: int) -> str:
        place, own_calendars = len(self._found.enclosed), len(self._found.calendars)
        self._found.enclosed.insert(place, (mail, self._text(mail, depth + 1)))
        del self._found.calendars[own_calendars:]
        return ""

    def _unread(self, words: str) -> str:
        self._found.is_partly_unread = True
        return words


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _fullest(alternatives: list[str]) -> str:
    """The form that says the most, with any that says something else, and the links of all."""
    text = max(alternatives, key=lambda one: len(_words(one)), default="")
    # A note that the mail needs HTML can be longer than the message itself.
    text = "\n\n".join([text, *(one for one in alternatives if _says_something_else(one, text))])
    given = set(_LINK.findall(text))
    links = (link for other in alternatives for link in _LINK.findall(other) if link not in given)
    return "\n".join([text, *dict.fromkeys(links)])


def _says_something_else(other: str, text: str) -> bool:
    words, known = _words(_LINK.sub("", other)), _words(text)
    return len(words - known) > len(words & known)


def _is_tnef(part: EmailMessage) -> bool:
    return "tnef" in part.get_content_subtype() or part.get_filename("").lower() == "winmail.dat"


def _joined_once(text: str, packed: list[str]) -> str:
    """A winmail.dat usually repeats the text that stands beside it, or says more."""
    for other in packed:
        if _words(text) <= _words(other):
            text = other or text
        elif not _words(other) <= _words(text):
            text = f"{text}\n\n{other}"
    return text


def _signed_content(data: bytes) -> bytes | None:
    """What an S/MIME signature wraps. The signature is not checked."""
    from asn1crypto.cms import ContentInfo

    with suppress(ValueError, TypeError, KeyError):
        content = ContentInfo.load(data)["content"]["encap_content_info"]["content"].native
        return content if isinstance(content, bytes) else None
    return None


def _with_ending(name: str, content_type: str, data: bytes) -> str:
    """A name that does not say what the file is gets the ending that its content calls for."""
    ending, found = PurePosixPath(name).suffix[1:].lower(), filetype.guess_extension(data)
    if found in _DOCUMENTS and ending not in _DOCUMENTS:
        return f"{name}.{found}"
    if re.fullmatch(r"[a-z]\w{0,4}|7z", ending):
        return name
    declared = content_type != "application/octet-stream" and mimetypes.guess_extension(
        content_type
    )
    return f"{name}.{found}" if found else name + (declared or "")


def _is_a_logo(data: bytes) -> bool:
    """For a picture that the text shows. A phone puts a photo of a page there too."""
    from PIL import Image

    if filetype.guess_extension(data) in ("heic", *_DOCUMENTS):
        return False
    # Only the picture's size is read, and Pillow fails on a broken one in many ways.
    with (
        suppress(Exception),
        Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP"]) as image,
    ):
        short, long = sorted(image.size)
        return not (short >= 600 and 1.2 <= long / short <= 2.3)
    return True
