"""`shortlist import` for CVs with no sheet: a file, a folder, a ZIP or a saved mail."""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import typer
from rich.console import Console
from rich.progress import track

from cli import wiring
from cli.output import say, table
from shortlist.engine import signing
from shortlist.engine.errors import Invalid, NotFound
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Database
from shortlist.engine.text import counted
from shortlist.hiring.applications.rows import role
from shortlist.hiring.intake import arrivals, unpacking
from shortlist.hiring.intake.arrivals import Added
from shortlist.hiring.replies_and_cvs.tables import Arrival


def add_cvs(
    database: Database, slug: str, packed: list[unpacking.Packed], *, dry_run: bool, as_json: bool
) -> Any:
    """Returns what `--json` prints."""
    read = list(_read(database, slug, packed, dry_run=dry_run))
    rows = {one.id: _row(one, is_there) for one, is_there in read}
    if not as_json:
        shown = ("file", "name", "email", "problem")
        table(shown, [[row[key] for key in shown] for row in rows.values()])
    if dry_run:
        if not as_json:
            say(f"{counted(len(rows), 'file')} read. Nothing was imported.")
        return list(rows.values())

    new = [one for one, is_there in read if not is_there and not one.refusal]
    ready = [one for one in new if one.name and one.email]
    is_asked = ready and sys.stdin.isatty() and not as_json
    if is_asked and not typer.confirm("Are these names and addresses right?"):
        ready = []
    done = Counter[str]({Added.ALREADY_THERE: sum(is_there for _, is_there in read)})
    waiting = {one.id for one in new}
    for one in ready:
        try:
            with database.write() as tx:
                typed = {"name": one.name or "", "email": one.email or ""}
                done[arrivals.confirm(tx, one.id, slug, **typed, by=wiring.OPERATOR)] += 1
        except Invalid as error:
            rows[one.id]["problem"] = " ".join(error.fields.values())
            if not as_json:
                say(f"{one.filename}: {rows[one.id]['problem']}")
            continue
        except NotFound:
            pass  # A reviewer has dealt with it on the page meanwhile.
        waiting.remove(one.id)
    if not as_json:
        say(" ".join(arrivals.in_words(done)) or "Added nobody.")
    if waiting and not as_json:
        link = signing.reviewer_link(database.settings, f"roles/{slug}/add")
        say(f"{counted(len(waiting), 'CV waits', 'CVs wait')} to be checked at {link}")
    return {
        "imported": done[Added.NEW],
        "already_there": done.total() - done[Added.NEW],
        "waiting": len(waiting),
        "files": list(rows.values()),
    }


def _read(
    database: Database, slug: str, packed: list[unpacking.Packed], *, dry_run: bool
) -> Iterator[tuple[Arrival, bool]]:
    """Each file, and whether the role has it already. A new one is kept as soon as it is read."""
    from shortlist.cv.reader import Reader

    batch, seen = new_id(), set()
    with database.read() as tx:
        language = role(tx, slug).file.language
    with Reader(ocr=True) as reader:
        for file in track(packed, "Reading", console=Console(file=sys.stderr)):
            for piece in unpacking.pieces(file):
                with database.read() as tx:
                    arrival = arrivals.draft(tx, batch, slug, piece)
                    is_there = arrival.digest in seen or arrivals.has_file(tx, slug, arrival.digest)
                seen.add(arrival.digest)
                if not piece.refusal:
                    arrivals.fill_in(arrival, reader.read(piece.data, language))
                if not (dry_run or is_there or piece.refusal):
                    with database.write() as tx:
                        arrival = arrivals.keep(tx, arrival, piece.data)
                yield arrival, is_there


def _row(arrival: Arrival, is_there: bool) -> dict[str, object]:
    return {
        "file": arrival.filename,
        "name": arrival.name,
        "email": arrival.email,
        "problem": arrivals.doubt(arrival),
        "ocr": arrival.by_ocr,
        "already_there": is_there,
    }
