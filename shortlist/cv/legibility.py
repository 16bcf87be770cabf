"""Judges whether text of a given size and colour can be seen, alike in every format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from PIL import ImageColor

Colour = tuple[int, ...]
WHITE: Colour = (255, 255, 255)
# Stands for a picture or a gradient, on which text of any colour may show.
MIXED: Colour = ()

TINY_POINTS = 3.0
NARROWEST_PERCENT = 20
# Out of 255, in whichever of red, green and blue differs most: #eee on white is not seen.
FAINTEST_CONTRAST = 20

_POINTS_PER = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "px": 0.75}


@dataclass(frozen=True)
class Look:
    """How a run of text is drawn. With no colour set, the word processor picks a visible one."""

    marked_hidden: bool = False
    points: float = 11
    width_percent: float = 100
    spacing_points: float = 0
    colour: Colour | None = None

    def is_hidden_on(self, backdrops: Iterable[Colour]) -> bool:
        """`backdrops` are all the colours that may lie behind the text."""
        if self.marked_hidden or self.points <= TINY_POINTS:
            return True
        # A letter is about half as wide as its size.
        if self.width_percent + 200 * self.spacing_points / self.points < NARROWEST_PERCENT:
            return True
        return self.colour is not None and all(alike(self.colour, each) for each in backdrops)


def alike(one: Colour, other: Colour) -> bool:
    if MIXED in (one, other):
        return False
    return all(abs(a - b) < FAINTEST_CONTRAST for a, b in zip(one, other, strict=True))


def colour(value: str | None) -> Colour | None:
    """`FFFFFF`, `#fff` or `white [3212]` as a colour; None for `auto`, `transparent` and such."""
    word = (value or "").partition(" [")[0].strip().lower().replace("window", "white")
    try:
        return ImageColor.getrgb(re.sub("^(?=[0-9a-f]+$)", "#", word))[:3]
    except ValueError:
        return None


def points(length: str | None) -> float | None:
    """A length with a unit, such as `2.5cm`, in points."""
    found = re.fullmatch(r"(-?\d*\.?\d+)(pt|in|cm|mm|pc|px)", (length or "").strip())
    return float(found[1]) * _POINTS_PER[found[2]] if found else None


def first(*fills: Colour | None) -> Colour | None:
    """The first fill that is set. Unlike `or`, it does not pass over `MIXED`."""
    return next((fill for fill in fills if fill is not None), None)


def is_out_of_sight(left: float, top: float, width: float, height: float) -> bool:
    """Whether a box is too small to show its text, or beyond any ordinary page. In points."""
    if 0 < min(width, height) <= TINY_POINTS:
        return True
    # The bounds are loose, since an offset may count from a margin or a paragraph, not the corner.
    return not (-width - 150 < left < 850 and -height - 850 < top < 1200)
