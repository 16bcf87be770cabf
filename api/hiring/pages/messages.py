"""Writing to an applicant, and reading what they write."""

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import ENDS_WITH_A_CV, Posted
from api.engine.pages.render import go
from api.engine.pages.session import SignedIn
from api.hiring import sent_files
from api.hiring.pages.application import Change
from api.hiring.rights import needs
from shortlist.engine.text import Prose
from shortlist.hiring.applications import rows
from shortlist.hiring.mailbox import processing
from shortlist.hiring.outgoing_mail import messages
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.team.access import Right

router = session.reviewer_router()


@router.post("/app/applications/{id}/messages", max_body_size=ENDS_WITH_A_CV)
@needs(Right.DECIDE)
def write_message(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        text, file = form.read("message", Prose), sent_files.chosen(form)
        _, is_new = messages.write(tx, id, text, file, by=me.name, answering=form.texts("reply"))
        window = rows.role(tx, rows.application(tx, id).role).file.timing.undo_window
    if not is_new:
        return change.done("That message was already written, so it does not go twice.")
    return change.done(f"Your message goes in {window.in_words}.", mails=True)


@router.post("/app/applications/{id}/messages/{mail_id}/undo")
@needs(Right.DECIDE)
def undo_message(change: Change, me: SignedIn, id: str, mail_id: str) -> Response:
    with change.writing() as tx:
        messages.take_back(tx, id, mail_id, by=me.name)
    said = "The message is not sent. Its words are back in the box."
    return go(change.request, f"/app/applications/{id}?draft={mail_id}", said, about=id)


@router.post("/app/applications/{id}/replies/read")
@needs(Right.DECIDE)
def mark_read(change: Change, me: SignedIn, form: Posted, id: str) -> Response:
    with change.writing() as tx:
        read = replies.mark_read(tx, id, form.texts("reply"), by=me.name)
    return change.done("Marked as read." if read else "That had already been read.")


@router.post("/app/set-aside/{key}/dismiss")
def dismiss_set_aside(request: Request, store: Store, key: str) -> Response:
    with store.write() as tx:
        processing.see_to(tx, key)
    return go(request, "/app/attention", "Marked as seen to.")
