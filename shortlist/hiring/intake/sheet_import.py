"""Importing a spreadsheet from start to end, for the pages and the command alike."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Invalid
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.engine.store.database import Database
from shortlist.hiring.intake import columns, importing, named_files, sheet
from shortlist.hiring.intake.named_files import Find, NoSuchFile
from shortlist.hiring.intake.unpacking import SHEET_SUFFIXES, Packed, content
from shortlist.hiring.roles.questions import Attached


class SheetImport:
    """Making one reads and checks every row, and stores nothing. `run` stores them."""

    def __init__(
        self,
        database: Database,
        slug: str,
        data: bytes,
        find: Find,
        day_first: bool | None = None,
        chosen: Mapping[str, str] = {},
    ) -> None:
        self._database, self._slug, self._find = database, slug, find
        self.used: set[Packed] = set()
        with database.read() as tx:
            role = importing.open_role(tx, slug)
        self.rows = sheet.read(data, role, self._cv, day_first, self._attached, chosen)
        self.ignored = sheet.ignored_columns(data, role, chosen)
        self.lacking = sheet.lacking_in_words(data, role, chosen)
        with database.read() as tx:
            self.known = importing.already_there(tx, slug, self.rows, self._cv_of)

    def run(
        self, *, by: str, track: Callable[[list[sheet.Row]], Iterable[sheet.Row]] = iter
    ) -> tuple[int, int | None]:
        """Returns how many were new, and the id of the event in the role's history."""
        new = 0
        for row in track(self.rows):
            cv = self._cv_of(row)
            with self._database.write() as tx:
                if importing.import_row(tx, self._slug, row, cv, by=by, open_file=self._attached):
                    new += 1
        with self._database.write() as tx:
            return new, importing.record(tx, self._slug, new, self.known, self.ignored, by=by).id

    def _cv_of(self, row: sheet.Row) -> Upload | None:
        return self._cv(row.cv, row.name, row.email) if row.cv else None

    def _cv(self, typed: str, name: str, email: str) -> Upload:
        try:
            return Upload(*self._read(typed))
        except NoSuchFile:
            with self._database.read() as tx:
                if cv := named_files.added_before(tx, self._slug, typed, name, email):
                    return cv
            raise

    def _attached(self, typed: str) -> Attached:
        return Attached(*self._read(typed))

    def _read(self, typed: str) -> tuple[str, bytes]:
        self.used.add(file := self._find(typed))
        return file.filename.rpartition("/")[2], content(file, MAX_BYTES)


def of_bundle(
    database: Database,
    slug: str,
    files: Sequence[Packed],
    day_first: bool | None = None,
    chosen: Mapping[str, str] = {},
) -> tuple[SheetImport | None, list[Packed]]:
    """For a ZIP or a folder: the import of its one sheet of people, and the files left over."""
    sheets = [(one, data) for one in files if (data := _sheet_of_people(one))]
    if len(sheets) != 1:
        return None, list(files)
    file, data = sheets[0]
    try:
        found = SheetImport(database, slug, data, named_files.among(files), day_first, chosen)
    except Invalid as error:
        named = {where: f"{why} (In {file.filename}.)" for where, why in error.fields.items()}
        raise Invalid(named) from None
    return found, [one for one in files if one is not file and one not in found.used]


def _sheet_of_people(file: Packed) -> bytes | None:
    """Any other spreadsheet, such as a work sample, is left out with a reason of its own."""
    if file.filename.lower().endswith(SHEET_SUFFIXES):
        with suppress(ValueError):
            data = content(file, MAX_SHEET_BYTES + 1)
            return data if columns.is_a_sheet(data) else None
    return None
