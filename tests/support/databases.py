"""A new database for each test, without the cost of a new one."""

import secrets
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
from sqlalchemy import event

from shortlist import migrations
from shortlist.engine import installation
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database

_COMPILED = {}


def prepare(database):
    """Migrating, and compiling the same SQL again, would take longer than most tests do."""
    dialect = (_copy_file if database.is_sqlite else _copy_template)(database.url)
    if dialect is None:
        migrations.migrate(database)
        return

    @event.listens_for(database.engine, "engine_connect")
    def share_compiled_sql(connection):
        connection.dialect = dialect  # It is part of each statement's key.
        connection.execution_options(compiled_cache=_COMPILED)

    with database.write() as tx:
        installation.row(tx).name = secrets.token_hex(3)


def _copy_file(url):
    """Returns the dialect of the original, or None if the test has filled the database itself."""
    if (file := Path(url.database)).exists():
        return None
    migrated, dialect = _migrated_file()
    file.write_bytes(migrated)
    return dialect


def _copy_template(url):
    """As `_copy_file`, for PostgreSQL."""
    with _connect(url) as connection:
        if connection.execute("SELECT to_regclass('alembic_version')").fetchone()[0]:
            return None
    dialect = _migrated_template(server := url.set(database="postgres"))
    with _connect(server) as connection:
        connection.execute(f"DROP DATABASE {url.database} WITH (FORCE)")
        connection.execute(f"CREATE DATABASE {url.database} TEMPLATE migrated")
    return dialect


@cache
def _migrated_file():
    with TemporaryDirectory() as folder:
        database = _migrated(folder, None)
        return Path(database.url.database).read_bytes(), database.engine.dialect


@cache
def _migrated_template(server):
    with _connect(server) as connection:
        connection.execute("CREATE DATABASE migrated")
    with TemporaryDirectory() as folder:
        return _migrated(folder, str(server.set(database="migrated"))).engine.dialect


def _migrated(folder, url):
    with closing(Database(Settings(data_dir=folder, database_url=url))) as database:
        migrations.migrate(database)
    return database


def _connect(url):
    return psycopg.connect(str(url.set(drivername="postgresql")), autocommit=True)
