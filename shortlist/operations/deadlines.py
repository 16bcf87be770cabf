"""What happens when a timer fires. Each looks at the row first, so a stale timer does nothing."""

from datetime import datetime

from shortlist.mail import ledger
from shortlist.mail.kinds import MailKind
from shortlist.operations import clocks, diary, moves
from shortlist.screening.stages import AWAITING_VERDICT, Move, Stage
from shortlist.store import events, rows
from shortlist.store.database import Tx
from shortlist.store.tables import Thread


def note_delay(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if thread.stage in AWAITING_VERDICT and _is_due(tx, thread.delay_note_at):
        if _is_due(tx, thread.expires_at):
            return expire(tx, application_id)
        # The expiry is the one later date that can be kept whatever people do.
        thread.delay_note_at, thread.due_at = None, thread.expires_at
        ledger.queue(tx, thread, MailKind.DELAY)
    return thread


def expire(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if thread.stage in AWAITING_VERDICT and _is_due(tx, thread.expires_at):
        moves.make(tx, thread, Move.EXPIRE)
        ledger.queue(tx, thread, MailKind.EXPIRY)
        events.record(
            tx, thread, "expired", "Nobody gave a verdict in time. This is not a decline."
        )
    return thread


def remind(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if thread.stage is Stage.INVITED and _is_due(tx, thread.remind_at) and _could_book(tx, thread):
        thread.remind_at, thread.reminded = None, True
        ledger.queue(tx, thread, MailKind.REMINDER)
    return thread


def lapse(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if thread.stage is not Stage.INVITED or not _is_due(tx, thread.lapse_at):
        return thread
    # After an outage both timers are overdue. The reminder goes first, and moves the close.
    if thread.remind_at:
        return remind(tx, application_id)
    if not ledger.unsettled(tx, thread) and _could_book(tx, thread):
        moves.make(tx, thread, Move.LAPSE)
        ledger.queue(tx, thread, MailKind.LAPSE)
        events.record(tx, thread, "lapsed", "No time was booked.")
    return thread


def _is_due(tx: Tx, deadline: datetime | None) -> bool:
    return deadline is not None and deadline <= tx.now


def _could_book(tx: Tx, thread: Thread) -> bool:
    """If the wait is our doing, the applicant's clock starts again."""
    role = rows.role(tx, thread.role)
    if diary.has_room(tx, thread, role) and not diary.awaits_host(tx, thread):
        return True
    clocks.start_invite(thread, role.file, tx.now)
    return False
