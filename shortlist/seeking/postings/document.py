"""Parses a reply or a saved file as JSON, XML or HTML, each only when it is asked for."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring
from selectolax.lexbor import LexborHTMLParser

_SCRIPT_OR_LINK = re.compile(
    r"<!--.*?(?:-->|\Z)|<script\b[^<>]*>.*?(?:</script>|\Z)|<(?:a|link)\s[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
# XML allows none of these, and one that was pasted into a posting would lose the whole feed.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))


@dataclass
class Document:
    body: bytes
    url: str = ""  # A file has none.
    charset: str | None = None

    @cached_property
    def json(self) -> Any:
        try:
            return json.loads(self.body, strict=False)
        except (ValueError, RecursionError):
            return None

    @cached_property
    def xml(self) -> Element:
        try:
            root: Element = fromstring(self.body.translate(None, _CONTROLS).strip())
        except (ParseError, ValueError, LookupError):
            return Element("unreadable")
        return root

    @cached_property
    def text(self) -> str:
        declared = re.search(rb"<meta[^<>]+charset=\W?([\w-]+)", self.body[:2048], re.IGNORECASE)
        charset = self.charset or (declared[1].decode() if declared else "utf-8")
        try:
            return self.body.decode(charset, "replace")
        except LookupError:
            return self.body.decode("utf-8", "replace")

    @cached_property
    def html(self) -> LexborHTMLParser:
        """Only its scripts and links, since a whole page can nest deeply enough to take hours."""
        return LexborHTMLParser("".join(_SCRIPT_OR_LINK.findall(self.text)))
