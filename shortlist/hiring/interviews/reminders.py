"""An invite's clocks: they start when it leaves, and bring a reminder and then the close."""

from datetime import timedelta

from shortlist.engine import installation, outages
from shortlist.engine.faults import MAILBOX
from shortlist.engine.mail.tables import Mail
from shortlist.engine.once import HANDED_OVER
from shortlist.engine.store.database import Tx
from shortlist.engine.times import when
from shortlist.hiring.interviews import bookings, diary
from shortlist.hiring.threads import clocks, events, ledger, moves, rows
from shortlist.hiring.threads.clocks import Clock, is_due
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.mail_kinds import MailKind
from shortlist.hiring.threads.stages import Move, Stage
from shortlist.hiring.threads.tables import Thread

_UNTIL_THE_NEXT_LOOK = timedelta(hours=1)


def start_clocks(tx: Tx, thread: Thread, settled: Mail) -> None:
    # A verdict may have moved the thread while the mail was leaving, and may yet be undone.
    if thread.stage not in (Stage.INVITED, Stage.DECLINING):
        return
    role = rows.role(tx, thread.role)
    if settled.kind is MailKind.INVITE and settled.status in HANDED_OVER:
        diary.check_for_room(tx, thread, role)
        clocks.start_invite(thread, role.file, tx.now)
    elif settled.kind is MailKind.REMINDER and thread.reminded:
        # Nobody lapses on a reminder that did not leave. A person resends it, or dismisses it.
        has_left = settled.status in HANDED_OVER
        closes_at = clocks.lapse_after_reminder(thread, role.file, tx.now)
        thread.lapse_at = closes_at if has_left else None


def remind(tx: Tx, application_id: str) -> Thread:
    thread = _lock(tx, application_id)
    if is_due(tx, thread, Clock.REMINDER) and not _restart_if_the_wait_is_ours(tx, thread):
        thread.remind_at, thread.reminded = None, True
        ledger.queue(tx, thread, MailKind.REMINDER)
    return thread


def lapse(tx: Tx, application_id: str) -> Thread:
    thread = _lock(tx, application_id)
    if not is_due(tx, thread, Clock.LAPSE):
        return thread
    # After an outage both timers are overdue. The reminder goes first, and moves the close.
    if thread.remind_at:
        return remind(tx, application_id)
    is_owed_mail = ledger.owes_the_applicant(ledger.unsettled(tx, thread))
    if (
        is_owed_mail
        or Flag.UNREAD_REPLY in thread.flags
        or _restart_if_the_wait_is_ours(tx, thread)
    ):
        return thread
    if outages.is_down(tx, MAILBOX):
        # Their reply, or the bounce of their invite, may be waiting there.
        thread.lapse_at = tx.now + _UNTIL_THE_NEXT_LOOK
        return thread
    role, downtime = rows.role(tx, thread.role).file, installation.latest_downtime(tx)
    if ahead := [one.end for one in diary.interviews(tx, thread) if one.end and one.end > tx.now]:
        # Closed now, they would take it for a goodbye, and hear nothing after that interview.
        clocks.start_invite(thread, role, max(ahead))
        events.record(tx, thread, "extended", "It starts again after their coming interview.")
        return thread
    if (later := clocks.lapse_after_downtime(thread, role, tx.now, downtime)) > tx.now:
        thread.lapse_at = later
        detail = f"To {when(later, role.zone)}, since Shortlist was down near the deadline."
        events.record(tx, thread, "extended", detail)
        return thread
    moves.make(tx, thread, Move.LAPSE)
    ledger.queue(tx, thread, MailKind.LAPSE)
    events.record(tx, thread, "lapsed", "No time was booked.")
    return thread


def _lock(tx: Tx, application_id: str) -> Thread:
    thread = rows.lock_thread(tx, application_id)
    # An upgraded database can hold someone who is invited although their booking stands.
    if thread.stage is Stage.INVITED:
        bookings.follow(tx, thread, by=bookings.APPLICANT)
    return thread


def _restart_if_the_wait_is_ours(tx: Tx, thread: Thread) -> bool:
    """With no slot to choose, or a request that awaits the host, their time starts again."""
    role = rows.role(tx, thread.role)
    if diary.check_for_room(tx, thread, role) and not diary.awaits_host(tx, thread):
        return False
    clocks.start_invite(thread, role.file, tx.now)
    return True
