"""Which schema a database has, and bringing it up to this release's."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from shortlist.engine.errors import Refused

_MIGRATIONS = Path(__file__).parents[2] / "migrations"
# A migration's file name starts with its revision.
LATEST = max(file.name.partition("_")[0] for file in _MIGRATIONS.glob("versions/[0-9]*.py"))


class NewerSchema(Refused):
    pass


def is_latest(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    return bool(connection.scalar(text("SELECT version_num FROM alembic_version")) == LATEST)


def upgrade(connection: Connection) -> None:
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
