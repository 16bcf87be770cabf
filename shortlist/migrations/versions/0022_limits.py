"""Stores how a posting stands with the limits, and has every posting read and checked again."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"

_ALL_BUT_THE_COMPANY = (
    '["titles", "not_titles", "places", "workplace", "pay_at_least", "posted_within"]'
)


def upgrade() -> None:
    unknown = sa.Column("unknown_limits", sa.Integer(), nullable=False, server_default="0")
    op.add_column("posting", unknown)
    op.add_column("pursuit", sa.Column("waived", sa.JSON(), nullable=False, server_default="[]"))
    op.execute(
        f"UPDATE pursuit SET waived = '{_ALL_BUT_THE_COMPANY}' "
        "WHERE posting_id IN (SELECT id FROM posting WHERE by_hand)"
    )
    op.execute("UPDATE posting SET filtered_for = ''")
    # A source that answered "not changed" would never have the pay in its texts read.
    op.execute("UPDATE source SET validators = NULL")
