"""The facts that each kind of mail is written from."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from email_validator import validate_email

from shortlist import links
from shortlist.booking.invitation import invitation, nameless_cancellation
from shortlist.cv.reading import Problem
from shortlist.mail.kinds import MailKind
from shortlist.mail.message import Letter
from shortlist.operations import clocks, reviewers
from shortlist.screening.role_file import RoleFile
from shortlist.screening.stages import IN_UNDO_WINDOW, UNDECIDED
from shortlist.store import rows
from shortlist.store.database import Tx
from shortlist.store.tables import Booking, Cv, Mail, Reviewer, Thread
from shortlist.text import looks_like_a_name
from shortlist.views import digest
from shortlist.views.retention import retention_of


def recipient(tx: Tx, mail: Mail) -> tuple[str, str]:
    person: Reviewer | Thread = (
        tx.get_one(Reviewer, mail.reviewer_id)
        if mail.reviewer_id
        else tx.get_one(Thread, mail.application_id)
    )
    if person.email.isascii():
        return person.name, person.email
    parts = validate_email(person.email, check_deliverability=False, test_environment=True)
    return person.name, parts.ascii_email or parts.normalized


def write(tx: Tx, mail: Mail) -> Letter:
    name, address = recipient(tx, mail)
    # Anyone can type any words beside any address, and we must not mail them in our own voice.
    name = name if looks_like_a_name(name) else ""
    values: dict[str, Any] = {
        "greeting": f"Dear {name}" if name else "Hello",
        "details": mail.details,
    }
    letter = Letter(name, address, "Shortlist", values)
    if mail.reviewer_id:
        values["app"] = lambda path="": links.reviewer_link(tx.settings, path)
    if mail.kind is MailKind.SIGN_IN:
        values["link"] = reviewers.sign_in_link(tx, tx.get_one(Reviewer, mail.reviewer_id))
    if mail.role is None:
        return letter

    role = rows.role(tx, mail.role)
    values.update(role=role.file, zone=role.file.zone)
    if mail.kind is MailKind.DIGEST:
        values["digest"] = summary = digest.digest(tx, role)
        letter.mentions = summary.mentions
    elif mail.kind is MailKind.RETENTION:
        values["retention"] = retention_of(tx, role)
    elif mail.kind is MailKind.INTERVIEW_OFF:
        values["start"] = datetime.fromisoformat(mail.details["start"])
        if mail.details["sequence"] is not None:
            letter.calendar = nameless_cancellation(tx, mail, role.file, address)
    if mail.application_id:
        _about_thread(tx, mail, tx.get_one(Thread, mail.application_id), role.file, letter)
    return letter


def _about_thread(tx: Tx, mail: Mail, thread: Thread, role: RoleFile, letter: Letter) -> None:
    letter.values.update(
        thread=thread,
        book_link=links.applicant_link(tx.settings, "book", thread),
        status_link=links.applicant_link(tx.settings, "status", thread),
        book_by=_book_by(tx, mail, thread, role),
        wording=lambda key: _own_wording(role, key, letter.to_name),
    )
    if mail.kind in (MailKind.RECEIPT, MailKind.NEW_CV_NEEDED):
        problem = tx.get_one(Cv, thread.cv_id).problem
        letter.values["cv_problem"] = Problem(problem) if problem else None
        letter.values["scorer"] = rows.scorer(tx)
        # A receipt that was held up or is resent must not promise what can no longer happen.
        is_ahead = thread.due_at is not None and thread.due_at > tx.now
        letter.values["hear_by"] = thread.due_at if is_ahead else None
        letter.values["can_amend"] = thread.stage in (*UNDECIDED, *IN_UNDO_WINDOW)
    if mail.reviewer_id is None:
        letter.from_name, letter.reply_to = role.employer, role.reply_to
    if "booking_id" in mail.details and (booking := tx.get(Booking, mail.details["booking_id"])):
        letter.values.update(booking=booking, zone=_zone_of(booking, role, mail))
        if "sequence" in mail.details:
            letter.calendar = invitation(tx, mail, thread, role, booking, letter.to_address)
    else:
        letter.values["booking"] = None


def _zone_of(booking: Booking, role: RoleFile, mail: Mail) -> ZoneInfo:
    return ZoneInfo(booking.timezone) if booking.timezone and not mail.reviewer_id else role.zone


def _book_by(tx: Tx, mail: Mail, thread: Thread, role: RoleFile) -> datetime:
    """The deadline as it will stand once this mail has gone."""
    if mail.kind is MailKind.REMINDER:
        return clocks.lapse_after_reminder(thread, role, tx.now)
    if mail.kind is MailKind.CANCELLATION and thread.lapse_at:
        return thread.lapse_at
    return clocks.lapse_time(role, tx.now)


def _own_wording(role: RoleFile, key: str, name: str) -> str:
    text: str = getattr(role.wording, key)
    text = text.replace("{role}", role.title).replace("{employer}", role.employer)
    return text.replace("{name}", name or "applicant")
