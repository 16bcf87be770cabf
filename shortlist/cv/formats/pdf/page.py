"""One page as PDFium gives it: its words with their places, and the objects that draw it."""

import ctypes
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from shortlist.cv.formats.pdf.spacing import false_spaces, split_at_spaces
from shortlist.cv.reading import MAX_CHARACTERS, Problem, Unreadable

# What PDFium writes for a hyphen at the end of a line, with no line break after it.
LINE_END_HYPHEN = "\ufffe"
# Letters with less room than this each are piled on one another.
PILED_POINTS = 0.5
_WORD = re.compile(f"[^\\s{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
_LEADERS = re.compile(r"[._·…]{4,}|(?:\. ){4,}\.?")
_UNDRAWN_MODES = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
# A stand-in is text to be copied in place of what is drawn. Short ones spell ligatures or icons.
_LONGEST_STAND_IN = 16
# A ligature holds at most three letters, so one shape that reports four or more is an icon.
_POSSIBLE_ICON_NAME = re.compile(r"(?<![A-Za-z])[A-Za-z](?=[ -~]{3})")

# Indic scripts and Thai, in which one syllable is drawn as several shapes.
_CLUSTERED = re.compile("[\u0900-\u0eff\u1000-\u109f\u1780-\u17ff]")
_GAP_IN_CLUSTERS = re.compile(f"(?<={_CLUSTERED.pattern}) (?={_CLUSTERED.pattern})")
# A shape within a word that reports no letter. It is marked, as dropping it would change the word.
_LOST_LETTER = re.compile(r"(?<=[^\W\d_])\0(?=[^\W\d_])")

Handle = Any


class Box(NamedTuple):
    """In points from the top left corner of the page as it is shown."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    def shared_with(self, other: "Box") -> tuple[float, float]:
        """The width and height in common. Where negative, they are the distance apart."""
        return (
            min(self.right, other.right) - max(self.left, other.left),
            min(self.bottom, other.bottom) - max(self.top, other.top),
        )


@dataclass(slots=True, eq=False)
class Word:
    text: str
    start: int
    box: Box
    # What parts it from the word before: a newline, a space, or nothing within a split word.
    after: str


class Page:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.pdf = page
        self.width, self.height = page.get_size()
        self._frame, self._rotation = page.get_bbox(), page.get_rotation()
        self._edges = [ctypes.c_double() for _ in range(4)]
        self._corners = [ctypes.c_float() for _ in range(4)]
        self._cell = pdfium.FS_RECTF()
        self.text_objects: list[Handle] = []
        self.pictures: list[tuple[Handle, Box]] = []
        self.stand_ins: list[str] = []
        self._clusters: dict[int | None, list[Handle]] = {}
        self._collect(page.raw, pypdfium2.PdfMatrix())
        # PDFium would repeat a syllable for each of its shapes.
        repeats = [handle for shapes in self._clusters.values() for handle in shapes[1:]]
        activate(repeats, False)
        self._text_page = page.get_textpage()
        activate(repeats, True)
        self._text = self._text_page.raw
        self.words = list(self._words())

    def pieces(self, word: Word) -> list[Word]:
        """The word, cut wherever its size, colour or place may change."""
        indexes = range(word.start, word.start + len(word.text))
        pieces = []
        for _, group in groupby(indexes, key=lambda index: _address(self._object_at(index))):
            first, *_ = span = list(group)
            text = word.text[first - word.start : span[-1] + 1 - word.start]
            box = Box.around(map(self._box_at, span))
            pieces.append(Word(text, first, box, word.after if first == word.start else ""))
        return pieces

    def objects_of(self, words: Iterable[Word]) -> list[Handle]:
        return [self._object_at(word.start + at) for word in words for at in range(len(word.text))]

    def type_size(self, word: Word) -> tuple[float, float]:
        """The size of the word's font as drawn, in points, and its width in percent."""
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._text, word.start, matrix)
        size: float = pdfium.FPDFText_GetFontSize(self._text, word.start)
        across, down = math.hypot(matrix.a, matrix.b), math.hypot(matrix.c, matrix.d)
        return abs(size) * down, 100 * across / down if down else 0

    def is_undrawn(self, word: Word) -> bool:
        """Whether the word is there only to be searched and copied, as in an OCR layer."""
        drawer = self._object_at(word.start)
        red, green, blue, alpha = (ctypes.c_uint(255) for _ in range(4))
        pdfium.FPDFPageObj_GetFillColor(drawer, red, green, blue, alpha)
        return not alpha.value or pdfium.FPDFTextObj_GetTextRenderMode(drawer) in _UNDRAWN_MODES

    def is_guessed(self, word: Word) -> bool:
        """Whether PDFium guessed the word's letters, because its font does not name them."""
        return bool(pdfium.FPDFText_HasUnicodeMapError(self._text, word.start))

    def share_below_the_line(self, index: int) -> float:
        """How much of the shape that is drawn for a letter hangs below the line that it is on."""
        if 0.02 < pdfium.FPDFText_GetCharAngle(self._text, index) < 2 * math.pi - 0.02:
            return 0
        left, right, bottom, top = self._edges
        across, line = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharBox(self._text, index, left, right, bottom, top)
        pdfium.FPDFText_GetCharOrigin(self._text, index, across, line)
        return (line.value - bottom.value) / max(top.value - bottom.value, 0.01)

    def _collect(self, parent: Handle, matrix: pypdfium2.PdfMatrix) -> None:
        if parent is self.pdf.raw:
            count, child = pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject
        else:
            count, child = pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject
        for index in range(count(parent)):
            handle = child(parent, index)
            kind = pdfium.FPDFPageObj_GetType(handle)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self.text_objects.append(handle)
                self._set_aside_stand_ins(handle, matrix)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                bounds = self._bounds(handle)
                self.pictures.append((handle, self._shown(*matrix.on_rect(*bounds))))
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                inner = pypdfium2.PdfObject(handle, page=self.pdf).get_matrix()
                self._collect(handle, inner.multiply(matrix))

    def _set_aside_stand_ins(self, handle: Handle, matrix: pypdfium2.PdfMatrix) -> None:
        """A file may name other text to be copied in place of what it draws. Read what it draws."""
        for index in range(pdfium.FPDFPageObj_CountMarks(handle)):
            mark = pdfium.FPDFPageObj_GetMark(handle, index)
            if not pdfium.FPDFPageObjMark_GetParamValueType(mark, b"ActualText"):
                continue
            size = ctypes.c_ulong()
            read = partial(pdfium.FPDFPageObjMark_GetParamBlobValue, mark, b"ActualText")
            read(None, 0, size)
            buffer = (ctypes.c_ubyte * size.value)()
            read(buffer, size.value, size)
            # PDF marks a string as Unicode by these first two bytes.
            is_unicode = bytes(buffer[:2]) in (b"\xfe\xff", b"\xff\xfe")
            text = bytes(buffer).decode("utf-16" if is_unicode else "latin-1", "ignore")
            # A name that is longer than its icon has room for would count as piled-up letters.
            box = self._shown(*matrix.on_rect(*self._bounds(handle)))
            room = max(box.width, box.height) / PILED_POINTS
            # Only ASCII counts, since scripts that reorder their letters need their stand-ins.
            if sum(map(str.isascii, text)) > min(_LONGEST_STAND_IN, room):
                pdfium.FPDFPageObjMark_RemoveParam(handle, mark, b"ActualText")
                self.stand_ins.append(text)
            elif _CLUSTERED.match(text):
                self._clusters.setdefault(_address(mark), []).append(handle)

    def _set_aside_icon_names(self, text: str) -> str:
        """Blank out the names that icon fonts give their shapes, such as GITHUB-SQUARE."""
        letters, end = list(text), 0
        for start in (found.start() for found in _POSSIBLE_ICON_NAME.finditer(text)):
            # All the letters that one shape reports have that shape's box.
            if start >= end and (box := self._box_at(start)) == self._box_at(start + 3):
                others = (at for at in range(start, len(text)) if self._box_at(at) != box)
                end = next(others, len(text))
                self.stand_ins.append(text[start:end])
                letters[start:end] = " " * (end - start)
        return "".join(letters)

    def _soft_hyphen(self, found: re.Match[str]) -> str:
        """Some fonts report every hyphen as a soft one. One that takes up room is a real hyphen."""
        box = self._box_at(found.start())
        return "-" if min(box.width, box.height) > 0.1 else found[0]

    def _words(self) -> Iterator[Word]:
        text = re.sub("\xad", self._soft_hyphen, self._set_aside_icon_names(self._characters()))
        text = _LEADERS.sub(lambda dots: " " * len(dots[0]), text)
        text = _LOST_LETTER.sub("\ufffd", text)
        is_generated = partial(pdfium.FPDFText_IsGenerated, self._text)
        false_gaps = {*self._gaps_in_syllables(text), *false_spaces(text, self._gap, is_generated)}
        end = 0
        for start, stop in self._spans(text):
            between, before, end = text[end:start], end - 1, stop
            is_split = before >= 0 and not between and text[before] != LINE_END_HYPHEN
            after = " " if is_split or (between and "\n" not in between) else "\n"
            first = self._box_at(start)
            last = self._box_at(end - 1) if end - start > 1 else first
            left, top = min(first.left, last.left), min(first.top, last.top)
            box = Box(left, top, max(first.right, last.right), max(first.bottom, last.bottom))
            if before >= 0 and "\n" in between:
                after = self._break_between(before, start) or (" " if " " in between else "")
            elif start - 1 in false_gaps:
                after = ""
            word = Word(text[start:end], start, box, after)
            if _belong_together(first, last, word):
                yield word
            else:
                yield from self.pieces(word)

    def _spans(self, text: str) -> Iterable[tuple[int, int]]:
        """Where each word starts and ends. PDFium drops a space that is drawn on its own."""
        spans = (found.span() for found in _WORD.finditer(text))
        spaced = {_address(b) for a, b in pairwise(self.text_objects) if self._is_blank(a)}

        def follows_a_space(index: int) -> bool:
            drawer = _address(self._object_at(index))
            return drawer in spaced and drawer != _address(self._object_at(index - 1))

        return split_at_spaces(spans, self._gap, follows_a_space) if spaced else spans

    def _is_blank(self, handle: Handle) -> bool:
        left, bottom, right, top = self._corners
        pdfium.FPDFPageObj_GetBounds(handle, left, bottom, right, top)
        return right.value - left.value < 0.01

    def _gaps_in_syllables(self, text: str) -> set[int]:
        """PDFium measures a syllable by its first shape, and takes the rest for a space."""
        shapes_of = {_address(shapes[0]): shapes for shapes in self._clusters.values()}
        gaps = set()
        for gap in _GAP_IN_CLUSTERS.finditer(text) if shapes_of else ():
            before, after = (self._object_at(gap.start() + step) for step in (-1, 1))
            if shapes := shapes_of.get(_address(before)):
                left, bottom, _, top = self._bounds(after)
                right = max(self._bounds(shape)[2] for shape in shapes)
                if left - right < (top - bottom) / 4:
                    gaps.add(gap.start())
        return gaps

    def _bounds(self, handle: Handle) -> tuple[float, ...]:
        return tuple(pypdfium2.PdfObject(handle, page=self.pdf).get_bounds())

    def _gap(self, before: int, index: int) -> float:
        letter, following = self._cell_at(before), self._cell_at(index)
        return (following.left - letter.right) / max(letter.height, following.height, 1)

    def _break_between(self, before: int, index: int) -> str:
        """PDFium also breaks the line at a superscript, and within words that are set askew."""
        letter, following = self._cell_at(before), self._cell_at(index)
        is_level = letter.shared_with(following)[1] > 0.4 * min(letter.height, following.height)
        goes_on = is_level and letter.left < following.left
        if goes_on and -0.2 < (gap := self._gap(before, index)) < 0.7:
            return "" if gap < 0.13 else " "
        letter, following = self._box_at(before), self._box_at(index)
        across, down = letter.shared_with(following)
        size = max(letter.height, following.height)
        is_askew = pdfium.FPDFText_GetCharAngle(self._text, index) > 0.1 and not self._rotation
        return "" if is_askew and min(across, down) > -size / 4 else "\n"

    def _characters(self) -> str:
        """The page's text, with each character at the index that PDFium knows it by."""
        count = pdfium.FPDFText_CountChars(self._text)
        if count > 2 * MAX_CHARACTERS:
            raise Unreadable(Problem.TOO_MUCH_TEXT)
        text: str = self._text_page.get_text_range()
        if len(text) == count:
            return text
        codes = (pdfium.FPDFText_GetUnicode(self._text, index) for index in range(count))
        return "".join(
            LINE_END_HYPHEN if code == 2 else chr(code) if code < 0x110000 else "\ufffd"
            for code in codes
        )

    def _object_at(self, index: int) -> Handle:
        return pdfium.FPDFText_GetTextObject(self._text, index)

    def _box_at(self, index: int) -> Box:
        left, right, bottom, top = self._edges
        pdfium.FPDFText_GetCharBox(self._text, index, left, right, bottom, top)
        return self._shown(left.value, bottom.value, right.value, top.value)

    def _cell_at(self, index: int) -> Box:
        """The room that a letter takes in its line: as tall for a comma as for a capital."""
        cell = self._cell
        pdfium.FPDFText_GetLooseCharBox(self._text, index, cell)
        return self._shown(cell.left, cell.bottom, cell.right, cell.top)

    def _shown(self, left: float, bottom: float, right: float, top: float) -> Box:
        x0, y0, x1, y1 = self._frame
        match self._rotation:
            case 90:
                return Box(bottom - y0, left - x0, top - y0, right - x0)
            case 180:
                return Box(x1 - right, bottom - y0, x1 - left, top - y0)
            case 270:
                return Box(y1 - top, x1 - right, y1 - bottom, x1 - left)
        return Box(left - x0, y1 - top, right - x0, y1 - bottom)


def activate(handles: Iterable[Handle], active: bool) -> None:
    """Have PDFium draw and read these objects, or pass over them."""
    for handle in handles:
        pdfium.FPDFPageObj_SetIsActive(handle, active)


def _belong_together(first: Box, last: Box, word: Word) -> bool:
    """Whether a word's end letters sit as one word's do. PDFium also joins what merely touches."""
    short, tall = first.bottom - first.top, last.bottom - last.top
    if short > tall:
        short, tall = tall, short
    if tall > 2.2 * short and word.text[0].isalnum() and word.text[-1].isalnum():
        return False
    left, top, right, bottom = word.box
    in_line = last.left >= first.left and bottom - top <= 2 * tall
    return in_line and right - left <= 2 * tall * len(word.text)


def _address(handle: Handle) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value
