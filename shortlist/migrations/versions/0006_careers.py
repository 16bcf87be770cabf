"""Keeps answers to questions with their files, sources, the company's look, and errands."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for table in ("thread", "submission"):
        answers = sa.Column("question_answers", sa.JSON(), nullable=False, server_default="[]")
        op.add_column(table, answers)
    op.add_column("thread", sa.Column("source", sa.String()))
    op.create_table(
        "attachment",
        sa.Column("application_id", sa.String(), primary_key=True),
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["application_id"], ["thread.id"], ondelete="CASCADE"),
    )
    op.create_index("ix_attachment_application_id", "attachment", ["application_id"])
    words = ("name", "colour", "site", "privacy_notice", "logo_version")
    company = op.create_table(
        "company",
        sa.Column("id", sa.Integer(), primary_key=True),
        *(sa.Column(name, sa.String(), nullable=False) for name in words),
        sa.Column("logo", sa.LargeBinary()),
    )
    op.bulk_insert(company, [{"id": 1, **dict.fromkeys(words, "")}])
    op.create_table(
        "errand",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("purpose", sa.String(32), nullable=False),
        sa.Column("reviewer_id", sa.String(), nullable=False),
        sa.Column("role", sa.String()),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("editor", sa.JSON(), nullable=False),
        sa.Column("given", sa.JSON(), nullable=False),
        sa.Column("begun", sa.Boolean(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=False),
        sa.Column("problem", sa.String()),
        sa.Column("kept_until", sa.DateTime(timezone=True)),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("unaccounted_usd", sa.Float(), nullable=False),
        sa.Column("cost_usd", sa.Float(), nullable=False),
        sa.Column("tokens_in", sa.Integer(), nullable=False),
        sa.Column("tokens_out", sa.Integer(), nullable=False),
    )
    op.create_table(
        "errand_file",
        sa.Column("errand_id", sa.String(), primary_key=True),
        sa.Column("position", sa.Integer(), primary_key=True),
        sa.Column("filename", sa.String(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["errand_id"], ["errand.id"], ondelete="CASCADE"),
    )
