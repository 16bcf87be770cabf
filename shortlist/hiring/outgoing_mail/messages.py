"""A reviewer's own words to an applicant. They go through the ledger, after the undo window."""

from collections.abc import Collection
from datetime import timedelta

from shortlist.engine import idempotent
from shortlist.engine.errors import Conflict, Invalid, NotFound
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import attachments, deadlines, events, ledger, rows
from shortlist.hiring.applications.mail_kinds import MailKind, details_of
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.roles.questions import Attached

# The same words within this time are a second tap, or a form that was sent again after Back.
_A_REPEAT_WITHIN = timedelta(hours=1)


def write(
    tx: Tx,
    application_id: str,
    text: str,
    file: Attached | None = None,
    *,
    by: str,
    answering: Collection[str] = (),
) -> tuple[Mail, bool]:
    """Returns the message, and whether it is new. It marks as read the replies in `answering`."""
    application = rows.lock_application(tx, application_id)
    if not text.strip():
        raise Invalid({"message": "Write the message."})
    sent = attachments.keep(tx, application.id, file) if file else None
    for mail in ledger.to_applicant(tx, application):
        earlier = details_of(mail)
        is_same = mail.kind is MailKind.MESSAGE and (earlier.text, earlier.file) == (text, sent)
        is_recent = mail.status is SendStatus.PENDING or tx.now - mail.queued_at < _A_REPEAT_WITHIN
        if is_same and is_recent and not mail.dealt_with:
            return mail, False
    role = rows.role(tx, application.role).file
    read = replies.mark_read(tx, application.id, answering, by=by)
    mail = ledger.queue(
        tx, application, MailKind.MESSAGE, by=by, text=text, file=sent, replies=read
    )
    mail.due_at = role.timing.undo_window.after(tx.now)
    deadlines.leave_time_to_book(application, role, mail.due_at)
    events.record(tx, application, "wrote", by=by, signal=Signal.CHANGE)
    return mail, True


def take_back(tx: Tx, application_id: str, mail_id: str, *, by: str) -> None:
    application = rows.lock_application(tx, application_id)
    mail = tx.get(Mail, mail_id, populate_existing=True)
    if mail is None or mail.application_id != application.id or mail.kind is not MailKind.MESSAGE:
        raise NotFound("There is no such message.")
    if mail.status is SendStatus.CANCELLED:
        return
    if not ledger.can_take_back(mail):
        why = "It is too late to undo: the message has left."
        raise Conflict(why, application_id=application.id)
    idempotent.cancel(tx, mail)
    mail.dealt_with = True
    replies.mark_unread(tx, application, details_of(mail).replies)
    events.record(tx, application, "message_undone", by=by, signal=Signal.CHANGE)
