"""What happens when no verdict comes: an honest note, and later the expiry."""

from shortlist.engine.store.database import Tx
from shortlist.hiring.threads import events, ledger, moves, rows
from shortlist.hiring.threads.clocks import Clock, is_due
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.stages import Move
from shortlist.hiring.threads.tables import Thread


def note_delay(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if is_due(tx, thread, Clock.DELAY_NOTE):
        if is_due(tx, thread, Clock.EXPIRY):
            return expire(tx, application_id)
        # The note promises the expiry's date, since a mail goes then even if nobody decides.
        thread.delay_note_at, thread.due_at = None, thread.expires_at
        ledger.queue(tx, thread, MailKind.DELAY)
    return thread


def expire(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    if is_due(tx, thread, Clock.EXPIRY):
        moves.make(tx, thread, Move.EXPIRE)
        ledger.queue(tx, thread, MailKind.EXPIRY)
        events.record(
            tx, thread, "expired", "Nobody gave a verdict in time. This is not a decline."
        )
    return thread
