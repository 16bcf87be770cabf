"""Implements the commands that list applications and record what became of them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.output import AsJson, Yes, confirm, say, say_json, table
from cli.seek import running
from cli.seek.cards import say_suggestion
from shortlist.engine.errors import Refused
from shortlist.engine.section import from_utf8
from shortlist.engine.sheets.table import MAX_SHEET_BYTES
from shortlist.seeking.pursuits import correcting, notes, replies, sheet, tracking, views
from shortlist.seeking.search.tables import Stage


def mark(
    id: str, stage: Annotated[str, typer.Argument(help=f"One of {', '.join(tracking.MARKS)}.")]
) -> None:
    """Record what happened. `failed` says that an application in doubt did not arrive."""
    with running.database() as database, database.write() as tx:
        tracking.mark(tx, id, stage.strip().lower())
    say(f"Recorded as {stage.strip().lower()}.")


def note(
    id: str,
    text: Annotated[str | None, typer.Option(help="It replaces the notes.")] = None,
    contact: str | None = None,
    next_on: Annotated[str | None, typer.Option(help="The day on which to remind you.")] = None,
    next_step: Annotated[str | None, typer.Option(help="What is due on that day.")] = None,
) -> None:
    """Keep notes, a contact and a next date for an application. An empty value clears one."""
    given = {"notes": text, "contact": contact, "next_on": next_on, "next_step": next_step}
    with running.database() as database, database.write() as tx:
        has_changed = notes.keep(tx, id, {k: v for k, v in given.items() if v is not None})
    say("Saved." if has_changed else "Nothing changed.")


def reply(id: str) -> None:
    """Add an employer's reply to an application, from standard input."""
    text = from_utf8(sys.stdin.buffer.read(), "reply")
    with running.database() as database, database.write() as tx:
        is_new = replies.paste(tx, id, text)
        pursuit = views.card(tx, id).pursuit
    say("Added." if is_new else "You have this reply already.")
    if is_new and pursuit:
        say_suggestion(id, pursuit.replies[0])


def correct(
    id: str,
    title: str | None = None,
    company: str | None = None,
    to: Annotated[str | None, typer.Option(help="A mail address, or the form's address.")] = None,
    date: Annotated[str | None, typer.Option(help="The day on which you applied.")] = None,
) -> None:
    """Correct a posting that you pasted, or an application that you recorded."""
    given = {"title": title, "company": company, "to": to, "applied_at": date}
    with running.database() as database, database.write() as tx:
        has_changed = correcting.correct(tx, id, {k: v for k, v in given.items() if v is not None})
    say("Corrected." if has_changed else "Nothing changed.")


def remove(id: str, yes: Yes = False) -> None:
    """Delete a posting that you pasted, or an application that you recorded by mistake."""
    with running.database() as database:
        with database.read() as tx:
            card = views.card(tx, id)
        confirm(f"Remove “{card.title}”? Shortlist will not know if you applied for it.", yes=yes)
        with database.write() as tx:
            said = correcting.remove(tx, id, card.revision)
    say(said)


def applications(
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print those that went as CSV.")] = False,
) -> None:
    """List what you have pursued, by stage, with how far your applications got."""
    with running.database() as database, database.read() as tx:
        tracked, funnel = views.board(tx), views.funnel(tx)
        if as_csv:
            typer.echo(sheet.spreadsheet(tx), nl=False)
            return
    if as_json:
        say_json({"items": tracked, "funnel": funnel})
        return
    tracked.sort(key=lambda one: (not one.needs_attention, list(Stage).index(one.stage)))
    table(
        ("Id", "Stage", "Title", "Company", "Applied", "Note"),
        (
            (*(t.id, t.stage, t.title, t.company), t.applied_at and t.applied_at.date(), t.note)
            for t in tracked
        ),
    )
    say(". ".join(f"{step.capitalize()}: {count}" for step, count in funnel.items()) + ".")


def record(
    file: Annotated[Path | None, typer.Argument(exists=True, dir_okay=False, help="A CSV.")] = None,
    company: str = "",
    title: str = "",
    url: str = "",
    date: str = "",
    stage: str = "",
    day_first: Annotated[bool | None, typer.Option("--day-first/--month-first")] = None,
) -> None:
    """Record applications that you made elsewhere, from a sheet or one by its options."""
    typed = {"company": company, "title": title, "url": url, "applied_at": date, "stage": stage}
    if file and any(typed.values()):
        raise Refused("Give a sheet, or one application's options, but not both.")
    with running.database() as database, database.write() as tx:
        if file:
            with file.open("rb") as opened:
                said = sheet.record_all(tx, opened.read(MAX_SHEET_BYTES + 1), day_first)
        else:
            made = sheet.read(typed, sheet.local_now(tx), day_first)
            id, is_new = tracking.record(tx, made)
            said = f"Recorded as {id}" if is_new else f"You have this one already, as {id}"
    say(said)
