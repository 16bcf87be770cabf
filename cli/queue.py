"""`queue`. It is apart from the commands that decide, so that it starts without their code."""

from typing import Annotated

import typer

from cli import wiring
from cli.output import AsJson, instant, say, say_json, table
from shortlist.hiring.review import listing


def queue(
    role: Annotated[str | None, typer.Argument(help="Only this role.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000)] = 200,
    as_json: AsJson = False,
    reviewer: wiring.SeenBy = None,
) -> None:
    """List who waits for a verdict, most urgent first."""
    with wiring.reading(reviewer) as tx:
        waiting = listing.queue(tx, role, limit)
    if as_json:
        say_json(waiting)
    elif waiting:
        table(
            ["Id", "Revision", "Name", "Role", "Route", "Why", "Promised by"],
            [
                (a.id, a.revision, a.name, a.role, a.route, a.reason, instant(a.next_deadline))
                for a in waiting
            ],
        )
    else:
        say("Nobody is waiting.")
