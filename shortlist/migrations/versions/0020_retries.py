"""Stores when a score is next tried, how often a state was read, and the workflows' version."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("thread", sa.Column("retry_score_at", sa.DateTime(timezone=True)))
    op.add_column(
        "thread", sa.Column("states_read", sa.Integer(), nullable=False, server_default="0")
    )
    version = sa.Column("workflow_version", sa.Integer(), nullable=False, server_default="1")
    op.add_column("installation", version)
    op.drop_column("provider", "tried")
