"""An index for finding a CV by its digest, which an import does for each row."""

from alembic import op

revision = "0033"
down_revision = "0032"


def upgrade() -> None:
    op.create_index(op.f("ix_cv_digest"), "cv", ["digest"])
