"""A conversation's life: beginning it, finding it, stopping a question, and deleting it."""

from collections.abc import Collection, Sequence

from pydantic import BaseModel
from sqlmodel import col, delete, select

from shortlist.engine import installation, outbox
from shortlist.engine.conversation.tables import Ending
from shortlist.engine.conversation.turns import NEEDS_A_KEY, end_turn, running_turn
from shortlist.engine.errors import Conflict, NotFound
from shortlist.engine.outbox import Event, Signal
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.asking import redaction
from shortlist.hiring.asking.focus import References
from shortlist.hiring.asking.names import Applicant, Directory
from shortlist.hiring.asking.tables import Conversation, ConversationMention, Turn
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right


class Person(BaseModel):
    id: str
    name: str
    email: str


def begin(tx: Tx, slug: str, *, by: Reviewer) -> Conversation:
    access.admit(tx, by, Right.READ, role=slug)
    require_a_model(tx)
    role, forget_at = rows.role(tx, slug), tx.settings.conversation_lasts.after(tx.now)
    conversation = Conversation(reviewer_id=by.id, role=role.slug, forget_at=forget_at)
    tx.add(conversation)
    tx.flush()
    return conversation


def require_a_model(tx: Tx) -> None:
    if not installation.has_a_model(tx):
        raise Conflict(NEEDS_A_KEY)


def stop(tx: Tx, conversation_id: str, *, by: Reviewer) -> None:
    """Gives up the question that is being answered, if there is one."""
    conversation = owned(tx, conversation_id, by, lock=True)
    if turn := running_turn(tx, Turn, conversation):
        end_turn(turn, Ending.STOPPED, "Stopped before there was an answer.")
        outbox.announce(tx, Subject.CONVERSATION, conversation.id, "stopped", signal=Signal.STOP)


def discard(tx: Tx, conversation_id: str, *, by: Reviewer) -> None:
    delete_all(tx, [owned(tx, conversation_id, by, lock=True).id])
    outbox.announce(tx, Subject.CONVERSATION, conversation_id, "discarded")


def erase_about(tx: Tx, applications: Sequence[ApplicationRow]) -> int:
    """Whole conversations go, since the model's words may restate any part of what it was shown."""
    ids = [application.id for application in applications]
    mentions = select(ConversationMention.conversation_id)
    found = set(tx.exec(mentions.where(col(ConversationMention.application_id).in_(ids))))
    # A name that was typed before its owner applied could not be recognised then.
    directory = Directory([Applicant(a.id, a.role, a.name, a.email) for a in applications])
    addresses = [application.email_key for application in applications]
    for one, typed, masked in tx.exec(select(Turn.conversation_id, Turn.typed, Turn.masked)):
        # Where other applicants were recognised, a shared first name is theirs and is masked.
        is_recognised = redaction.refs_in(masked) and redaction.UNCLEAR_NAME not in masked
        text = masked if is_recognised else typed
        is_named = one not in found and any(n.fits and n.is_exact for n in directory.namings(text))
        if is_named or any(address in typed.lower() for address in addresses):
            found.add(one)
    # An MCP client may have searched for their name, which nothing could mask on its way here.
    for kept in tx.exec(select(Conversation).where(col(Conversation.mcp_key).is_not(None))):
        if any(n.fits for n in directory.namings(" ".join(kept.focus.filters.cv_words))):
            found.add(kept.id)
    delete_all(tx, sorted(found))
    for one in found:
        outbox.announce(tx, Subject.CONVERSATION, one, "erased")
    return len(found)


def owned(tx: Tx, conversation_id: str, by: Reviewer, *, lock: bool = False) -> Conversation:
    """Another's conversation looks the same as none. So does one about a role that they lost."""
    tx.flush()
    found = tx.get(Conversation, conversation_id, with_for_update=lock, populate_existing=lock)
    if found and found.mcp_key and not found.last_turn:
        found = None  # An MCP client's refs, with nothing to read.
    if found is None or found.reviewer_id != by.id or not access.may(by, Right.READ, found.role):
        raise NotFound(
            "There is no such conversation. One is deleted when it is old, and when someone "
            "in it is erased."
        )
    return found


def people_in(tx: Tx, conversation_id: str, refs: Collection[int]) -> dict[int, Person]:
    ref = col(ConversationMention.ref)
    mentioned = select(ref, rows.ID, ApplicationRow.name, ApplicationRow.email).join(ApplicationRow)
    here = mentioned.where(ConversationMention.conversation_id == conversation_id, ref.in_(refs))
    return {n or 0: Person(id=id, name=name, email=email) for n, id, name, email in tx.exec(here)}


def lock(tx: Tx, id: str) -> Conversation | None:
    tx.flush()
    return tx.get(Conversation, id, with_for_update=True, populate_existing=True)


def keep_focus(tx: Tx, conversation: Conversation, references: References) -> None:
    conversation.focus = references.focus
    tx.add_all(
        ConversationMention(conversation_id=conversation.id, application_id=one, ref=ref)
        for ref, one in references.given.items()
    )


def delete_all(tx: Tx, ids: Sequence[str]) -> None:
    """Turns and mentions go with their conversation."""
    tx.exec(delete(Conversation).where(col(Conversation.id).in_(ids)))
    tx.exec(delete(Event).where(col(Event.subject_id).in_(ids)))
