"""Keeps what an undo must restore, and stops offering to resend mail that another replaced."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("verdict", sa.Column("displaced_id", sa.Integer()))
    op.add_column(
        "role", sa.Column("earlier_fills", sa.JSON(), nullable=False, server_default="[]")
    )
    op.execute(
        """
        UPDATE mail SET dealt_with = true WHERE EXISTS (
            SELECT 1 FROM mail AS later
            WHERE later.application_id = mail.application_id AND later.kind = mail.kind
                AND coalesce(later.reviewer_id, '') = coalesce(mail.reviewer_id, '')
                AND later.position > mail.position
        )
        """
    )
