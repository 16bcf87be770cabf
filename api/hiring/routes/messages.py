"""Mail between a reviewer and an applicant."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from api.engine.access import REVIEWERS_ONLY, ByReviewer, Store
from api.hiring import sent_files
from api.hiring.rights import needs
from api.hiring.routes.interventions import intervene
from shortlist.engine.text import Prose
from shortlist.hiring.outgoing_mail import messages
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.roles.questions import Attached
from shortlist.hiring.team.access import Right

router = APIRouter(prefix="/api/v1", tags=["Messages"], dependencies=REVIEWERS_ONLY)


class NewMessage(BaseModel):
    message: Annotated[Prose, Field(examples=["Could you start in March?"])]


@router.post("/applications/{id}/messages", status_code=202, **sent_files.route_options(NewMessage))
@needs(Right.DECIDE)
def write_message(
    store: Store,
    reviewer: ByReviewer,
    id: str,
    sent: Annotated[tuple[NewMessage, Attached | None], sent_files.body(NewMessage)],
) -> Application:
    """It goes under the reviewer's name after the undo window. A repeat within an hour does not."""
    written, file = sent
    return intervene(store, reviewer, messages.write, id, written.message, file)


@router.post("/applications/{id}/messages/{mail_id}/undo", status_code=202)
@needs(Right.DECIDE)
def undo_message(store: Store, reviewer: ByReviewer, id: str, mail_id: str) -> Application:
    """Takes back a message that has not gone."""
    return intervene(store, reviewer, messages.take_back, id, mail_id)


@router.post("/applications/{id}/replies/{reply_id}/read", status_code=202)
@needs(Right.DECIDE)
def mark_reply_read(store: Store, reviewer: ByReviewer, id: str, reply_id: str) -> Application:
    """The timeline lists the replies. An invite does not lapse while one is unread."""
    return intervene(store, reviewer, replies.mark_read, id, [reply_id])
