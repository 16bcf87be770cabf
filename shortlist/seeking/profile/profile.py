"""Turns the CV and the wants into a profile, which is all that a fit depends on."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from shortlist.cv.masking import mask
from shortlist.cv.reader import Reader
from shortlist.cv.reading import MAX_BYTES, pages_not_read
from shortlist.engine.errors import Invalid
from shortlist.seeking.postings.posting import digest
from shortlist.seeking.profile.search_file import SearchFile, Wants


class Profile(BaseModel, frozen=True):
    lines: list[str]
    masked: list[str]  # The same lines without personal details. The model sees only these.
    wants: Wants
    cv_digest: str = ""  # Of the file, which can change while its words do not.
    unread_pages: list[int] = []  # Scans, counted from 1, whose words are not in `lines`.

    @property
    def warning(self) -> str:
        if not self.unread_pages:
            return ""
        pages = pages_not_read(self.unread_pages)
        return f"Part of your CV is scanned. {pages} Fits and letters rest on the other pages only."

    @property
    def cv_version(self) -> str:
        """A fit holds for as long as this does, since the wants play no part in one."""
        return digest(*self.lines, *self.masked)

    @property
    def version(self) -> str:
        return digest(self.cv_version, self.wants.model_dump_json())


def cv_file(search: SearchFile, folder: Path) -> bytes:
    """The CV that a search file in this folder names."""
    path = folder / Path(search.person.cv).expanduser()
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Invalid({"person.cv": f"{path} cannot be opened: {error.strerror}."}) from None


def resolve(search: SearchFile, cv: bytes, reader: Reader) -> Profile:
    """Blocks while the CV is read. Raises `Invalid`, with the cause, if it cannot be."""
    reading = reader.read(cv)
    if reading.problem:
        raise Invalid({"person.cv": reading.problem.message})
    masked = mask(reading.lines, name=search.person.name, email=search.person.email)
    return Profile(
        lines=list(reading.lines),
        masked=masked,
        wants=search.wants,
        cv_digest=hashlib.sha256(cv).hexdigest(),
        unread_pages=list(reading.unread_pages),
    )
