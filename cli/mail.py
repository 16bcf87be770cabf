"""`shortlist mail`: mail that comes in."""

import os
from typing import Annotated

import typer
from sqlalchemy.exc import OperationalError

from cli import wiring
from cli.output import AsJson, say, say_json
from shortlist.engine.inbox.incoming import MAX_MESSAGE_BYTES
from shortlist.engine.store import errors
from shortlist.hiring.mailbox import processing
from shortlist.hiring.mailbox.processing import Outcome

app = typer.Typer(help="Mail that comes in.", no_args_is_help=True)

_KINDS = {
    "bounce": "A bounce.",
    "delay": "A delay notice.",
    "automatic": "An automatic message.",
    "message": "A message.",
}
_OUTCOMES = {
    Outcome.BOUNCED: "The mail that it is about {is_} marked as bounced.",
    Outcome.REPLY: "It {is_} put on the timeline of application {application_id}.",
    Outcome.CV: "Its CV {is_} kept for a reviewer to confirm, under Needs attention.",
    Outcome.IGNORED: "It changes nothing, and is not stored.",
    Outcome.SET_ASIDE: "It {is_} set aside, under Needs attention. {problem}",
    Outcome.ALREADY_TAKEN: "It has been taken before.",
}
_POSTSCRIPT = "It {is_} kept with its sender's CV, which waits to be confirmed."


@app.command()
def take(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="An .eml, or - for standard input.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Change nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Take in one message, as the mailbox would. A mail server can pipe to this."""
    from shortlist.cv.reader import Reader

    raw = file.read(MAX_MESSAGE_BYTES + 1)
    try:
        with wiring.database() as database, Reader(ocr=True) as reader:
            taken = processing.take(database, raw, reader.read, dry_run=dry_run)
    except OperationalError as error:
        typer.echo(errors.advice(error), err=True)
        # At any other code, a mail server would return the message instead of trying again.
        raise typer.Exit(os.EX_TEMPFAIL) from None
    if as_json:
        say_json(taken)
        return
    is_a_postscript = taken.outcome is Outcome.REPLY and not taken.application_id
    words = _POSTSCRIPT if is_a_postscript else _OUTCOMES[taken.outcome]
    said = words.format(is_="would be" if dry_run else "is", **dict(taken))
    say(f"{_KINDS[taken.kind]} {said}")
