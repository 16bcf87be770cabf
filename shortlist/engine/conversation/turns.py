"""What a conversation waits for, and the operations on its rows that both sides use."""

from datetime import datetime
from enum import StrEnum
from typing import TypeVar

from pydantic import BaseModel

from shortlist.engine.conversation.tables import ConversationRow, Ending, TurnRow
from shortlist.engine.settings import MODEL_SETTINGS
from shortlist.engine.store.database import Tx

T = TypeVar("T", bound=TurnRow)
NEEDS_A_KEY = f"Asking needs {MODEL_SETTINGS}, or a model from the Set-up page."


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


def running_turn(tx: Tx, table: type[T], conversation: ConversationRow | None) -> T | None:
    turn = tx.get(table, (conversation.id, conversation.last_turn)) if conversation else None
    return turn if turn and turn.ending is None else None


def end_turn(turn: TurnRow, ending: Ending, answer: str) -> None:
    turn.ending, turn.answer = ending, answer
    turn.system, turn.messages, turn.details, turn.retry_at = "", [], {}, None


def end_proposal(tx: Tx, table: type[T], conversation: ConversationRow, outcome: str) -> None:
    """Notes on its turn what became of the waiting proposal, if there is one."""
    if proposal := conversation.focus.proposal:
        tx.get_one(table, (conversation.id, proposal.turn)).outcome = outcome
        conversation.focus = conversation.focus.model_copy(update={"proposal": None})
