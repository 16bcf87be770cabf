"""`shortlist mcp`, and what `seek mcp` shares with it."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from cli import collect_as_a_server, wiring
from shortlist.engine.conversation.toolbox import Caller, Toolbox
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.engine.store.columns import new_id
from shortlist.engine.store.database import Database
from shortlist.hiring.asking.toolbox import TOOLBOX
from shortlist.hiring.team.access import Right

ReadOnly = Annotated[bool, typer.Option("--read-only", help="It can look, but not propose.")]


def mcp(reviewer: wiring.As = None, read_only: ReadOnly = False) -> None:
    """Serve Ask's tools to an MCP client, over standard input and output."""
    with wiring.database(existing_settings()) as database:
        with database.read() as tx:
            person = wiring.acting(tx, reviewer, Right.READ)
        serve(database, TOOLBOX, person.id, read_only)


def existing_settings() -> Settings:
    """A client starts the command in a folder of its own, where a new database would be useless."""
    chosen = wiring.settings()
    if chosen.database_url is None and not (chosen.data_dir / "shortlist.db").exists():
        raise Refused(
            f"Shortlist has no database in {Path.cwd() / chosen.data_dir}. Start this command in "
            "the folder where you run `serve`, or set SHORTLIST_DATA_DIR."
        )
    return chosen


def serve(
    database: Database, toolbox: Toolbox[Any, Any], reviewer_id: str, read_only: bool
) -> None:
    from api.engine import mcp_server

    server = mcp_server.build(database, toolbox, Caller(reviewer_id, new_id(), read_only))
    collect_as_a_server()
    with suppress(KeyboardInterrupt):
        asyncio.run(mcp_server.serve_stdio(server))
