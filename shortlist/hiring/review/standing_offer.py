"""Finds the offer that stands, among those that were made, replaced and undone."""

from typing import Any

from sqlmodel import col, select

from shortlist.engine.idempotent import SendStatus
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import ledger
from shortlist.hiring.applications.mail_kinds import MailKind, details_of
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.review.tables import Offer, Verdict

_LATEST = (
    select(Offer)
    .join(Verdict, col(Verdict.offer_id) == Offer.id)
    .where(col(Verdict.undone_at).is_(None))
    .order_by(col(Verdict.id).desc())
    .limit(1)
)


def latest_offer(tx: Tx, application: ApplicationRow) -> Offer | None:
    """The last one that was not undone."""
    return tx.exec(_LATEST.where(Verdict.application_id == application.id)).first()


def is_overdue(tx: Tx) -> tuple[Any, ...]:
    """The conditions for an application whose open offer is past its deadline."""
    theirs = _LATEST.where(Verdict.application_id == ApplicationRow.id).correlate(ApplicationRow)
    answer_by = theirs.with_only_columns(col(Offer.answer_by)).scalar_subquery()
    return ApplicationRow.stage == Stage.OFFERED, answer_by <= tx.now


def open_offer(tx: Tx, application: ApplicationRow) -> Offer | None:
    return latest_offer(tx, application) if application.stage is Stage.OFFERED else None


def was_sent_an_offer(tx: Tx, application_id: str) -> bool:
    sent = select(Offer.id).where(col(Offer.sent_at).is_not(None))
    return tx.exec(sent.where(Offer.application_id == application_id)).first() is not None


def send_offer_after_all(tx: Tx, application: ApplicationRow) -> None:
    """For an offer that is open again, and whose mail was dropped before it had left."""
    if (offer := open_offer(tx, application)) is None or offer.sent_at:
        return
    offered = (m for m in ledger.to_applicant(tx, application) if m.kind is MailKind.OFFER)
    *_, mail = (m for m in offered if details_of(m).offer_id == offer.id)
    if mail.status is SendStatus.CANCELLED or mail.dealt_with:
        ledger.queue(tx, application, MailKind.OFFER, **mail.details)
