"""The exceptions: extending, withdrawing, reopening, adding a note and retrying a score."""

from datetime import datetime

from shortlist.engine.durations import Duration
from shortlist.engine.errors import Conflict, Invalid
from shortlist.engine.language.formats import when
from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import deadlines, events, ledger, moves, rows
from shortlist.hiring.applications.flags import CAN_BE_CLEARED, Flag
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import AWAITING_VERDICT, UNDECIDED, Move, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews import availability, bookings, calendar_updates, rounds
from shortlist.hiring.interviews.facts import BookingStatus
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.review import standing_offer, undo_rule
from shortlist.hiring.review.tables import OfferAnswer
from shortlist.hiring.scoring import rescoring
from shortlist.hiring.search import index


def extend(tx: Tx, application_id: str, length: Duration, *, by: str) -> ApplicationRow:
    """Moves the deadlines that are to come: an invite's, an offer's or those before a verdict."""
    application = rows.lock_application(tx, application_id)

    def later(deadline: datetime | None) -> datetime | None:
        return length.after(deadline) if deadline else None

    until: datetime | None
    if application.stage is Stage.INVITED and application.lapse_at:
        application.remind_at = later(application.remind_at)
        until = application.lapse_at = length.after(max(application.lapse_at, tx.now))
    elif offer := standing_offer.open_offer(tx, application):
        until = None  # The timeline names none of an offer's terms: see `offer_terms`.
        offer.answer_by = length.after(max(offer.answer_by, tx.now))
        application.offer_remind_at = deadlines.offer_remind_time(offer.answer_by, tx.now)
        application.revision += 1
    elif application.stage in AWAITING_VERDICT and application.due_at:
        application.delay_note_at = later(application.delay_note_at)
        application.expires_at = later(application.expires_at)
        until = application.due_at = length.after(application.due_at)
        # This deadline is our own promise, so it cannot move unless they are told.
        ledger.queue(tx, application, MailKind.DELAY, extended=True)
    else:
        raise Conflict("This application has no deadline to extend.", application_id=application.id)
    to = f", to {when(until, rows.role(tx, application.role).file.zone)}" if until else ""
    detail = f"By {length.in_words}{to}."
    events.record(tx, application, "extended", detail, by=by, signal=Signal.CHANGE)
    return application


def withdraw(tx: Tx, application_id: str, *, by: str) -> ApplicationRow:
    application = rows.lock_application(tx, application_id)
    if application.stage is Stage.WITHDRAWN:
        return application
    moves.make(tx, application, Move.WITHDRAW)
    ledger.cancel_kinds(tx, application, MailKind.CANCELLATION)
    calendar_updates.call_off_every_round(tx, application)
    is_told = any(mail.kind is MailKind.CANCELLATION for mail in ledger.unsettled(tx, application))
    if not is_told and Flag.NOT_RELEASED not in application.flags:
        ledger.queue(tx, application, MailKind.WITHDRAWAL)
    events.record(tx, application, "withdrawn", by=by, signal=Signal.CHANGE)
    return application


def reopen(tx: Tx, application_id: str, *, by: str) -> ApplicationRow:
    """A lapsed one is invited again, and a hire returns to its offer or interview. Others wait."""
    application, role = rows.lock_application_and_role(tx, application_id)
    moves.make(tx, application, _way_back(tx, application))
    application.failures = 0
    if offer := standing_offer.open_offer(tx, application):
        offer.answer = offer.answered_at = offer.answered_by = application.offer_remind_at = None
        standing_offer.send_offer_after_all(tx, application)
    elif application.stage is Stage.BOOKED:
        # They have had an offer, so a note that we have not yet decided would be untrue.
        deadlines.drop_outcome(application)
        bookings.put_back(tx, application, None)
        bookings.follow(tx, application, by=by)
    elif application.stage is Stage.INVITED:
        deadlines.stop_invite(application)
        ledger.queue(tx, application, MailKind.INVITE, by=by)
    else:
        deadlines.stop_invite(application)
        if availability.has_begun(tx, tx.get(Booking, application.booking_id or "")):
            rounds.begin_next(application)
        for booking in availability.live_bookings(tx, application):
            booking.status = BookingStatus.REPLACED
        application.booking_id = None
        moves.flag(application, Flag.NOT_RELEASED, False)
        deadlines.start_promise(application, role.file, tx.now)
        rescoring.catch_up(tx, application, role)
        ledger.queue(tx, application, MailKind.RECEIPT, reopened=True)
    events.record(tx, application, "reopened", by=by, signal=Signal.CHANGE)
    return application


def _way_back(tx: Tx, application: ApplicationRow) -> Move:
    if application.stage is not Stage.HIRED:
        return Move.REOPEN
    offer, hire = standing_offer.latest_offer(tx, application), undo_rule.latest(tx, application)
    if offer and offer.answer is OfferAnswer.ACCEPTED:
        return Move.REOPEN_OFFER
    return Move.BACK_TO_REVIEW if hire and hire.stage_before is not Stage.BOOKED else Move.REOPEN


def add_note(tx: Tx, application_id: str, note: str, *, by: str) -> ApplicationRow:
    application = rows.lock_application(tx, application_id)
    if not note.strip():
        raise Invalid({"note": "Write the note."})
    events.record(tx, application, "note", note, by=by)
    index.keep_note(tx, application.id, note, by=by)
    return application


def retry_scoring(tx: Tx, application_id: str, *, by: str) -> ApplicationRow:
    """Gives scoring a new budget. A first score then takes its ordinary route."""
    application, _ = rows.lock_application_and_role(tx, application_id)
    if Flag.SCORING_FAILED not in application.flags or application.stage not in UNDECIDED:
        raise Conflict("Scoring has not failed here.", application_id=application.id)
    if application.total is None and moves.allows(application, Move.SCREEN_AGAIN):
        moves.make(tx, application, Move.SCREEN_AGAIN)
    moves.begin_screening(application)
    application.problem, application.failures = None, 0
    moves.flag(application, Flag.SCORING_FAILED, False)
    events.record(tx, application, "retried", "Scoring.", by=by, signal=Signal.CHANGE)
    return application


def clear_flag(tx: Tx, application_id: str, flag: Flag, *, by: str) -> ApplicationRow:
    application = rows.lock_application(tx, application_id)
    if flag not in CAN_BE_CLEARED:
        raise Invalid({"flag": f"Only these can be cleared: {', '.join(CAN_BE_CLEARED)}."})
    if flag in application.flags:
        moves.flag(application, flag, False)
        events.record(tx, application, "flag_cleared", flag.meaning, by=by)
    return application
