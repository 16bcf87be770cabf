"""Stores the words that each answer was given to, and takes back groundless proposals."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

_UNDECIDED = ("screening", "review", "expired")
_THREAD = sa.table(
    "thread",
    *map(sa.column, ("id", "role", "stage", "route", "revision", "score_id")),
    *(sa.column(name, sa.JSON) for name in ("answers", "asked", "rules", "flags")),
)
_SUBMISSION = sa.table("submission", sa.column("application_id"), sa.column("asked", sa.JSON))
_SCORE = sa.table("score", sa.column("id"), sa.column("route"))
_ROLE = sa.table("role", sa.column("slug"), sa.column("file", sa.JSON))


def upgrade() -> None:
    for table in ("thread", "submission"):
        op.add_column(table, sa.Column("asked", sa.JSON(), nullable=False, server_default="{}"))
    connection = op.get_bind()
    rules = {slug: file.get("rules", []) for slug, file in connection.execute(sa.select(_ROLE))}
    for thread in connection.execute(sa.select(_THREAD)).all():
        # What it was last screened against is the nearest that is left to what was asked.
        asked = {rule["key"]: rule["question"] for rule in [*rules[thread.role], *thread.rules]}
        kept = sa.update(_SUBMISSION).where(_SUBMISSION.c.application_id == thread.id)
        connection.execute(kept.values(asked=asked))
        values: dict[str, Any] = {
            "asked": {key: asked[key] for key in thread.answers if key in asked},
            "flags": [flag for flag in thread.flags if flag != "unticked"],
        }
        if thread.stage in _UNDECIDED and thread.score_id:
            values |= _corrected(thread, rules[thread.role], values["flags"])
        if "route" in values:
            score = sa.update(_SCORE).where(_SCORE.c.id == thread.score_id)
            connection.execute(score.values(route=values["route"]))
        connection.execute(sa.update(_THREAD).where(_THREAD.c.id == thread.id).values(values))


def _corrected(thread: Any, rules: list[dict[str, Any]], flags: list[str]) -> dict[str, Any]:
    """No proposal may rest on keywords, and no invite on an answer to a rule that has changed."""
    answered = {
        rule["key"]
        for rule in rules
        if rule["key"] in thread.answers
        and _kind(thread.answers[rule["key"]]) == _kind(rule.get("equals"))
    }
    values: dict[str, Any] = {}
    if "keyword_scorer" in flags:
        flags = [flag for flag in flags if flag != "near_threshold"]
    if is_outdated := len(answered) < min(len(rules), len(thread.answers)):
        flags = [*flags, "outdated_answer"]
        values["rules"] = [result for result in thread.rules if result["key"] in answered]
    is_groundless = "keyword_scorer" in flags or (is_outdated and thread.route == "invite")
    if is_groundless and thread.route != "review":
        # The new revision keeps a page that shows the old proposal from deciding.
        values |= {"route": "review", "revision": thread.revision + 1}
    return values | {"flags": flags}


def _kind(value: object) -> type:
    return type(value) if isinstance(value, bool | str) else float
