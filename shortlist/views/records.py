"""Short lists for pages: open roles, a role's history, recent mail, and one address's records."""

from collections.abc import Sequence

from sqlmodel import col, func, select

from shortlist.errors import NotFound
from shortlist.mail.kinds import MailKind
from shortlist.operations.erasure import unmatched_bookings
from shortlist.store.database import Tx
from shortlist.store.tables import Event, Mail, Role, Subject, Thread
from shortlist.text import email_key
from shortlist.views.frame import NEVER_SENT
from shortlist.views.timeline import Entry, SentMail, as_sent


def open_roles(tx: Tx) -> Sequence[Role]:
    taking = select(Role).where(col(Role.closed_at).is_(None))
    return tx.exec(taking.order_by(col(Role.created_at).desc())).all()


def role_history(tx: Tx, slug: str) -> list[Entry]:
    own = select(Event).where(Event.subject == Subject.ROLE, Event.subject_id == slug)
    return [Entry.model_validate(e) for e in tx.exec(own.order_by(col(Event.id).desc()).limit(30))]


def recent_mail(tx: Tx, limit: int, offset: int) -> list[tuple[SentMail, str | None]]:
    """Each with its application's id. A sign-in link is for its own reviewer's eyes only."""
    written = select(Mail.id).where(Mail.kind != MailKind.SIGN_IN, col(Mail.recipient).is_not(None))
    ids = tx.exec(written.order_by(col(Mail.queued_at).desc()).limit(limit).offset(offset)).all()
    mails = select(Mail).where(col(Mail.id).in_(ids)).order_by(col(Mail.queued_at).desc())
    return [(as_sent(mail), mail.application_id) for mail in tx.exec(mails)]


def captured_by_role(tx: Tx) -> dict[str | None, int]:
    """How many applicants have mail that was captured and never sent."""
    people = select(Mail.role, func.count(col(Mail.application_id).distinct())).where(*NEVER_SENT)
    return dict(tx.exec(people.group_by(col(Mail.role))).all())


def under_address(tx: Tx, email: str) -> tuple[Sequence[Thread], int]:
    """Its applications, and the number of its unmatched bookings."""
    address = email_key(email)
    threads = tx.exec(select(Thread).where(Thread.email_key == address)).all()
    unmatched = len(unmatched_bookings(tx, [address]))
    if not threads and not unmatched:
        raise NotFound("Nothing is held under that address.")
    return threads, unmatched
