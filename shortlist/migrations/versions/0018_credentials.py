"""Stores the hashes of sign-in links and sessions, which were signed with the secret key."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.create_table(
        "credential",
        sa.Column("secret_hash", sa.String(), primary_key=True),
        sa.Column("reviewer_id", sa.String(), sa.ForeignKey("reviewer.id"), nullable=False),
        sa.Column("nonce", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
    )
    op.create_index("ix_credential_reviewer_id", "credential", ["reviewer_id"])
