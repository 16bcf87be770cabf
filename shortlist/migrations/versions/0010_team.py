"""Gives each reviewer a kind and their roles. Everyone so far could do everything: an owner."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column(
        "reviewer", sa.Column("kind", sa.String(32), nullable=False, server_default="owner")
    )
    op.add_column("reviewer", sa.Column("roles", sa.JSON(), nullable=False, server_default="[]"))
