"""Brings a database up to this release's schema, which the engine and both sides share."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, inspect, text

from shortlist.engine.errors import Refused
from shortlist.engine.store import sqlite
from shortlist.engine.store.database import Database

_VERSIONS = Path(__file__).parent / "versions"
_LOCK = 0x53484F52  # Any number, as long as every process uses the same.
# A migration's file name starts with its revision.
LATEST = max(file.name.partition("_")[0] for file in _VERSIONS.glob("[0-9]*.py"))


class NewerSchema(Refused):
    pass


def revision_of(connection: Connection) -> str | None:
    """None for a database that is empty."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def is_latest(connection: Connection) -> bool:
    return revision_of(connection) == LATEST


def migrate(database: Database, first: Callable[[Database], object] = lambda _: None) -> None:
    """`first` is called before a database of an earlier release is changed."""
    with database.engine.connect() as connection:
        if is_latest(connection):
            return
    with FileLock(database.settings.folder / "migrate.lock"):
        with database.engine.connect() as connection:
            revision = revision_of(connection)
        if revision and revision < LATEST and any(_VERSIONS.glob(f"{revision}_*.py")):
            first(database)
        create(database, "head")


def create(database: Database, revision: str) -> None:
    """Brings a database to this revision. Only one that nothing else has open needs no lock."""
    with database.engine.begin() as connection:
        if database.is_sqlite:
            sqlite.begin(connection, writes=True)
        else:
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_LOCK})"))
        _upgrade(connection, revision)


def _upgrade(connection: Connection, revision: str) -> None:
    # Imported here, since Alembic would cost every process 10 MB and is seldom needed.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "shortlist:migrations")
    try:
        command.upgrade(config, revision)
    except CommandError:
        raise NewerSchema(
            "A newer version of Shortlist has migrated this database. Upgrade Shortlist here too."
        ) from None
