"""Unpacks CVs from a folder, a ZIP or a saved mail, one file at a time."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from shortlist.cv.reading import MAX_BYTES, MEGABYTE, Problem
from shortlist.engine.errors import Invalid, TooLarge
from shortlist.engine.inbox import incoming
from shortlist.engine.inbox.incoming import Attachment, Incoming
from shortlist.engine.text import scrubbed
from shortlist.hiring.intake import mailed

MAX_FILES = 2_000
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
MAX_DEPTH = 10
SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
# What is said of a file that cannot be a CV, by the end of its name.
_NO_CV = dict.fromkeys(SHEET_SUFFIXES, "This spreadsheet was not read. Import it by itself.") | {
    ".zip": "A ZIP inside a ZIP is not opened. Unpack it, and add its files.",
    ".msg": "Outlook's .msg is not read. Save the mail as .eml, or add its attachment.",
}
_SYSTEMS_OWN = re.compile(
    r"\..*|~\$.*|__macosx|thumbs\.db|ehthumbs\.db|desktop\.ini|\$recycle\.bin|icon\r", re.IGNORECASE
)


@dataclass(frozen=True)
class Piece:
    """One CV, or else a file with the reason why it cannot be one."""

    filename: str
    data: bytes = b""
    refusal: str | None = None
    mail: Incoming | None = None  # The one that it was attached to.


@dataclass(frozen=True)
class Packed:
    """A file that has not been read yet, so that only one is in memory at a time."""

    filename: str
    size: int
    read: Callable[[int], bytes]  # Gives no more than this many bytes.


def listed(filename: str, file: IO[bytes]) -> list[Packed]:
    """The file itself, or the files in it if it is a ZIP. One past a limit is refused at once."""
    if _is_the_systems_own(filename):
        return []

    def read(most: int) -> bytes:
        file.seek(0)
        return file.read(most)

    if filename.lower().endswith(".zip"):
        return _in_zip(scrubbed(filename), file)
    return [Packed(filename, file.seek(0, io.SEEK_END), read)]


def in_folder(folder: Path, keep_open: Callable[[Path], IO[bytes]]) -> list[Packed]:
    """Links are not followed, since they could lead to any file on this machine."""
    found: list[Packed] = []
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink() or not path.is_file() or _is_the_systems_own(name):
            continue
        if path.suffix.lower() == ".zip":
            found += listed(name, keep_open(path))
        else:
            found.append(Packed(name, path.stat().st_size, partial(read_path, path)))
        check_count(found)
    return sorted(found, key=lambda one: one.filename)


def check_count(files: list[Packed]) -> None:
    if len(files) > MAX_FILES:
        raise TooLarge({"files": f"There are over {MAX_FILES:,} files. Add them in parts."})


def pieces(packed: Packed) -> Iterator[Piece]:
    """Whatever is wrong with a file becomes its refusal, so that it stops no other."""
    name, suffix = scrubbed(packed.filename), PurePosixPath(packed.filename).suffix.lower()
    most = incoming.MAX_MESSAGE_BYTES if suffix == ".eml" else MAX_BYTES
    if suffix in _NO_CV:
        yield Piece(name, refusal=_NO_CV[suffix])
        return
    try:
        data = content(packed, most + 1)
    except ValueError as error:
        yield Piece(name, refusal=str(error))
        return
    yield from _in_mail(name, data) if suffix == ".eml" else [piece(name, data)]


def content(packed: Packed, most: int) -> bytes:
    """Raises ValueError, with the cause, if it cannot be read."""
    try:
        return packed.read(most)
    except Exception as error:
        # A ZIP's entry can be cut short, locked, or packed in a way that is not known.
        cause = Problem.PASSWORD if "encrypted" in str(error) else Problem.DAMAGED
        raise ValueError(getattr(error, "strerror", None) or cause.message) from None


def piece(filename: str, data: bytes) -> Piece:
    if not 0 < len(data) <= MAX_BYTES:
        return Piece(filename, refusal=(Problem.TOO_LARGE if data else Problem.EMPTY).message)
    return Piece(filename, data)


def with_zip_opened(mail: Incoming) -> Incoming:
    """People zip a CV with its letter. A ZIP that holds more, or any fault, stays as it is."""
    zipped = next((one for one in mail.attachments if one.filename.lower().endswith(".zip")), None)
    try:
        inside = _in_zip(zipped.filename, io.BytesIO(zipped.data)) if zipped else []
    except Invalid:
        return mail
    files = [one for one in inside if one.filename.lower().endswith(mailed.CV_SUFFIXES)]
    if not 0 < len(files) <= mailed.MOST_CVS:
        return mail
    opened = [piece for file in files for piece in pieces(file)]
    if any(piece.refusal for piece in opened):
        return mail
    more = [Attachment(piece.filename, piece.data) for piece in opened]
    return replace(mail, attachments=[*mail.attachments, *more])


def _in_mail(name: str, data: bytes) -> list[Piece]:
    try:
        mail = with_zip_opened(incoming.parse(data))
    except incoming.Unparsable as error:
        return [Piece(name, refusal=f"This mail cannot be read. {error}")]
    found = [replace(piece(*one), mail=mail) for one in mailed.possible_cvs(mail)]
    return found or [Piece(name, refusal="This mail has no CV attached.")]


def _in_zip(name: str, file: IO[bytes]) -> list[Packed]:
    def refuse(cause: str) -> Invalid:
        return Invalid({"files": f"“{name}” {cause}"})

    # Listing a ZIP takes memory for each entry, so its own count of them is asked first.
    file.seek(max(0, file.seek(0, io.SEEK_END) - 2**16 - 22))
    end = file.read().rpartition(b"PK\5\6")[2]
    too_many = f"holds over {MAX_FILES:,} files. Split it."
    # A Mac adds a file of its own beside each one, and folders count too.
    if end[:2] == b"\0\0" and int.from_bytes(end[6:8], "little") > 4 * MAX_FILES:
        raise refuse(too_many)
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        raise refuse("is damaged, or is not a ZIP. Make it again.") from None
    entries = []
    for entry in archive.infolist():
        path = PurePosixPath(_name_of(entry))
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", str(path)):
            raise refuse("has a path that leads out of it. Unpack it, and add its files.")
        if len(path.parts) > MAX_DEPTH + 1:
            raise refuse(f"has folders over {MAX_DEPTH} deep. Make a flatter one.")
        if not (_name_of(entry).endswith("/") or _is_the_systems_own(str(path))):
            entries.append(Packed(str(path), entry.file_size, partial(_read_entry, archive, entry)))
    if len(entries) > MAX_FILES:
        raise refuse(too_many)
    if sum(entry.size for entry in entries) > MAX_UNPACKED_BYTES:
        raise refuse(f"is over {MAX_UNPACKED_BYTES // MEGABYTE:,} MB once unpacked. Split it.")
    return entries


def _name_of(entry: zipfile.ZipInfo) -> str:
    """A Mac writes names in UTF-8 without saying so, and Windows may write backslashes."""
    name = entry.filename.replace("\\", "/")
    try:
        return name if entry.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, most: int) -> bytes:
    # The other methods unpack a whole block at once, however little is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError(0, "It is packed in an unusual way. Unpack it, and add the file.")
    with archive.open(entry) as opened:
        return opened.read(most)


def read_path(path: Path, most: int) -> bytes:
    with path.open("rb") as opened:
        return opened.read(most)


def _is_the_systems_own(path: str) -> bool:
    return any(map(_SYSTEMS_OWN.fullmatch, PurePosixPath(path.replace("\\", "/")).parts))
