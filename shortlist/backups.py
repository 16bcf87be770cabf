"""A backup is one SQLite file, whichever engine it came from, so it restores to either."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import SecretStr
from sqlalchemy import (
    JSON,
    Connection,
    DateTime,
    Dialect,
    LargeBinary,
    MetaData,
    RowMapping,
    Table,
    Text,
    TypeDecorator,
    cast,
    delete,
    func,
    insert,
    select,
)
from sqlalchemy.exc import OperationalError
from sqlmodel import col

from shortlist import migrations
from shortlist.engine import installation, signing
from shortlist.engine.erasures import Tombstone
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.engine.store import erasure_list
from shortlist.engine.store.database import Database

_ROWS_AT_ONCE = 200
_FILES_AT_ONCE = 5


@dataclass(frozen=True)
class Label:
    taken_at: datetime
    key_check: str
    generated_key: str | None  # A key from the environment is the operator's to keep.


def take(database: Database, file: Path) -> Label:
    """One moment's rows, while the installation runs. The file appears only once it is whole.

    It has the database's own schema, so one from before a migration opens in that release too.
    """
    settings = database.settings
    with TemporaryDirectory(prefix=".backup-", dir=file.parent) as folder:
        draft = Path(folder) / "backup.db"
        draft.touch(mode=0o600)
        with closing(_open(settings, draft)) as copy:
            with database.engine.connect() as connection:
                revision = migrations.revision_of(connection)
            migrations.create(copy, revision or migrations.LATEST)
            with database.read() as source, copy.write() as target:
                if migrations.revision_of(source.connection()) != revision:
                    raise Refused("The database was migrated just now. Try again.")
                tables = None if revision == migrations.LATEST else _tables_of(target.connection())
                replace_rows(source.connection(), target.connection(), tables)
                generated_key = None if settings.secret_key else settings.signing_key
                label = Label(source.now, signing.key_check(settings), generated_key)
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")
            connection.execute("CREATE TABLE backup (taken_at, key_check, generated_key)")
            values = (label.taken_at.isoformat(), *astuple(label)[1:])
            connection.execute("INSERT INTO backup VALUES (?, ?, ?)", values)
        draft.replace(file)
    return label


def check(file: Path) -> None:
    """Reads every page as a restore does, and sees that no row lacks one that it refers to."""
    _read_label(file)
    with closing(sqlite3.connect(file)) as connection:
        if connection.execute("PRAGMA foreign_key_check").fetchone():
            raise Refused("The backup lacks some rows.")


@contextmanager
def as_refusal(file: Path) -> Iterator[None]:
    """For the errors of a disk that is full, missing or not ours."""
    try:
        yield
    except OSError as error:
        raise Refused(f"Cannot write {file}: {error.strerror}.") from None
    except (OperationalError, sqlite3.OperationalError) as error:
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise Refused(f"Cannot write {file}: {cause}.") from None
        raise


def complete_erasure_list(database: Database) -> None:
    """With what other hosts erased."""
    with database.read() as tx:
        name, keys = installation.row(tx).name, set(tx.scalars(select(col(Tombstone.key))))
    erasure_list.complete(database.settings, name, keys)


@contextmanager
def opened(settings: Settings, file: Path) -> Iterator[tuple[Database, Label]]:
    """A copy of the backup, checked and brought up to this release's schema."""
    with TemporaryDirectory(prefix=".restore-", dir=settings.folder) as folder:
        copy = shutil.copyfile(file, Path(folder) / "backup.db")
        label = _read_label(copy)
        with closing(_open(settings, copy)) as database:
            try:
                migrations.migrate(database)
            except migrations.NewerSchema:
                raise Refused(
                    "A newer version of Shortlist made this backup. Upgrade, then restore."
                ) from None
            yield database, label


def replace_rows(source: Connection, target: Connection, tables: list[Table] | None = None) -> None:
    # Imported here and below, so that a server loads the other side only to make a backup.
    from shortlist.tables import every_table

    parents_first = tables or every_table()
    for table in reversed(parents_first):
        target.execute(delete(table))
    for table in parents_first:
        has_files = any(isinstance(one.type, LargeBinary) and not one.nullable for one in table.c)
        at_once = _FILES_AT_ONCE if has_files else _ROWS_AT_ONCE
        found = source.execute(select(table).execution_options(yield_per=at_once))
        for some in found.mappings().partitions():
            target.execute(insert(table), [_without_link(table, row) for row in some])
        if target.dialect.name == "postgresql" and (id := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, id.name)
            target.execute(select(func.setval(sequence, func.max(id))))


class _JsonText(TypeDecorator[str]):
    """JSON as it is stored, so that its null and SQL's stay apart."""

    impl = Text
    cache_ok = True

    def column_expression(self, column: Any) -> Any:
        return cast(column, Text)


class _Instant(TypeDecorator[datetime]):
    """PostgreSQL answers in its own time zone, and SQLite keeps none."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC) if value and value.tzinfo else value


def _tables_of(connection: Connection) -> list[Table]:
    """Those of an earlier schema, which the models no longer describe. Parents first."""
    from shortlist.tables import is_modelled

    found = MetaData()
    found.reflect(connection, only=lambda name, _: is_modelled(name) and name != "alembic_version")
    for column in (column for table in found.tables.values() for column in table.c):
        if isinstance(column.type, JSON):
            column.type = _JsonText()
        elif isinstance(column.type, DateTime):
            column.type = _Instant()
    return found.sorted_tables


def _without_link(table: Table, row: RowMapping) -> dict[str, Any]:
    """A sign-in mail that is leaving holds a link that works. It is written anew if need be."""
    holds_a_link = table.name == "mail" and row["kind"] == "sign_in"
    return {**row, "message": None} if holds_a_link else dict(row)


def _read_label(file: Path) -> Label:
    try:
        with closing(sqlite3.connect(file)) as connection:
            is_whole = connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            label = connection.execute("SELECT * FROM backup").fetchone()
    except sqlite3.DatabaseError:
        is_whole = False
    if not is_whole or label is None:
        raise Refused("This file is damaged, or `shortlist backup` did not make it.")
    return Label(datetime.fromisoformat(label[0]), *label[1:])


def _open(settings: Settings, file: Path) -> Database:
    url = SecretStr(f"sqlite:///{file.resolve()}".replace("%", "%25").replace("?", "%3F"))
    return Database(settings.model_copy(update={"database_url": url}))
