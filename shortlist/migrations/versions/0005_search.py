"""Adds the job search's tables, and says which side a database belongs to."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "fit_call",
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("unaccounted_usd", sa.Float(), nullable=False),
        sa.Column("cost_usd", sa.Float(), nullable=False),
        sa.Column("tokens_in", sa.Integer(), nullable=False),
        sa.Column("tokens_out", sa.Integer(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("posting_id", sa.String(), nullable=False),
        sa.Column("scorer", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "posting",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("words", sa.String(), nullable=False),
        sa.Column("posted_at", sa.DateTime(timezone=True)),
        sa.Column("source_id", sa.String()),
        sa.Column("origin", sa.JSON()),
        sa.Column("by_hand", sa.Boolean(), nullable=False),
        sa.Column("found_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("stage", sa.String(32), nullable=False),
        sa.Column("reason", sa.String()),
        sa.Column("ruled_out_by", sa.String()),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("filtered_for", sa.String(), nullable=False),
        sa.Column("rank", sa.Float()),
        sa.Column("chosen_in", sa.Integer()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("was_cut_off", sa.Boolean(), nullable=False),
        sa.Column("unscorable_for", sa.String()),
        sa.Column("fit", sa.JSON()),
        sa.Column("total", sa.Integer()),
        sa.Column("scored_at", sa.DateTime(timezone=True)),
        sa.Column("in_a_digest", sa.Boolean(), nullable=False),
        sa.Column("drop_text_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_posting_chosen_in", "posting", ["chosen_in"])
    op.create_index("ix_posting_drop_text_at", "posting", ["drop_text_at"])
    op.create_index("ix_posting_source_id", "posting", ["source_id"])
    op.create_index("ix_posting_stage", "posting", ["stage"])
    op.create_table(
        "search",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("file", sa.JSON(), nullable=False),
        sa.Column("profile", sa.JSON(), nullable=False),
        sa.Column("profile_version", sa.String(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("has_changed", sa.Boolean(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "source",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("kind", sa.String()),
        sa.Column("source", sa.JSON()),
        sa.Column("validators", sa.JSON()),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.Column("succeeded_at", sa.DateTime(timezone=True)),
        sa.Column("trouble", sa.String()),
        sa.Column("note", sa.String()),
        sa.Column("not_before", sa.DateTime(timezone=True)),
        sa.Column("finished_in", sa.Integer()),
        sa.Column("cursor", sa.JSON(), nullable=False),
        sa.Column("listed", sa.JSON(), nullable=False),
        sa.Column("malformed", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "sweep",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("profile_version", sa.String(), nullable=False),
        sa.Column("step", sa.String(32), nullable=False),
        sa.Column("began_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True)),
        sa.Column("retries_left", sa.Integer(), nullable=False),
        sa.Column("new", sa.Integer(), nullable=False),
        sa.Column("closed", sa.Integer(), nullable=False),
        sa.Column("chosen", sa.Integer(), nullable=False),
        sa.Column("scored", sa.Integer(), nullable=False),
        sa.Column("waits_for", sa.String()),
        sa.Column("stopped", sa.String()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "posting_identity",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("posting_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["posting_id"],
            ["posting.id"],
        ),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "posting_text",
        sa.Column("posting_id", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["posting_id"],
            ["posting.id"],
        ),
        sa.PrimaryKeyConstraint("posting_id"),
    )
    op.create_table(
        "search_cv",
        sa.Column("search_id", sa.String(), nullable=False),
        sa.Column("filename", sa.String(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["search_id"],
            ["search.id"],
        ),
        sa.PrimaryKeyConstraint("search_id"),
    )
    op.create_table(
        "sighting",
        sa.Column("source_id", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("identity", sa.String(), nullable=False),
        sa.Column("stamp", sa.String(), nullable=False),
        sa.Column("posting_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["posting_id"],
            ["posting.id"],
        ),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["source.id"],
        ),
        sa.PrimaryKeyConstraint("source_id", "key"),
    )
    op.create_index("ix_sighting_posting_id", "sighting", ["posting_id"])
    op.add_column("installation", sa.Column("is_a_search", sa.Boolean()))
