"""The ledger's side of sending one mail: prepare, claim, settle.

pending → sending → sent, failed or unknown. Only the holder of a claim hands a body over, and a
mail is claimed again only when it is certain that the last holder's did not arrive, or when the
provider drops repeats by key.
"""

from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import col, delete, select

from shortlist.failures import Failure, Kind, backoff
from shortlist.mail import ledger, letters, message
from shortlist.mail.kinds import HANDED_OVER, MailKind, MailStatus, fits
from shortlist.mail.smtp import idempotency_header
from shortlist.operations import clocks, diary, faults
from shortlist.screening.stages import Stage
from shortlist.store import events, rows
from shortlist.store.columns import new_id
from shortlist.store.database import Tx
from shortlist.store.tables import Mail, MailMention, Thread
from shortlist.views import digest

_LEASE_PAST_DEADLINE = timedelta(seconds=2)
# Resend keeps a key for 24 hours.
_KEY_IS_KEPT = timedelta(hours=23)
_ANSWERS = (MailKind.INVITE, MailKind.DECLINE, MailKind.DELAY, MailKind.EXPIRY)
_FOLLOW_UPS = {
    MailKind.REMINDER: MailKind.INVITE,
    MailKind.LAPSE: MailKind.INVITE,
    MailKind.DELAY: MailKind.RECEIPT,
    MailKind.EXPIRY: MailKind.RECEIPT,
}


@dataclass(frozen=True)
class Claim:
    token: str
    message: bytes


def next_for(tx: Tx, application_id: str) -> tuple[str, str | None] | None:
    """A thread's mail goes in order: the id of the first that waits, and its `address_for`."""
    waiting = ledger.unsettled(tx, rows.thread(tx, application_id))
    return (waiting[0].id, address_for(tx, waiting[0].id)) if waiting else None


def address_for(tx: Tx, mail_id: str) -> str | None:
    """Where a mail is to be sent now. None means that `settle_unsent` should look at it instead."""
    mail = tx.get(Mail, mail_id)
    if mail is None or not _may_go(tx, mail) or _is_for_capture(tx, mail):
        return None
    if _may_have_gone(tx, mail):
        return None
    return mail.recipient or letters.recipient(tx, mail)[1]


def settle_unsent(tx: Tx, mail_id: str) -> None:
    """Deals with a mail that needs no server: a claim whose holder died, or a mail to capture."""
    mail = _lock(tx, mail_id)
    if mail is None:
        return
    if mail.status is MailStatus.SENDING and mail.due_at <= tx.now:
        _fail(tx, mail, Failure(Kind.IN_DOUBT, "The worker stopped while the mail was leaving."))
    elif _may_go(tx, mail) and (thread := _may_have_gone(tx, mail)):
        left = list(thread.maybe_sent)
        left.remove(mail.kind)
        thread.maybe_sent = left
        settle_as_maybe_sent(tx, mail)
    elif _may_go(tx, mail) and _is_for_capture(tx, mail) and _freeze(tx, mail):
        _settle(tx, mail, MailStatus.UNKNOWN if mail.in_doubt_since else MailStatus.CAPTURED)


def settle_as_maybe_sent(tx: Tx, mail: Mail) -> None:
    mail.problem = "It may have gone after the backup that was restored."
    _settle(tx, mail, MailStatus.UNKNOWN)


def claim(tx: Tx, mail_id: str, address: str) -> Claim | None:
    """The one conditional write that stands between a retry and a second copy."""
    mail = _lock(tx, mail_id)
    if mail is None or not _may_go(tx, mail):
        return None
    if address != (mail.recipient or letters.recipient(tx, mail)[1]) or not _freeze(tx, mail):
        return None
    assert mail.message is not None
    mail.status, mail.claim = MailStatus.SENDING, new_id()
    mail.due_at = tx.now + tx.settings.smtp_timeout.span + _LEASE_PAST_DEADLINE
    return Claim(mail.claim, mail.message)


def report(tx: Tx, mail_id: str, held: Claim | None, failure: Failure | None) -> None:
    """What the server answered. `held` is None if the try failed before it made a claim."""
    mail = _lock(tx, mail_id)
    if mail is None:
        return
    if held is None:
        if failure and _may_go(tx, mail):
            _fail(tx, mail, failure)
    elif mail.claim != held.token:
        return
    elif failure is None:
        # Also after the lease ran out: the holder is the only one who can know.
        _settle(tx, mail, MailStatus.SENT)
    elif mail.status is MailStatus.SENDING:
        _fail(tx, mail, failure)


def _lock(tx: Tx, mail_id: str) -> Mail | None:
    if (mail := tx.get(Mail, mail_id)) and mail.application_id:
        rows.lock_thread(tx, mail.application_id)
    return tx.get(Mail, mail_id, with_for_update=True, populate_existing=True)


def _may_go(tx: Tx, mail: Mail) -> bool:
    is_due = mail.status is MailStatus.PENDING and mail.due_at <= tx.now
    return is_due and not faults.hold_mail(tx)


def _may_have_gone(tx: Tx, mail: Mail) -> Thread | None:
    """Its thread, if a restore has left this mail in doubt and no person has asked for it."""
    if mail.application_id is None or mail.details.get("resent"):
        return None
    thread = rows.thread(tx, mail.application_id)
    return thread if mail.kind in thread.maybe_sent else None


def _is_for_capture(tx: Tx, mail: Mail) -> bool:
    if tx.settings.smtp_url is None:
        return True
    # Someone whose invite was captured in a trial must not get a real reminder of it.
    if mail.kind not in _FOLLOW_UPS or mail.details.get("resent"):
        return False
    first = (
        select(Mail.status)
        .where(Mail.application_id == mail.application_id, Mail.kind == _FOLLOW_UPS[mail.kind])
        .order_by(col(Mail.position).desc())
    )
    return tx.exec(first).first() is MailStatus.CAPTURED


def _freeze(tx: Tx, mail: Mail) -> bool:
    """Fixes the message, as late as can be so that its dates are true. False cancels it."""
    if _is_out_of_date(tx, mail):
        ledger.cancel(tx, mail)
        return False
    if mail.message is None:
        letter = letters.write(tx, mail)
        while not _are_kept(tx, set(letter.mentions)):
            letter = letters.write(tx, mail)
        mail.recipient = letter.to_address
        mail.message = message.render(tx.settings, mail, letter, tx.now)
        tx.add_all(MailMention(mail_id=mail.id, application_id=one) for one in set(letter.mentions))
    return True


def _are_kept(tx: Tx, ids: set[str]) -> bool:
    """False if one has just been erased. The lock makes a later erasure see the mention."""
    named = select(Thread.id).where(col(Thread.id).in_(ids)).order_by(col(Thread.id))
    return not ids or set(tx.exec(named.with_for_update(read=True, key_share=True))) == ids


def _is_out_of_date(tx: Tx, mail: Mail) -> bool:
    if mail.in_doubt_since and tx.now - mail.in_doubt_since > _KEY_IS_KEPT:
        return True
    if mail.kind is MailKind.DIGEST and mail.role:
        return digest.digest(tx, rows.role(tx, mail.role)).is_empty
    if mail.application_id is None:
        return False
    return not fits(mail.kind, rows.thread(tx, mail.application_id).stage)


def _fail(tx: Tx, mail: Mail, failure: Failure) -> None:
    settings = tx.settings
    mail.problem = failure.reason
    if failure.kind is Kind.IN_DOUBT:
        mail.in_doubt_since = mail.in_doubt_since or tx.now
    elif not mail.in_doubt_since:
        _thaw(tx, mail)
    if failure.kind is Kind.FAULT:
        mail.status, mail.due_at = MailStatus.PENDING, tx.now
        faults.raise_fault(tx, faults.MAIL, failure.reason)
        return

    mail.failures += 1
    may_retry = mail.failures < settings.mail_tries and failure.kind is not Kind.PERMANENT
    if mail.application_id and failure.kind is Kind.PASSING:
        thread = rows.thread(tx, mail.application_id)
        thread.failures += 1
        may_retry &= thread.failures < settings.retry_budget
    if mail.in_doubt_since and not idempotency_header(settings):
        may_retry = False
    if may_retry:
        mail.status = MailStatus.PENDING
        mail.due_at = tx.now + backoff(settings.first_retry_after.span, mail.failures)
    else:
        _settle(tx, mail, MailStatus.UNKNOWN if mail.in_doubt_since else MailStatus.FAILED)


def _thaw(tx: Tx, mail: Mail) -> None:
    """The server certainly does not have it, so a later try may state later dates."""
    if not idempotency_header(tx.settings):
        mail.message = mail.recipient = None
        tx.exec(delete(MailMention).where(col(MailMention.mail_id) == mail.id))


def _settle(tx: Tx, mail: Mail, status: MailStatus) -> None:
    was_settled = mail.settled_at is not None
    mail.status, mail.settled_at = status, mail.settled_at or tx.now
    if status is MailStatus.SENT:
        mail.problem = None
    if mail.kind is MailKind.SIGN_IN:
        mail.message = None  # Whoever could read it could sign in as its recipient.
    if mail.application_id is None or mail.reviewer_id:
        return
    thread = rows.thread(tx, mail.application_id)
    events.record(tx, thread, f"mail_{status}", mail.kind)
    if was_settled:
        return
    if status in HANDED_OVER and mail.kind in _ANSWERS:
        thread.answered_at = thread.answered_at or tx.now
    _start_clock(tx, thread, mail)


def _start_clock(tx: Tx, thread: Thread, mail: Mail) -> None:
    # A verdict may have moved the thread while the mail was leaving, and may yet be undone.
    if thread.stage not in (Stage.INVITED, Stage.DECLINING):
        return
    if mail.kind is MailKind.INVITE and mail.status in HANDED_OVER:
        role = rows.role(tx, thread.role)
        diary.has_room(tx, thread, role)
        clocks.start_invite(thread, role.file, tx.now)
    elif mail.kind is MailKind.REMINDER and thread.reminded:
        thread.lapse_at = clocks.lapse_after_reminder(
            thread, rows.role(tx, thread.role).file, tx.now
        )
