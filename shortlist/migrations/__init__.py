"""Brings a database up to this release's schema, which the engine and both sides share."""

from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, inspect, text

from shortlist.engine.errors import Refused
from shortlist.engine.store.database import Database

_VERSIONS = Path(__file__).parent / "versions"
_LOCK = 0x53484F52  # Any number, as long as every process uses the same.
# A migration's file name starts with its revision.
LATEST = max(file.name.partition("_")[0] for file in _VERSIONS.glob("[0-9]*.py"))


class NewerSchema(Refused):
    pass


def is_latest(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    return bool(connection.scalar(text("SELECT version_num FROM alembic_version")) == LATEST)


def migrate(database: Database) -> None:
    with database.engine.connect() as connection:
        if is_latest(connection):
            return
    writing = database.engine.execution_options(writes=True)
    with FileLock(database.settings.folder / "migrate.lock"), writing.begin() as connection:
        if not database.is_sqlite:
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_LOCK})"))
        _upgrade(connection)


def _upgrade(connection: Connection) -> None:
    # Imported here, since Alembic would cost every process 10 MB and is seldom needed.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "shortlist:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError:
        raise NewerSchema(
            "A newer version of Shortlist has migrated this database. Upgrade Shortlist here too."
        ) from None
