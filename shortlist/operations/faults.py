"""Faults of the installation: one row holds all the work that would fail, until one resume."""

import logging
from datetime import datetime

from sqlmodel import col, delete, or_, select

from shortlist import logs
from shortlist.mail import ledger
from shortlist.mail.kinds import MailKind, MailStatus
from shortlist.screening.stages import Stage, Step
from shortlist.store import events, rows
from shortlist.store.database import Tx
from shortlist.store.events import Signal
from shortlist.store.tables import Fault, Mail, Role, Subject, Thread

log = logging.getLogger(__name__)

MODEL = "model"
MAIL = "mail"
RESTORE = "restore"
_SCOPES = select(Fault.scope)


def cap_of(slug: str) -> str:
    return f"cap/{slug}"


def standing(tx: Tx) -> set[str]:
    return set(tx.exec(_SCOPES))


def hold_scoring(tx: Tx, thread: Thread) -> bool:
    return bool({MODEL, cap_of(thread.role)} & standing(tx))


def hold_mail(tx: Tx) -> bool:
    return bool({MAIL, RESTORE} & standing(tx))


def hold_after_restore(tx: Tx, taken_at: datetime) -> None:
    reason = (
        f"Mail is held, since the database was restored to {taken_at:%Y-%m-%d %H:%M} UTC. Enter "
        "again each verdict, booking and withdrawal since then: those will not be mailed again."
    )
    tx.merge(Fault(scope=RESTORE, reason=reason, since=tx.now))


def raise_fault(tx: Tx, scope: str, reason: str) -> None:
    """Tells the operator once, however many steps run into it: in the log, on pages and by mail."""
    if not rows.add_if_new(tx, Fault(scope=scope, reason=reason, since=tx.now)):
        return
    log.error(
        "Work is held. %s Then run `shortlist resume`.", reason, extra=logs.fields(scope=scope)
    )
    if scope != MAIL:
        ledger.notify(tx, MailKind.FAULT, f"{scope}/{tx.now.isoformat()}", reason=reason)


def reach_cap(tx: Tx, role: Role) -> None:
    raise_fault(
        tx,
        cap_of(role.slug),
        f"Another score could take the role “{role.slug}” past its spending cap of "
        f"${role.file.spend_cap_usd:.2f}. Raise spend_cap_usd.",
    )


def resume(tx: Tx, *, by: str, scope: str | None = None) -> int:
    """Clears one fault or all of them, and wakes what was held. Returns how many threads."""
    if not (scopes := standing(tx) & {scope} if scope else standing(tx)):
        return 0
    # A step under way could see the fault, and yet not be seen here. Nothing would wake it.
    rows.lock_every_thread(tx)
    if restore := tx.get(Fault, RESTORE) if RESTORE in scopes else None:
        _doubt_what_was_entered_again(tx, restore.since)
    tx.exec(delete(Fault).where(col(Fault.scope).in_(scopes)))
    pending = select(Mail.application_id).where(Mail.status == MailStatus.PENDING)
    held = select(Thread).where(or_(Thread.step == Step.SCORE, col(Thread.id).in_(pending)))
    threads = tx.exec(held).all()
    for thread in threads:
        events.record(tx, thread, "resumed", by=by, signal=Signal.CHANGE)
    notices = select(Mail.id).where(
        Mail.status == MailStatus.PENDING, col(Mail.application_id).is_(None)
    )
    for mail_id in tx.exec(notices).all():
        events.announce(tx, Subject.NOTICE, mail_id, "resumed")
    return len(threads)


def _doubt_what_was_entered_again(tx: Tx, restored_at: datetime) -> None:
    """The first time that it was entered, its mail probably went, and what follows an invite."""
    verdicts = {Stage.INVITING: [MailKind.INVITE], Stage.DECLINING: [MailKind.DECLINE]}
    for thread in tx.exec(select(Thread).where(Thread.applied_at < restored_at)).all():
        waiting = [m.kind for m in ledger.unsettled(tx, thread) if not m.details.get("resent")]
        kinds = waiting + verdicts.get(thread.stage, [])
        if MailKind.INVITE in kinds and MailKind.INVITE not in thread.maybe_sent:
            kinds += [MailKind.REMINDER, MailKind.LAPSE]
        if new := [kind for kind in kinds if kind not in thread.maybe_sent]:
            thread.maybe_sent = [*thread.maybe_sent, *new]
