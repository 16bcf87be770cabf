"""Rewrites the messages of unanswered questions, which were stored in Anthropic's form."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    for name in ("turn", "search_turn"):
        key: Any = sa.column("conversation_id"), sa.column("number")
        turn = sa.table(name, *key, sa.column("messages", sa.JSON))
        for id, number, old in op.get_bind().execute(turn.select()).all():
            if old:
                same = turn.c.conversation_id == id, turn.c.number == number
                op.execute(turn.update().where(*same).values(messages=[_neutral(**m) for m in old]))


def _neutral(role: str, content: Any) -> dict[str, Any]:
    if isinstance(content, str):
        return {"role": role, "texts": [content]}
    return {
        "role": role,
        "texts": [one["text"] for one in content if one["type"] == "text"],
        "tool_calls": [one for one in content if one["type"] == "tool_use"],
        "tool_results": [b | {"call_id": b["tool_use_id"]} for b in content if "tool_use_id" in b],
        "original": content if role == "assistant" else None,
    }
