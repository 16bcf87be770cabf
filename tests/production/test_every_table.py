"""Backup and erasure meet a row in every table, even in one that no other test fills."""

from contextlib import suppress
from datetime import UTC, date, datetime

import pytest
from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Enum, insert, select

from shortlist import backups
from shortlist.engine.store.columns import Document
from shortlist.hiring.applications import rows
from shortlist.hiring.privacy import erasure
from shortlist.tables import every_table

NOW = datetime(2027, 1, 4, 9, 30, 1, 250, UTC)
PLAIN = {int: 7, float: 0.5, bool: True, bytes: b"\0\xff", date: NOW.date(), datetime: NOW}
# The first that has a column's shape is taken.
DOCUMENTS = [
    *([], {}, None, "Zoë", {"title": "Developer"}),
    dict.fromkeys(("key", "message_id", "sender", "subject", "text"), "Zoë"),
    {"person": {"name": "Zoë", "email": "zoe@example.com", "cv": "cv.txt"}},
    {"lines": [], "masked": [], "wants": {}},
]


def sample(connection, column, address):
    if column.foreign_keys:
        return connection.scalar(select(next(iter(column.foreign_keys)).column))
    if isinstance(column.type, Enum):
        return column.type.enums[0]
    if isinstance(column.type, Document):
        for document in DOCUMENTS:
            with suppress(ValidationError):
                return TypeAdapter(column.type.shape).validate_python(document)
        pytest.fail(f"Add a document that fits {column}.")
    with suppress(NotImplementedError, KeyError):
        return PLAIN[getattr(column.type, "impl", column.type).python_type]
    return address


@pytest.fixture
def address(desk):
    """That of the one applicant. Each table that they left empty gets a row that names them."""
    address = desk.row(desk.apply()).email
    with desk.database.write() as tx:
        connection = tx.connection()
        for table in every_table():
            if not connection.execute(select(table)).first():
                row = {column.name: sample(connection, column, address) for column in table.c}
                connection.execute(insert(table), row)
    return address


def rows_of(database):
    with database.read() as tx:
        found = {one.name: tx.connection().execute(select(one)).all() for one in every_table()}
    return {name: sorted(map(repr, some)) for name, some in found.items()}


@pytest.mark.both_engines
def test_a_backup_gives_back_every_row(desk, address, tmp_path):
    before = rows_of(desk.database)
    backups.take(desk.database, file := tmp_path / "copy.db")

    with (
        backups.opened(desk.database.settings, file) as (copy, _),
        copy.read() as source,
        desk.database.write() as target,
    ):
        backups.replace_rows(source.connection(), target.connection())

    assert all(before.values()) and rows_of(desk.database) == before


@pytest.mark.both_engines
def test_erasure_empties_every_table_that_it_lists(desk, address):
    id = desk.ask(lambda tx: tx.exec(select(rows.ID)).one()[0])

    desk.do(erasure.erase_address, address, by="Rita Reviewer")

    left = {name: str(found) for name, found in rows_of(desk.database).items() if found}
    listed = {*erasure.ERASED_BY_APPLICATION, *erasure.ERASED_BY_MENTION}
    listed |= set(erasure.ERASED_BY_ADDRESS)
    # The role and the erasure have events too. A trial is erased by its CVs, and this has none.
    assert left.keys() & listed == {"event", "errand", "errand_file"}
    assert {name for name in left if id in left[name]} == {"tombstone", *erasure.ERASED_LATER}
