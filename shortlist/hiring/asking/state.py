"""A conversation's rows, and all that its workflow knows of them: numbers and instants."""

from collections.abc import Collection

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.engine import installation
from shortlist.engine.conversation.turns import Awaits, ConversationState, state_of
from shortlist.engine.errors import NotFound
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.asking.tables import Conversation, ConversationMention, Turn
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right
from shortlist.hiring.threads.tables import Thread

EXPIRED = "The proposal expired. Nothing was done."


class Person(BaseModel):
    id: str
    name: str
    email: str


def conversation_state(tx: Tx, conversation_id: str) -> ConversationState:
    if (conversation := tx.get(Conversation, conversation_id)) is None:
        return ConversationState(awaits=Awaits.NOTHING)
    proposal = conversation.focus.proposal
    running = running_turn(tx, conversation)
    return state_of(conversation, running, proposal.expires_at if proposal else None)


def owned(tx: Tx, conversation_id: str, by: Reviewer, *, lock: bool = False) -> Conversation:
    """Another's conversation looks the same as none. So does one about a role that they lost."""
    tx.flush()
    found = tx.get(Conversation, conversation_id, with_for_update=lock, populate_existing=lock)
    if found is None or found.reviewer_id != by.id or not access.may(by, Right.READ, found.role):
        raise NotFound(
            "There is no such conversation. One is deleted when it is old, and when someone "
            "in it is erased."
        )
    return found


def running_turn(tx: Tx, conversation: Conversation | None) -> Turn | None:
    turn = tx.get(Turn, (conversation.id, conversation.last_turn)) if conversation else None
    return turn if turn and turn.ending is None else None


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
    return installation.scorer(tx) != KEYWORD_SCORER
