"""The tables of reviewers' conversations.

A conversation is locked after any role or thread, which is the order that erasure takes.
"""

from datetime import datetime
from typing import Any

from sqlmodel import Field, SQLModel

from shortlist.asking.cards import Card, Ending
from shortlist.asking.focus import Focus
from shortlist.store.columns import document, of_thread, random_id, word


def _of_conversation(**options: Any) -> Any:
    return Field(foreign_key="conversation.id", ondelete="CASCADE", **options)


class Conversation(SQLModel, table=True):
    id: str = random_id()
    reviewer_id: str = Field(foreign_key="reviewer.id", index=True)
    role: str = Field(foreign_key="role.slug")
    focus: Focus = document(Focus, default_factory=Focus)
    last_turn: int = 0
    forget_at: datetime
    cost_usd: float = 0


class Turn(SQLModel, table=True):
    """One question, and all that is done to answer it."""

    conversation_id: str = _of_conversation(primary_key=True)
    number: int = Field(primary_key=True)
    asked_at: datetime
    typed: str
    masked: str  # As the model gets it.
    details: dict[str, list[str]] = document(dict[str, list[str]], default_factory=dict)

    # What the model is sent. It only ever grows at its end, and is dropped when the turn is over.
    system: str = ""
    messages: list[dict[str, Any]] = document(list[dict[str, Any]], default_factory=list)
    worked_on_at: datetime | None = None
    retry_at: datetime | None = None
    steps: int = 0
    failures: int = 0  # The provider's, and not our own restarts.
    tokens_in: int = 0
    tokens_out: int = 0
    # A call counts from before it leaves, at the most that it can cost, until the service says.
    cost_usd: float = 0
    unaccounted_calls: int = 0

    cards: list[Card] = document(list[Card], default_factory=list)
    ending: Ending | None = word(Ending, default=None)
    answer: str = ""
    outcome: str = ""  # Of the proposal that it made.
    carried_out: bool = False


class ConversationMention(SQLModel, table=True):
    """Whom a conversation has shown or named, so that erasure can find it."""

    __tablename__ = "conversation_mention"

    id: int | None = Field(default=None, primary_key=True)
    conversation_id: str = _of_conversation(index=True)
    application_id: str = of_thread()
    ref: int | None = None  # None for someone whom a typed name fits, but who was not shown.
