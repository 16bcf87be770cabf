"""Finds the words on a page that a person cannot see, by drawing it with and without its text.

There are too many ways to hide text (colour, transparency, covers, clips, masks, layers, blank
fonts) to have a rule for each. They all come to this: the word changes no pixels.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import pypdfium2.raw as pdfium
from PIL import Image, ImageChops

from shortlist.cv.formats.pdf.layout import Run
from shortlist.cv.formats.pdf.page import PILED_POINTS, Box, Handle, Page, Word, activate
from shortlist.cv.legibility import FAINTEST_CONTRAST, NARROWEST_PERCENT, TINY_POINTS

_MOST_PIXELS = 6_000_000
# Text piled deeper than this cannot be made out.
_MOST_LAYERS = 6
_INK_CONTRAST = 40
_WORDS_IN_AN_OCR_LAYER = 15
_CHANGED = [255 if level >= FAINTEST_CONTRAST else 0 for level in range(256)]


class Sight:
    """The page as drawn at one scale."""

    def __init__(self, page: Page, *, closely: bool = False) -> None:
        self._page, self._in_colour = page, closely
        self.scale = min(2.5 if closely else 1, math.sqrt(_MOST_PIXELS / page.width / page.height))
        activate(page.text_objects, False)
        self._bare = self._draw()
        self.backdrop = self._bare.convert("L")

    def changes_by(self, text_objects: Sequence[Handle]) -> Image.Image:
        """A mask of the pixels that these objects change."""
        activate(text_objects, True)
        difference = ImageChops.difference(self._draw(), self._bare)
        if self._in_colour:
            red, green, blue = difference.split()
            difference = ImageChops.lighter(ImageChops.lighter(red, green), blue)
        return difference.point(_CHANGED)

    def pixels(self, box: Box) -> tuple[int, int, int, int]:
        scale = self.scale
        left, top = int(box.left * scale), int(box.top * scale + 0.5)
        return left, top, int(box.right * scale) + 1, max(int(box.bottom * scale + 0.5), top + 1)

    def faint(self, words: Iterable[Word], changes: Image.Image, share: float) -> list[Word]:
        """The words of which less than `share` of the length shows."""
        mask, (width, height) = changes.tobytes(), changes.size
        faint = []
        for word in words:
            left, top, right, bottom = frame = self.pixels(word.box)
            # Checking two rows of pixels clears most words, at a tenth of the cost of every row.
            if left >= 0 and top >= 0 and right <= width and top + 3 < bottom <= height:
                upper = (top + (bottom - top) // 3) * width
                lower = (bottom - 1 - (bottom - top) // 4) * width
                enough = share * (right - left)
                if (
                    len(mask[upper + left : upper + right].strip(b"\0")) >= enough
                    and len(mask[lower + left : lower + right].strip(b"\0")) >= enough
                ):
                    continue
            if any(map(str.isalnum, word.text)) and _share_drawn(changes.crop(frame)) < share:
                faint.append(word)
        return faint

    def has_ink(self, word: Word) -> bool:
        tones = self.backdrop.crop(self.pixels(word.box)).tobytes()
        return max(tones) - min(tones) >= _INK_CONTRAST

    def has_lettering(self, word: Word) -> bool:
        """Whether the backdrop has strokes like letters here, unlike an edge or a photo."""
        patch = self.backdrop.crop(self.pixels(word.box))
        tones = patch.tobytes()
        darkest, lightest = min(tones), max(tones)
        if lightest - darkest < _INK_CONTRAST:
            return False
        inked = tones.translate((b"\1" * ((darkest + lightest) // 2)).ljust(256, b"\0"))
        rows = (inked[at : at + patch.width] for at in range(0, len(inked), patch.width))
        strokes = sorted(row.count(b"\0\1") + row.count(b"\1\0") for row in rows)
        return strokes[len(strokes) * 2 // 3] >= len(word.text) * 0.8

    def _draw(self) -> Image.Image:
        bitmap = self._page.pdf.render(scale=self.scale, grayscale=not self._in_colour)
        image: Image.Image = bitmap.to_pil()
        return image.convert("RGB") if self._in_colour else image


def sort_words(page: Page, runs: Sequence[Run]) -> tuple[list[Word], list[Word]]:
    """The page's words as the seen and the hidden, each in their order."""
    _drop_pictures_clear_of(runs, page)
    layers, buried = _layers(runs)
    unseen = {word for run in buried for word in run.words}
    unseen.update(word for word in page.words if _is_off(page, word) or _is_tiny(page, word))
    doubts = [[word for word in layer if word not in unseen] for layer in layers]
    # A quick look in grey settles most pages. Only what it leaves in doubt gets a close one.
    for closely in (False, True):
        if any(doubts):
            doubts = _still_in_doubt(page, Sight(page, closely=closely), doubts, closely)

    judged: list[tuple[Word, bool]] = []
    faint = {piece.start: piece for layer in doubts for piece in layer}
    for word in page.words:
        if word in unseen:
            judged.append((word, False))
        elif faint and not faint.keys().isdisjoint(range(word.start, word.start + len(word.text))):
            judged += [(piece, piece.start not in faint) for piece in page.pieces(word)]
        else:
            judged.append((word, True))
    return _those(judged, seen=True), _those(judged, seen=False)


def _those(judged: Iterable[tuple[Word, bool]], *, seen: bool) -> list[Word]:
    """Only the seen or only the hidden words, keeping the breaks where others were left out."""
    words: list[Word] = []
    skipped = ""
    for word, is_seen in judged:
        if is_seen != seen:
            skipped += word.after
            continue
        if skipped and words:
            is_level = word.box.shared_with(words[-1].box)[1] > 0
            after = "\n" if "\n" in skipped and not is_level else word.after or " "
            word = replace(word, after=after)
        words.append(word)
        skipped = ""
    return words


def _still_in_doubt(
    page: Page, sight: Sight, layers: list[list[Word]], closely: bool
) -> list[list[Word]]:
    doubts: list[list[Word]] = []
    for depth, words in enumerate(layers):
        if not words:
            doubts.append([])
            continue
        drawers = page.objects_of(words) if depth else page.text_objects
        changes = sight.changes_by(drawers)
        if any(layers[depth + 1 :]):
            activate(drawers, False)
        faint = _not_lettered(page, sight, sight.faint(words, changes, 0.7))
        # Only part of a word may be hidden, so one that does not show whole is judged in pieces.
        pieces = [piece for word in faint for piece in page.pieces(word)]
        doubts.append(sight.faint(pieces, changes, 0.4) if closely else faint)
    return doubts


def _not_lettered(page: Page, sight: Sight, words: list[Word]) -> list[Word]:
    """Drop the words whose letters do show, but drawn as a scan or as outlines of bold type."""
    is_scan = any(box.width * box.height > page.width * page.height / 2 for _, box in page.pictures)
    stand_ins = [word for word in words if is_scan or page.is_undrawn(word)]
    lettered = {word for word in stand_ins if sight.has_lettering(word)}
    if len(lettered) >= max(_WORDS_IN_AN_OCR_LAYER, len(stand_ins) / 2):
        # OCR places its words loosely, and takes specks for words.
        lettered.update(filter(sight.has_ink, stand_ins))
    return [word for word in words if word not in lettered]


def _share_drawn(changes: Image.Image) -> float:
    along, across = sorted(map(bytes, changes.getprojection()), key=len, reverse=True)
    # A thin strip of change is not the word: it is a neighbour's tail, or white text on a rule.
    if across.count(1) < 0.4 * len(across) and len(across) > 3:
        return 0
    return len(along.strip(b"\0")) / len(along)


def _layers(runs: Sequence[Run]) -> tuple[list[list[Word]], list[Run]]:
    """Words in groups to be drawn apart, so that none is credited with another's pixels.

    The first group overlaps nothing. The second value returned is the runs that fit in no group.
    """
    crowded: set[Run] = set()
    above: list[Run] = []
    for run in sorted(runs, key=lambda run: run.box.top):
        above = [other for other in above if other.box.bottom > run.box.top]
        for other in above:
            if _overlap(run.box, other.box):
                crowded |= {run, other}
        above.append(run)
    layers: list[list[Run]] = [[] for _ in range(_MOST_LAYERS + 1)]
    buried: list[Run] = []
    for run in runs:
        free = (layer for layer in layers[1:] if not any(_overlap(run.box, at.box) for at in layer))
        (next(free, buried) if run in crowded else layers[0]).append(run)
    return [[word for run in layer for word in run.words] for layer in layers], buried


def _overlap(one: Box, other: Box) -> bool:
    across, down = one.shared_with(other)
    return across > 2 and down > 0.25 * min(one.height, other.height)


def _is_off(page: Page, word: Word) -> bool:
    left, top, right, bottom = word.box
    return not (0 <= left + right <= 2 * page.width and 0 <= top + bottom <= 2 * page.height)


def _is_tiny(page: Page, word: Word) -> bool:
    """Both the ink and the font's size must say so, since bitmap fonts misstate their size."""
    left, top, right, bottom = word.box
    if bottom - top > 1.2 * TINY_POINTS and right - left > len(word.text):
        return False
    points, width_percent = page.type_size(word)
    is_small = points <= TINY_POINTS and min(right - left, bottom - top) <= 1.2 * TINY_POINTS
    is_piled = max(right - left, bottom - top) < PILED_POINTS * sum(map(str.isalnum, word.text))
    return is_small or is_piled or width_percent < NARROWEST_PERCENT


def _drop_pictures_clear_of(runs: Sequence[Run], page: Page) -> None:
    """Skip pictures that touch no text: they hide nothing, and are the slowest thing to draw."""
    for handle, box in page.pictures:
        pdfium.FPDFPageObj_SetIsActive(
            handle, any(min(box.shared_with(run.box)) > -2 for run in runs)
        )
