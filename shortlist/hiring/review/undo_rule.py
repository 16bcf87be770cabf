"""Says whether a verdict can still be undone: it can until the applicant may have been told."""

from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail.tables import Mail
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.stages import (
    IN_UNDO_WINDOW,
    Decision,
    Stage,
    undoes,
)
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.review.tables import Verdict

_NEVER_LEFT = (SendStatus.PENDING, SendStatus.FAILED)


def latest(tx: Tx, application: ApplicationRow) -> Verdict | None:
    given = select(Verdict).where(Verdict.application_id == application.id)
    return tx.exec(given.order_by(col(Verdict.id).desc()).limit(1)).first()


def undoable(tx: Tx, application: ApplicationRow) -> Verdict | None:
    """The verdict, if any, of which the applicant has not been told."""
    verdict = latest(tx, application)
    return verdict if verdict and can_undo(tx, application, verdict) else None


def can_undo(tx: Tx, application: ApplicationRow, verdict: Verdict) -> bool:
    if verdict.undone_at or not undoes(verdict.decision, verdict.stage_before, application.stage):
        return False
    if verdict.decision is Decision.HIRE:
        return application.undo_until is not None and tx.now < application.undo_until
    if application.stage in IN_UNDO_WINDOW:
        return True
    # Though the invite itself never left, a booking and its cancellation have told them.
    if verdict.decision.invites and application.invited_at:
        return False
    mail = tx.get(Mail, verdict.mail_id or "")
    if mail is None or mail.in_doubt_since or mail.dealt_with:
        return False
    return mail.status in _NEVER_LEFT


def is_waiting(tx: Tx, application_id: Any) -> ColumnElement[bool]:
    """Spares asking `can_undo` of many: true of a hire in its window, and of unsent mail.

    A mail that is leaving counts as unsent, since a refusal would let its verdict be undone again.
    """
    last = select(func.max(Verdict.id)).where(Verdict.application_id == application_id)
    unsent = select(Mail.id).where(
        Verdict.id == last.correlate(application_id.table).scalar_subquery(),
        Mail.id == Verdict.mail_id,
        col(Mail.status).in_((*_NEVER_LEFT, SendStatus.SENDING)),
        col(Mail.in_doubt_since).is_(None),
        ~col(Mail.dealt_with),
    )
    hired = select(rows.ID).where(application_id == rows.ID, ApplicationRow.stage == Stage.HIRED)
    return unsent.exists() | hired.where(col(ApplicationRow.undo_until) > tx.now).exists()


def why_not(tx: Tx, application: ApplicationRow) -> str:
    verdict = latest(tx, application)
    if verdict is None or verdict.undone_at:
        return "There is no verdict to undo."
    mail = tx.get(Mail, verdict.mail_id or "")
    if mail and mail.status is SendStatus.SENT:
        return f"It is too late to undo: the {mail.kind} mail has already gone."
    if mail and mail.status is SendStatus.CAPTURED:
        return f"It is too late to undo: the {mail.kind} mail has already been captured."
    never_left = mail and mail.status is SendStatus.FAILED and not mail.in_doubt_since
    if mail and mail.status is not SendStatus.CANCELLED and (mail.dealt_with or not never_left):
        return f"It is too late to undo: the {mail.kind} mail may already have gone."
    if application.stage is Stage.HIRED:
        return "It is too late to undo the hire. You can reopen the application."
    return "That verdict can no longer be undone, since the application has moved on."
