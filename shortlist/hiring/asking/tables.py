"""The tables of reviewers' conversations.

A conversation is locked after any role or application, which is the order that erasure takes.
"""

from typing import Any

from pydantic import BaseModel
from sqlmodel import Field, SQLModel

from shortlist.engine.conversation.tables import ConversationRow, TurnRow
from shortlist.engine.store.columns import document
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import of_application
from shortlist.hiring.asking.focus import Focus
from shortlist.hiring.scoring.request import CriterionScore


class Row(BaseModel):
    ref: int
    stage: Stage
    summary: str
    level: str = ""  # The score on the criterion that was searched by.
    quote: str = ""


class Card(BaseModel):
    """What code shows the reviewer beside the model's words. The model never sees one."""

    title: str
    rows: list[Row] = []
    scores: list[CriterionScore] = []
    table: list[list[str]] = []  # The first row holds the headings.
    notes: list[str] = []


def _of_conversation(**options: Any) -> Any:
    return Field(foreign_key="conversation.id", ondelete="CASCADE", **options)


class Conversation(ConversationRow, table=True):
    role: str = Field(foreign_key="role.slug")
    focus: Focus = document(Focus, default_factory=Focus)


class Turn(TurnRow, table=True):
    conversation_id: str = _of_conversation(primary_key=True)
    cards: list[Card] = document(list[Card], default_factory=list)


class ConversationMention(SQLModel, table=True):
    """Whom a conversation has shown or named, so that erasure can find it."""

    __tablename__ = "conversation_mention"

    id: int | None = Field(default=None, primary_key=True)
    conversation_id: str = _of_conversation(index=True)
    application_id: str = of_application()
    ref: int | None = None  # None for someone whom a typed name fits, but who was not shown.
