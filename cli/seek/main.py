"""The `shortlist seek` command."""

import os
from collections.abc import Callable

import typer

from cli.seek import asking, data, filling, postings, pursuing, running, searching
from cli.seek.demo.command import demo

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def seek() -> None:
    """Search for a job: find and score postings each morning, and apply once you approve."""
    if not os.environ.get("SHORTLIST_DATA_DIR"):
        os.environ["SHORTLIST_DATA_DIR"] = "shortlist-seek-data"


_PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    "Start": (demo, running.serve, running.link, searching.example, searching.start),
    "Sweep": (searching.sweep, searching.status, searching.pause, searching.resume),
    "Postings": (postings.list_, postings.show, postings.add, postings.read, asking.ask),
    "Apply": (pursuing.pursue, pursuing.edit, pursuing.approve, pursuing.skip),
    "Send it yourself": (filling.fill, pursuing.files),
    "Track": (pursuing.applications, pursuing.mark, pursuing.record),
    "Your data": (data.export, data.forget, data.backup, data.restore, data.doctor),
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(command)
