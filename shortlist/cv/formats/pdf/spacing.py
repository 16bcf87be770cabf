"""Tells the gaps between letter-spaced letters from the spaces between words.

Many files hold no spaces, so PDFium writes one wherever a gap is wide. In letter-spaced text that
is within words too. There the spaces are the gaps that stand out from the rest.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise

# The distance between two letters, given by their indexes, in heights of a line.
Gap = Callable[[int, int], float]

_TOUCHING = 0.02
# PDFium writes no space between closer letters. Letters further apart are the cells of a table.
_LEAST_SPACING, _MOST_SPACING = 0.05, 0.6
# Fewer spaced letters may be words of their own, as in "C R Go".
_FEWEST_LETTERS = 4
_ROW = re.compile(r"[^\r\n]+")
_PIECE = re.compile(r"\S+")
_ONE_SPACE = re.compile(r"\S \S")


def false_spaces(text: str, gap: Gap, is_generated: Callable[[int], bool]) -> Iterator[int]:
    """The indexes of the spaces that PDFium wrote within a word."""
    for row in _ROW.finditer(text):
        pieces = [range(*found.span()) for found in _PIECE.finditer(text, *row.span())]
        if not any(is_generated(piece.stop) for piece in pieces[:-1]):
            continue
        for is_close, group in groupby(pieces, key=lambda piece: _is_set_close(piece, gap)):
            if not is_close and len(stretch := list(group)) > 1:
                yield from filter(is_generated, _within_words(stretch, text, gap))


def split_at_spaces(
    spans: Iterable[tuple[int, int]], gap: Gap, follows_a_space: Callable[[int], bool]
) -> Iterator[tuple[int, int]]:
    """Cuts words at spaces too narrow for PDFium to notice. A blank that takes no room is none."""
    for start, end in spans:
        inside = filter(follows_a_space, range(start + 1, end))
        yield from pairwise([start, *(at for at in inside if gap(at - 1, at) > _TOUCHING), end])


def _is_set_close(piece: range, gap: Gap) -> bool:
    # Kerning can close up one pair, such as AT, in the midst of spaced letters.
    return len(piece) > 2 and all(gap(*pair) < _TOUCHING for pair in pairwise(piece[:3]))


def _within_words(stretch: list[range], text: str, gap: Gap) -> list[int]:
    letters = [index for piece in stretch for index in piece]
    if sum(text[index].isalnum() for index in letters) < _FEWEST_LETTERS:
        return []
    gaps = {pair: gap(*pair) for pair in pairwise(letters)}
    # Not the median, since among short words most gaps are spaces.
    spacing = sorted(gaps.values())[len(gaps) // 4]
    if not _LEAST_SPACING < spacing < _MOST_SPACING:
        return []
    # In "Grades A A B B", the letters stand as far apart as the words beside them.
    for one, other in ((letters[0] - 2, letters[0]), (letters[-1], letters[-1] + 2)):
        has_neighbour = one >= 0 and _ONE_SPACE.match(text, one)
        if has_neighbour and abs(gap(one, other) - spacing) < _TOUCHING:
            return []
    # A space adds at least a fifth of an em to the spacing, and kerning half as much.
    widest = 1.25 * spacing + 0.11
    return [one + 1 for (one, other), width in gaps.items() if other - one == 2 and width < widest]
