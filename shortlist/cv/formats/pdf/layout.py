"""Sets a page's words into lines that keep to one column and hold whole sentences.

The file's own order is kept: it is the order in which the author wrote, which geometry can only
guess at.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from shortlist.cv.draft import LIST_MARK
from shortlist.cv.formats.pdf.page import LINE_END_HYPHEN, Box, Word
from shortlist.cv.wrapping import continues, rejoin

# In ems. A space is about a third of one, and stretches to one in justified text.
_COLUMN_GAP = 1.7
_NARROW_GUTTER = 0.8
_BULLET_GAP = 4
# How many runs away the rest of a sentence may be, when a file draws row by row across columns.
_REACH = 4
_BROKEN_WORD = re.compile(rf"(\w*){LINE_END_HYPHEN} ?(\w*)")
_COMPOUND_STARTS = frozenset(
    {"back", "cloud", "cross", "data", "end", "front", "full", "high", "large", "long", "low"}
    | {"non", "open", "part", "real", "self", "test", "third", "user", "well"}
)


class Run:
    """Words that stand side by side within one column."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.box = Box.around(word.box for word in words)
        self.text = words[0].text + "".join(word.after + word.text for word in words[1:])
        self.em = _em(words)


def runs_of(words: Sequence[Word]) -> list[Run]:
    rows: list[list[Word]] = []
    for word in words:
        if word.after == "\n" or not rows:
            rows.append([])
        rows[-1].append(word)
    gaps = [_gaps(row) for row in rows]
    gutters = Counter(
        round(word.box.left / 2)
        for row, widths in zip(rows, gaps, strict=True)
        for word, gap in zip(row[1:], widths, strict=True)
        if gap > _NARROW_GUTTER
    )
    return [run for row in zip(rows, gaps, strict=True) for run in _split(*row, gutters)]


def lines_of(runs: Sequence[Run]) -> list[str]:
    waiting = list(runs)
    lines = []
    while waiting:
        run = waiting.pop(0)
        line = run.text
        while rest := _rest_of(run, waiting[:_REACH]):
            waiting.remove(rest)
            line, run = rejoin(line, rest.text), rest
        lines.append(line)
    text = "\n".join(lines).lower()
    return [_BROKEN_WORD.sub(lambda broken: _mend(broken, text), line) for line in lines]


def _em(words: Sequence[Word]) -> float:
    """The font size, estimated as the width of two letters, since a font can misstate it."""
    length = sum(max(word.box.width, word.box.height) for word in words)
    # Count letter spacing too, or its wide spaces would be taken for gaps between columns.
    length += sum(
        max(0, following.box.left - word.box.right)
        for word, following in pairwise(words)
        if not following.after and len(following.text) == 1
    )
    return max(1.0, 2.1 * length / sum(len(word.text) for word in words))


def _gaps(row: Sequence[Word]) -> list[float]:
    """The distance in ems from each word to the next. Overprinting counts as far."""
    em = _em(row)
    gaps = []
    for word, following in pairwise(row):
        across, down = word.box.shared_with(following.box)
        is_overprint = down > 1 and across > max(2, min(word.box.width, following.box.width) / 2)
        gaps.append(_BULLET_GAP if is_overprint else -min(across, down) / em)
    return gaps


def _split(row: list[Word], gaps: list[float], gutters: Counter[int]) -> Iterator[Run]:
    start = 0
    # Justified text stretches all its spaces alike, so one that stands out is a gutter.
    usual = sorted(gaps)[len(gaps) // 2] if gaps else 0
    for index, gap in enumerate(gaps, start=1):
        if gap <= _NARROW_GUTTER:
            continue
        if index - start == 1 and gap < _BULLET_GAP and _is_bullet(row[start].text):
            continue
        aligned = gutters[round(row[index].box.left / 2)]
        if gap > _COLUMN_GAP or aligned >= (2 if gap > 2.5 * usual else 4):
            yield Run(row[start:index])
            start = index
    yield Run(row[start:])


def _is_bullet(text: str) -> bool:
    return len(text) == 1 or LIST_MARK.fullmatch(text) is not None


def _rest_of(run: Run, nearby: Sequence[Run]) -> Run | None:
    """The run just below this one, if it carries on the same sentence."""
    is_broken = run.text.endswith(LINE_END_HYPHEN)
    for below in nearby:
        across, down = run.box.shared_with(below.box)
        if across <= 0 or below.box.top <= run.box.top or not -1.2 * run.em < down < run.em / 2:
            continue
        if is_broken:
            return below
        # A line that wrapped had no room for the next word, so is about as long as the next line.
        was_full = run.box.right + below.words[0].box.width + 2 * run.em > below.box.right
        is_like = 0.7 < below.em / run.em < 1.4
        return below if was_full and is_like and continues(run.text, below.text) else None
    return None


def _mend(broken: re.Match[str], page_text: str) -> str:
    """The file does not say whether a hyphen broke a word (submis-sions) or made one (on-call)."""
    start, end = broken.groups()
    if end and (start + end).lower() in page_text:
        return start + end
    is_compound = start.lower() in _COMPOUND_STARTS or f"{start}-{end}".lower() in page_text
    is_one_word = start[-1:].isalpha() and end.islower() and not is_compound
    return start + end if is_one_word else f"{start}-{end}"
