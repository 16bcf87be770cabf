"""Asking in plain words. A conversation is its reviewer's alone, and to others is not there."""

from typing import Annotated

from fastapi import APIRouter, Body

from api.engine.access import REVIEWERS_ONLY, ByReviewer, Store
from api.hiring.rights import needs
from shortlist.engine.errors import Stale
from shortlist.hiring.asking import conversations, proposals, questions
from shortlist.hiring.asking.transcript import Heading, Transcript, headings, transcript
from shortlist.hiring.team.access import Right

router = APIRouter(prefix="/api/v1", tags=["Asking"], dependencies=REVIEWERS_ONLY)

Question = Annotated[str, Body(embed=True, examples=["Who is waiting with strong database work?"])]
LastSeen = Annotated[int | None, Body(description="The last turn that you saw.")]


@router.post("/roles/{slug}/conversations", status_code=202)
@needs(Right.READ)
def begin_conversation(
    store: Store, reviewer: ByReviewer, slug: str, question: Question
) -> Transcript:
    """Read the conversation again until `is_working` is false."""
    with store.write() as tx:
        id = conversations.begin(tx, slug, by=reviewer).id
        questions.ask(tx, id, question, by=reviewer)
        return transcript(tx, id, reviewer)


@router.get("/conversations")
@needs(Right.READ)
def list_conversations(store: Store, reviewer: ByReviewer) -> list[Heading]:
    with store.read() as tx:
        return headings(tx, reviewer)


@router.get("/conversations/{id}")
@needs(Right.READ)
def get_conversation(store: Store, reviewer: ByReviewer, id: str) -> Transcript:
    with store.read() as tx:
        return transcript(tx, id, reviewer)


@router.post("/conversations/{id}/questions", status_code=202)
@needs(Right.READ)
def ask(
    store: Store, reviewer: ByReviewer, id: str, question: Question, after: LastSeen = None
) -> Transcript:
    with store.write() as tx:
        questions.ask(tx, id, question, by=reviewer, after=after)
        return transcript(tx, id, reviewer)


@router.post("/conversations/{id}/turns/{turn}/confirm", status_code=202)
@needs(Right.READ)
def confirm_proposal(store: Store, reviewer: ByReviewer, id: str, turn: int) -> Transcript:
    """Carries it out under your name, or answers 409 with what has changed."""
    with store.write() as tx:
        answered = proposals.confirm(tx, id, turn, by=reviewer)
        now = transcript(tx, id, reviewer)
    if not answered.carried_out:
        raise Stale(answered.outcome)
    return now


@router.post("/conversations/{id}/turns/{turn}/dismiss", status_code=202)
@needs(Right.READ)
def dismiss_proposal(store: Store, reviewer: ByReviewer, id: str, turn: int) -> Transcript:
    with store.write() as tx:
        proposals.dismiss(tx, id, turn, by=reviewer)
        return transcript(tx, id, reviewer)


@router.post("/conversations/{id}/stop", status_code=202)
@needs(Right.READ)
def stop_answering(store: Store, reviewer: ByReviewer, id: str) -> Transcript:
    with store.write() as tx:
        conversations.stop(tx, id, by=reviewer)
        return transcript(tx, id, reviewer)


@router.delete("/conversations/{id}", status_code=204)
@needs(Right.READ)
def delete_conversation(store: Store, reviewer: ByReviewer, id: str) -> None:
    with store.write() as tx:
        conversations.discard(tx, id, by=reviewer)
