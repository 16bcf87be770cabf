"""Short lists for pages: open roles, a role's history, recent mail, and one address's records."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, func, or_, select

from shortlist.engine.errors import NotFound
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.intake.importing import ROW_DIFFERED, SHEET_IMPORTED
from shortlist.hiring.interviews.booking_events import unmatched_bookings
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from shortlist.hiring.replies_and_cvs.deleting import arrivals_of
from shortlist.hiring.review import offer_terms
from shortlist.hiring.review.frame import NEVER_SENT
from shortlist.hiring.review.tables import Verdict
from shortlist.hiring.review.timeline import SentMail, as_shown
from shortlist.hiring.review.timeline_entries import Entry
from shortlist.hiring.role_drafts import tried
from shortlist.hiring.roles.tables import Role


@dataclass(frozen=True)
class Imported:
    summary: str
    differing: Sequence[tuple[ApplicationRow, str]]  # Each with what became of its row.


def listed_roles(tx: Tx) -> list[Role]:
    taking = select(Role).where(col(Role.closed_at).is_(None)).order_by(col(Role.created_at).desc())
    return [role for role in tx.exec(taking) if role.file.listed]


def role_history(tx: Tx, slug: str) -> list[Entry]:
    own = select(Event).where(Event.subject == Subject.ROLE, Event.subject_id == slug)
    return [Entry.model_validate(e) for e in tx.exec(own.order_by(col(Event.id).desc()).limit(30))]


def imported(tx: Tx, slug: str, event_id: int) -> Imported | None:
    """How the import went that this line of the role's history records."""
    done = tx.get(Event, event_id)
    if done is None or (done.kind, done.subject_id) != (SHEET_IMPORTED, slug):
        return None
    differing = select(ApplicationRow, Event.detail).join(Event).where(ApplicationRow.role == slug)
    with_it = Event.kind == ROW_DIFFERED, Event.at == done.at, col(Event.id) > event_id
    return Imported(done.detail, tx.exec(differing.where(*with_it).order_by(col(Event.id))).all())


def recent_mail(tx: Tx, limit: int, offset: int) -> list[tuple[SentMail, str | None]]:
    """Each with its application's id. A sign-in link is for its own reviewer's eyes only."""
    tried = select(Mail.id).where(
        or_(col(Mail.message).is_not(None), col(Mail.problem).is_not(None)),
        # A sign-in mail has lost its text by the time that it has failed.
        or_(Mail.kind != MailKind.SIGN_IN, Mail.status == SendStatus.FAILED),
    )
    ids = tx.exec(tried.order_by(col(Mail.queued_at).desc()).limit(limit).offset(offset)).all()
    mails = select(Mail).where(col(Mail.id).in_(ids)).order_by(col(Mail.queued_at).desc())
    found = tx.exec(mails).all()
    hidden = offer_terms.hidden_from(tx, {mail.application_id for mail in found})
    return [(_addressed(tx, m, hidden.get(m.application_id)), m.application_id) for m in found]


def _addressed(tx: Tx, mail: Mail, hidden_offer: Verdict | None) -> SentMail:
    """A mail that did not leave keeps no address, so this says whom it was for."""
    sent = as_shown(tx, mail, hidden_offer)
    if sent.to is None:
        name, address = MAIL_SENDER.recipient(tx, mail)
        # Dealing with it may have meant correcting the address that it failed at.
        sent.to = name if mail.dealt_with else f"{name}, {address}"
    return sent


def captured_by_role(tx: Tx) -> dict[str | None, int]:
    """How many applicants have mail that was captured and never sent."""
    people = select(Mail.role, func.count(col(Mail.application_id).distinct())).where(*NEVER_SENT)
    return dict(tx.exec(people.group_by(col(Mail.role))).all())


def applications_under(tx: Tx, email: str) -> Sequence[ApplicationRow]:
    """The applications from this address, oldest first. Raises if nothing is stored under it.

    The list is empty for an address that has only an unmatched booking, a CV that waits to be
    confirmed, or a CV that a rubric was tried on.
    """
    address = email_key(email)
    theirs = select(ApplicationRow).filter_by(email_key=address).order_by(rows.APPLIED_AT)
    applications, finders = tx.exec(theirs).all(), (unmatched_bookings, arrivals_of, tried.of)
    if not applications and not (address and any(find(tx, [address]) for find in finders)):
        raise NotFound("Nothing is stored under that address.")
    return applications
