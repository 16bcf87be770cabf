"""Finding the files that a spreadsheet's cells name."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path, PurePosixPath

from sqlmodel import col, select

from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import CV_EMPTY, CV_TOO_LARGE, Upload
from shortlist.engine.store.transaction import Tx
from shortlist.engine.text import email_key, file_name, fold, name_key
from shortlist.hiring.applications.tables import ApplicationRow, Cv, CvFile
from shortlist.hiring.intake.unpacking import Packed, read_path
from shortlist.hiring.replies_and_cvs.tables import Arrival, ArrivalFile

# Gives the file that a cell names, or raises ValueError with the cause.
Find = Callable[[str], Packed]


class NoSuchFile(ValueError):
    def __init__(self, typed: str, where: str) -> None:
        super().__init__(
            f"There is no file “{typed[:200]}” {where}. To add the CVs later, match no column "
            "to the CV."
        )


def among(files: Sequence[Packed]) -> Find:
    """For a ZIP, a folder or an upload. A browser sends a file's name without its folder."""
    by_name = defaultdict(list)
    for file in files:
        by_name[_path(file.filename).name].append(file)
    named_as: dict[Packed, PurePosixPath] = {}

    def find(typed: str) -> Packed:
        path = _path(typed)
        alike = by_name[path.name]
        in_folder = [one for one in alike if f"/{_path(one.filename)}".endswith(f"/{path}")]
        if not (found := in_folder or alike):
            raise NoSuchFile(typed, "among those that came with the sheet")
        if len(found) > 1:
            raise ValueError(f"More than one of the files is called “{typed}”.")
        # Otherwise ada/cv.pdf and ben/cv.pdf would get the same file.
        if not in_folder and named_as.setdefault(found[0], path) != path:
            raise ValueError("A CV in another folder has the same name. Give each its own name.")
        return _of_usable_size(found[0])

    return find


def beside(sheet: Path) -> Find:
    """A sheet made on Windows or a Mac may spell a path in another case, or with backslashes."""
    folder, listed = sheet.parent.resolve(), cache(_by_folded_name)

    def find(typed: str) -> Packed:
        path = folder / typed.replace("\\", "/")
        try:
            if not path.exists() and path.parent.is_dir():
                alike = listed(path.parent).get(fold(path.name), [])
                path = alike[0] if len(alike) == 1 else path
            # Whoever filled in the sheet must not be able to name any file on this machine.
            if not Path(os.path.normpath(path)).is_relative_to(folder):
                raise ValueError(f"“{typed}” is outside the CSV's folder. Move it inside.")
            if not path.is_file():
                raise NoSuchFile(typed, "in the CSV's folder")
            with path.open("rb") as readable:
                size = readable.seek(0, os.SEEK_END)
        except OSError as error:
            raise ValueError(f"“{typed[:200]}” cannot be opened: {error.strerror}.") from None
        return _of_usable_size(Packed(path.name, size, partial(read_path, path)))

    return find


def added_before(tx: Tx, slug: str, typed: str, name: str, email: str) -> Upload | None:
    """The file of that name, if this person's CV was added ahead of the sheet.

    Many people call their file cv.pdf, so its name alone is enough only if the CV has no address.
    """
    wanted, name, email = _path(typed).name, name_key(name), email_key(email)
    is_theirs = (ApplicationRow.email_key == email) | (ApplicationRow.name_key == name)
    stored = select(Cv.id, Cv.filename).join(ApplicationRow, col(ApplicationRow.cv_id) == Cv.id)
    for id, filename in tx.exec(stored.where(ApplicationRow.role == slug, is_theirs)).all():
        if fold(filename) == wanted:
            return Upload(filename, tx.get_one(CvFile, id).data)
    waiting = select(Arrival.id, Arrival.filename, Arrival.name, Arrival.email).where(
        Arrival.role == slug, col(Arrival.read), col(Arrival.refusal).is_(None)
    )
    ids = [
        id
        for id, filename, its_name, its_email in tx.exec(waiting)
        if _path(filename).name == wanted
        and (its_email is None or email_key(its_email) == email or name_key(its_name or "") == name)
    ]
    if len(ids) != 1:
        return None
    return Upload(file_name(typed), tx.get_one(ArrivalFile, ids[0]).data)


def _path(typed: str) -> PurePosixPath:
    return PurePosixPath(fold(typed.replace("\\", "/")))


def _of_usable_size(file: Packed) -> Packed:
    if not 0 < file.size <= MAX_BYTES:
        raise ValueError(CV_TOO_LARGE if file.size else CV_EMPTY)
    return file


def _by_folded_name(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for one in folder.iterdir():
        found.setdefault(fold(one.name), []).append(one)
    return found
