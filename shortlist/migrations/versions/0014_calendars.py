"""Adds hosts' calendars."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_INSTANT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "calendar",
        sa.Column("reviewer_id", sa.String(), sa.ForeignKey("reviewer.id"), primary_key=True),
        sa.Column("sealed_address", sa.String(), nullable=False),
        sa.Column("site", sa.String(), nullable=False),
        sa.Column("may_be_private", sa.Boolean(), nullable=False),
        sa.Column("busy", sa.JSON(), nullable=False),
        sa.Column("read_at", _INSTANT, nullable=False),
        sa.Column("problem", sa.String()),
    )
