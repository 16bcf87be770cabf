"""Parsing a stranger's MIME within limits, and decoding its character sets."""

import codecs
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import EmailPolicy, Policy, default
from functools import cache
from typing import Any, cast

import webencodings

# The standard library needs time and memory in the square of a header's length.
_LONGEST_HEADER = 2_000
# For a whole message. Most headers are those of servers on the way, and are never parsed.
_MOST = {"lines": 1_000_000, "parts": 1_000, "headers": 10_000, "parsed characters": 50_000}
DEEPEST = 30
MOST_TEXT_BYTES = 2_000_000
TOO_COMPLEX = "It has too many lines, headers or parts."
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# In an encoded word (RFC 2047), or in an encoded parameter (RFC 2231).
_CHARSET_IN_A_HEADER = re.compile(r"(?<==\?)[\w.:-]+(?=\?[bqBQ]\?)|(?<=\*=)[\w.:-]+(?=')")
# For these, the codecs that webencodings picks lack half-width kana, and ignore a byte order mark.
_WIDER_CODECS = {"iso-2022-jp": "iso2022_jp_ext", "utf-16": "utf-16"}


class Unparsable(Exception):
    """Its text is in our own words, and quotes nothing."""


class Parser:
    """For one message. All that is packed inside it counts towards the same limits."""

    def __init__(self) -> None:
        self._counts = Counter[str]()
        self._policy = cast("Policy[EmailMessage]", _Policy(message_factory=self._new_part))
        # A policy refuses ordinary assignment.
        vars(self._policy).update(count=self._count, parsed=cache(self._parsed_header))

    def parse(self, raw: bytes) -> EmailMessage:
        self._count("lines", raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n"))
        return message_from_bytes(raw.removeprefix(codecs.BOM_UTF8), policy=self._policy)

    def _new_part(self, policy: Any) -> EmailMessage:
        self._count("parts", 1)
        return _Part(policy)

    def _parsed_header(self, name: str, value: str) -> Any:
        self._count("parsed characters", len(value))
        value = _CHARSET_IN_A_HEADER.sub(lambda label: _codec(label[0]) or label[0], value)
        return default.header_fetch_parse(name, value)

    def _count(self, what: str, more: int) -> None:
        self._counts[what] += more
        if self._counts[what] > _MOST[what]:
            raise Unparsable(TOO_COMPLEX)


class _Policy(EmailPolicy):
    count: Callable[[str, int], None]
    parsed: Callable[[str, str], Any]

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        self.count("headers", 1)
        name, value = super().header_source_parse(sourcelines)
        # With a space after "base64", the standard library would leave a file undecoded.
        return name, value[:_LONGEST_HEADER].rstrip()

    def header_fetch_parse(self, name: str, value: str) -> Any:
        return self.parsed(name, value)


class _Part(EmailMessage):
    """The parser compares each line with the boundary of every part that encloses it."""

    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > DEEPEST:
            raise Unparsable(TOO_COMPLEX)
        super().attach(payload)


def header(message: EmailMessage, name: str) -> str:
    return clean(str(message.get(name, "")))


def bytes_of(part: EmailMessage) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def decoded(part: EmailMessage, most: int = MOST_TEXT_BYTES) -> str:
    data = bytes_of(part)[:most]
    codec = _codec(part.get_content_charset("")) or _detected(data)
    return clean(data.decode(codec, errors="replace").removeprefix("\ufeff"))


def clean(text: str) -> str:
    """Neither database takes a NUL or half a character."""
    with suppress(UnicodeEncodeError):
        text = text.encode(errors="surrogateescape").decode(errors="replace")
    return _UNPRINTABLE.sub("", text.encode(errors="replace").decode())


def _codec(label: str) -> str | None:
    """Python's name for a character set. Mail programs name them as browsers do."""
    if label.lower() in ("ascii", "us-ascii", "ansi_x3.4-1968"):
        return None  # It is what programs write when they have not looked.
    if wider := _WIDER_CODECS.get(label.lower()):
        return wider
    # Browsers refuse a few sets that only mail uses, such as ISO-2022-KR and UTF-7.
    with suppress(LookupError, ValueError):
        known = webencodings.lookup(label)
        name = known.codec_info.name if known and known.name != "replacement" else label
        b"?".decode(name, errors="replace")
        return name
    return None


def _detected(data: bytes) -> str:
    if data.isascii():
        return "ascii"
    # Imported here, since it is slow to load and nearly all mail names its character set.
    import chardet

    return chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"] or "utf-8"
