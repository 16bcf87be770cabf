"""Queuing a thread's mail, and cancelling it. `letters/` words it, and the engine sends it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, or_, select

from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import NEEDS_A_PERSON, UNSETTLED, SendStatus, cancel
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.threads.mail_kinds import OF_ONE_ROUND, Details, MailKind, details_of, fits
from shortlist.hiring.threads.stages import AWAITING_VERDICT, Stage
from shortlist.hiring.threads.tables import Thread

_OF_THREAD = Mail.application_id == bindparam("thread")
_KINDS = select(Mail.kind).where(_OF_THREAD)
_UNSETTLED = (
    select(Mail)
    .where(_OF_THREAD, or_(*(Mail.status == status for status in UNSETTLED)))
    .order_by(col(Mail.position))
)


def queue(
    tx: Tx, thread: Thread, kind: MailKind, *, to: Reviewer | None = None, **details: Any
) -> Mail:
    """Queues a mail about a locked thread: to the applicant, unless `to` names a reviewer."""
    earlier = tx.exec(_KINDS, params={"thread": thread.id}).all()
    said = Details(**details)
    if kind in earlier and kind is not MailKind.MESSAGE:
        _replace_earlier(tx, thread, kind, to, said.round)
    mail = Mail(
        key=f"{thread.id}/{kind}/{earlier.count(kind) + 1}",
        application_id=thread.id,
        reviewer_id=to.id if to else None,
        role=thread.role,
        kind=kind,
        position=len(earlier),
        details=said.model_dump(mode="json", exclude_unset=True),
        queued_at=tx.now,
        due_at=tx.now,
    )
    tx.add(mail)
    return mail


def unsettled(tx: Tx, thread: Thread) -> list[Mail]:
    return list(tx.exec(_UNSETTLED, params={"thread": thread.id}))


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


def to_applicant(tx: Tx, thread: Thread) -> list[Mail]:
    theirs = select(Mail).where(Mail.application_id == thread.id, col(Mail.reviewer_id).is_(None))
    return list(tx.exec(theirs.order_by(col(Mail.position))))


def cancel_kinds(tx: Tx, thread: Thread, *kinds: MailKind) -> None:
    for mail in unsettled(tx, thread):
        if mail.kind in kinds:
            cancel(tx, mail)


def cancel_about_round(tx: Tx, thread: Thread, round: int) -> None:
    for mail in unsettled(tx, thread):
        if mail.kind in OF_ONE_ROUND and details_of(mail).round == round:
            cancel(tx, mail)


def cancel_what_is_no_longer_true(tx: Tx, thread: Thread) -> None:
    for mail in unsettled(tx, thread):
        if not fits(mail.kind, thread.stage):
            cancel(tx, mail)


def revive(tx: Tx, thread: Thread, cancelled_since: datetime) -> None:
    """After an undo: mail that the verdict cancelled goes after all, unless another replaced it."""
    for mail in to_applicant(tx, thread):
        is_cancelled = mail.status is SendStatus.CANCELLED and not mail.dealt_with
        is_recent = (mail.settled_at or tx.now) >= cancelled_since
        if is_cancelled and is_recent and fits(mail.kind, thread.stage):
            mail.status, mail.settled_at = SendStatus.PENDING, None
            # It is written afresh, since the address may have been corrected meanwhile.
            mail.message = mail.recipient = None


def _replace_earlier(
    tx: Tx, thread: Thread, kind: MailKind, to: Reviewer | None, round: int
) -> None:
    """Beside a new mail, an earlier one of its kind would be a second copy, whoever sent it."""
    same = select(Mail).where(Mail.application_id == thread.id, Mail.kind == kind)
    for mail in tx.exec(same.where(Mail.reviewer_id == (to.id if to else None))):
        if kind not in OF_ONE_ROUND or details_of(mail).round == round:
            cancel(tx, mail)
            mail.dealt_with = True


NOT_KNOWN_TO_HAVE_GONE = (*NEEDS_A_PERSON, SendStatus.CAPTURED)


def can_resend(thread: Thread, mail: Mail) -> bool:
    if mail.status not in NOT_KNOWN_TO_HAVE_GONE or mail.dealt_with:
        return False
    if mail.kind is MailKind.DELAY and not details_of(mail).booking_id:
        return thread.stage in AWAITING_VERDICT
    if mail.kind in (MailKind.CONFIRMATION, MailKind.DELAY):
        return thread.stage is Stage.BOOKED and details_of(mail).booking_id == thread.booking_id
    return fits(mail.kind, thread.stage) or has_lapsed_on(thread, mail)


def has_lapsed_on(thread: Thread, mail: Mail) -> bool:
    return mail.kind is MailKind.INVITE and thread.stage is Stage.LAPSED
