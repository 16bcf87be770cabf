"""The reviewers' digest, at each of a role's review times."""

from sqlmodel import select

from shortlist.mail import ledger
from shortlist.mail.kinds import MailKind, MailStatus
from shortlist.screening.workdays import is_working_day, last_review_time
from shortlist.store import rows
from shortlist.store.database import Tx
from shortlist.store.tables import Mail
from shortlist.views.digest import digest


def queue_digest(tx: Tx, slug: str) -> int:
    """Keyed by the latest review time, so an outage or a repeated hour gives one digest."""
    role = rows.lock_role(tx, slug)
    review_time = last_review_time(role.file, tx.now)
    today = tx.now.astimezone(role.file.zone).date()
    if review_time is None or not is_working_day(role.file, today):
        return 0
    if (summary := digest(tx, role)).is_empty:
        return 0
    # While mail is held, digests must not pile up behind the fault.
    waiting = select(Mail).where(
        Mail.role == slug, Mail.kind == MailKind.DIGEST, Mail.status == MailStatus.PENDING
    )
    if tx.exec(waiting).first():
        return 0
    # A role that only stands idle is worth one mail a month.
    occasion = (
        review_time.isoformat() if summary.mentions or summary.attention else f"{today:%Y-%m}"
    )
    return ledger.notify(tx, MailKind.DIGEST, f"{slug}/{occasion}", role=slug)
