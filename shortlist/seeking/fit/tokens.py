"""Splits text into words, as the limits, the ranking and the keyword fit compare them."""

import re
from functools import lru_cache
from itertools import filterfalse
from string import punctuation

from shortlist.engine.text import fold

# Chinese and Japanese run words together, so each of their characters stands alone.
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|[^\W_{_CJK}]+(?:\+\+|#)?")
_BETWEEN_WORDS = punctuation.encode().translate(None, b"+#")
_WITHOUT_PUNCTUATION = bytes.maketrans(_BETWEEN_WORDS, b" " * len(_BETWEEN_WORDS))
# Words that any posting might use, and that therefore show nothing about a job seeker.
FILLER = frozenset(
    """
    a ability able about across advantage all also an and any are as at background be been bonus
    both build building but by can candidate commercial degree deep demonstrated desirable do e
    eg environment equivalent essential etc excellent experience experienced expertise familiar
    familiarity field for from g good great hands has have how ideal ideally in including into is
    it its job join knowledge least like ll looking minimum more must need needed new nice not of
    on one or other our plus preferred professional proficiency proficient proven re record related
    relevant require required requirement role s should similar skill skills solid some strong such
    team that the their them they this to track understanding us use using ve we well what who
    will with within work working would year years you your
    """.split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """Without case or accents. "C++" and "C#" stay apart from "C"."""
    return _WORD.findall(text.lower() if text.isascii() else fold(text))


def word_bag(text: str) -> list[bytes]:
    """The words with their accents, in no order. A ranking reads millions, so this must be quick.

    Splitting bytes is several times quicker than the pattern, which gets only what is not plain.
    """
    pieces = text.lower().encode(errors="replace").translate(_WITHOUT_PUNCTUATION).split()
    rest = [*filterfalse(bytes.isalnum, pieces)]
    found = _WORD.findall(b" ".join(rest).decode())
    return [*filter(bytes.isalnum, pieces), *map(str.encode, found)]


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    # It loads every language, so it is imported late. It keeps state, so threads cannot share one.
    import snowballstemmer

    return str(snowballstemmer.stemmer("english").stemWord(word.lower()))


def has_phrase(text: str, phrase: str) -> bool:
    return _spaced(phrase) in _spaced(text)


@lru_cache(maxsize=256)
def _spaced(text: str) -> str:
    """Cached, since each of the user's phrases meets every title."""
    return f" {' '.join(words(text))} "
