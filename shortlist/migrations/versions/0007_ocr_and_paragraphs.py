"""Keeps whether a CV was read by OCR, and the personal paragraph of a verdict's mail."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("cv", sa.Column("by_ocr", sa.Boolean()))
    op.add_column("verdict", sa.Column("paragraph", sa.String()))
