"""Splits text into words for search, so that both databases find the same people."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from anyascii import anyascii

from shortlist.engine.text import fold

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where each sign counts as a word.
# C++ and C# are not C.
_WORD = re.compile(rf"([{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:\+\+|#)?)(\*?)")
_LATIN_WITH_NO_ACCENT_TO_DROP = re.compile("[\u00e0-\u024f]")  # Such as ł and ø.
# PostgreSQL refuses a word of over 2 KB, and a text whose words come to over 1 MB.
_LONGEST_WORD, _LONGEST_TEXT = 64, 100_000


class Term(NamedTuple):
    word: str
    is_a_beginning: bool  # It was typed with a * at its end.

    def fits(self, word: str) -> bool:
        return word.startswith(self.word) if self.is_a_beginning else word == self.word


def terms(typed: str) -> list[Term]:
    return list(dict.fromkeys(Term(word, bool(star)) for word, star in _words(typed)))


def indexed(lines: Iterable[str]) -> str:
    """Each word once, with a space between them."""
    unique = dict.fromkeys(word for word, _ in _words("\n".join(lines)))
    return " ".join(unique)[:_LONGEST_TEXT].strip()


def fitting(text: str, wanted: Iterable[Term]) -> int:
    """How many of the terms the text has."""
    found = [word for word, _ in _words(text)]
    return sum(any(map(term.fits, found)) for term in wanted)


def _words(text: str) -> list[tuple[str, str]]:
    plain = text.lower() if text.isascii() else fold(text)
    plain = _LATIN_WITH_NO_ACCENT_TO_DROP.sub(lambda one: anyascii(one[0]).lower(), plain)
    return [(word[:_LONGEST_WORD], star) for word, star in _WORD.findall(plain)]
