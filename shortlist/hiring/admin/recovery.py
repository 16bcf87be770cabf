"""Getting work going again: after an outage by itself, and on a person's word all together."""

from collections.abc import Sequence

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement
from sqlmodel import col, select

from shortlist.engine import outages
from shortlist.engine.faults import MAIL, MAILBOX, MODEL, Provider, scopes
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail import notices
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outages import Waiting
from shortlist.engine.store.database import Tx
from shortlist.engine.text import counted
from shortlist.hiring.applications import faults, ledger, rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import UNDECIDED, ScreeningStep
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.outgoing_mail import resending
from shortlist.hiring.review.interventions import retry_scoring
from shortlist.hiring.scoring import scoring

BY_ITSELF = "Shortlist"


class Retried(BaseModel):
    scores: int = Field(description="Applications whose scoring starts again.")
    mails: int = Field(description="Mails that are queued again.")

    @property
    def in_words(self) -> str:
        if not (self.scores or self.mails):
            return "Nothing had given up."
        return f"Queued {counted(self.scores, 'score')} and {counted(self.mails, 'mail')} again."


def retry_all(tx: Tx, *, by: str) -> Retried:
    """Leaves out mail that may have arrived, and scores that a re-score's ceiling has stopped."""
    rows.lock_every_application_and_share_roles(tx)
    scored_again = _score_again(tx, col(ApplicationRow.problem) != scoring.AT_THE_CEILING, by=by)
    return Retried(scores=len(scored_again), mails=_send_again(tx, _failed_mail(tx), by=by))


class HiringWork(outages.Work):
    def lock(self, tx: Tx) -> None:
        rows.lock_every_application_and_share_roles(tx)

    def waiting(self, tx: Tx, provider: str) -> Sequence[Waiting]:
        if provider == MAILBOX:
            return [Waiting(MAILBOX, Subject.MAILBOX, MAILBOX)]
        if provider == MODEL:
            unscored = select(rows.ID, ApplicationRow.role).filter_by(step=ScreeningStep.SCORE)
            paused = scopes(tx)
            return [
                Waiting(id, Subject.APPLICATION, id, id)
                for id, role in tx.exec(unscored.order_by(col(ApplicationRow.applied_at)))
                if faults.cap_of(role) not in paused
            ]
        pending = select(Mail).where(Mail.status == SendStatus.PENDING).order_by(col(Mail.due_at))
        return [
            Waiting(mail.item, Subject.APPLICATION, mail.application_id, mail.application_id)
            if mail.application_id
            else Waiting(mail.item, Subject.NOTICE, mail.id)
            for mail in tx.exec(pending)
        ]

    def forgive(self, tx: Tx, provider: Provider) -> None:
        if provider.name == MODEL:
            alike = col(ApplicationRow.problem).startswith(provider.reason, autoescape=True)
            for application in _score_again(tx, rows.ID.in_(provider.streak), alike, by=BY_ITSELF):
                # Only a person may take a re-score out from under its ceiling.
                application.paid_by_version = scoring.last_paid_by(tx, application)
        elif provider.name == MAIL:
            alike = col(Mail.problem) == provider.reason
            mails = [mail for mail in _failed_mail(tx, alike) if mail.item in provider.streak]
            _send_again(tx, mails, by=BY_ITSELF)


def _score_again(tx: Tx, *which: ColumnElement[bool], by: str) -> list[ApplicationRow]:
    stopped = select(ApplicationRow).where(col(ApplicationRow.problem).is_not(None), *which)
    undecided = tx.exec(stopped.where(col(ApplicationRow.stage).in_(UNDECIDED))).all()
    failed = [application for application in undecided if Flag.SCORING_FAILED in application.flags]
    for application in failed:
        retry_scoring(tx, application.id, by=by)
    return failed


def _failed_mail(tx: Tx, *which: ColumnElement[bool]) -> Sequence[Mail]:
    failed = select(Mail).where(Mail.status == SendStatus.FAILED, col(Mail.dealt_with).is_(False))
    failed = failed.where(col(Mail.application_id).is_not(None) | notices.NEEDS_ATTENTION, *which)
    return tx.exec(failed.order_by(col(Mail.position), col(Mail.queued_at))).all()


def _send_again(tx: Tx, mails: Sequence[Mail], *, by: str) -> int:
    queued = 0
    for mail in mails:
        id = mail.application_id
        if id is None and not mail.dealt_with:
            notices.resend(tx, mail.id)
            queued += 1
        elif id and ledger.can_resend(rows.application(tx, id), mail):
            resending.resend(tx, mail.id, by=by)
            queued += 1
    return queued
