"""`shortlist import`: applicants from a spreadsheet, or from their CVs alone."""

import os
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from cli import wiring
from cli.adding import add_cvs
from cli.output import AsJson, instant, say, say_json, table
from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import CV_EMPTY, CV_TOO_LARGE, Upload
from shortlist.engine.errors import Invalid
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.engine.text import counted, fold
from shortlist.hiring.intake import columns, importing, mailed, sheet
from shortlist.hiring.intake.outcome import Known, ignored_in_words
from shortlist.hiring.roles.questions import Attached


def import_(
    role: str,
    file: Annotated[Path, typer.Argument(exists=True, metavar="PATH")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the rows as read.")] = False,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read 03/04/2026.")
    ] = None,
    as_json: AsJson = False,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=HEADING", help="Which of the sheet's columns is one of ours."),
    ] = None,
) -> None:
    """Bring applicants in from a CSV or an .xlsx, or from a CV, a folder, a ZIP or an .eml.

    A sheet's columns are name, email, cv, applied_at, each rule and any question.
    """
    if not _is_a_sheet(file):
        add_cvs(role, file, dry_run=dry_run, as_json=as_json)
        return
    if wrong := [pair for pair in column or () if "=" not in pair]:
        raise Invalid({"--column": f"Write “{wrong[0]}” like email=Contact."})
    chosen = {key.strip(): value for key, value in (pair.split("=", 1) for pair in column or ())}
    find = partial(_cv_file, file.parent.resolve(), cache(_by_folded_name))

    def cv_of(row: sheet.Row) -> Upload | None:
        if not row.cv:
            return None
        path = find(row.cv)
        return Upload(path.name, path.read_bytes())

    def attached(typed: str) -> Attached:
        path = find(typed)
        return Attached(path.name, path.read_bytes())

    with wiring.database() as database, file.open("rb") as opened:
        with database.read() as tx:
            wanted = importing.open_role(tx, role)
        data = opened.read(MAX_SHEET_BYTES + 1)
        read = sheet.read(data, wanted, find, day_first, attached, chosen)
        ignored = sheet.ignored_columns(data, wanted, chosen)
        if lacking := sheet.lacking_in_words(data, wanted, chosen):
            typer.echo(f"{lacking} To match one, add --column KEY=HEADING.", err=True)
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


def _is_a_sheet(path: Path) -> bool:
    """A spreadsheet can save its table as .txt, and a CV can be plain text too."""
    if path.is_file() and path.suffix.lower() == ".txt":
        with path.open("rb") as opened:
            return columns.is_a_sheet(opened.read(MAX_SHEET_BYTES))
    return not (
        path.is_dir() or path.suffix.lower() in (".zip", ".eml", ".msg", *mailed.CV_SUFFIXES)
    )


def _by_folded_name(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for one in folder.iterdir():
        found.setdefault(fold(one.name), []).append(one)
    return found


def _cv_file(folder: Path, listed: Callable[[Path], dict[str, list[Path]]], typed: str) -> Path:
    """A sheet made on Windows or a Mac may spell a path in another case, or with backslashes."""
    path = folder / typed.replace("\\", "/")
    try:
        if not path.exists() and path.parent.is_dir():
            alike = listed(path.parent).get(fold(path.name), [])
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
