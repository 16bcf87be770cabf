"""A new database for each test, without the cost of a new one."""

import secrets
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import event

from shortlist.engine import installation
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database


def prepare(database):
    """Migrating, and compiling the same SQL again, would take longer than most tests do."""
    if not database.is_sqlite or (file := Path(database.url.database)).exists():
        database.migrate()
        return
    migrated, dialect, compiled = _shared()
    file.write_bytes(migrated)

    @event.listens_for(database.engine, "engine_connect")
    def share_compiled_sql(connection):
        connection.dialect = dialect  # It is part of each statement's key.
        connection.execution_options(compiled_cache=compiled)

    with database.write() as tx:
        installation.row(tx).name = secrets.token_hex(3)


@cache
def _shared():
    with TemporaryDirectory() as folder:
        with closing(Database(Settings(data_dir=folder, database_url=None))) as database:
            database.migrate()
        return Path(database.url.database).read_bytes(), database.engine.dialect, {}
