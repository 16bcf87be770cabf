"""The facts that each mail is written from. Its words are in `templates/`, under its kind."""

from datetime import datetime
from zoneinfo import ZoneInfo

from shortlist.cv.reading import Problem
from shortlist.engine import installation
from shortlist.engine.mail.message import Letter
from shortlist.engine.mail.tables import Mail
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.careers import company
from shortlist.hiring.interviews import diary
from shortlist.hiring.interviews.invitation import invitation, nameless_cancellation
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.letters import following
from shortlist.hiring.retention.dates import retention_of
from shortlist.hiring.review import digest
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.threads import clocks, gaps, links, rows
from shortlist.hiring.threads.mail_kinds import MailKind, details_of
from shortlist.hiring.threads.stages import IN_UNDO_WINDOW, UNDECIDED
from shortlist.hiring.threads.tables import Cv, Thread


def fill_in(tx: Tx, mail: Mail, letter: Letter) -> Letter:
    """Adds what the screen's templates need to a letter that has its recipient and greeting."""
    values, letter.templates = letter.values, __package__
    if mail.role is None:
        return letter
    values["details"] = details = details_of(mail)
    role = rows.role(tx, mail.role)
    values.update(role=role.file, zone=role.file.zone)
    if mail.kind is MailKind.DIGEST:
        values["digest"] = summary = digest.digest(tx, role, tx.get_one(Reviewer, mail.reviewer_id))
        letter.mentions = summary.mentions
    elif mail.kind is MailKind.RETENTION:
        values["retention"] = retention_of(tx, role)
    elif mail.kind is MailKind.INTERVIEW_OFF and details.sequence is not None:
        letter.calendar = nameless_cancellation(tx, mail, role.file, letter.to_address)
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
        letter.values["not_asked"] = gaps.not_asked(role, thread)
        letter.values["scorer"] = installation.scorer(tx)
        # A receipt that was delayed or is resent must not promise what can no longer happen.
        is_ahead = thread.due_at is not None and thread.due_at > tx.now
        letter.values["hear_by"] = thread.due_at if is_ahead else None
        letter.values["can_amend"] = thread.stage in (*UNDECIDED, *IN_UNDO_WINDOW)
    if mail.reviewer_id is None:
        letter.from_name, letter.reply_to = role.employer, role.reply_to
        following.follow_on(tx, thread, letter)
        letter.letterhead = company.letterhead(tx)
    details = details_of(mail)
    if mail.kind is MailKind.MESSAGE:
        letter.from_name, letter.is_automatic = f"{details.by} at {role.employer}", False
    booking = tx.get(Booking, details.booking_id) if details.booking_id else None
    letter.values["booking"] = booking
    letter.values["round"] = role.round(booking.round if booking else thread.round)
    if mail.kind is MailKind.INVITE:
        letter.values["has_met_us"] = diary.was_interviewed(tx, thread)
    if booking:
        letter.values["zone"] = _zone_of(booking, role, mail)
        if details.sequence is not None:
            letter.calendar = invitation(tx, mail, thread, role, booking, letter.to_address)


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
