"""Tells formats apart by content, since a file's name often lies, and calls the right parser."""

import codecs
import re

from shortlist.cv.draft import Draft
from shortlist.cv.formats.office.archive import Archive, parse_xml
from shortlist.cv.formats.office.odt import read_odt
from shortlist.cv.formats.office.rtf import read_rtf
from shortlist.cv.formats.office.word import read_docx, read_word_xml
from shortlist.cv.formats.pdf import read_pdf
from shortlist.cv.formats.plain import read_plain
from shortlist.cv.reading import Problem, Reading, Unreadable

_PDF = re.compile(rb"%PDF-\d\.\d\s*[\r\n%]")
_PHOTO = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP"
    rb"|.{4}ftyp(?:hei|hev|mif1|msf1|avif)",
    re.DOTALL,
)
_OFFICE_97 = b"\xd0\xcf\x11\xe0"


def parse(data: bytes) -> Reading:
    """Read a file in this process. Only a `Reader` makes that safe for a stranger's file."""
    draft = Draft()
    try:
        _read(data, draft)
        return draft.finish()
    except Unreadable as refusal:
        return Reading(problem=refusal.problem)
    except (MemoryError, RecursionError):
        return Reading(problem=Problem.TOO_COMPLEX)
    except Exception:
        # Parsers fail on broken files in more ways than can be listed.
        return Reading(problem=Problem.DAMAGED)


def _read(data: bytes, draft: Draft) -> None:
    start = data[:1024].removeprefix(codecs.BOM_UTF8).lstrip()
    if not data.strip():
        raise Unreadable(Problem.EMPTY)
    if start.startswith((b"PK\3\4", b"PK\5\6")):
        _read_archive(Archive(data), draft)
    elif start.startswith(b"{\\rtf"):
        read_rtf(data, draft)
    elif start.startswith(b"%PDF-") or _PDF.search(start):
        read_pdf(data, draft)
    elif start.startswith(_OFFICE_97):
        raise Unreadable(_office_97_problem(data))
    elif _PHOTO.match(data):
        raise Unreadable(Problem.PHOTO)
    elif start.startswith(b"<?xml") and b"wordDocument" in start:
        read_word_xml(parse_xml(data), draft)
    else:
        read_plain(data, draft)


def _read_archive(archive: Archive, draft: Draft) -> None:
    if any(name.startswith("word/") for name in archive.names):
        read_docx(archive, draft)
    elif "mimetype" in archive.names and b"opendocument.text" in archive.read("mimetype"):
        read_odt(archive, draft)
    else:
        raise Unreadable(Problem.UNSUPPORTED)


def _office_97_problem(data: bytes) -> Problem:
    """A binary .doc starts with the same bytes as a spreadsheet or a DOCX with a password."""
    if "EncryptedPackage".encode("utf-16-le") in data:
        return Problem.PASSWORD
    if any(name.encode("utf-16-le") in data for name in ("Workbook", "PowerPoint Document")):
        return Problem.UNSUPPORTED
    return Problem.OLD_WORD
