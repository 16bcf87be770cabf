"""Queues and cancels an application's mail. `outgoing_mail/` writes it, and the engine sends it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from shortlist.engine.idempotent import NEEDS_A_PERSON, UNSETTLED, SendStatus, cancel
from shortlist.engine.mail.tables import Mail
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications.mail_kinds import (
    OF_ONE_ROUND,
    Details,
    MailKind,
    details_of,
    fits,
)
from shortlist.hiring.applications.stages import AWAITING_VERDICT, Stage
from shortlist.hiring.applications.tables import ApplicationRow

_OF_APPLICATION = Mail.application_id == bindparam("application")
_KINDS = select(Mail.kind).where(_OF_APPLICATION)
_UNSETTLED = (
    select(Mail)
    .where(_OF_APPLICATION, or_(*(Mail.status == status for status in UNSETTLED)))
    .order_by(col(Mail.position))
)
_TO_APPLICANT = (
    select(Mail)
    .where(_OF_APPLICATION, col(Mail.reviewer_id).is_(None))
    .order_by(col(Mail.position))
)


def queue(
    tx: Tx,
    application: ApplicationRow,
    kind: MailKind,
    *,
    to: Reviewer | None = None,
    **details: Any,
) -> Mail:
    """Queues a mail about a locked application: to the applicant, unless `to` names a reviewer."""
    earlier = tx.exec(_KINDS, params={"application": application.id}).all()
    said = Details(**details)
    if kind in earlier and kind is not MailKind.MESSAGE:
        _replace_earlier(tx, application, kind, to, said.round)
        if kind is MailKind.OFFER:
            _replace_earlier(tx, application, MailKind.OFFER_REMINDER, to, said.round)
    mail = Mail(
        key=f"{application.id}/{kind}/{earlier.count(kind) + 1}",
        application_id=application.id,
        reviewer_id=to.id if to else None,
        role=application.role,
        kind=kind,
        position=len(earlier),
        details=said.model_dump(mode="json", exclude_unset=True),
        queued_at=tx.now,
        due_at=tx.now,
    )
    tx.add(mail)
    return mail


def unsettled(tx: Tx, application: ApplicationRow) -> list[Mail]:
    return list(tx.exec(_UNSETTLED, params={"application": application.id}))


def next_mail(tx: Tx, waiting: Sequence[Mail]) -> Mail | None:
    """Each recipient's mail goes in order, and none of them waits for another's."""
    # A message in its undo window has not joined the line yet, so no other mail waits for it.
    aside = [m for m in waiting if can_take_back(m) and m.due_at > tx.now and not m.problem]
    first_for_each = {mail.reviewer_id: mail for mail in reversed(waiting) if mail not in aside}
    ready = [*first_for_each.values(), *aside]
    return min(ready, key=lambda m: (max(m.due_at, tx.now), m.position), default=None)


def can_take_back(mail: Mail) -> bool:
    is_unsent = mail.status is SendStatus.PENDING and not mail.in_doubt_since
    return mail.kind is MailKind.MESSAGE and is_unsent


def owes_the_applicant(waiting: Sequence[Mail]) -> bool:
    return any(mail.reviewer_id is None for mail in waiting)


def of(application_id: str | None, *which: Any) -> SelectOfScalar[Mail]:
    return select(Mail).where(Mail.application_id == application_id, *which)


def to_applicant(tx: Tx, application: ApplicationRow) -> list[Mail]:
    return list(tx.exec(_TO_APPLICANT, params={"application": application.id}))


def cancel_kinds(tx: Tx, application: ApplicationRow, *kinds: MailKind) -> None:
    for mail in unsettled(tx, application):
        if mail.kind in kinds:
            cancel(tx, mail)


def cancel_about_round(tx: Tx, application: ApplicationRow, round: int) -> None:
    for mail in unsettled(tx, application):
        if mail.kind in OF_ONE_ROUND and details_of(mail).round == round:
            cancel(tx, mail)


def cancel_what_is_no_longer_true(tx: Tx, application: ApplicationRow) -> None:
    for mail in unsettled(tx, application):
        if not fits(mail.kind, application.stage):
            cancel(tx, mail)


def revive(tx: Tx, application: ApplicationRow, cancelled_since: datetime) -> None:
    """After an undo: mail that the verdict cancelled goes after all, unless another replaced it."""
    for mail in to_applicant(tx, application):
        is_cancelled = mail.status is SendStatus.CANCELLED and not mail.dealt_with
        is_recent = (mail.settled_at or tx.now) >= cancelled_since
        if is_cancelled and is_recent and fits(mail.kind, application.stage):
            mail.status, mail.settled_at = SendStatus.PENDING, None
            # It is written afresh, since the address may have been corrected meanwhile.
            mail.message = mail.recipient = None


def _replace_earlier(
    tx: Tx, application: ApplicationRow, kind: MailKind, to: Reviewer | None, round: int
) -> None:
    """Beside a new mail, an earlier one of its kind would be a second copy, whoever sent it."""
    same = of(application.id, Mail.kind == kind, Mail.reviewer_id == (to.id if to else None))
    for mail in tx.exec(same):
        if kind not in OF_ONE_ROUND or details_of(mail).round == round:
            cancel(tx, mail)
            mail.dealt_with = True


NOT_KNOWN_TO_HAVE_GONE = (*NEEDS_A_PERSON, SendStatus.CAPTURED)


def can_resend(application: ApplicationRow, mail: Mail) -> bool:
    if mail.status not in NOT_KNOWN_TO_HAVE_GONE or mail.dealt_with:
        return False
    if mail.kind is MailKind.DELAY and not details_of(mail).booking_id:
        return application.stage in AWAITING_VERDICT
    if mail.kind in (MailKind.CONFIRMATION, MailKind.DELAY):
        is_booked = application.stage is Stage.BOOKED
        return is_booked and details_of(mail).booking_id == application.booking_id
    return fits(mail.kind, application.stage) or has_lapsed_on(application, mail)


def has_lapsed_on(application: ApplicationRow, mail: Mail) -> bool:
    return mail.kind is MailKind.INVITE and application.stage is Stage.LAPSED
