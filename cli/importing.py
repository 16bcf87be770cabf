"""`shortlist import`: applicants from a spreadsheet, or from their CVs alone."""

import sys
from contextlib import ExitStack
from functools import partial, reduce
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from cli import wiring
from cli.adding import add_cvs
from cli.output import AsJson, instant, say, say_json, table
from shortlist.engine.errors import Invalid
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.engine.text import counted
from shortlist.hiring.intake import (
    columns,
    importing,
    mailed,
    named_files,
    sheet,
    sheet_import,
    unpacking,
)
from shortlist.hiring.intake.outcome import Known, ignored_in_words
from shortlist.hiring.intake.sheet_import import SheetImport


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
    A folder or a ZIP can hold a sheet beside the CVs.
    """
    if wrong := [pair for pair in column or () if "=" not in pair]:
        raise Invalid({"--column": f"Write “{wrong[0]}” like email=Contact."})
    chosen = {key.strip(): value for key, value in (pair.split("=", 1) for pair in column or ())}
    with wiring.database() as database, ExitStack() as stack:
        with database.read() as tx:
            importing.open_role(tx, role)
        found: SheetImport | None
        cvs: list[unpacking.Packed]
        if _is_a_sheet(file):
            data = stack.enter_context(file.open("rb")).read(MAX_SHEET_BYTES + 1)
            find = named_files.beside(file)
            found, cvs = SheetImport(database, role, data, find, day_first, chosen), []
        else:
            files = _files_in(file, stack)
            found, cvs = sheet_import.of_bundle(database, role, files, day_first, chosen)
        results = []
        if found:
            results.append(_import_sheet(found, dry_run=dry_run, as_json=as_json))
        if cvs:
            results.append(add_cvs(database, role, cvs, dry_run=dry_run, as_json=as_json))
    if as_json:
        say_json(reduce(_joined, results))
    elif not dry_run and any(one["imported"] for one in results):
        say(f"Nobody is mailed until a reviewer releases them: `shortlist role release {role}`.")


def _files_in(path: Path, stack: ExitStack) -> list[unpacking.Packed]:
    if path.is_dir():
        files = unpacking.in_folder(path, lambda one: stack.enter_context(one.open("rb")))
    else:
        files = unpacking.listed(path.name, stack.enter_context(path.open("rb")))
    if not files:
        raise Invalid({"files": f"There is no CV in {path}."})
    return files


def _import_sheet(found: SheetImport, *, dry_run: bool, as_json: bool) -> Any:
    """Returns what `--json` prints."""
    read, known, ignored = found.rows, found.known, found.ignored
    if found.lacking:
        typer.echo(f"{found.lacking} To match one, add --column KEY=HEADING.", err=True)
    if dry_run:
        if not as_json:
            _show(read, known, ignored)
        by_number = {one.row.number: one for one in known}
        return [_as_json(r, by_number.get(r.number)) | {"ignored_columns": ignored} for r in read]
    progress = partial(track, description="Importing", console=Console(file=sys.stderr))
    new, _ = found.run(by=wiring.OPERATOR, track=progress)
    if not as_json:
        say(f"Imported {counted(new, 'application')}; {len(read) - new} already there.")
        _say_what_is_not_taken(known, ignored)
    return {
        "imported": new,
        "already_there": len(read) - new,
        "filled_in": sum(bool(one.adds) for one in known),
        "differing": [_as_json(one.row, one) for one in known if one.differs],
        "ignored_columns": ignored,
    }


def _joined(of_sheet: Any, of_cvs: Any) -> Any:
    """A dry run gives a list for each. Otherwise the people are counted from both."""
    if isinstance(of_sheet, list):
        return of_sheet + of_cvs
    return of_cvs | of_sheet | {"imported": of_sheet["imported"] + of_cvs["imported"]}


def _is_a_sheet(path: Path) -> bool:
    """A spreadsheet can save its table as .txt, and a CV can be plain text too."""
    if path.is_file() and path.suffix.lower() == ".txt":
        with path.open("rb") as opened:
            return columns.is_a_sheet(opened.read(MAX_SHEET_BYTES))
    return not (
        path.is_dir() or path.suffix.lower() in (".zip", ".eml", ".msg", *mailed.CV_SUFFIXES)
    )


def _show(read: list[sheet.Row], known: list[Known], ignored: list[str]) -> None:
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
        if one.is_news:
            say(f"{one.row.name}: {one.in_words}")
    if ignored:
        say(ignored_in_words(ignored))


def _as_json(row: sheet.Row, known: Known | None) -> dict[str, object]:
    return row.model_dump() | {
        "already_there": known is not None,
        "differs": known.differs if known else [],
        "fills_in": known.adds if known else [],
        "kept_beside": known is not None and known.is_kept_beside,
    }
