"""Makes an offer, reminds the applicant of it, and records their answer.

An offer is a verdict, so it has the undo window of one. Another offer replaces it, and a decline
withdraws it. From that moment it cannot be answered, unless that verdict is undone.
"""

from datetime import date, timedelta
from typing import Annotated

from pydantic import BaseModel, Field

from shortlist.engine.errors import Conflict, Invalid, Stale
from shortlist.engine.language.formats import when
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Signal
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Line, Prose
from shortlist.engine.times import Instant
from shortlist.hiring.applications import attachments, deadlines, events, ledger, moves, rows
from shortlist.hiring.applications.deadlines import Deadline, is_due
from shortlist.hiring.applications.mail_kinds import MailKind, details_of
from shortlist.hiring.applications.stages import Decision, Move, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.review import interventions, standing_offer, verdicts
from shortlist.hiring.review.tables import Offer, OfferAnswer
from shortlist.hiring.roles.questions import Attached
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

_LONGEST_OPEN = timedelta(days=366)


class Terms(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    message: Annotated[Prose, Field(examples=["We would love to have you on the team."])]
    answer_by: Annotated[Instant, Field(examples=["2027-01-15T17:00:00Z"])]
    pay: Annotated[Line | None, Field(examples=["£62,000 a year"])] = None
    start_date: date | None = None


def make(
    tx: Tx,
    application_id: str,
    terms: Terms,
    file: Attached | None = None,
    *,
    by: Reviewer,
    revision: int,
) -> ApplicationRow:
    application, role = rows.lock_application_and_role(tx, application_id)
    moves.require_revision(application, revision)
    goes_at, problems = role.file.timing.undo_window.after(tx.now), {}
    if not terms.message:
        problems["message"] = "Write the offer’s message."
    if terms.answer_by <= goes_at:
        problems["answer_by"] = f"Give a time after {when(goes_at, role.file.zone)}, when it goes."
    elif terms.answer_by > tx.now + _LONGEST_OPEN:
        problems["answer_by"] = "That is over a year away. Check the year."
    if terms.start_date and terms.start_date < tx.now.astimezone(role.file.zone).date():
        problems["start_date"] = "That day has passed."
    if file and not attachments.is_pdf(file.data):
        problems["file"] = "This is not a PDF. Save it as one, and choose that file."
    if problems:
        raise Invalid(problems)
    offer = Offer(
        application_id=application.id,
        file=attachments.keep(tx, application.id, file) if file else None,
        **terms.model_dump(include=set(Terms.model_fields), exclude_none=True),
    )
    tx.add(offer)
    verdicts.give(tx, application, Decision.OFFER, by, offer_id=offer.id)
    return application


def withdraw(
    tx: Tx, application_id: str, *, by: Reviewer, revision: int, paragraph: str = ""
) -> ApplicationRow:
    application, _ = rows.lock_application_and_role(tx, application_id)
    moves.require_revision(application, revision)
    if application.stage is not Stage.OFFERED:
        why = "There is no offer to withdraw. One that has not gone can be undone."
        raise Conflict(why, application_id=application.id)
    verdicts.give(tx, application, Decision.DECLINE, by, paragraph=paragraph or None)
    return application


def start_deadline(tx: Tx, application: ApplicationRow, mail: Mail) -> None:
    """When its mail has left, or a reviewer says that they were told another way."""
    offer = tx.get_one(Offer, details_of(mail).offer_id)
    offer.sent_at = offer.sent_at or tx.now
    application.offer_remind_at = deadlines.offer_remind_time(offer.answer_by, tx.now)


def remind(tx: Tx, application_id: str) -> ApplicationRow:
    application = rows.lock_application(tx, application_id)
    if is_due(tx, application, Deadline.OFFER_REMINDER):
        application.offer_remind_at = None
        offer = standing_offer.open_offer(tx, application)
        if offer and offer.sent_at and offer.answer_by > tx.now:
            ledger.queue(tx, application, MailKind.OFFER_REMINDER, offer_id=offer.id)
    return application


def answer(
    tx: Tx, application_id: str, offer_id: str, given: OfferAnswer, reason: str = "", *, by: str
) -> ApplicationRow:
    """`offer_id` is the offer that its author saw. The same answer twice counts once."""
    application = rows.lock_application(tx, application_id)
    offer = standing_offer.latest_offer(tx, application)
    if offer and offer.id == offer_id and offer.answer is given:
        return application
    if offer is None:
        raise Conflict("There is no offer to answer.", application_id=application.id)
    if offer.id != offer_id or application.stage is not Stage.OFFERED:
        why = "That offer is not open, so nothing was done."
        raise Stale(why, application_id=application.id)
    offer.answer, offer.answered_at, offer.answered_by = given, tx.now, by
    events.record(tx, application, f"offer_{given}", by=by, signal=Signal.ANSWER)
    if given is OfferAnswer.ACCEPTED:
        moves.make(tx, application, Move.ACCEPT_OFFER)
    else:
        offer.reason = reason
        interventions.withdraw(tx, application.id, by=by)
    details = {"by": by, "accepted": given is OfferAnswer.ACCEPTED}
    for colleague in access.those_who_may(tx, Right.DECIDE, application.role):
        ledger.queue(tx, application, MailKind.OFFER_ANSWERED, to=colleague, **details)
    return application
