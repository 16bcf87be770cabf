"""One application's history as people read it, its mail as it was sent, and its files."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.cv.reading import Problem
from shortlist.engine.errors import NotFound
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail import message
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outages import PROBE
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.ledger import can_resend, can_take_back
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.tables import Attachment, Cv, CvFile, Submission
from shortlist.hiring.received import replies
from shortlist.hiring.received.replies import ReplySeen
from shortlist.hiring.team import access


class Entry(BaseModel, from_attributes=True):
    at: datetime
    kind: str
    detail: str
    by: str | None


class SentMail(BaseModel):
    id: str
    kind: MailKind
    status: SendStatus
    problem: str | None
    to: str | None
    to_reviewer: bool
    at: datetime
    subject: str | None  # Null until the first try, when a mail is written.
    text: str | None
    can_resend: bool
    words: str = ""  # What a reviewer wrote for it.
    can_undo: bool = False


class Timeline(BaseModel):
    events: list[Entry]
    mails: list[SentMail]
    replies: list[ReplySeen] = []


def timeline(tx: Tx, application_id: str) -> Timeline:
    application = rows.application(tx, application_id)
    events = select(Event).where(Event.application_id == application.id, Event.kind != PROBE)
    events = events.order_by(col(Event.at), col(Event.id))
    mails = select(Mail).where(Mail.application_id == application.id).order_by(col(Mail.position))
    return Timeline(
        events=[Entry.model_validate(event) for event in tx.exec(events)],
        mails=[as_shown(tx, mail, can_resend(application, mail)) for mail in tx.exec(mails)],
        replies=[_reply_as_shown(tx, replies.as_seen(r)) for r in replies.of(tx, application.id)],
    )


def _reply_as_shown(tx: Tx, reply: ReplySeen) -> ReplySeen:
    reply.text = access.without_links(tx, reply.text)
    reply.history = access.without_links(tx, reply.history)
    return reply


def as_shown(tx: Tx, mail: Mail, resendable: bool = False) -> SentMail:
    subject, text = message.read(mail.message) if mail.message else (None, None)
    return SentMail(
        id=mail.id,
        kind=mail.kind,
        status=mail.status,
        problem=mail.problem,
        to=mail.recipient,
        to_reviewer=mail.reviewer_id is not None,
        at=mail.settled_at or mail.queued_at,
        subject=subject,
        text=text and access.without_links(tx, text),
        can_resend=resendable,
        words=mail.details.get("text", ""),
        can_undo=can_take_back(mail),
    )


def cv_file(tx: Tx, application_id: str, cv_id: str | None = None) -> tuple[Cv, bytes]:
    """The CV in force, or another of this application's."""
    cv = tx.get(Cv, cv_id or rows.application(tx, application_id).cv_id)
    if cv is None or cv.application_id != application_id or cv.problem == Problem.MISSING:
        raise NotFound("There is no such file.")
    return cv, tx.get_one(CvFile, cv.id).data


def attachment(tx: Tx, application_id: str, file_id: str) -> tuple[str, bytes]:
    """The name and the bytes of a file that answers a question, in force or kept beside."""
    kept = select(Submission.question_answers).where(Submission.application_id == application_id)
    for answers in (rows.application(tx, application_id).question_answers, *tx.exec(kept)):
        for answer in answers:
            if answer.file_id == file_id:
                return answer.answer, tx.get_one(Attachment, (application_id, file_id)).data
    raise NotFound("There is no such file.")
