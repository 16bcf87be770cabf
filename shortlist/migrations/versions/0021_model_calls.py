"""Gathers what the model has cost into one table."""

from itertools import product

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"

_COSTS = "unaccounted_usd, cost_usd, tokens_in, tokens_out"
# Each gives the new table's columns, in order.
_CALLS = (
    f"id, 'score', application_id, paid_by_version, role, scorer, at, finished, {_COSTS} "
    "FROM scoring_call",
    f"id, 'draft_job', id, 0, role, '', at, finished, {_COSTS} FROM errand "
    "WHERE cost_usd + unaccounted_usd > 0",
    "id, CASE posting_id WHEN '' THEN 'question' ELSE 'posting' END, posting_id, NULL, NULL, "
    f"scorer, at, finished, {_COSTS} FROM fit_call",
    "id || '/' || number, 'question', id, number, role, '', asked_at, TRUE, "
    "CASE WHEN unaccounted_calls > 0 THEN turn.cost_usd ELSE 0 END, "
    "CASE WHEN unaccounted_calls > 0 THEN 0 ELSE turn.cost_usd END, tokens_in, tokens_out "
    "FROM turn JOIN conversation ON id = conversation_id",
)
# Running totals also counted rows that have since been deleted. Each gives the first five columns,
# then the total, its table, and those of the new rows that it has counted already.
_TOTALS = (
    ("id, 'question', id, NULL, role", "cost_usd", "conversation", "subject_id = t.id"),
    (
        "'asked/' || slug, 'question', NULL, NULL, slug",
        "asking_cost_usd",
        "role",
        "role = slug AND purpose = 'question'",
    ),
    (
        "'erased/' || role || '/' || version, 'score', NULL, version, role",
        "erased_cost_usd",
        "rubric_version",
        "FALSE",
    ),
    (
        "'erased/' || slug, 'score', NULL, NULL, slug",
        "erased_cost_usd",
        "role",
        "role = slug AND purpose = 'score' AND subject_id IS NULL",
    ),
)
_DROPPED = {
    "scoring_call": f"role, finished, {_COSTS}",
    "errand": _COSTS,
    "turn, search_turn": "unaccounted_calls, cost_usd, tokens_in, tokens_out",
    "conversation, search_conversation": "cost_usd",
    "role, rubric_version": "erased_cost_usd",
    "role": "asking_cost_usd",
}


def upgrade() -> None:
    op.create_table(
        "model_call",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("purpose", sa.String(32), nullable=False),
        sa.Column("subject_id", sa.String(), index=True),
        sa.Column("part", sa.Integer()),
        sa.Column("role", sa.String(), index=True),
        sa.Column("scorer", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        *(sa.Column(name, sa.Float(), nullable=False) for name in ("unaccounted_usd", "cost_usd")),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("tokens_in", "tokens_out")),
    )
    for calls in _CALLS:
        op.execute(f"INSERT INTO model_call SELECT {calls}")
    for first, total, table, counted in _TOTALS:
        sums = "SELECT coalesce(sum(cost_usd + unaccounted_usd), 0) FROM model_call"
        rest = f"t.{total} - ({sums} WHERE {counted})"
        op.execute(
            f"INSERT INTO model_call SELECT {first}, '', CURRENT_TIMESTAMP, TRUE, 0, {rest}, 0, 0 "
            f"FROM {table} AS t WHERE {rest} > 1e-9"
        )
    op.drop_table("fit_call")
    op.drop_index("ix_scoring_call_role")
    for tables, columns in _DROPPED.items():
        for table, column in product(tables.split(", "), columns.split(", ")):
            op.drop_column(table, column)
