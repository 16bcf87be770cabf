"""`shortlist import`: applicants from a spreadsheet."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from cli import wiring
from cli.output import AsJson, instant, say, say_json, table
from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import CV_EMPTY, CV_TOO_LARGE, Upload
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.engine.text import counted, fold
from shortlist.hiring.intake import importing, sheet
from shortlist.hiring.intake.outcome import Known, ignored_in_words
from shortlist.hiring.roles.questions import Attached


def import_(
    role: str,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE.csv")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the rows as read.")] = False,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read 03/04/2026.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Bring applicants in from a CSV: name, email, cv, applied_at, each rule and any question."""
    find = partial(_cv_file, file.parent.resolve())

    def cv_of(row: sheet.Row) -> Upload:
        path = find(row.cv)
        return Upload(path.name, path.read_bytes())

    def attached(typed: str) -> Attached:
        path = find(typed)
        return Attached(path.name, path.read_bytes())

    with wiring.database() as database, file.open("rb") as opened:
        with database.read() as tx:
            wanted = importing.open_role(tx, role)
        data = opened.read(MAX_SHEET_BYTES + 1)
        read = sheet.read(data, wanted, find, day_first, attached)
        ignored = sheet.ignored_columns(data, wanted)
        with database.read() as tx:
            known = importing.already_there(tx, role, read, cv_of)
        if dry_run:
            _show(read, known, ignored, as_json)
            return
        new = 0
        for row in track(read, "Importing", console=Console(file=sys.stderr)):
            cv = cv_of(row)
            with database.write() as tx:
                new += importing.import_row(
                    tx, role, row, cv, by=wiring.OPERATOR, open_file=attached
                )
        with database.write() as tx:
            importing.record(tx, role, new, known, ignored, by=wiring.OPERATOR)
    if as_json:
        differing = [_as_json(one.row, one) for one in known if one.differs]
        counts = {"imported": new, "already_there": len(read) - new}
        say_json(counts | {"differing": differing, "ignored_columns": ignored})
        return
    say(f"Imported {counted(new, 'application')}; {len(read) - new} already there.")
    _say_what_is_not_taken(known, ignored)
    if new:
        say(f"Nobody is mailed until a reviewer releases them: `shortlist role release {role}`.")


def _cv_file(folder: Path, typed: str) -> Path:
    """A sheet made on Windows or a Mac may spell a path in another case, or with backslashes."""
    path = folder / typed.replace("\\", "/")
    try:
        if not path.exists() and path.parent.is_dir():
            alike = [one for one in path.parent.iterdir() if fold(one.name) == fold(path.name)]
            path = alike[0] if len(alike) == 1 else path
        # Whoever filled in the sheet must not be able to name any file on this machine.
        if not Path(os.path.normpath(path)).is_relative_to(folder):
            raise ValueError(f"“{typed}” is outside the CSV's folder. Move it inside.")
        if not path.is_file():
            raise ValueError(f"There is no file “{typed}” in the CSV's folder.")
        with path.open("rb") as readable:
            if not 0 < (size := readable.seek(0, os.SEEK_END)) <= MAX_BYTES:
                raise ValueError(CV_TOO_LARGE if size else CV_EMPTY)
    except OSError as error:
        raise ValueError(f"“{typed[:200]}” cannot be opened: {error.strerror}.") from None
    return path


def _show(read: list[sheet.Row], known: list[Known], ignored: list[str], as_json: bool) -> None:
    if as_json:
        by_number = {one.row.number: one for one in known}
        say_json(
            [_as_json(r, by_number.get(r.number)) | {"ignored_columns": ignored} for r in read]
        )
        return
    keys = list(dict.fromkeys(key for row in read for key in row.answers))
    table(
        ["name", "email", "cv", "applied_at", *keys],
        [
            (
                r.name,
                r.email,
                r.cv,
                instant(r.applied_at),
                *(r.answers.get(key, "") for key in keys),
            )
            for r in read
        ],
    )
    say(f"{counted(len(read), 'row')} read. Nothing was imported.")
    say(f"{len(read) - len(known)} would be new; {len(known)} already there.")
    _say_what_is_not_taken(known, ignored)


def _say_what_is_not_taken(known: list[Known], ignored: list[str]) -> None:
    for one in known:
        if one.differs:
            say(f"{one.row.name}: {one.in_words}")
    if ignored:
        say(ignored_in_words(ignored))


def _as_json(row: sheet.Row, known: Known | None) -> dict[str, object]:
    return row.model_dump() | {
        "already_there": known is not None,
        "differs": known.differs if known else [],
        "kept_beside": known is not None and known.is_kept_beside,
    }
