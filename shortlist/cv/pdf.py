"""Reads a PDF."""

import pypdfium2

from shortlist.cv.draft import Draft


def read_pdf(data: bytes, draft: Draft) -> None:
    with pypdfium2.PdfDocument(data) as document:
        for page in document:
            draft.add(page.get_textpage().get_text_range() + "\n")
