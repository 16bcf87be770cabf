"""Writing to an applicant from their application's page."""

from fastapi import Response

from api.engine.pages import session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go
from api.engine.pages.session import SignedIn
from api.hiring.pages.application import Change
from shortlist.engine.text import Prose
from shortlist.hiring.letters import messages
from shortlist.hiring.threads import rows

router = session.reviewer_router()


@router.post("/app/applications/{id}/messages")
def write_message(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        _, is_new = messages.write(tx, id, form.read("message", Prose), by=me.name)
        window = rows.role(tx, rows.thread(tx, id).role).file.timing.undo_window
    if not is_new:
        return change.done("That message was already written, so it does not go twice.")
    return change.done(f"Your message goes in {window.in_words}.")


@router.post("/app/applications/{id}/messages/{mail_id}/undo")
def undo_message(change: Change, me: SignedIn, id: str, mail_id: str) -> Response:
    with change.writing() as tx:
        messages.take_back(tx, id, mail_id, by=me.name)
    said = "The message is not sent. Its words are back in the box."
    return go(change.request, f"/app/applications/{id}?draft={mail_id}", said, about=id)
