"""One application's history as people read it, its mail as it was sent, and its files."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import col, func, select

from shortlist.cv.reading import Problem
from shortlist.engine.errors import NotFound
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail import message
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outages import PROBE
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import attachments, rows
from shortlist.hiring.applications.ledger import can_resend, can_take_back
from shortlist.hiring.applications.mail_kinds import Details, MailKind, SentFile, details_of
from shortlist.hiring.applications.stages import Decision
from shortlist.hiring.applications.tables import Cv, CvFile, Submission
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.replies_and_cvs.replies import ReplySeen
from shortlist.hiring.review.application import application_view
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.review.tables import Verdict
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

_KEPT_BACK = "Interviewers do not see what is written once there is an offer."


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
    file: SentFile | None = None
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
    closed_from = _closed_from(tx, application.id)
    return Timeline(
        events=[Entry.model_validate(event) for event in tx.exec(events)],
        mails=[as_shown(tx, mail, can_resend(application, mail)) for mail in tx.exec(mails)],
        replies=[
            _reply_as_shown(tx, replies.as_seen(reply), closed_from)
            for reply in replies.of(tx, application.id)
        ],
    )


def _closed_from(tx: Tx, application_id: str | None) -> datetime | None:
    """For an interviewer: when the first offer was made. Any mail since may hold its terms."""
    if access.viewer_may(tx, Right.DECIDE):
        return None
    offered = Verdict.application_id == application_id, Verdict.decision == Decision.OFFER
    return tx.exec(select(func.min(Verdict.at)).where(*offered)).one()


def _reply_as_shown(tx: Tx, reply: ReplySeen, closed_from: datetime | None) -> ReplySeen:
    if closed_from and reply.at >= closed_from:
        kept_back = {"subject": "", "history": "", "files": {}, "other_files": []}
        return reply.model_copy(update={"text": _KEPT_BACK, **kept_back})
    reply.text = access.without_links(tx, reply.text)
    reply.history = access.without_links(tx, reply.history)
    return reply


def as_shown(tx: Tx, mail: Mail, resendable: bool = False) -> SentMail:
    subject, text = message.read(mail.message) if mail.message else (None, None)
    details, closed_from = details_of(mail), _closed_from(tx, mail.application_id)
    if closed_from and mail.queued_at >= closed_from and mail.reviewer_id is None:
        text, details = text and _KEPT_BACK, Details()
        subject = subject and "Not shown"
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
        words=details.text,
        file=details.file,
        can_undo=can_take_back(mail),
    )


def cv_file(tx: Tx, application_id: str, cv_id: str | None = None) -> tuple[Cv, bytes]:
    """The CV in force, or another of this application's."""
    cv = tx.get(Cv, cv_id or rows.application(tx, application_id).cv_id)
    if cv is None or cv.application_id != application_id or cv.problem == Problem.MISSING:
        raise NotFound("There is no such file.")
    return cv, tx.get_one(CvFile, cv.id).data


def attachment(tx: Tx, application_id: str, file_id: str) -> tuple[str, bytes]:
    """The name and the bytes of a file that answers a question, or that a reviewer has sent."""
    kept = select(Submission.question_answers).where(Submission.application_id == application_id)
    for answers in (rows.application(tx, application_id).question_answers, *tx.exec(kept)):
        for answer in answers:
            if answer.file_id == file_id:
                return answer.answer, attachments.data_of(tx, application_id, file_id)
    for file in sent_files(application_view(tx, application_id), timeline(tx, application_id)):
        if file.id == file_id:
            return file.name, attachments.data_of(tx, application_id, file_id)
    raise NotFound("There is no such file.")


def sent_files(seen: Application, story: Timeline) -> list[SentFile]:
    return [
        *(one.file for one in seen.offers if one.file),
        *(m.file for m in story.mails if m.file),
    ]
