"""Lists what needs a person for a reason other than a verdict, each with its action."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice
from typing import Any

from pydantic import BaseModel
from sqlmodel import Text, cast, col, func, select

from shortlist.engine.idempotent import NEEDS_A_PERSON, SendStatus
from shortlist.engine.language.formats import when
from shortlist.engine.mail.notices import NEEDS_ATTENTION
from shortlist.engine.mail.tables import Mail
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.engine.text import counted
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.ledger import can_resend
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import UNDECIDED, Stage
from shortlist.hiring.applications.tables import HAS_FLAG_TO_SEE_TO, ApplicationRow
from shortlist.hiring.interviews.facts import LIVE
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.replies_and_cvs import enquiries
from shortlist.hiring.replies_and_cvs.tables import (
    IS_SET_ASIDE,
    IS_UNREAD,
    NO_CV,
    Arrival,
    Note,
    Reply,
    TakenMessage,
)
from shortlist.hiring.review import standing_offer
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

_SEE_TO = (
    Flag.NO_FREE_SLOT,
    Flag.LATE_BOOKING,
    Flag.CANCEL_OUTSIDE_BOOKING,
    Flag.ERASURE_ASKED_FOR,
)
_IN_WORDS: dict[str, str] = {
    MailKind.MESSAGE: "message",
    MailKind.INTERVIEW: "calendar invitation",
    MailKind.OFFER_ANSWERED: "news of the offer’s answer",
    MailKind.OFFER_OFF: "news of an erased offer",
    MailKind.SCORECARD: "request for a scorecard",
    MailKind.RETENTION: "warning of erasure",
}


class Action(StrEnum):
    READ_CV = "read_cv"
    RETRY_SCORING = "retry_scoring"
    RESEND = "resend"
    DISMISS = "dismiss"
    DECIDE = "decide"
    ADD_SLOTS = "add_slots"
    CLEAR_FLAG = "clear_flag"
    MATCH_BOOKING = "match_booking"
    RESEND_NOTICE = "resend_notice"
    CORRECT_ADDRESS = "correct_address"
    READ_REPLY = "read_reply"
    CONFIRM_CVS = "confirm_cvs"
    READ_IN_MAILBOX = "read_in_mailbox"


class Item(BaseModel):
    action: Action
    name: str
    why: str
    role: str | None = None
    application_id: str | None = None
    mail_id: str | None = None
    booking_id: str | None = None
    flag: Flag | None = None
    message_key: str | None = None
    message: Note | None = None


def attention(tx: Tx, slug: str | None = None, limit: int | None = None) -> list[Item]:
    of_role = [ApplicationRow.role == slug] if slug else []
    about_applications = _replies, _mail, _screening, _unanswered, _flagged
    kinds = [kind(tx, of_role, limit) for kind in about_applications]
    # The rest belongs to no application, and only an owner can see to it.
    if access.viewer_may(tx, Right.MANAGE):
        kinds += _arrivals(tx, slug), _enquiries(tx, slug, limit), _set_aside(tx, limit)
        kinds += _unmatched(tx, limit), _notices(tx, slug, limit)
    return list(islice(chain(*kinds), limit))


def _oldest(tx: Tx, limit: int | None, *which: Any) -> Iterable[ApplicationRow]:
    return tx.exec(select(ApplicationRow).where(*which).order_by(rows.APPLIED_AT).limit(limit))


def _about(application: ApplicationRow, action: Action, why: str, **more: Any) -> Item:
    whose = {"name": application.name, "role": application.role, "application_id": application.id}
    return Item(action=action, why=why, **whose, **more)


def _replies(tx: Tx, of_role: list[bool], limit: int | None) -> Iterator[Item]:
    has_unread = rows.ID.in_(select(Reply.application_id).where(IS_UNREAD))
    for application in _oldest(tx, limit, has_unread, *of_role):
        yield _about(application, Action.READ_REPLY, Flag.UNREAD_REPLY.meaning)


def _arrivals(tx: Tx, slug: str | None) -> Iterator[Item]:
    waiting = select(Arrival.role, func.count()).where(Arrival.batch != NO_CV)
    for role, count in tx.exec(waiting.group_by(col(Arrival.role)).order_by(col(Arrival.role))):
        if role is None:
            why = "The mail names no open role. Choose one."
        else:
            why = f"For {rows.role(tx, role).file.title}. Check whose each is, and confirm it."
        if slug is None or role in (None, slug):
            name = f"{counted(count, 'CV')} to {'confirm' if role else 'place'}"
            yield Item(action=Action.CONFIRM_CVS, name=name, why=why, role=role)


def _enquiries(tx: Tx, slug: str | None, limit: int | None) -> Iterator[Item]:
    """The name and the reason go into digests, so only the message says who wrote."""
    for one in enquiries.waiting(tx, slug, limit):
        yield Item(
            action=Action.READ_IN_MAILBOX,
            name="A message to read",
            why=f"It came on {when(one.at, rows.usual_zone(tx))}. {enquiries.WHY} "
            "Answer it from the mailbox.",
            role=one.role,
            message_key=one.id,
            message=one.note,
        )


def _set_aside(tx: Tx, limit: int | None) -> Iterator[Item]:
    unparsed = select(TakenMessage).where(IS_SET_ASIDE).order_by(col(TakenMessage.at))
    for one in tx.exec(unparsed.limit(limit)):
        yield Item(
            action=Action.READ_IN_MAILBOX,
            name="A message that could not be read",
            why=f"It came on {when(one.at, rows.usual_zone(tx))}. {one.set_aside} "
            "Look for it in the mailbox.",
            message_key=one.key,
        )


def _mail(tx: Tx, of_role: list[bool], limit: int | None) -> Iterator[Item]:
    unsent = select(Mail, ApplicationRow).join(ApplicationRow).order_by(col(Mail.queued_at))
    unsent = unsent.where(col(Mail.status).in_(NEEDS_A_PERSON)).limit(limit)
    for mail, application in tx.exec(unsent.where(col(Mail.dealt_with).is_(False), *of_role)):
        to = "" if mail.reviewer_id else f" to {mail.recipient or application.email}"
        action = Action.RESEND if can_resend(application, mail) else Action.DISMISS
        if mail.status is SendStatus.BOUNCED and not mail.reviewer_id:
            action = Action.CORRECT_ADDRESS
        yield _about(application, action, _what_happened(mail, to), mail_id=mail.id)


def _screening(tx: Tx, of_role: list[bool], limit: int | None) -> Iterator[Item]:
    stopped = col(ApplicationRow.problem).is_not(None), col(ApplicationRow.step).is_(None)
    for application in _oldest(tx, limit, rows.at_stage(UNDECIDED), *of_role, *stopped):
        action = (
            Action.RETRY_SCORING if Flag.SCORING_FAILED in application.flags else Action.READ_CV
        )
        yield _about(application, action, application.problem or "")


def _unanswered(tx: Tx, of_role: list[bool], limit: int | None) -> Iterator[Item]:
    for application in _oldest(tx, limit, ApplicationRow.stage == Stage.EXPIRED, *of_role):
        why = "Nobody gave a verdict in time. One is still owed."
        yield _about(application, Action.DECIDE, why)
    booked = select(ApplicationRow).join(Booking, col(Booking.id) == ApplicationRow.booking_id)
    interviewed = booked.where(ApplicationRow.stage == Stage.BOOKED, col(Booking.end) <= tx.now)
    for application in tx.exec(interviewed.where(*of_role).order_by(col(Booking.end)).limit(limit)):
        why = "The interview has passed, with no outcome yet."
        if application.outcome_by:
            zone = rows.role(tx, application.role).file.zone
            why += f" Promised by {when(application.outcome_by, zone)}."
        yield _about(application, Action.DECIDE, why)
    for application in _oldest(tx, limit, *standing_offer.is_overdue(tx), *of_role):
        why = "The offer’s deadline has passed with no answer, and it can still be accepted. "
        why += "Extend it, withdraw it, or record their answer."
        yield _about(application, Action.DECIDE, why)
    again = cast(ApplicationRow.flags, Text).contains(Flag.REPEAT_DIFFERS.value)
    for application in _oldest(tx, limit, ApplicationRow.stage == Stage.WITHDRAWN, again, *of_role):
        why = "Withdrew, but has applied more than once. Reopen it if they want an answer."
        yield _about(application, Action.CLEAR_FLAG, why, flag=Flag.REPEAT_DIFFERS)


def _flagged(tx: Tx, of_role: list[bool], limit: int | None) -> Iterator[Item]:
    for application in _oldest(tx, limit, HAS_FLAG_TO_SEE_TO, *of_role):
        for flag in (flag for flag in _SEE_TO if flag in application.flags):
            action = Action.ADD_SLOTS if flag is Flag.NO_FREE_SLOT else Action.CLEAR_FLAG
            yield _about(application, action, flag.meaning, flag=flag)


def _unmatched(tx: Tx, limit: int | None) -> Iterator[Item]:
    nobodys = select(Booking).where(col(Booking.application_id).is_(None)).limit(limit)
    for booking in tx.exec(nobodys.where(col(Booking.status).in_(LIVE)).order_by(col(Booking.at))):
        start = when(booking.start, rows.usual_zone(tx)) if booking.start else "an unknown time"
        yield Item(
            action=Action.MATCH_BOOKING,
            name=" ".join(filter(None, [booking.name, booking.email])) or "Someone",
            why=f"A booking for {start} matches no application.",
            booking_id=booking.id,
        )


def _notices(tx: Tx, slug: str | None, limit: int | None) -> Iterator[Item]:
    unsent = select(Mail, Reviewer).join(Reviewer).where(NEEDS_ATTENTION)
    unsent = unsent.where(Mail.role == slug) if slug else unsent
    for mail, reviewer in tx.exec(unsent.order_by(col(Mail.queued_at)).limit(limit)):
        yield Item(
            action=Action.RESEND_NOTICE,
            name=reviewer.name,
            why=_what_happened(mail, f" to {reviewer.email}"),
            role=mail.role,
            mail_id=mail.id,
        )


def _what_happened(mail: Mail, to: str) -> str:
    what = _IN_WORDS.get(mail.kind, f"{mail.kind.replace('_', ' ')} mail")
    fates = {SendStatus.FAILED: "was not sent", SendStatus.BOUNCED: "bounced"}
    fate = fates.get(mail.status, "may not have arrived")
    return f"The {what}{to} {fate}. {mail.problem or ''}".strip()
