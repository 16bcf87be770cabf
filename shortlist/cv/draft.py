"""Collects what a parser finds, and turns it into lines fit to number, store and quote."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator

from shortlist.cv.reading import MAX_CHARACTERS, Problem, Reading, Unreadable

LONGEST_LINE = 1000
# A file with a page-sized picture and fewer letters than this is a scan with a caption or footer.
FEWEST_LETTERS_BESIDE_A_SCAN = 200
# People use a white letter or two as a spacer, so that little is left out without a flag.
_FEWEST_HIDDEN_LETTERS = 3
_OUT_OF = r"\d\d?(?: ?(?:/|of|von|sur|de|di|van|z|из) ?\d\d?)?\b"
_PAGE = r"(?:page|seite|p[aá]g(?:ina)?|strona|sayfa|стр(?:аница)?)"
_PAGE_NUMBER = re.compile(rf"^\W*{_OUT_OF}\W*$|\b{_PAGE}\.? ?{_OUT_OF}", re.IGNORECASE)
_WORD = re.compile(r"\w+")

LIST_MARK = re.compile(r"[^\w\s]{1,2}|o|\(?(?:\d{1,2}|[a-z])[.)]")
_COLUMN_GAP = re.compile(r"\s*\t\s*| {4,}")
# A sentence ends only after a lower-case word, so a name or an initial never changes the lines.
_SENTENCE_END = re.compile(r"(?<!\S)[a-zà-ÿ]{4,}[.!?] (?=[A-ZÀ-Þ])|。")
_SHAPED_LETTERS = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]")
# Unicode tag characters are invisible ASCII that models can read. Those in a flag emoji are fine.
_TAG_TEXT = re.compile("(?<![\U0001f3f4\U000e0020-\U000e007e])[\U000e0020-\U000e007e]+")
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co", "Cn"}
_JOINERS = "\u200c\u200d"  # Part of the spelling in Persian and in Indic scripts.
_STRAY_JOINERS = re.compile("(?<![\u0600-\u0dff])[\u200c\u200d]+")
_UNKNOWN_ICON = re.compile(r"(?<!\S)\ufffd+(?!\S)")
_BLANK_MARKS = re.compile("[\u034f\u115f\u1160\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")


class Draft:
    """Text in reading order. A newline ends a line, and a tab parts two columns."""

    def __init__(self) -> None:
        self._visible: list[str] = []
        self._hidden: list[str] = []
        self._length = 0
        self.has_picture = False
        self.has_large_picture = False
        self.unread_pages: list[int] = []

    def add(self, text: str, *, hidden: bool = False) -> None:
        self._length += len(text)
        if self._length > MAX_CHARACTERS:
            raise Unreadable(Problem.TOO_MUCH_TEXT)
        if hidden:
            self._hidden.append(text)
            if text != text.strip():
                self._visible.append("\n" if "\n" in text else " ")
        elif text:
            self._visible.append(text)
            self._hidden.append("\n" if text.strip() else text)

    def add_scanned_page(self, number: int, text: str | None) -> None:
        if text is None:
            self.unread_pages.append(number)
        else:
            self.add(text)

    def finish(self) -> Reading:
        visible = "".join(self._visible)
        tagged = ("".join(chr(ord(c) - 0xE0000) for c in run) for run in _TAG_TEXT.findall(visible))
        hidden = _worth_reporting("\n".join(["".join(self._hidden), *tagged]), visible)
        lines = tuple(_lines(visible))
        letters = sum(map(str.isalnum, visible))
        if (self.has_large_picture or self.unread_pages) and letters < FEWEST_LETTERS_BESIDE_A_SCAN:
            return Reading(hidden=hidden, problem=Problem.SCAN)
        if not lines:
            blank = Problem.ALL_HIDDEN if hidden else Problem.EMPTY
            return Reading(hidden=hidden, problem=Problem.SCAN if self.has_picture else blank)
        return Reading(lines, hidden, unread_pages=tuple(self.unread_pages))


def tidy(text: str) -> str:
    """One line of printable text: no icons, ligatures, control codes or runs of spaces."""
    text = " ".join(text.split())
    if text.isascii() and text.isprintable():
        return text
    text = _SHAPED_LETTERS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = "".join(c for c in text if c in _JOINERS or unicodedata.category(c) not in _UNPRINTABLE)
    text = _STRAY_JOINERS.sub("", _BLANK_MARKS.sub("", _UNKNOWN_ICON.sub("", text)))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _worth_reporting(unseen: str, visible: str) -> str:
    """The hidden text that a person should look at. The rest is left out without a flag."""
    lines = [line for line in map(tidy, unseen.splitlines()) if _has_words(line)]
    shown = set(_WORD.findall(visible.lower())) if lines else set()
    hidden = "\n".join(line for line in lines if not _is_a_footer(line, shown))
    return hidden if sum(map(str.isalnum, hidden)) >= _FEWEST_HIDDEN_LETTERS else ""


def _is_a_footer(line: str, shown: set[str]) -> bool:
    """Whether a line is a page number, with no other words but those that the CV shows anyway."""
    rest, count = _PAGE_NUMBER.subn(" ", line)
    return count > 0 and shown.issuperset(_WORD.findall(rest.lower()))


def _lines(text: str) -> Iterator[str]:
    for row in text.splitlines():
        for cell in _cells(row):
            for line in _sentences(cell):
                if len(line) > LONGEST_LINE:
                    yield from textwrap.wrap(line, LONGEST_LINE, break_on_hyphens=False)
                elif _has_words(line):
                    yield line


def _cells(row: str) -> list[str]:
    """The columns of a row. A bullet or a label stays with what it introduces."""
    cells: list[str] = []
    for cell in filter(None, map(tidy, _COLUMN_GAP.split(row))):
        before = cells[-1] if cells else ""
        is_labelled = before.endswith((":", "：")) or cell.startswith(": ") or cell == ":"
        if before and (is_labelled or LIST_MARK.fullmatch(before)):
            cells[-1] += f" {cell}"
        else:
            cells.append(cell)
    return cells


def _sentences(paragraph: str) -> list[str]:
    """A paragraph of three sentences or more is too long to quote as evidence for one thing."""
    ends = [found.end() for found in _SENTENCE_END.finditer(paragraph.rstrip("。"))]
    if len(ends) < 2:
        return [paragraph]
    return [paragraph[a:b].strip() for a, b in zip([0, *ends], [*ends, None], strict=True)]


def _has_words(line: str) -> bool:
    # Stars and dots are how many CVs rate a skill.
    return any(c.isalnum() or c in "★☆●○" for c in line) and line not in "●○"
