"""Keeps which pages of a CV were scans that could not be read."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    for table in ("cv", "arrival"):
        pages = sa.Column("unread_pages", sa.JSON(), nullable=False, server_default="[]")
        op.add_column(table, pages)
