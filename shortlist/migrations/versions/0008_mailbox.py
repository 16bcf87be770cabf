"""Adds the mailbox: how far it is read, replies, and CVs that wait to be confirmed."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_INSTANT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "mailbox",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("connected_at", _INSTANT, nullable=False),
        sa.Column("uid_validity", sa.String(), nullable=False),
        sa.Column("last_uid", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "taken_message",
        sa.Column("key", sa.String(), primary_key=True),
        sa.Column("at", _INSTANT, nullable=False),
        sa.Column("set_aside", sa.String()),
    )
    _index_where("ix_taken_message_set_aside", "taken_message", "set_aside IS NOT NULL")
    thread = sa.ForeignKey("thread.id", ondelete="CASCADE")
    op.create_table(
        "reply",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("application_id", sa.String(), thread, nullable=False, index=True),
        sa.Column("at", _INSTANT, nullable=False),
        sa.Column("note", sa.JSON(), nullable=False),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.Column("read_at", _INSTANT),
        sa.Column("read_by", sa.String()),
    )
    _index_where("ix_reply_unread", "reply", "read_at IS NULL")
    op.create_table(
        "arrival",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("batch", sa.String(), nullable=False, index=True),
        sa.Column("role", sa.String(), sa.ForeignKey("role.slug"), index=True),
        sa.Column("at", _INSTANT, nullable=False),
        sa.Column("filename", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False, index=True),
        sa.Column("refusal", sa.String()),
        sa.Column("note", sa.JSON()),
        sa.Column("name", sa.String()),
        sa.Column("email", sa.String()),
        sa.Column("read", sa.Boolean(), nullable=False),
        sa.Column("lines", sa.JSON(), nullable=False),
        sa.Column("hidden", sa.String(), nullable=False),
        sa.Column("problem", sa.String()),
        sa.Column("by_ocr", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "arrival_file",
        sa.Column(
            "id", sa.String(), sa.ForeignKey("arrival.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.execute(
        """
        INSERT INTO provider (name, code, reason, streak, suspects, tried, probes, owes_waking)
        VALUES ('mailbox', '', '', '[]', '[]', '[]', 0, false)
        """
    )


def _index_where(name: str, table: str, condition: str) -> None:
    where = sa.text(condition)
    op.create_index(name, table, ["at"], sqlite_where=where, postgresql_where=where)
