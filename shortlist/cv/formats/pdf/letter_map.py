"""Notices fonts that draw one letter and report another, so that "Python" is read as "W5thon"."""

import re
from collections import defaultdict
from collections.abc import Sequence

from shortlist.cv.formats.pdf.page import Page, Word

# 2 and 4 are left out, since they stand inside real names such as word2vec and log4j.
_STRAY_MARK = re.compile(r"[A-Za-z][a-z]([0135-9!\"#$%&()<=>?@\[\]^`{}~ƟŌƫ])[a-z]")
_AN_ADDRESS = re.compile(r"\w[./_]\w")
_OTHER_BRACKET = dict(zip("()[]{}<>", ")(][}{><", strict=True))
_FEWEST_WORDS = 3
_ON_THE_LINE = "abcdehiklmnorstuvw"
# The share of a letter's height. A tail is about a third, and a round letter dips a thirtieth.
_A_TAIL = 0.18
_FEWEST_SEEN, _MOST_SEEN = 4, 6


def reports_wrong_letters(page: Page, words: Sequence[Word]) -> bool:
    # Text that is not drawn is a scan's OCR layer, whose slips are not a font's.
    if not words or page.is_undrawn(words[len(words) // 2]):
        return False
    return _has_marks_for_letters([word.text for word in words]) or _has_wrong_tails(page, words)


def _has_marks_for_letters(words: list[str]) -> bool:
    """Whether one digit or sign keeps turning up in the middle of different words."""
    text, spoilt = "".join(words), defaultdict(set)
    for word in words:
        if (found := _STRAY_MARK.search(word)) and not _AN_ADDRESS.search(word):
            spoilt[found[1]].add(word.lower())

    def is_paired(mark: str) -> bool:
        other = _OTHER_BRACKET.get(mark)
        return other is not None and text.count(mark) - text.count(other) < _FEWEST_WORDS

    return any(len(found) >= _FEWEST_WORDS and not is_paired(m) for m, found in spoilt.items())


def _has_wrong_tails(page: Page, words: Sequence[Word]) -> bool:
    """Whether a letter that should stand on the line hangs below it wherever it is drawn."""
    text = "".join(word.text for word in words)
    places = [word.start + at for word in words for at in range(len(word.text))]

    def always_hangs(letter: str) -> bool | None:
        found = [places[one.start()] for one in re.finditer(letter, text)]
        if len(found) < _FEWEST_SEEN:
            return None
        spread = found[:: len(found) // _MOST_SEEN + 1]
        return all(page.share_below_the_line(index) > _A_TAIL for index in spread)

    hanging = [always_hangs(letter) for letter in _ON_THE_LINE]
    # Where most letters seem to hang, the font misstates its shapes, and they show nothing.
    return 0 < hanging.count(True) < hanging.count(False)
