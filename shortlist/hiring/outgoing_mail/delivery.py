"""The screen's mail sender, which also locks the application and starts its deadlines."""

from sqlmodel import col, delete, select

from shortlist.engine import outbox
from shortlist.engine.idempotent import HANDED_OVER, SendStatus
from shortlist.engine.mail.delivery import MailSender
from shortlist.engine.mail.message import Letter
from shortlist.engine.mail.tables import Mail
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import events, rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.mail_kinds import INTERVIEW_REMINDERS, MailKind, details_of, fits
from shortlist.hiring.applications.tables import ApplicationRow, MailMention
from shortlist.hiring.interviews import availability, calendar_updates, reminders
from shortlist.hiring.interviews.facts import BookingStatus
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.outgoing_mail import writing
from shortlist.hiring.review import digest, offers
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

ANSWERS = (MailKind.INVITE, MailKind.OFFER, MailKind.DECLINE, MailKind.DELAY, MailKind.EXPIRY)
_FOLLOWS_UP: dict[str, MailKind] = {
    MailKind.REMINDER: MailKind.INVITE,
    MailKind.LAPSE: MailKind.INVITE,
    MailKind.OFFER_REMINDER: MailKind.OFFER,
    MailKind.DELAY: MailKind.RECEIPT,
    MailKind.EXPIRY: MailKind.RECEIPT,
    MailKind.WITHDRAWAL: MailKind.RECEIPT,
    MailKind.INTERVIEW_REMINDER: MailKind.CONFIRMATION,
}


class HiringMailSender(MailSender):
    def settle_as_maybe_sent(self, tx: Tx, mail: Mail) -> None:
        mail.problem = "It may have gone after the backup that was restored."
        self._settle(tx, mail, SendStatus.UNKNOWN)

    def write(self, tx: Tx, mail: Mail) -> Letter:
        letter = writing.fill_in(tx, mail, super().write(tx, mail))
        if named := set(letter.mentions):
            if rows.hold_off_erasure(tx, named) != named:
                return self.write(tx, mail)  # Someone in it has just been erased.
            tx.exec(delete(MailMention).where(col(MailMention.mail_id) == mail.id))
            tx.add_all(MailMention(mail_id=mail.id, application_id=one) for one in named)
        return letter

    def _person(self, tx: Tx, mail: Mail) -> tuple[str, str]:
        if mail.reviewer_id:
            return super()._person(tx, mail)
        application = tx.get_one(ApplicationRow, mail.application_id)
        return application.name, application.email

    def _lock(self, tx: Tx, mail_id: str) -> Mail | None:
        if (mail := tx.get(Mail, mail_id)) and mail.application_id:
            rows.lock_application(tx, mail.application_id)
        return super()._lock(tx, mail_id)

    def _needs_no_server(self, tx: Tx, mail: Mail) -> bool:
        if super()._needs_no_server(tx, mail):
            return True
        return _may_have_gone(tx, mail) is not None or _follows_up_a_trial(tx, mail)

    def _keep_unsent(self, tx: Tx, mail: Mail) -> None:
        if (application := _may_have_gone(tx, mail)) is None:
            super()._keep_unsent(tx, mail)
            return
        left = list(application.maybe_sent)
        left.remove(MailKind(mail.kind))
        application.maybe_sent = left
        self.settle_as_maybe_sent(tx, mail)

    def _is_out_of_date(self, tx: Tx, mail: Mail) -> bool:
        if super()._is_out_of_date(tx, mail):
            return True
        if mail.reviewer_id and mail.role:
            to = tx.get_one(Reviewer, mail.reviewer_id)
            if mail.kind is MailKind.DIGEST:
                return digest.digest(tx, rows.role(tx, mail.role), to).is_empty
            # Whoever queued it, no mail about a role goes to someone who may not see it.
            if not access.may(to, Right.READ, mail.role):
                return True
        if mail.kind in INTERVIEW_REMINDERS:
            booking = tx.get_one(Booking, details_of(mail).booking_id)
            if booking.status is not BookingStatus.CONFIRMED or availability.has_begun(tx, booking):
                return True
        if mail.kind is MailKind.CONFIRMATION and mail.application_id:
            # An earlier round's interview is news only while it is still ahead.
            confirmed = tx.get(Booking, details_of(mail).booking_id or "")
            round = rows.application(tx, mail.application_id).round
            if confirmed and confirmed.round < round and availability.has_begun(tx, confirmed):
                return True
        if mail.application_id is None:
            return False
        return not fits(mail.kind, rows.application(tx, mail.application_id).stage)

    def _has_budget(self, tx: Tx, mail: Mail) -> bool:
        if mail.application_id is None or mail.reviewer_id:
            return True
        application = rows.application(tx, mail.application_id)
        application.failures += 1
        return application.failures < tx.settings.retry_budget

    def _settle(self, tx: Tx, mail: Mail, status: SendStatus) -> None:
        was_settled = mail.settled_at is not None
        super()._settle(tx, mail, status)
        if mail.kind is MailKind.RETENTION and mail.role and mail.status is SendStatus.FAILED:
            outbox.announce(tx, Subject.ROLE, mail.role, "warning_failed")
        if mail.application_id is None or mail.reviewer_id:
            return
        application = rows.application(tx, mail.application_id)
        events.record(tx, application, f"mail_{mail.status}", mail.kind)
        if was_settled:
            return
        if mail.status in HANDED_OVER and mail.kind is MailKind.DECLINE:
            calendar_updates.call_off_earlier_rounds(tx, application)
        if mail.status in HANDED_OVER and mail.kind is MailKind.OFFER:
            offers.start_deadline(tx, application, mail)
        reminders.start_deadlines(tx, application, mail)
        # Last, since a query after it would flush the row, which would then be written twice.
        if mail.status in HANDED_OVER and mail.kind in ANSWERS:
            application.answered_at = application.answered_at or tx.now


MAIL_SENDER = HiringMailSender()


def _may_have_gone(tx: Tx, mail: Mail) -> ApplicationRow | None:
    """Its application, if a restore has left this mail in doubt and no person has asked for it."""
    if mail.application_id is None:
        return None
    application = rows.application(tx, mail.application_id)
    is_in_doubt = mail.kind in application.maybe_sent and not details_of(mail).resent
    return application if is_in_doubt else None


def _follows_up_a_trial(tx: Tx, mail: Mail) -> bool:
    """Someone whose invite was captured in a trial must not get a real reminder of it."""
    details = details_of(mail)
    if mail.kind not in _FOLLOWS_UP or details.resent:
        return False
    follows = MailKind.CONFIRMATION if details.booking_id else _FOLLOWS_UP[mail.kind]
    statuses = select(Mail.status).filter_by(application_id=mail.application_id, kind=follows)
    return tx.exec(statuses.order_by(col(Mail.position).desc())).first() is SendStatus.CAPTURED
