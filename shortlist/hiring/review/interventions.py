"""What people do off the straight path: extend, withdraw, reopen, note and retry."""

from datetime import datetime

from shortlist.engine.durations import Duration
from shortlist.engine.errors import Conflict, Invalid
from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.engine.times import when
from shortlist.hiring.interviews import bookings, diary, rounds
from shortlist.hiring.interviews.facts import BookingStatus
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.review import verdicts
from shortlist.hiring.scoring import rescoring
from shortlist.hiring.search import index
from shortlist.hiring.threads import clocks, events, ledger, moves, rows
from shortlist.hiring.threads.flags import CAN_BE_CLEARED, Flag
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.stages import AWAITING_VERDICT, UNDECIDED, Move, Stage
from shortlist.hiring.threads.tables import Thread


def extend(tx: Tx, application_id: str, length: Duration, *, by: str) -> Thread:
    """Moves the deadlines that are still to come: the invite's, or those before a verdict."""
    thread = rows.lock_thread(tx, application_id)

    def later(deadline: datetime | None) -> datetime | None:
        return length.after(deadline) if deadline else None

    if thread.stage is Stage.INVITED and thread.lapse_at:
        thread.remind_at = later(thread.remind_at)
        until = thread.lapse_at = length.after(max(thread.lapse_at, tx.now))
    elif thread.stage in AWAITING_VERDICT and thread.due_at:
        thread.delay_note_at, thread.expires_at = (
            later(thread.delay_note_at),
            later(thread.expires_at),
        )
        until = thread.due_at = length.after(thread.due_at)
        # This deadline is our own promise, so it cannot move unless they are told.
        ledger.queue(tx, thread, MailKind.DELAY, extended=True)
    else:
        raise Conflict("This application has no deadline to extend.", application_id=thread.id)
    detail = f"By {length.in_words}, to {when(until, rows.role(tx, thread.role).file.zone)}."
    events.record(tx, thread, "extended", detail, by=by, signal=Signal.CHANGE)
    return thread


def withdraw(tx: Tx, application_id: str, *, by: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if thread.stage is Stage.WITHDRAWN:
        return thread
    moves.make(tx, thread, Move.WITHDRAW)
    ledger.cancel_kinds(tx, thread, MailKind.CANCELLATION)
    diary.call_off_every_round(tx, thread)
    is_told = any(mail.kind is MailKind.CANCELLATION for mail in ledger.unsettled(tx, thread))
    if not is_told and Flag.NOT_RELEASED not in thread.flags:
        ledger.queue(tx, thread, MailKind.WITHDRAWAL)
    events.record(tx, thread, "withdrawn", by=by, signal=Signal.CHANGE)
    return thread


def reopen(tx: Tx, application_id: str, *, by: str) -> Thread:
    """A lapsed thread is invited again, and a hire returns to its interview. Others wait anew."""
    thread, role = rows.lock_thread_and_role(tx, application_id)
    hire = verdicts.latest(tx, thread) if thread.stage is Stage.HIRED else None
    had_no_interview = hire is not None and hire.stage_before is not Stage.BOOKED
    moves.make(tx, thread, Move.BACK_TO_REVIEW if had_no_interview else Move.REOPEN)
    thread.failures = 0
    if thread.stage is Stage.BOOKED:
        # They have had an offer, so a note that we have not yet decided would be untrue.
        clocks.drop_outcome(thread)
        bookings.put_back(tx, thread, None)
        bookings.follow(tx, thread, by=by)
    elif thread.stage is Stage.INVITED:
        clocks.stop_invite(thread)
        ledger.queue(tx, thread, MailKind.INVITE, by=by)
    else:
        clocks.stop_invite(thread)
        if diary.has_begun(tx, tx.get(Booking, thread.booking_id or "")):
            rounds.begin_next(thread)
        for booking in diary.live_bookings(tx, thread):
            booking.status = BookingStatus.REPLACED
        thread.booking_id = None
        moves.flag(thread, Flag.NOT_RELEASED, False)
        clocks.start_promise(thread, role.file, tx.now)
        rescoring.catch_up(tx, thread, role)
        ledger.queue(tx, thread, MailKind.RECEIPT, reopened=True)
    events.record(tx, thread, "reopened", by=by, signal=Signal.CHANGE)
    return thread


def add_note(tx: Tx, application_id: str, note: str, *, by: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if not note.strip():
        raise Invalid({"note": "Write the note."})
    events.record(tx, thread, "note", note, by=by)
    index.keep_note(tx, thread.id, note, by=by)
    return thread


def retry_scoring(tx: Tx, application_id: str, *, by: str) -> Thread:
    """Gives scoring a new budget. A first score then takes its ordinary route."""
    thread, _ = rows.lock_thread_and_role(tx, application_id)
    if Flag.SCORING_FAILED not in thread.flags or thread.stage not in UNDECIDED:
        raise Conflict("Scoring has not failed here.", application_id=thread.id)
    if thread.total is None and moves.allows(thread, Move.SCREEN_AGAIN):
        moves.make(tx, thread, Move.SCREEN_AGAIN)
    moves.begin_screening(thread)
    thread.problem, thread.failures = None, 0
    moves.flag(thread, Flag.SCORING_FAILED, False)
    events.record(tx, thread, "retried", "Scoring.", by=by, signal=Signal.CHANGE)
    return thread


def clear_flag(tx: Tx, application_id: str, flag: Flag, *, by: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if flag not in CAN_BE_CLEARED:
        raise Invalid({"flag": f"Only these can be cleared: {', '.join(CAN_BE_CLEARED)}."})
    if flag in thread.flags:
        moves.flag(thread, flag, False)
        events.record(tx, thread, "flag_cleared", flag.meaning, by=by)
    return thread
