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

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Run": [demo, running.serve, running.api, running.worker],
    "Review": [reviewing.queue, reviewing.verdict, reviewing.undo, reviewing.retry, asking.ask],
    "Set up": [importing.import_],
    "Try a CV or a rubric": [read.read, trial.try_],
    "Operate": [operating.find, operating.status, operating.resume],
    "Look after it": [doctor.doctor, backup.backup, backup.restore, backup.adopt_key],
    "Privacy": [privacy.erase, privacy.export, privacy.hold, privacy.holds, privacy.receipts],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_").replace("_", "-"), rich_help_panel=panel)(command)
app.add_typer(roles.app, name="role", rich_help_panel="Set up")
app.add_typer(reviewers.app, name="reviewer", rich_help_panel="Set up")


def main() -> None:
    load_dotenv(".env", interpolate=False, encoding="utf-8-sig")
    try:
        app(prog_name="shortlist")
    except Refused as error:
        sys.exit(str(error))
    except OperationalError:
        sys.exit("The database does not answer. Check SHORTLIST_DATABASE_URL.")
