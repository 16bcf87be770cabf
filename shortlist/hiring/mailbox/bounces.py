"""A mail that a server took and could not deliver, whether a mail or a webhook tells us so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import col, func, select

from shortlist.engine.idempotent import HANDED_OVER, SendStatus
from shortlist.engine.inbox.incoming import Incoming
from shortlist.engine.mail import composing
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import deadlines, events, ledger, rows
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.outgoing_mail.delivery import ANSWERS

# Servers give up after about five days.
_COMES_WITHIN = timedelta(days=10)
_HAS_LEFT = (SendStatus.SENDING, SendStatus.SENT, SendStatus.UNKNOWN, SendStatus.BOUNCED)
_OUR_ID = re.compile(r"<([0-9a-f]{20})@")
_KIND = re.compile(r"X-Shortlist-Kind: *(\w+)", re.IGNORECASE)
# By the start of an enhanced status (RFC 3463). A server's own words could hold anything.
_CAUSES = {
    "5.1.": "The address does not exist.",
    "5.2.2": "Their mailbox is full.",
    "5.2.": "Their mailbox takes no mail.",
    "5.4.": "Their mail server could not be found.",
    "5.7.": "Their mail server refused it, perhaps as spam.",
    "4.": "Their mail server did not take it in time.",
}
UNDELIVERED = "It could not be delivered."


@dataclass(frozen=True)
class Bounce:
    addresses: Sequence[str]
    cause: str
    mail_ids: Sequence[str] = ()  # Any of ours that it quotes, the likeliest first.
    kind: str = ""
    subject: str = ""  # Any text that holds the subject of the mail that failed.
    at: datetime | None = None


def our_ids(text: str) -> list[str]:
    return list(dict.fromkeys(_OUR_ID.findall(text)))[:100]


def told_by(mail: Incoming, received_at: datetime | None = None) -> Bounce:
    cause = next((c for start, c in _CAUSES.items() if mail.status.startswith(start)), UNDELIVERED)
    kind = _KIND.search(mail.quoted)
    # A returned mail also names the earlier ones that it follows, and those did arrive.
    own = re.findall(r"(?im)^[> ]*(?:original-)?message-id:\s*(<\S+)", mail.quoted)
    return Bounce(
        addresses=mail.failed,
        cause=f"{cause} ({mail.status})" if mail.status else cause,
        mail_ids=our_ids(" ".join([*own, *mail.references[:1]])),
        kind=kind[1] if kind else "",
        subject=f"{mail.subject}\n{mail.quoted}",
        at=received_at,
    )


def record(tx: Tx, bounce: Bounce) -> Mail | None:
    """Returns the mail that it is about, if that is ours. A second notice changes nothing."""
    if (found := _match(tx, bounce)) is None:
        return None
    application = rows.lock_application(tx, found.application_id) if found.application_id else None
    mail = tx.get_one(Mail, found.id, with_for_update=True, populate_existing=True)
    if mail.status is SendStatus.BOUNCED:
        return mail
    # With no claim left, a sender that has yet to report cannot mark it as sent.
    mail.status, mail.problem, mail.claim = SendStatus.BOUNCED, bounce.cause, None
    mail.settled_at = mail.settled_at or tx.now
    if application:
        if mail.reviewer_id is None:
            _has_not_heard(tx, application, mail)
        events.record(tx, application, "mail_bounced", mail.kind, signal=Signal.CHANGE)
    return mail


def _match(tx: Tx, bounce: Bounce) -> Mail | None:
    left = select(Mail).where(col(Mail.status).in_(_HAS_LEFT))
    for id in bounce.mail_ids:
        if mail := tx.exec(left.where(Mail.id == id)).first():
            return mail
    # Some services replace the Message-ID, so the address and the subject have to do.
    at = bounce.at or tx.now
    theirs = left.where(
        func.lower(Mail.recipient).in_([address.lower() for address in bounce.addresses]),
        col(Mail.queued_at).between(at - _COMES_WITHIN, at + timedelta(minutes=1)),
        *([Mail.kind == bounce.kind[:32]] if bounce.kind else []),
    )
    mails = tx.exec(theirs.order_by(col(Mail.queued_at).desc(), col(Mail.position).desc())).all()
    said = " ".join(bounce.subject.split())
    named = [m for m in mails if m.message and composing.identity(m.message)[1] in said]
    return next(iter(named or mails), None)


def _has_not_heard(tx: Tx, application: ApplicationRow, mail: Mail) -> None:
    answered_at = application.answered_at
    if mail.kind in ANSWERS and answered_at and answered_at >= mail.queued_at:
        told = [m for m in ledger.to_applicant(tx, application) if m.status in HANDED_OVER]
        later = [m.settled_at for m in told if m.kind in ANSWERS and m.position > mail.position]
        application.answered_at = min(filter(None, later), default=None)
    # A verdict may have moved the application since, and may yet be undone.
    if mail.dealt_with or application.stage not in (Stage.INVITED, Stage.DECLINING):
        return
    if mail.kind is MailKind.INVITE:
        deadlines.stop_invite(application)
        ledger.cancel_kinds(tx, application, MailKind.REMINDER)
    elif mail.kind is MailKind.REMINDER and application.reminded:
        application.lapse_at = None
