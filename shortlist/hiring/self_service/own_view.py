"""An application as its applicant may see it: no score, and no verdict that can be undone."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlmodel import select

from shortlist.cv.reading import Problem
from shortlist.engine.durations import Duration
from shortlist.engine.mail.tables import Mail
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import ledger, links, missing_answers, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.mail_kinds import MailKind, details_of
from shortlist.hiring.applications.stages import MOVES, UNDECIDED, Decision, Move, Stage
from shortlist.hiring.applications.tables import ApplicationRow, Cv
from shortlist.hiring.interviews import availability
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.retention.dates import erase_time
from shortlist.hiring.review import standing_offer, undo_rule
from shortlist.hiring.review.tables import Offer, OfferAnswer
from shortlist.hiring.roles.questions import QuestionAnswer
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rounds import RoundPlan
from shortlist.hiring.roles.rules import Answer


@dataclass(frozen=True)
class OwnView:
    role: RoleFile
    name: str
    email: str
    applied_at: datetime
    answers: dict[str, Answer]
    asked: dict[str, str]
    filename: str
    cv_advice: str | None
    person_only: bool
    stage: Stage
    hear_by: datetime | None
    book_by: datetime | None
    booking: Booking | None
    is_past: bool  # The interview has begun.
    awaits_host: bool
    book_token: str
    erase_at: datetime | None
    keep_for: Duration | None  # If it is counted from the application's own end.
    status_token: str
    is_incomplete: bool  # It lacks a CV, or an answer that they were never asked for.
    is_back: bool  # They withdrew and applied again, and no reviewer has seen to that yet.
    question_answers: list[QuestionAnswer]
    round: int
    earlier_rounds: list[Booking]
    coming: Booking | None  # Their next interview, of any round.
    offer: Offer | None  # The one that they can answer, or have answered.
    knows_of_offer: bool  # False at `offered` while no offer's mail has left.

    @property
    def plan(self) -> RoundPlan:
        return self.role.round(self.round)

    @property
    def zone(self) -> ZoneInfo:
        """The one in which they booked, if they have."""
        own = self.booking.timezone if self.booking else None
        return ZoneInfo(own) if own else self.role.zone

    @property
    def can_amend(self) -> bool:
        return self.stage in UNDECIDED

    @property
    def can_withdraw(self) -> bool:
        return self.stage in MOVES[Move.WITHDRAW]

    @property
    def can_cancel(self) -> bool:
        return self.booking is not None and self.booking.source.is_ours and not self.is_past

    @property
    def can_book(self) -> bool:
        return self.can_cancel if self.booking else self.stage in MOVES[Move.BOOK]


def own_view(tx: Tx, application: ApplicationRow) -> OwnView:
    role = rows.role(tx, application.role)
    stage, round, booking = _as_last_told(tx, application)
    cv = select(Cv.filename, Cv.problem).where(Cv.id == application.cv_id)
    filename, problem = tx.exec(cv).one()

    interviews = availability.interviews(tx, application)

    # A reviewer has been asked to cancel it in its own service, so we must not confirm it here.
    is_off = Flag.CANCEL_OUTSIDE_BOOKING in application.flags
    standing = [one for one in interviews if one.source.is_ours or not is_off]
    # The date would give away an ending of which they have not been told.
    own_erase_at = application.erase_at if stage is application.stage else None

    def ahead(instant: datetime | None) -> datetime | None:
        return instant if instant and instant > tx.now else None

    return OwnView(
        role=role.file,
        name=application.name,
        email=application.email,
        applied_at=application.applied_at,
        answers=application.answers,
        asked=application.asked,
        question_answers=application.question_answers,
        filename=filename,
        cv_advice=Problem(problem).advice if problem and filename else None,
        person_only=Flag.PERSON_ONLY in application.flags,
        stage=stage,
        round=round,
        earlier_rounds=[one for one in interviews if one.round < round],
        coming=next((one for one in standing if ahead(one.start)), None),
        offer=_offer(tx, application),
        knows_of_offer=stage is Stage.OFFERED
        and standing_offer.was_sent_an_offer(tx, application.id),
        hear_by=ahead(application.outcome_by if booking else application.due_at),
        book_by=ahead(application.lapse_at),
        booking=booking,
        is_past=booking is not None and not ahead(booking.start),
        awaits_host=availability.awaits_host(tx, application),
        book_token=links.token(tx.settings, "book", application),
        status_token=links.token(tx.settings, "status", application),
        erase_at=min(filter(None, [erase_time(role), own_erase_at]), default=None),
        keep_for=application.keep_for,
        is_back=stage is Stage.WITHDRAWN and Flag.REPEAT_DIFFERS in application.flags,
        is_incomplete=not filename or bool(missing_answers.not_asked(role.file, application)),
    )


def _offer(tx: Tx, application: ApplicationRow) -> Offer | None:
    """There is none while a replacement or a withdrawal waits to go."""
    if application.stage not in (Stage.OFFERED, Stage.HIRED, Stage.WITHDRAWN):
        return None
    verdict = undo_rule.latest(tx, application)
    if verdict and undo_rule.can_undo(tx, application, verdict):
        return None
    offer = standing_offer.latest_offer(tx, application)
    answers = {Stage.HIRED: OfferAnswer.ACCEPTED, Stage.WITHDRAWN: OfferAnswer.DECLINED}
    return offer if offer and offer.answer is answers.get(application.stage) else None


def _as_last_told(tx: Tx, application: ApplicationRow) -> tuple[Stage, int, Booking | None]:
    verdict = undo_rule.undoable(tx, application)
    stage = verdict.stage_before if verdict else application.stage
    is_advancing = verdict and verdict.decision is Decision.ADVANCE
    round = application.round - 1 if is_advancing else application.round
    if stage not in MOVES[Move.BOOK]:
        # A missed rule ends screening at once, so the end of screening would give it away.
        return Stage.REVIEW if stage is Stage.SCREENING else stage, round, None
    confirmed = [one for one in availability.interviews(tx, application) if one.round == round]
    booking = confirmed[-1] if confirmed else None
    if booking is None and verdict and (unsent := tx.get(Mail, verdict.mail_id or "")):
        booking = tx.get(Booking, details_of(unsent).booking_id)
    if booking:
        return Stage.BOOKED, round, booking
    if verdict and application.stage is Stage.HIRED:
        # The mail that cancels a hire's interview says that we will be in touch, and asks nothing.
        since = (m for m in ledger.to_applicant(tx, application) if m.queued_at >= verdict.at)
        if stage is Stage.BOOKED and any(mail.kind is MailKind.CANCELLATION for mail in since):
            return Stage.HIRED, round, None
    return Stage.INVITED if stage is Stage.BOOKED else stage, round, None
