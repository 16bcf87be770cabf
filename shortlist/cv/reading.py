"""The result of reading a CV, its possible problems and its limits. Imports no parser."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from itertools import groupby

MEGABYTE = 1024 * 1024
MAX_BYTES = 10 * MEGABYTE
MAX_PAGES = 40
MAX_PAGE_INCHES = 100
MAX_UNPACKED_BYTES = 20 * MEGABYTE
MAX_CHARACTERS = 200_000
MAX_TAGS = 500_000
MAX_SECONDS = 20
MAX_MEMORY_BYTES = 768 * MEGABYTE
OCR_PROGRAM = "tesseract"
MAX_DRAWN_PAGES = 8
MAX_OCR_PAGES = 10
MAX_OCR_SECONDS = 60


class Task(IntEnum):
    """What a reader asks its child process to do with a file."""

    PARSE = 0
    OCR = 1
    DRAW = 2


class Problem(StrEnum):
    """Why a file cannot be read reliably."""

    MISSING = "missing"
    EMPTY = "empty"
    SCAN = "scan"
    PHOTO = "photo"
    PASSWORD = "password"
    OLD_WORD = "old_word"
    UNSUPPORTED = "unsupported"
    EMBEDDED = "embedded"
    DAMAGED = "damaged"
    GARBLED = "garbled"
    RIGHT_TO_LEFT = "right_to_left"
    ALL_HIDDEN = "all_hidden"
    TOO_LARGE = "too_large"
    TOO_MANY_PAGES = "too_many_pages"
    PAGE_TOO_LARGE = "page_too_large"
    UNPACKS_TOO_LARGE = "unpacks_too_large"
    TOO_MUCH_TEXT = "too_much_text"
    TOO_COMPLEX = "too_complex"

    @property
    def message(self) -> str:
        """The cause in a sentence, for the reviewer and the applicant alike."""
        return _WORDING[self][0]

    @property
    def advice(self) -> str | None:
        """What other file would help, addressed to the applicant."""
        return _WORDING[self][1]


@dataclass(frozen=True)
class Reading:
    """The lines that a person sees in a CV, and the text that they do not.

    With a problem there are no lines. So that part of a CV is never taken for the whole, any pages
    that were left out are named.
    """

    lines: tuple[str, ...] = ()
    hidden: str = ""
    problem: Problem | None = None
    by_ocr: bool = False  # The lines were recognised in a picture, so a word may be wrong.
    unread_pages: tuple[int, ...] = ()  # Counted from 1.

    @property
    def readable(self) -> bool:
        return self.problem is None

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def pages_not_read(numbers: Sequence[int]) -> str:
    """A sentence such as “Pages 1 and 3 to 11 were not read.”"""
    parts = []
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in group]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
    return f"Page {listed} was not read." if len(numbers) == 1 else f"Pages {listed} were not read."


class Unreadable(Exception):
    """Raised by a parser that knows why it cannot go on."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.value)
        self.problem = problem


_EXPORT = "Please send a PDF or DOCX file saved from the program in which you wrote your CV."
_SHORTEN = "Please send a shorter version of your CV."

_WORDING: dict[Problem, tuple[str, str | None]] = {
    Problem.MISSING: ("No CV came with this application.", "Please send us your CV."),
    Problem.EMPTY: ("The file is empty: it has no text.", _EXPORT),
    Problem.SCAN: ("The file is wholly or partly a scan or image, with no text to read.", _EXPORT),
    Problem.PHOTO: ("The file is a photo or other image, with no text to read.", _EXPORT),
    Problem.PASSWORD: (
        "The file needs a password to open.",
        "Please send a copy that opens without a password.",
    ),
    Problem.OLD_WORD: (
        "The file is in the old binary Word format (.doc).",
        "Please save your CV as DOCX or PDF and send that.",
    ),
    Problem.UNSUPPORTED: (
        "The file is not a PDF, DOCX, ODT, RTF, plain text or Markdown document.",
        _EXPORT,
    ),
    Problem.EMBEDDED: (
        "Part of the file is another document embedded in it, which cannot be read.",
        "Please save your CV as a PDF and send that.",
    ),
    Problem.DAMAGED: ("The file is damaged or incomplete.", _EXPORT),
    Problem.GARBLED: (
        "The file's text comes out garbled, because it does not say which letters it uses.",
        "Please send your CV as a DOCX file, or save it as a PDF again.",
    ),
    Problem.RIGHT_TO_LEFT: (
        "The file is a PDF with right-to-left text, whose order cannot be read reliably.",
        "Please send your CV as a DOCX or ODT file.",
    ),
    Problem.ALL_HIDDEN: ("None of the file's text shows on its pages.", _EXPORT),
    Problem.TOO_LARGE: (
        f"The file is larger than {MAX_BYTES // MEGABYTE} MB.",
        "Please send a smaller file; pictures usually take most of the space.",
    ),
    Problem.TOO_MANY_PAGES: (f"The file has more than {MAX_PAGES} pages.", _SHORTEN),
    Problem.PAGE_TOO_LARGE: (
        f"The file has a page larger than {MAX_PAGE_INCHES} inches on a side.",
        "Please send your CV on pages of an ordinary size, such as A4 or Letter.",
    ),
    Problem.UNPACKS_TOO_LARGE: (
        f"The file is larger than {MAX_UNPACKED_BYTES // MEGABYTE} MB once unpacked.",
        "Please save your CV as a PDF and send that.",
    ),
    Problem.TOO_MUCH_TEXT: (
        f"The file is too long: it has more than {MAX_CHARACTERS:,} characters.",
        _SHORTEN,
    ),
    Problem.TOO_COMPLEX: (
        "The file takes too much time or memory to read.",
        "Please send a simpler file, such as a DOCX or a PDF with fewer pictures.",
    ),
}
