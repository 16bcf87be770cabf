"""Reads a PDF page by page, or says why its text cannot be trusted."""

import re
from collections.abc import Callable, Sequence
from contextlib import closing

import pypdfium2
import pypdfium2.raw as pdfium

from shortlist.cv.draft import Draft
from shortlist.cv.formats.pdf.layout import lines_of, runs_of
from shortlist.cv.formats.pdf.letter_map import reports_wrong_letters
from shortlist.cv.formats.pdf.page import Page, Word
from shortlist.cv.formats.pdf.scan import body_letters, has_unread_writing, pictured_share
from shortlist.cv.formats.pdf.visibility import sort_words
from shortlist.cv.reading import MAX_PAGE_INCHES, MAX_PAGES, Problem, Unreadable

_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_TYPED_ON_TOP = (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_WIDGET)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# A few such letters are allowed: they are a person's or a language's name, and affect no score.
_MOST_RIGHT_TO_LEFT_LETTERS = 60
_NOT_A_LETTER = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_SPELLED = re.compile(r"\W*[A-Z]?[a-z]*[aeiou][a-z]*\W*")


def read_pdf(
    data: bytes, draft: Draft, read_scan: Callable[[int], str | None] = lambda index: None
) -> None:
    """`read_scan` gives the writing on a scanned page, or None to leave that page unread."""
    with _open(data) as document:
        if len(document) > MAX_PAGES:
            raise Unreadable(Problem.TOO_MANY_PAGES)
        text, letters, is_pictured = "", 0, False
        for index in range(len(document)):
            with closing(_load(document, index)) as loaded:
                page = Page(loaded)
                if (seen := _read_page(page, draft)) is None:
                    draft.add_scanned_page(index + 1, read_scan(index))
                    continue
                text += "".join(word.text for word in seen)
                letters += body_letters(page, seen)
                is_pictured |= pictured_share(page) > 0.5
                draft.has_picture |= bool(page.pictures)
    if len(_RIGHT_TO_LEFT.findall(text)) > min(_MOST_RIGHT_TO_LEFT_LETTERS, len(text) / 4):
        raise Unreadable(Problem.RIGHT_TO_LEFT)
    draft.has_large_picture = is_pictured and not letters


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        problem = Problem.PASSWORD if error.err_code in _LOCKED else Problem.DAMAGED
        raise Unreadable(problem) from None


def _load(document: pypdfium2.PdfDocument, index: int) -> pypdfium2.PdfPage:
    """The page, with anything typed into a form field or a text box made part of it."""
    if max(document.get_page_size(index)) > MAX_PAGE_INCHES * 72:
        raise Unreadable(Problem.PAGE_TOO_LARGE)
    page = document[index]
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)
        if kind in _TYPED_ON_TOP:
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
            page.close()
            return document[index]
    return page


def _read_page(page: Page, draft: Draft) -> list[Word] | None:
    """Add the page to the draft, and return the words that show on it. A scan gives None."""
    runs = runs_of(page.words)
    seen, hidden = sort_words(page, runs)
    if has_unread_writing(page, seen):
        return None
    if _is_garbled(page, seen) or reports_wrong_letters(page, seen):
        raise Unreadable(Problem.GARBLED)

    text = "\n".join(lines_of(runs_of(seen) if hidden else runs))
    # PDFium may give a letter beyond the first 65,536 as its two halves.
    draft.add(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore") + "\n")
    hidden = [word for word in hidden if not _is_shadow(word, seen)]
    for line in [*lines_of(runs_of(hidden)), *_unlike(page.stand_ins, text)]:
        draft.add(line + "\n", hidden=True)
    return seen


def _is_shadow(word: Word, seen: Sequence[Word]) -> bool:
    """Design tools draw a shadow or an outline as a second copy of the same word."""
    return any(at.text == word.text and min(at.box.shared_with(word.box)) > 0 for at in seen)


def _unlike(stand_ins: Sequence[str], text: str) -> list[str]:
    """The stand-ins with three or more words that the page lacks. A spelled-out link has fewer."""
    shown = text.lower()
    return [
        stand_in
        for stand_in in stand_ins
        if sum(word.strip(".,:;") not in shown for word in stand_in.lower().split()) > 2
    ]


def _is_garbled(page: Page, words: Sequence[Word]) -> bool:
    """Without a map to Unicode, PDFium returns glyph numbers as if they were letters."""
    text = "".join(word.text for word in words)
    if len(text) < 40:
        return False
    if len(_NOT_A_LETTER.findall(text)) > len(text) / 3:
        return True
    sample = words[:: len(words) // 40 + 1]
    noise = [word for word in sample if page.is_guessed(word) and not _SPELLED.fullmatch(word.text)]
    return len(noise) > len(sample) * 2 / 3
