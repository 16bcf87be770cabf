"""Adds the record of what each address for notifications has been told."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "notification",
        sa.Column("status", sa.String(32), nullable=False),
        sa.Column("problem", sa.String()),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("claim", sa.String()),
        sa.Column("in_doubt_since", sa.DateTime(timezone=True)),
        sa.Column("put_off_since", sa.DateTime(timezone=True)),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("settled_at", sa.DateTime(timezone=True)),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("news", sa.String(), nullable=False),
        sa.Column("noticed_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("address", "news"),
    )
