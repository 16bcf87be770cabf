"""Draws a PDF's pages, one under another, so that a browser is never handed the file itself."""

import io
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from PIL import Image

from shortlist.cv.reading import MAX_DRAWN_PAGES

_WIDTH, _TALLEST_PAGE, _GAP = 1240, 2000, 12  # In pixels. That is A4 at 150 dots an inch.
_BETWEEN_PAGES = (200, 200, 200)


def draw(data: bytes) -> bytes:
    """A PNG, or nothing if the file cannot be drawn. Only a `Reader` makes this safe to call."""
    try:
        pages = list(_pages(data))
        height = sum(page.height + _GAP for page in pages) - _GAP
        picture, top, png = Image.new("RGB", (_WIDTH, height), _BETWEEN_PAGES), 0, io.BytesIO()
        for page in pages:
            picture.paste(page, ((_WIDTH - page.width) // 2, top))
            top += page.height + _GAP
        picture.save(png, "PNG", compress_level=3)
    except Exception:
        # A broken file fails in more ways than can be listed.
        return b""
    return png.getvalue()


def _pages(data: bytes) -> Iterator[Image.Image]:
    with pypdfium2.PdfDocument(data) as document:
        document.init_forms()  # Or what was typed into a form's fields would be missing.
        for index in range(min(len(document), MAX_DRAWN_PAGES)):
            with closing(document[index]) as page:
                width, height = page.get_size()
                yield page.render(scale=min(_WIDTH / width, _TALLEST_PAGE / height)).to_pil()
