"""Resends or dismisses mail that failed, is in doubt, or was captured during a trial."""

from collections.abc import Sequence

from sqlmodel import col, select

from shortlist.engine import installation
from shortlist.engine.errors import Conflict, NotFound
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Signal
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import deadlines, events, ledger, moves, rows
from shortlist.hiring.applications.ledger import NOT_KNOWN_TO_HAVE_GONE, can_resend, has_lapsed_on
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import AWAITING_VERDICT, Move, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews import calendar_updates
from shortlist.hiring.review import offers
from shortlist.hiring.review.tables import Verdict

_NO_SERVER = "No mail server is set, so nothing can be sent. Connect one on the Set-up page."
_STILL_CAPTURED = Mail.status == SendStatus.CAPTURED, col(Mail.dealt_with).is_(False)


def resend(tx: Tx, mail_id: str, *, by: str) -> ApplicationRow:
    """Sends a new mail of the same kind, under a new key. Pressing twice sends it once."""
    application, mail = _lock(tx, mail_id)
    if not can_resend(application, mail):
        why = "This mail has been dealt with, or is no longer true."
        raise Conflict(why, application_id=application.id)
    if mail.status is SendStatus.CAPTURED and not installation.sends_mail(tx):
        raise Conflict(_NO_SERVER, application_id=application.id)
    queue_again(tx, application, mail)
    events.record(tx, application, "resent", mail.kind, by=by, signal=Signal.CHANGE)
    return application


def dismiss(tx: Tx, mail_id: str, *, by: str) -> ApplicationRow:
    """There is no need to resend it: it arrived, or the person was told another way."""
    application, mail = _lock(tx, mail_id)
    if mail.dealt_with:
        why = "That mail had already been resent or dismissed, so nothing was done."
        raise Conflict(why, application_id=application.id)
    if mail.status not in NOT_KNOWN_TO_HAVE_GONE:
        why = f"That mail is {mail.status}, so there is nothing to dismiss."
        raise Conflict(why, application_id=application.id)
    mail.dealt_with = True
    role, is_invited = rows.role(tx, application.role).file, application.stage is Stage.INVITED
    if mail.kind is MailKind.INVITE and is_invited and not application.invited_at:
        deadlines.start_invite(application, role, tx.now)
    elif mail.kind is MailKind.REMINDER and application.reminded and not application.lapse_at:
        application.lapse_at = deadlines.lapse_after_reminder(application, role, tx.now)
    elif mail.kind is MailKind.OFFER and application.stage is Stage.OFFERED:
        offers.start_deadline(tx, application, mail)
    elif mail.kind is MailKind.DECLINE and application.stage is Stage.DECLINED:
        calendar_updates.call_off_earlier_rounds(tx, application)
    events.record(tx, application, "mail_dismissed", mail.kind, by=by, signal=Signal.CHANGE)
    return application


def send_captured(tx: Tx, slug: str, *, by: str) -> int:
    """After a trial: sends each applicant the one captured mail that matters. Returns how many."""
    rows.role(tx, slug)
    if not installation.sends_mail(tx):
        raise Conflict(_NO_SERVER)
    captured = select(Mail.application_id).where(Mail.role == slug, *_STILL_CAPTURED)
    applications = select(ApplicationRow).where(rows.ID.in_(captured)).order_by(rows.ID)
    sent = 0
    for application in tx.exec(applications.with_for_update()).all():
        mails = ledger.to_applicant(tx, application)
        mail = most_worth_resending(tx, application, mails)
        if mail and mail.status is SendStatus.CAPTURED and not mail.dealt_with:
            resend(tx, mail.id, by=by)
            sent += 1
        for rest in mails:
            rest.dealt_with |= rest.status is SendStatus.CAPTURED
    return sent


def dismiss_captured(tx: Tx, slug: str, *, by: str) -> None:
    """After a trial whose applicants need never hear."""
    rows.role(tx, slug)
    captured = select(Mail.id).where(Mail.role == slug, *_STILL_CAPTURED)
    to_applicants = captured.where(col(Mail.reviewer_id).is_(None))
    for mail_id in tx.exec(to_applicants.order_by(col(Mail.application_id))).all():
        dismiss(tx, mail_id, by=by)


def most_worth_resending(tx: Tx, application: ApplicationRow, mails: Sequence[Mail]) -> Mail | None:
    """The latest of the kind that tells someone at this stage where they stand."""
    kind = {
        Stage.INVITED: MailKind.INVITE,
        Stage.LAPSED: MailKind.INVITE,
        Stage.BOOKED: MailKind.CONFIRMATION,
        Stage.OFFERED: MailKind.OFFER,
        Stage.DECLINED: MailKind.DECLINE,
        Stage.EXPIRED: MailKind.EXPIRY,
        Stage.HIRED: None,
        Stage.WITHDRAWN: None,
    }.get(application.stage, MailKind.RECEIPT)
    given = select(Verdict.mail_id).where(Verdict.application_id == application.id)
    undone = set(tx.exec(given.where(col(Verdict.undone_at).is_not(None))))
    return next((m for m in reversed(mails) if m.kind is kind and m.id not in undone), None)


def queue_again(tx: Tx, application: ApplicationRow, mail: Mail) -> None:
    """The deadlines that a mail states start afresh with it."""
    application.failures, mail.dealt_with = 0, True
    if has_lapsed_on(application, mail):
        moves.make(tx, application, Move.REOPEN)
    if mail.kind is MailKind.INVITE:
        deadlines.stop_invite(application)
        ledger.cancel_kinds(tx, application, MailKind.REMINDER)
    is_trial = mail.status is SendStatus.CAPTURED
    if mail.kind is MailKind.RECEIPT and is_trial and application.stage in AWAITING_VERDICT:
        deadlines.start_promise(application, rows.role(tx, application.role).file, tx.now)
    to = tx.get(Reviewer, mail.reviewer_id or "")
    ledger.queue(tx, application, MailKind(mail.kind), to=to, **{**mail.details, "resent": True})


def _lock(tx: Tx, mail_id: str) -> tuple[ApplicationRow, Mail]:
    application_id = tx.exec(select(Mail.application_id).where(Mail.id == mail_id)).first()
    if application_id is None:
        raise NotFound("There is no such mail about an application.")
    application = rows.lock_application(tx, application_id)
    return application, tx.get_one(Mail, mail_id, populate_existing=True)
