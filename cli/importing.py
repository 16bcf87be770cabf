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
from shortlist.importing import sheet
from shortlist.operations.applying import CV_TOO_LARGE, Upload
from shortlist.operations.importing import import_row
from shortlist.store import rows
from shortlist.text import counted, fold


def import_(
    role: str,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE.csv")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the rows as read.")] = False,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read 03/04/2026.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Bring applicants in from a CSV: name, email, cv, applied_at, and a column for each rule."""
    find = partial(_cv_file, file.parent.resolve())
    with wiring.database() as database, file.open("rb") as opened:
        with database.read() as tx:
            wanted = rows.role(tx, role).file
        read = sheet.read(opened.read(sheet.MAX_SHEET_BYTES + 1), wanted, find, day_first)
        if dry_run:
            _show(read, as_json)
            return
        new = 0
        for row in track(read, "Importing", console=Console(file=sys.stderr)):
            path = find(row.cv)
            cv = Upload(path.name, path.read_bytes())
            with database.write() as tx:
                new += import_row(tx, role, row, cv, by=wiring.OPERATOR)
    if as_json:
        say_json({"imported": new, "already_there": len(read) - new})
        return
    say(f"Imported {counted(new, 'application')}; {len(read) - new} already there.")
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
            if readable.seek(0, os.SEEK_END) > MAX_BYTES:
                raise ValueError(CV_TOO_LARGE)
    except OSError as error:
        raise ValueError(f"“{typed[:200]}” cannot be opened: {error.strerror}.") from None
    return path


def _show(read: list[sheet.Row], as_json: bool) -> None:
    if as_json:
        say_json(read)
        return
    keys = list(read[0].answers) if read else []
    table(
        ["name", "email", "cv", "applied_at", *keys],
        [(r.name, r.email, r.cv, instant(r.applied_at), *r.answers.values()) for r in read],
    )
    say(f"{counted(len(read), 'row')} read. Nothing was imported.")
