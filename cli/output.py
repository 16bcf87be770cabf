"""Printing. What people typed is printed as text, never read as markup or as terminal codes."""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic_core import to_json

from shortlist.engine.errors import Refused

if TYPE_CHECKING:
    from shortlist.hiring.review.schemas import Application

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
# Folding cells to fit the screen takes a second for each thousand rows.
_MOST_FOLDED = 300


def say(text: str = "") -> None:
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    print(text, flush=True)


def say_json(value: object) -> None:
    print(to_json(value, indent=2).decode(), flush=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    if len(cells) > _MOST_FOLDED or not sys.stdout.isatty():
        _plain_table([headings, *cells])
        return
    # Imported here, so that a command with no table starts without it.
    from rich import box
    from rich.console import Console
    from rich.table import Table

    drawn = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        drawn.add_column(heading, overflow="fold")
    for row in cells:
        drawn.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(drawn)


def _plain_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("   ".join(map(str.ljust, row, widths)).replace("\n", " ").rstrip())


def confirm(question: str, *, yes: bool) -> None:
    try:
        if yes or typer.confirm(question):
            return
    except typer.Abort:
        say()
    raise Refused("Nothing was changed. To go ahead without being asked, add --yes.")


def instant(at: datetime | None) -> str:
    return f"{at:%Y-%m-%d %H:%M:%S} UTC" if at else "none"


def total(application: "Application") -> str:
    if application.total is None:
        return "no score"
    named = f"rubric v{application.rubric_version}, {application.scorer}"
    if {"model_unexamined", "model_failed_exam"}.intersection(application.flags):
        named += ", which has not passed the exam"
    return f"{application.total} of {application.out_of} ({named})"
