"""One application's history as people read it, its mail as it was sent, and its files."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from pydantic import BaseModel
from sqlalchemy.orm import defer
from sqlmodel import col, select

from shortlist.cv.reading import Problem
from shortlist.engine.errors import NotFound
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail import composing
from shortlist.engine.mail.tables import Mail
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import attachments, ledger, rows
from shortlist.hiring.applications.ledger import can_resend, can_take_back
from shortlist.hiring.applications.mail_kinds import Details, MailKind, SentFile, details_of
from shortlist.hiring.applications.tables import Cv, CvFile, Submission
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.replies_and_cvs.replies import ReplySeen
from shortlist.hiring.review import offer_terms
from shortlist.hiring.review.tables import Offer, Verdict
from shortlist.hiring.review.timeline_entries import Entry, entries
from shortlist.hiring.team import access

_KEPT_BACK = "Interviewers do not see what is written once there is an offer."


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
    offer = offer_terms.hidden_from(tx, [application.id]).get(application.id)
    return Timeline(
        events=entries(tx, application.id),
        mails=[
            as_shown(tx, mail, offer, can_resend(application, mail))
            for mail in _mails(tx, application.id)
        ],
        replies=[
            _reply_as_shown(tx, replies.as_seen(reply), offer)
            for reply in replies.of(tx, application.id)
        ],
    )


def _mails(tx: Tx, application_id: str, *options: Any) -> Sequence[Mail]:
    return tx.exec(ledger.of(application_id).order_by(col(Mail.position)).options(*options)).all()


def _is_hidden(mail: Mail, hidden_offer: Verdict | None) -> bool:
    return bool(hidden_offer and mail.queued_at >= hidden_offer.at and mail.reviewer_id is None)


def _reply_as_shown(tx: Tx, reply: ReplySeen, hidden_offer: Verdict | None) -> ReplySeen:
    if hidden_offer and reply.at >= hidden_offer.at:
        kept_back = {"subject": "", "history": "", "files": {}, "other_files": []}
        return reply.model_copy(update={"text": _KEPT_BACK, **kept_back})
    reply.text = access.without_links(tx, reply.text)
    reply.history = access.without_links(tx, reply.history)
    return reply


def as_shown(
    tx: Tx, mail: Mail, hidden_offer: Verdict | None, resendable: bool = False
) -> SentMail:
    """`hidden_offer` is what `offer_terms.hidden_from` gives for the mail's application."""
    subject, text = composing.read(mail.message) if mail.message else (None, None)
    details = details_of(mail)
    if _is_hidden(mail, hidden_offer):
        subject, text, details = subject and "Not shown", text and _KEPT_BACK, Details()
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
    if (name := attachment_names(tx, application_id).get(file_id)) is None:
        raise NotFound("There is no such file.")
    return name, attachments.data_of(tx, application_id, file_id)


def attachment_names(tx: Tx, application_id: str) -> dict[str, str]:
    """By id, for the files that the viewer may see."""
    kept = select(Submission.question_answers).where(Submission.application_id == application_id)
    answers = chain(*tx.exec(kept), rows.application(tx, application_id).question_answers)
    offer = offer_terms.hidden_from(tx, [application_id]).get(application_id)
    offered = select(Offer).where(Offer.application_id == application_id)
    mails = _mails(tx, application_id, defer(Mail.message))  # type: ignore[arg-type]
    sent = [
        *(one.file for one in tx.exec(offered) if offer is None),
        *(details_of(mail).file for mail in mails if not _is_hidden(mail, offer)),
    ]
    names = {one.file_id: one.answer for one in answers if one.file_id}
    return names | {file.id: file.name for file in sent if file}
