"""Implements `seek pursue`, `edit`, `approve`, `skip` and `files`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from cli import wiring
from cli.output import say
from cli.seek import running
from cli.seek.cards import say_pursuit
from shortlist.cv.reading import MAX_BYTES
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Invalid, Refused
from shortlist.engine.section import from_utf8
from shortlist.engine.store.database import Database
from shortlist.seeking.documents.packet import File, Value
from shortlist.seeking.pursuits import deciding, proposing, views
from shortlist.seeking.pursuits.views import Card
from shortlist.seeking.search.tables import Stage

Revision = Annotated[int, typer.Option(help="The revision that `show` gave.")]
Wait = Annotated[bool, typer.Option("--wait", help="Wait for the outcome. It needs no server.")]
Existing = typer.Option(exists=True, dir_okay=False)


def pursue(id: str, wait: Wait = False) -> None:
    """Have a posting prepared whatever its fit, or revive one that expired or was skipped."""
    with running.database() as database:
        with database.write() as tx:
            is_new = proposing.pursue(tx, id)
        say("It is to be prepared." if is_new else "It is being pursued already.")
        _follow(database, id, Stage.PREPARING, wait=wait)


def edit(
    id: str,
    revision: Revision,
    letter: Annotated[Path | None, Existing] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A path for a file. Repeat it for several choices."),
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Keep these answers for next time.")] = False,
    own_cv: Annotated[bool, typer.Option("--own-cv", help="Send your CV as it is.")] = False,
) -> None:
    """Change the letter, from a text file, or the answers. You then approve the new revision."""
    text = from_utf8(letter.read_bytes(), "letter") if letter else None
    with running.database() as database, database.write() as tx:
        given = _answers(views.card(tx, id), answer or [])
        keys = list(given) if save else []
        deciding.edit(tx, id, revision, letter=text, given=given, save=keys, own_cv=own_cv)
        card = views.card(tx, id)
    say_pursuit(card)


def approve(id: str, revision: Revision, wait: Wait = False) -> None:
    """Approve exactly what `show` gave for this revision."""
    with running.database() as database:
        with database.write() as tx:
            not_approved = deciding.approve(tx, id, revision)
        if not_approved:
            raise Refused(not_approved)
        say(f"Approved revision {revision}.")
        _follow(database, id, Stage.APPROVED, wait=wait)


def skip(id: str) -> None:
    """Say no to a posting, or stop an approved one that has not begun to leave."""
    with running.database() as database, database.write() as tx:
        deciding.skip(tx, id)
    say("Skipped.")


def files(id: str, folder: Annotated[Path, typer.Argument(file_okay=False)] = Path()) -> None:
    """Write an application's documents to a folder, with any message that is yours to send."""
    with running.database() as database, database.read() as tx:
        found = [*views.files(tx, id), *filter(None, [views.message_to_send(tx, id)])]
    folder.mkdir(parents=True, exist_ok=True)
    for file in found:
        path = folder / re.sub(r"[^\w.-]|^\.", "_", file.filename)
        if path.exists() and path.read_bytes() != file.data:
            raise Refused(f"{path} exists already, and is another file. Choose another folder.")
        path.write_bytes(file.data)
        say(f"Wrote {path}.")


def _follow(database: Database, id: str, stage: Stage, *, wait: bool) -> None:
    def look() -> Card:
        with database.read() as tx:
            return views.card(tx, id)

    def has_an_outcome() -> bool:
        return (card := look()).stage is not stage or bool(card.pursuit and card.pursuit.problem)

    if wait:
        running.wait_until(database, has_an_outcome)
        card = look()
        say(f"Stage: {card.stage}. {card.reason or ''}")
        if card.stage in (stage, Stage.PROPOSED, Stage.HANDED_OVER):
            say_pursuit(card)
    elif look().stage is stage and not wiring.is_served(database.settings):
        say("That happens when `shortlist seek serve` runs.")


def _answers(card: Card, typed: list[str]) -> dict[str, Value | File]:
    packet = card.pursuit and card.pursuit.packet
    kinds = {one.question.key: one.question.kind for one in packet.answers} if packet else {}
    values: dict[str, list[str]] = {}
    for pair in typed:
        key, equals, value = pair.partition("=")
        if not equals:
            raise Invalid({"answer": "Write it as KEY=VALUE. `show` gives each question's key."})
        values.setdefault(key, []).append(value)
    given: dict[str, Value | File] = {}
    for key, (*earlier, last) in values.items():
        if kinds.get(key) == "file" and last:
            with Path(last).open("rb") as file:
                upload = Upload(Path(last).name, file.read(MAX_BYTES + 1))
            given[key] = File(filename=upload.filename, data=upload.data)
        else:
            given[key] = [*earlier, last] if kinds.get(key) == "choices" else last
    return given
