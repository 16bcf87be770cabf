"""Routes for exceptions, such as extending, withdrawing or reopening an application."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, File, Form, UploadFile

from api.engine import files
from api.engine.access import REVIEWERS_ONLY, ByReviewer, Store
from api.hiring import attachments
from api.hiring.rights import needs
from api.hiring.routes.applications import Answers, read_answers
from shortlist.engine.durations import Duration
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.text import Address, Line, Name, Prose
from shortlist.engine.times import Instant
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.intake import amendments, considering
from shortlist.hiring.interviews import booking_events, bookings, places
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.review import interventions, tags
from shortlist.hiring.review.application import application_view
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.team.access import Right

router = APIRouter(prefix="/api/v1", tags=["Exceptions"], dependencies=REVIEWERS_ONLY)

Length = Annotated[Duration, Body(embed=True, examples=["3d"])]
Note = Annotated[Prose, Body(embed=True, examples=["Rang to ask about remote work."])]
NewName = Annotated[Name, Body(embed=True, examples=["Ada Okafor"])]
NewAddress = Annotated[Address, Body(embed=True, examples=["ada@example.org"])]
Place = Annotated[Line | None, Body(embed=True, examples=["https://meet.example.com/{room}"])]
OtherRole = Annotated[Line, Body(embed=True, examples=["designer"])]
Whose = Annotated[Line, Body(embed=True)]


def intervene(
    store: Store, by: Reviewer, operation: Callable[..., object], id: str, *args: Any, **kwargs: Any
) -> Application:
    with store.write() as tx:
        operation(tx, id, *args, by=by.name, **kwargs)
        return application_view(tx, id)


@router.post("/applications/{id}/extend", status_code=202)
@needs(Right.DECIDE)
def extend(store: Store, reviewer: ByReviewer, id: str, length: Length) -> Application:
    """Moves the invite's deadlines, or the promised date, of which the applicant is then told."""
    return intervene(store, reviewer, interventions.extend, id, length)


@router.post("/applications/{id}/withdraw", status_code=202)
@needs(Right.DECIDE)
def withdraw(store: Store, reviewer: ByReviewer, id: str) -> Application:
    return intervene(store, reviewer, interventions.withdraw, id)


@router.post("/applications/{id}/reopen", status_code=202)
@needs(Right.DECIDE)
def reopen(store: Store, reviewer: ByReviewer, id: str) -> Application:
    """A lapsed one is invited again, and a booked hire is booked. Any other goes to review."""
    return intervene(store, reviewer, interventions.reopen, id)


@router.post("/applications/{id}/notes", status_code=202)
@needs(Right.NOTE)
def add_note(store: Store, reviewer: ByReviewer, id: str, note: Note) -> Application:
    return intervene(store, reviewer, interventions.add_note, id, note)


@router.put("/applications/{id}/tags/{tag:path}", status_code=202)
@needs(Right.DECIDE)
def add_tag(store: Store, reviewer: ByReviewer, id: str, tag: str) -> Application:
    """A tag changes no stage and no deadline."""
    return intervene(store, reviewer, tags.add, id, tag)


@router.delete("/applications/{id}/tags/{tag:path}", status_code=202)
@needs(Right.DECIDE)
def remove_tag(store: Store, reviewer: ByReviewer, id: str, tag: str) -> Application:
    return intervene(store, reviewer, tags.remove, id, tag)


@router.post("/applications/{id}/retry", status_code=202)
@needs(Right.DECIDE)
def retry_scoring(store: Store, reviewer: ByReviewer, id: str) -> Application:
    """Tries scoring again after it gave up."""
    return intervene(store, reviewer, interventions.retry_scoring, id)


@router.post("/applications/{id}/name", status_code=202)
@needs(Right.DECIDE)
def correct_name(store: Store, reviewer: ByReviewer, id: str, name: NewName) -> Application:
    return intervene(store, reviewer, amendments.correct_name, id, name)


@router.post("/applications/{id}/address", status_code=202)
@needs(Right.DECIDE)
def correct_address(store: Store, reviewer: ByReviewer, id: str, email: NewAddress) -> Application:
    """Ends the links that went to the old address, and sends the latest mail to the new one."""
    return intervene(store, reviewer, amendments.correct_address, id, email)


@router.post(
    "/applications/{id}/amend",
    status_code=202,
    dependencies=[files.IN_TURN],
    max_body_size=files.MAX_FORM_BYTES,
)
@needs(Right.DECIDE)
def amend(
    store: Store,
    reviewer: ByReviewer,
    id: str,
    answers: Answers = "{}",
    cv: Annotated[UploadFile | None, File()] = None,
    person_only: Annotated[bool, Form(description="They now ask for review by a person.")] = False,
    sent: attachments.Fields = attachments.NO_FIELDS,
) -> Application:
    """Corrects answers or replaces the CV on the applicant's word.

    The application is screened again, unless only answers to questions have changed.
    """
    upload = files.upload(cv) if cv else None
    typed = read_answers(answers) | attachments.parts(sent)
    changes = {"answers": typed, "cv": upload, "person_only": person_only}
    return intervene(store, reviewer, amendments.amend, id, **changes)


@router.delete("/applications/{id}/flags/{flag}", status_code=202)
@needs(Right.DECIDE)
def clear_flag(store: Store, reviewer: ByReviewer, id: str, flag: Flag) -> Application:
    """Says that a booking, a repeat or a request that was pointed out has been seen to."""
    return intervene(store, reviewer, interventions.clear_flag, id, flag)


@router.post("/applications/{id}/booking", status_code=202)
@needs(Right.DECIDE)
def book_by_hand(
    store: Store,
    reviewer: ByReviewer,
    id: str,
    start: Annotated[Instant, Body(examples=["2027-01-08T10:00:00Z"])],
    end: Annotated[Instant | None, Body(examples=["2027-01-08T10:30:00Z"])] = None,
    same_round: Annotated[bool, Body(description="The last one did not take place.")] = False,
    unless_busy: Annotated[bool, Body(description="Refuse a host's busy time.")] = False,
) -> Application:
    """Books or moves this round's interview. A time after one that has begun is the next round."""
    options = {"same_round": same_round, "unless_busy": unless_busy}
    return intervene(store, reviewer, bookings.book_by_hand, id, start, end, **options)


@router.delete("/applications/{id}/booking", status_code=202)
@needs(Right.DECIDE)
def cancel_booking(store: Store, reviewer: ByReviewer, id: str) -> Application:
    """Before it begins. A booked application returns to `invited`, and a hire stays hired."""
    return intervene(store, reviewer, bookings.cancel, id)


@router.post("/applications/{id}/booking/place", status_code=202)
@needs(Right.DECIDE)
def change_place(store: Store, reviewer: ByReviewer, id: str, place: Place = None) -> Application:
    """For this round's interview alone. Both sides are told. With null it is its round's again."""
    return intervene(store, reviewer, places.change, id, place)


@router.post("/applications/{id}/consider", status_code=202)
def consider(store: Store, reviewer: ByReviewer, id: str, role: OtherRole) -> Application:
    """Adds them to another role with their CV, and returns that application. No mail goes."""
    with store.write() as tx:
        return application_view(tx, considering.consider(tx, id, role, by=reviewer.name).id)


@router.post("/mails/{id}/resend", status_code=202)
@needs(Right.DECIDE)
def resend(store: Store, reviewer: ByReviewer, id: str) -> Application:
    """For a mail that failed, is unknown or was captured."""
    with store.write() as tx:
        return application_view(tx, resending.resend(tx, id, by=reviewer.name).id)


@router.post("/mails/{id}/dismiss", status_code=202)
@needs(Right.DECIDE)
def dismiss(store: Store, reviewer: ByReviewer, id: str) -> Application:
    """Says that there is no need to resend it."""
    with store.write() as tx:
        return application_view(tx, resending.dismiss(tx, id, by=reviewer.name).id)


@router.post("/bookings/{id}/match", status_code=202)
def match_booking(
    store: Store, reviewer: ByReviewer, id: str, application_id: Whose
) -> Application:
    """Says whose an unmatched booking is."""
    with store.write() as tx:
        booking_events.match(tx, id, application_id, by=reviewer.name)
        return application_view(tx, application_id)


@router.delete("/bookings/{id}", status_code=204)
def discard_booking(store: Store, id: str) -> None:
    """Forgets a booking that matched nobody."""
    with store.write() as tx:
        booking_events.discard(tx, id)
