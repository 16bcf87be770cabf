"""Gathers the values that each mail's template needs, and sets its reply headers."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from shortlist.cv.reading import Problem
from shortlist.engine import installation
from shortlist.engine.idempotent import HANDED_OVER
from shortlist.engine.language import languages
from shortlist.engine.language.messages import gettext
from shortlist.engine.mail import composing
from shortlist.engine.mail.composing import File
from shortlist.engine.mail.message import Letter
from shortlist.engine.mail.tables import Mail
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.engine.text import email_key, scrubbed
from shortlist.hiring.applications import (
    attachments,
    deadlines,
    ledger,
    links,
    missing_answers,
    rows,
)
from shortlist.hiring.applications.mail_kinds import MailKind, details_of
from shortlist.hiring.applications.stages import IN_UNDO_WINDOW, UNDECIDED, Stage
from shortlist.hiring.applications.tables import ApplicationRow, Cv
from shortlist.hiring.careers import company
from shortlist.hiring.interviews import availability
from shortlist.hiring.interviews.invitation import invitation, nameless_cancellation
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.outgoing_mail import wording
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.retention.dates import retention_of
from shortlist.hiring.review import digest
from shortlist.hiring.review.tables import Offer
from shortlist.hiring.roles.role_file import RoleFile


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
        application = tx.get_one(ApplicationRow, mail.application_id)
        letter.language = languages.ENGLISH if mail.reviewer_id else role.file.language
        with languages.using(letter.language):
            _about_application(tx, mail, application, role.file, letter)
    return letter


def _about_application(
    tx: Tx, mail: Mail, application: ApplicationRow, role: RoleFile, letter: Letter
) -> None:
    letter.values.update(
        application=application,
        book_link=links.applicant_link(tx.settings, "book", application),
        status_link=links.applicant_link(tx.settings, "status", application),
        book_by=_book_by(tx, mail, application, role),
        name=letter.to_name,
        wording=lambda key: wording.filled_in(role, key, letter.to_name),
        greets=wording.greets,
    )
    if mail.kind in (MailKind.RECEIPT, MailKind.NEW_CV_NEEDED):
        problem = tx.get_one(Cv, application.cv_id).problem
        letter.values["cv_problem"] = Problem(problem) if problem else None
        letter.values["not_asked"] = missing_answers.not_asked(role, application)
        letter.values["scorer"] = installation.scorer(tx) if role.rubric else None
        # A receipt that was delayed or is resent must not promise what can no longer happen.
        is_ahead = application.due_at is not None and application.due_at > tx.now
        letter.values["hear_by"] = application.due_at if is_ahead else None
        letter.values["can_amend"] = application.stage in (*UNDECIDED, *IN_UNDO_WINDOW)
    if mail.reviewer_id is None:
        letter.from_name, letter.reply_to = role.employer, role.reply_to
        follow_on(tx, application, letter)
        letter.letterhead = company.letterhead(tx)
    details = details_of(mail)
    if mail.kind is MailKind.MESSAGE:
        sender = {"name": details.by, "employer": role.employer}
        letter.from_name, letter.is_automatic = gettext("%(name)s at %(employer)s") % sender, False
    if details.offer_id:
        letter.values["offer"] = offer = tx.get_one(Offer, details.offer_id)
        letter.values["answer_by"] = offer.answer_by if offer.answer_by > tx.now else None
    if file := details.file:
        data = attachments.data_of(tx, application.id, file.id)
        kind = "application/pdf" if attachments.is_pdf(data) else "application/octet-stream"
        letter.files = [File(file.name, kind, data)]
    booking = tx.get(Booking, details.booking_id) if details.booking_id else None
    letter.values["booking"] = booking
    letter.values["round"] = role.round(booking.round if booking else application.round)
    if mail.kind is MailKind.INVITE:
        letter.values["has_met_us"] = availability.was_interviewed(tx, application)
    if booking:
        letter.values["can_move"] = application.stage not in (Stage.OFFERED, Stage.HIRED)
        own_zone = None if mail.reviewer_id else booking.timezone
        letter.values["zone"] = ZoneInfo(own_zone) if own_zone else role.zone
        if details.sequence is not None:
            letter.calendar = invitation(tx, mail, application, role, booking, letter.to_address)


def _book_by(tx: Tx, mail: Mail, application: ApplicationRow, role: RoleFile) -> datetime:
    """The deadline as it will stand once this mail has gone."""
    if mail.kind is MailKind.REMINDER:
        return deadlines.lapse_after_reminder(application, role, tx.now)
    if mail.kind is MailKind.CANCELLATION and application.lapse_at:
        return application.lapse_at
    return deadlines.lapse_time(role, tx.now)


_ANSWERING = re.compile(r"^(?:(?:re|aw|sv|antw)\s*:\s*)+", re.IGNORECASE)
_MOST_REFERENCES = 10


def follow_on(tx: Tx, application: ApplicationRow, letter: Letter) -> None:
    """Names the earlier mail between us and this address, and offers the latest one's subject."""
    sent = [
        (one.settled_at or one.queued_at, *composing.identity(one.message))
        for one in ledger.to_applicant(tx, application)
        if one.message and one.status in HANDED_OVER and one.recipient == letter.to_address
    ]
    received = [
        (one.at, one.note.message_id, one.note.subject)
        for one in replies.of(tx, application.id)
        if email_key(one.note.sender) == application.email_key
    ]
    earlier = sorted([*sent, *received], key=lambda one: one[0])
    ids = [message_id for _, message_id, _ in earlier if message_id]
    # Mail programs need the first and the last, and a header cannot grow without end.
    letter.references = ids[:1] + ids[1:][1 - _MOST_REFERENCES :]
    subjects = [scrubbed(subject) for *_, subject in earlier if subject]
    letter.values["earlier_subject"] = _ANSWERING.sub("", "".join(subjects[-1:]))
