"""Indexes the corrections of addresses."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    only = sa.text("kind = 'address_corrected'")
    op.create_index(
        "ix_event_corrections", "event", ["kind"], sqlite_where=only, postgresql_where=only
    )
