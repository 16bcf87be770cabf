"""Takes the user's questions and confirmations, and reads the conversation back."""

from typing import Any

from pydantic import BaseModel
from sqlmodel import col, delete, select

from shortlist.cv.masking import mask_text
from shortlist.engine import installation, outbox
from shortlist.engine.conversation.cleaning import without_ids
from shortlist.engine.conversation.tables import Ending
from shortlist.engine.conversation.turns import NEEDS_A_KEY, end_proposal, end_turn, running_turn
from shortlist.engine.errors import Conflict
from shortlist.engine.model import exams
from shortlist.engine.outbox import Event, Signal
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import SubjectKind
from shortlist.engine.text import Line, checked, fold
from shortlist.seeking.asking.focus import Action, Focus, Proposal
from shortlist.seeking.asking.tables import SearchConversation, SearchTurn
from shortlist.seeking.pursuits import deciding, proposing
from shortlist.seeking.pursuits import views as pursuits
from shortlist.seeking.pursuits.rows import MAY_HAVE_GONE
from shortlist.seeking.pursuits.views import Card
from shortlist.seeking.search import rows, starting, views
from shortlist.seeking.search.tables import Search, Stage

SUBJECT = SubjectKind(
    "conversation", "conversation", SearchConversation.id, col(SearchConversation.id).is_not(None)
)
NOT_CONFIRMED = "You did not confirm it in time, so nothing was done."
_TURNS_SHOWN = 20
_YES = ("yes", "y", "yes please", "ok", "okay", "confirm", "do it")
_FINISHED = (*MAY_HAVE_GONE, Stage.SKIPPED, Stage.EXPIRED, Stage.CLOSED)
_DONE = {
    "pursue": "It is being prepared.",
    "approve": "You approved it.",
    "skip": "You skipped it.",
    "redraft": "The letter is being drafted again.",
}


class Waiting(BaseModel):
    """A proposal, with the card that it is about."""

    id: str
    action: Action
    wish: str
    card: Card


class TurnSeen(BaseModel):
    number: int
    question: str
    answer: str | None  # None while it is being answered.
    outcome: str
    postings: list[views.Listed]
    proposal: Waiting | None


def ask(tx: Tx, question: str, *, seen: str = "") -> int:
    """Returns the turn's number. `seen` is the id of any proposal that the user is looking at.

    A plain "yes" confirms that proposal, and no other. The model is not asked about it.
    """
    user, search = starting.owner(tx), rows.lock_search(tx)
    question = checked(Line, "question", " ".join(question.split()))
    if not installation.has_a_model(tx) and not tx.settings.has_a_model:
        raise Conflict(NEEDS_A_KEY)
    conversation = present(tx) or SearchConversation(reviewer_id=user.id, forget_at=tx.now)
    running = running_turn(tx, SearchTurn, conversation)
    if seen and fold(question).strip(".! ") in _YES:
        confirm(tx, seen)
        return conversation.last_turn
    if running and running.typed == question:
        return running.number  # A second tap.
    if running:
        end_turn(running, Ending.STOPPED, "You asked something else.")
    end_proposal(tx, SearchTurn, conversation, "You asked something else, so nothing was done.")
    conversation.focus = still_true(tx, search, conversation.focus)
    conversation.last_turn += 1
    conversation.forget_at = tx.settings.conversation_lasts.after(tx.now)
    tx.add(conversation)
    tx.flush()
    person = search.file.person
    masked = without_ids("".join(mask_text([question], name=person.name, email=person.email)))
    place: dict[str, Any] = {"conversation_id": conversation.id, "number": conversation.last_turn}
    tx.add(SearchTurn(**place, asked_at=tx.now, typed=question, masked=masked))
    outbox.announce(tx, SUBJECT.name, conversation.id, "asked", signal=Signal.QUESTION)
    return conversation.last_turn


def confirm(tx: Tx, proposal_id: str) -> str:
    """Carries out the proposal, by the same operations as a card's buttons."""
    conversation, proposal = _waiting(tx, proposal_id)
    id, revision, refusal = proposal.posting_id, proposal.revision, None
    match proposal.action:
        case "pursue":
            proposing.pursue(tx, id)
        case "approve":
            refusal = deciding.approve(tx, id, revision)
        case "skip":
            deciding.skip(tx, id, revision)
        case "redraft":
            deciding.redraft(tx, id, revision, proposal.wish)
    tx.get_one(SearchTurn, (conversation.id, proposal.turn)).carried_out = not refusal
    _settle(tx, conversation, outcome := refusal or _DONE[proposal.action])
    return outcome


def dismiss(tx: Tx, proposal_id: str) -> None:
    _settle(tx, _waiting(tx, proposal_id)[0], "You said no, so nothing was done.")


def start_afresh(tx: Tx) -> None:
    rows.lock_search(tx)
    if conversation := present(tx):
        delete_all(tx, conversation.id)
        SUBJECT.wake(tx, conversation.id, "ended")


def transcript(tx: Tx, conversation: SearchConversation | None = None) -> list[TurnSeen]:
    if (conversation := conversation or present(tx)) is None:
        return []
    proposal = conversation.focus.proposal
    recent = select(SearchTurn).where(SearchTurn.conversation_id == conversation.id)
    recent = recent.where(SearchTurn.number > conversation.last_turn - _TURNS_SHOWN)
    seen = []
    for turn in tx.exec(recent.order_by(col(SearchTurn.number))).all():
        waiting, outcome = None, turn.outcome
        if proposal and proposal.turn == turn.number and not (outcome := _lapsed(tx, proposal)):
            waiting = Waiting(**dict(proposal), card=pursuits.card(tx, proposal.posting_id))
        seen.append(
            TurnSeen(
                number=turn.number,
                question=turn.typed,
                answer=turn.answer if turn.ending else None,
                outcome=outcome,
                postings=[
                    views.listed(rows.posting(tx, id), exams.standings(tx)) for id in turn.shown
                ],
                proposal=waiting,
            )
        )
    return seen


def present(tx: Tx) -> SearchConversation | None:
    """The one that the page and the terminal share."""
    return tx.exec(select(SearchConversation).filter_by(mcp_key=None)).first()


def delete_all(tx: Tx, id: str) -> None:
    """Its events stay, since `forget` finds its workflow's history by them. They hold no words."""
    tx.exec(delete(SearchTurn).where(col(SearchTurn.conversation_id) == id))
    tx.exec(delete(SearchConversation).where(col(SearchConversation.id) == id))


def every_id(tx: Tx) -> list[str]:
    return list(tx.exec(select(Event.subject_id).where(Event.subject == SUBJECT.name).distinct()))


def _waiting(tx: Tx, proposal_id: str) -> tuple[SearchConversation, Proposal]:
    rows.lock_search(tx)
    for conversation in tx.exec(select(SearchConversation)).all():
        if (proposal := conversation.focus.proposal) and proposal.id == proposal_id:
            if why := _lapsed(tx, proposal):
                raise Conflict(why)
            return conversation, proposal
    raise Conflict("That proposal is no longer waiting, so nothing more was done.")


def _settle(tx: Tx, conversation: SearchConversation, outcome: str) -> None:
    end_proposal(tx, SearchTurn, conversation, outcome)
    outbox.announce(tx, SUBJECT.name, conversation.id, "settled", signal=Signal.CONFIRMATION)


def _lapsed(tx: Tx, proposal: Proposal) -> str:
    if rows.posting(tx, proposal.posting_id).revision != proposal.revision:
        return "The posting or its documents have changed since, so nothing was done."
    return NOT_CONFIRMED if proposal.expires_at <= tx.now else ""


def still_true(tx: Tx, search: Search, focus: Focus) -> Focus:
    """Each sweep reorders the postings, so yesterday's list cannot be continued or pointed at."""
    today = tx.now.astimezone(search.file.timing.zone).date()
    if focus.day != today:
        return Focus(day=today, filters=focus.filters, refs_given=focus.refs_given)
    if focus.open and rows.posting(tx, focus.refs[focus.open].posting_id).stage in _FINISHED:
        return focus.model_copy(update={"open": None})
    return focus
