"""A conversation's rows, and all that its workflow knows of them: numbers and instants."""

from collections.abc import Collection
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.errors import NotFound
from shortlist.scoring.request import KEYWORD_SCORER
from shortlist.store import rows
from shortlist.store.conversations import Conversation, ConversationMention, Turn
from shortlist.store.database import Tx
from shortlist.store.tables import Reviewer, Thread

EXPIRED = "The proposal expired. Nothing was done."


class Awaits(StrEnum):
    MODEL = "model"
    TOOLS = "tools"
    CONFIRMATION = "confirmation"
    QUESTION = "question"
    NOTHING = "nothing"  # The conversation has gone.


class ConversationState(BaseModel):
    awaits: Awaits
    until: datetime | None = None  # A retry's time, a proposal's expiry, or the forgetting.
    turn: int = 0
    cost_usd: float = 0


class Person(BaseModel):
    id: str
    name: str
    email: str


def conversation_state(tx: Tx, conversation_id: str) -> ConversationState:
    if (conversation := tx.get(Conversation, conversation_id)) is None:
        return ConversationState(awaits=Awaits.NOTHING)
    if turn := running_turn(tx, conversation):
        awaits, until = Awaits.TOOLS if wants_tools(turn) else Awaits.MODEL, turn.retry_at
    elif proposal := conversation.focus.proposal:
        awaits, until = Awaits.CONFIRMATION, proposal.expires_at
    else:
        awaits, until = Awaits.QUESTION, conversation.forget_at
    return ConversationState(
        awaits=awaits, until=until, turn=conversation.last_turn, cost_usd=conversation.cost_usd
    )


def owned(tx: Tx, conversation_id: str, by: Reviewer, *, lock: bool = False) -> Conversation:
    """Another reviewer's conversation looks the same as none."""
    tx.flush()
    found = tx.get(Conversation, conversation_id, with_for_update=lock, populate_existing=lock)
    if found is None or found.reviewer_id != by.id:
        raise NotFound(
            "There is no such conversation. One is deleted when it is old, and when someone "
            "in it is erased."
        )
    return found


def running_turn(tx: Tx, conversation: Conversation | None) -> Turn | None:
    turn = tx.get(Turn, (conversation.id, conversation.last_turn)) if conversation else None
    return turn if turn and turn.ending is None else None


def wants_tools(turn: Turn) -> bool:
    return bool(turn.messages) and turn.messages[-1]["role"] == "assistant"


def people_in(tx: Tx, conversation_id: str, refs: Collection[int]) -> dict[int, Person]:
    mentioned = (
        select(ConversationMention.ref, Thread.id, Thread.name, Thread.email)
        .join(Thread)
        .where(ConversationMention.conversation_id == conversation_id)
        .where(col(ConversationMention.ref).in_(refs))
    )
    return {
        ref or 0: Person(id=id, name=name, email=email)
        for ref, id, name, email in tx.exec(mentioned)
    }


def has_a_model(tx: Tx) -> bool:
    return rows.scorer(tx) != KEYWORD_SCORER
