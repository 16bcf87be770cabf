"""The `shortlist` command."""

import sys
from collections.abc import Callable
from io import StringIO
from pathlib import Path

import typer
from dotenv import load_dotenv
from dotenv.parser import parse_stream
from sqlalchemy.exc import DatabaseError, OperationalError

from cli import (
    asking,
    backup,
    doctor,
    importing,
    mail,
    operating,
    privacy,
    read,
    reviewers,
    reviewing,
    roles,
    running,
    trial,
)
from cli.demo.command import demo
from shortlist.engine.errors import Refused
from shortlist.engine.store import trouble

app = typer.Typer(
    help="A recruiting screen in which everyone hears within three days.",
    no_args_is_help=True,
    add_completion=False,
    # They would print the values of variables, and so names and CVs.
    pretty_exceptions_enable=False,
)


def _panel(name: str, *commands: Callable[..., None]) -> None:
    for command in commands:
        app.command(command.__name__.rstrip("_").replace("_", "-"), rich_help_panel=name)(command)


_panel("Run", demo, running.serve, running.api, running.worker)
_panel("Set up", importing.import_, read.read, trial.try_)
_panel("Review", reviewing.queue, reviewing.verdict, reviewing.undo, reviewing.retry, asking.ask)
_panel("Operate", operating.find, operating.status, operating.resume, doctor.doctor)
_panel("Operate", backup.backup, backup.restore, backup.adopt_key)
_panel("Privacy", privacy.erase, privacy.export, privacy.hold, privacy.holds, privacy.receipts)
app.add_typer(roles.app, name="role", rich_help_panel="Set up")
app.add_typer(mail.app, name="mail", rich_help_panel="Operate")
app.add_typer(reviewers.app, name="reviewer", rich_help_panel="Set up")


@app.command(
    rich_help_panel="The other side",
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def seek(context: typer.Context) -> None:
    """Search for a job: find postings each morning, and score them against your CV."""
    # Imported here, so that the screen's processes carry none of it.
    from cli.seek.main import app

    app(context.args, prog_name="shortlist seek")


def main() -> None:
    try:
        load_env(Path(".env"))
        app(prog_name="shortlist")
    except Refused as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(trouble.advice(error))
    except DatabaseError as error:
        if not getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
            raise
        sys.exit("The database is damaged. Run `shortlist restore` on a backup.")
    except OSError as error:
        if error.filename is None:
            raise
        sys.exit(f"Cannot use {error.filename}: {error.strerror}.")


def load_env(file: Path) -> None:
    """A line that was skipped would leave its setting's default in force."""
    try:
        text = file.read_text("utf-8-sig")
    except (FileNotFoundError, IsADirectoryError):
        return
    except (UnicodeDecodeError, PermissionError):
        raise Refused(
            "Cannot read .env. Check that you may, and that it is saved as UTF-8."
        ) from None
    for line in parse_stream(StringIO(text)):
        if line.error:
            number = line.original.line + line.original.string.rstrip().count("\n")
            raise Refused(
                f"Line {number} of .env cannot be read. Write NAME=value, with quotes around the "
                "whole value or none of it."
            )
    load_dotenv(stream=StringIO(text), interpolate=False)
