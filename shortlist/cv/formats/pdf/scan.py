"""Tells a page whose writing is a picture from one that merely has pictures on it."""

from collections.abc import Sequence

import pypdfium2.raw as pdfium
from PIL import Image, ImageChops

from shortlist.cv.draft import FEWEST_LETTERS_BESIDE_A_SCAN
from shortlist.cv.formats.pdf.page import Box, Page, Word
from shortlist.cv.formats.pdf.visibility import Sight

# Scanner apps and job boards stamp their line within this share of the top or the bottom.
_MARGIN = 0.1
_LARGE_PICTURE = 0.2
# Roughly what three lines of type come to at 72 dots an inch.
_FEWEST_CORNERS = 600
_SHARP = [255 if level > 30 else 0 for level in range(256)]


def body_letters(page: Page, words: Sequence[Word]) -> int:
    top, bottom = _MARGIN * page.height, (1 - _MARGIN) * page.height
    return sum(len(word.text) for word in words if top < word.box.top < bottom)


def pictured_share(page: Page) -> float:
    area = sum(box.width * box.height for _, box in page.pictures)
    return float(area / page.width / page.height)


def has_unread_writing(page: Page, words: Sequence[Word]) -> bool:
    """Whether a page with little text shows more: as a scan, or as letters turned to outlines."""
    letters = body_letters(page, words)
    is_pictured = pictured_share(page) > _LARGE_PICTURE
    if letters >= FEWEST_LETTERS_BESIDE_A_SCAN or (letters and not is_pictured):
        return False
    has_only_text = pdfium.FPDFPage_CountObjects(page.pdf) == len(page.text_objects)
    if has_only_text and not page.pictures:
        return False
    for handle, _ in page.pictures:
        pdfium.FPDFPageObj_SetIsActive(handle, is_pictured)
    sight = Sight(page)
    corners = _corners(sight.backdrop)
    for word in words:
        corners.paste(0, sight.pixels(word.box))
    frame = Box(0, 0, page.width, page.height)
    if is_pictured:
        left, top, right, bottom = Box.around(box for _, box in page.pictures)
        frame = Box(max(left, 0), max(top, 0), min(right, page.width), min(bottom, page.height))
    is_paper = _is_mostly_one_tone(sight.backdrop.crop(sight.pixels(frame)))
    # OCR leaves out a logo or a signature, which is no reason to distrust the rest.
    allowance = 5 if any(map(page.is_undrawn, words)) else 1
    return is_paper and corners.histogram()[255] >= _FEWEST_CORNERS * allowance


def _corners(image: Image.Image) -> Image.Image:
    """Pixels that differ sharply both across and down, as in letters but not in rules or boxes."""
    across = ImageChops.difference(image, ImageChops.offset(image, 1, 0))
    down = ImageChops.difference(image, ImageChops.offset(image, 0, 1))
    return ImageChops.darker(across, down).point(_SHARP)


def _is_mostly_one_tone(image: Image.Image) -> bool:
    counts = image.histogram()
    return max(sum(counts[tone : tone + 48]) for tone in range(256)) > sum(counts) / 2
