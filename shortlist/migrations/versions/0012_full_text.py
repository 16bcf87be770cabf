"""Adds full-text search, and indexes the CVs and notes that are already there."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from shortlist.hiring.search.words import indexed

revision = "0012"
down_revision = "0011"

_SQLITE = (
    """CREATE VIRTUAL TABLE passage_index USING fts5(
        words, content=passage, content_rowid=id, detail=none, columnsize=0,
        tokenize="ascii tokenchars '+#'"
    )""",
    """CREATE TRIGGER passage_added AFTER INSERT ON passage BEGIN
        INSERT INTO passage_index (rowid, words) VALUES (new.id, new.words);
    END""",
    """CREATE TRIGGER passage_deleted AFTER DELETE ON passage BEGIN
        INSERT INTO passage_index (passage_index, rowid, words)
        VALUES ('delete', old.id, old.words);
    END""",
)
_POSTGRESQL = (
    """CREATE INDEX passage_index ON passage
    USING gin (array_to_tsvector(string_to_array(words, ' '))) WITH (fastupdate = off)""",
)
_CVS = sa.text(
    "SELECT cv.id, cv.lines FROM thread JOIN cv ON cv.id = thread.cv_id "
    "WHERE thread.id = :id AND cv.read"
).columns(lines=sa.JSON)
_NOTES = sa.text(
    """SELECT detail, "by" FROM event WHERE application_id = :id AND detail <> ''
    AND kind IN ('note', 'invite', 'advance', 'decline', 'hire') ORDER BY id"""
)


def upgrade() -> None:
    passage = op.create_table(
        "passage",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "application_id",
            sa.String(),
            sa.ForeignKey("thread.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("words", sa.String(), nullable=False),
        sa.Column("cv_id", sa.String()),
        sa.Column("note", sa.String()),
        sa.Column("by", sa.String()),
    )
    op.create_index("ix_thread_names", "thread", ["applied_at", "name_key", "email_key", "role"])
    connection = op.get_bind()
    for statement in _SQLITE if connection.dialect.name == "sqlite" else _POSTGRESQL:
        op.execute(statement)
    for id in connection.scalars(sa.text("SELECT id FROM thread ORDER BY applied_at")).all():
        for values in _passages(connection, id):
            connection.execute(passage.insert(), values | {"application_id": id})


def _passages(connection: sa.Connection, id: str) -> Iterator[dict[str, Any]]:
    for cv in connection.execute(_CVS, {"id": id}).all():
        yield {"words": indexed(cv.lines), "cv_id": cv.id}
    for note, by in connection.execute(_NOTES, {"id": id}).all():
        yield {"words": indexed([note]), "note": note, "by": by}
