"""The `shortlist` command."""

import sys
from collections.abc import Callable

import typer
from dotenv import load_dotenv
from sqlalchemy.exc import OperationalError

from cli import (
    asking,
    backup,
    doctor,
    importing,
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
from shortlist.errors import Refused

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
app.add_typer(reviewers.app, name="reviewer", rich_help_panel="Set up")


def main() -> None:
    try:
        load_dotenv(".env", interpolate=False, encoding="utf-8-sig")
    except (UnicodeDecodeError, PermissionError):
        sys.exit("Cannot read .env. Check that you may, and that it is saved as UTF-8.")
    try:
        app(prog_name="shortlist")
    except Refused as error:
        sys.exit(str(error))
    except OperationalError:
        sys.exit("The database does not answer. Check SHORTLIST_DATABASE_URL.")
    except OSError as error:
        if error.filename is None:
            raise
        sys.exit(f"Cannot use {error.filename}: {error.strerror}.")
