"""A person's word on mail that failed, is in doubt, or was captured during a trial."""

from collections.abc import Sequence

from sqlmodel import col, select

from shortlist.engine import installation
from shortlist.engine.errors import Conflict, NotFound
from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import SendStatus
from shortlist.engine.outbox import Signal
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.interviews import diary
from shortlist.hiring.threads import clocks, events, ledger, moves, rows
from shortlist.hiring.threads.ledger import NOT_KNOWN_TO_HAVE_GONE, can_resend, has_lapsed_on
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.stages import AWAITING_VERDICT, Move, Stage
from shortlist.hiring.threads.tables import Thread

_NO_SERVER = "No mail server is set, so nothing can be sent. Set SHORTLIST_SMTP_URL."


def resend(tx: Tx, mail_id: str, *, by: str) -> Thread:
    """Sends a new mail of the same kind, under a new key. Pressing twice sends it once."""
    thread, mail = _lock(tx, mail_id)
    if not can_resend(thread, mail):
        raise Conflict(
            "This mail has been dealt with, or is no longer true.", application_id=thread.id
        )
    if mail.status is SendStatus.CAPTURED and not installation.sends_mail(tx):
        raise Conflict(_NO_SERVER, application_id=thread.id)
    queue_again(tx, thread, mail)
    events.record(tx, thread, "resent", mail.kind, by=by, signal=Signal.CHANGE)
    return thread


def dismiss(tx: Tx, mail_id: str, *, by: str) -> Thread:
    """There is no need to resend it: it arrived, or the person was told another way."""
    thread, mail = _lock(tx, mail_id)
    if mail.dealt_with:
        why = "That mail had already been resent or dismissed, so nothing was done."
        raise Conflict(why, application_id=thread.id)
    if mail.status not in NOT_KNOWN_TO_HAVE_GONE:
        why = f"That mail is {mail.status}, so there is nothing to dismiss."
        raise Conflict(why, application_id=thread.id)
    mail.dealt_with = True
    role, is_invited = rows.role(tx, thread.role).file, thread.stage is Stage.INVITED
    if mail.kind is MailKind.INVITE and is_invited and not thread.invited_at:
        clocks.start_invite(thread, role, tx.now)
    elif mail.kind is MailKind.REMINDER and thread.reminded and not thread.lapse_at:
        thread.lapse_at = clocks.lapse_after_reminder(thread, role, tx.now)
    elif mail.kind is MailKind.DECLINE and thread.stage is Stage.DECLINED:
        diary.call_off_earlier_rounds(tx, thread)
    events.record(tx, thread, "mail_dismissed", mail.kind, by=by, signal=Signal.CHANGE)
    return thread


def send_captured(tx: Tx, slug: str, *, by: str) -> int:
    """After a trial: sends each applicant the one captured mail that matters. Returns how many."""
    rows.role(tx, slug)
    if not installation.sends_mail(tx):
        raise Conflict(_NO_SERVER)
    captured = select(Mail.application_id).where(
        Mail.role == slug, Mail.status == SendStatus.CAPTURED, col(Mail.dealt_with).is_(False)
    )
    threads = select(Thread).where(col(Thread.id).in_(captured)).order_by(col(Thread.id))
    sent = 0
    for thread in tx.exec(threads.with_for_update()).all():
        mails = ledger.to_applicant(tx, thread)
        mail = most_worth_resending(thread, mails)
        if mail and mail.status is SendStatus.CAPTURED and not mail.dealt_with:
            resend(tx, mail.id, by=by)
            sent += 1
        for rest in mails:
            rest.dealt_with |= rest.status is SendStatus.CAPTURED
    return sent


def dismiss_captured(tx: Tx, slug: str, *, by: str) -> None:
    """After a trial whose applicants need never hear."""
    rows.role(tx, slug)
    captured = select(Mail.id).where(
        Mail.role == slug, Mail.status == SendStatus.CAPTURED, col(Mail.dealt_with).is_(False)
    )
    to_applicants = captured.where(col(Mail.reviewer_id).is_(None))
    for mail_id in tx.exec(to_applicants.order_by(col(Mail.application_id))).all():
        dismiss(tx, mail_id, by=by)


def most_worth_resending(thread: Thread, mails: Sequence[Mail]) -> Mail | None:
    """The latest of the kind that tells someone at this stage where they stand."""
    kind = {
        Stage.INVITED: MailKind.INVITE,
        Stage.LAPSED: MailKind.INVITE,
        Stage.BOOKED: MailKind.CONFIRMATION,
        Stage.DECLINED: MailKind.DECLINE,
        Stage.EXPIRED: MailKind.EXPIRY,
        Stage.HIRED: None,
        Stage.WITHDRAWN: None,
    }.get(thread.stage, MailKind.RECEIPT)
    return next((mail for mail in reversed(mails) if mail.kind is kind), None)


def queue_again(tx: Tx, thread: Thread, mail: Mail) -> None:
    """The deadlines that a mail states start afresh with it."""
    thread.failures, mail.dealt_with = 0, True
    if has_lapsed_on(thread, mail):
        moves.make(tx, thread, Move.REOPEN)
    if mail.kind is MailKind.INVITE:
        clocks.stop_invite(thread)
        ledger.cancel_kinds(tx, thread, MailKind.REMINDER)
    is_trial = mail.status is SendStatus.CAPTURED
    if mail.kind is MailKind.RECEIPT and is_trial and thread.stage in AWAITING_VERDICT:
        clocks.start_promise(thread, rows.role(tx, thread.role).file, tx.now)
    to = tx.get(Reviewer, mail.reviewer_id or "")
    ledger.queue(tx, thread, MailKind(mail.kind), to=to, **{**mail.details, "resent": True})


def _lock(tx: Tx, mail_id: str) -> tuple[Thread, Mail]:
    application_id = tx.exec(select(Mail.application_id).where(Mail.id == mail_id)).first()
    if application_id is None:
        raise NotFound("There is no such mail about an application.")
    thread = rows.lock_thread(tx, application_id)
    return thread, tx.get_one(Mail, mail_id, populate_existing=True)
