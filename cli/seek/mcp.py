"""Implements `seek mcp`, and `seek token` for a client that connects over HTTP."""

from typing import Annotated

import typer

from cli import wiring
from cli.mcp import ReadOnly, existing_settings, serve
from cli.output import instant, say, table
from cli.seek import running
from shortlist.engine import tokens
from shortlist.engine.errors import Refused
from shortlist.seeking.asking.toolbox import TOOLBOX
from shortlist.seeking.search import starting


def mcp(read_only: ReadOnly = False) -> None:
    """Serve Ask's tools to an MCP client, over standard input and output."""
    with wiring.database(existing_settings(), search=True) as database:
        with database.write() as tx:
            user = starting.owner(tx)
        serve(database, TOOLBOX, user.id, read_only)


def token(
    name: Annotated[str | None, typer.Argument(help="With none, lists your tokens.")] = None,
    read_only: ReadOnly = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="End the token of this name.")] = False,
) -> None:
    """Make, list or revoke the tokens with which an assistant uses /mcp."""
    if name is None and (read_only or revoke):
        raise Refused("Give the token's name.")
    with running.database() as database, database.write() as tx:
        user = starting.owner(tx)
        tx.flush()
        found = tokens.of(tx, user.id)
        if name is not None and revoke:
            tx.delete(tokens.named(tx, user.id, name))
        elif name is not None:
            secret = tokens.make(tx, user.id, name, read_only=read_only, assistant=True)
    if name is None:
        rows = [(t.name, "yes" if t.read_only else "no", instant(t.made_at)) for t in found]
        table(["Name", "Read-only", "Made"], rows)
    elif revoke:
        say(f"The token “{name.strip()}” no longer works.")
    else:
        say(f"This token is for {database.settings.public_url}/mcp. It is shown only now:")
        say(secret)
