"""Records that an application is about to leave, and then how that ended."""

from dataclasses import dataclass
from datetime import timedelta

from shortlist.engine import idempotent
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.store.database import Tx
from shortlist.seeking.documents.packet import Attachment, File, Packet
from shortlist.seeking.pursuits import likeness, proposing, rows
from shortlist.seeking.pursuits.rows import APPLIED, PursuitRows
from shortlist.seeking.pursuits.state import Awaits, is_due, try_later
from shortlist.seeking.search.tables import Stage

TRIES = 5
_BY_HAND = {
    "form": "Fill in the employer's form and press Submit. Then say here that you did.",
    "mail": "There is no mail server, so nothing was sent. Send the message yourself.",
}
_ASK_THEM = "Look for the employer's receipt, or ask them. Then say here whether it arrived."


class Rejected(Failure):
    """The employer refused the content. Its words may quote the user, so only the row has them."""

    def __init__(self, status: int, said: str) -> None:
        super().__init__(Kind.PERMANENT, f"The employer refused the application ({status}).")
        self.said = said


class NotOpen(Failure):
    def __init__(self) -> None:
        super().__init__(Kind.PERMANENT, "The employer takes no more applications for it.")


@dataclass(frozen=True)
class Submission:
    """What is about to leave."""

    id: str
    seal: str
    packet: Packet
    files: dict[Attachment, File]
    is_trusted: bool  # The user typed the employer's address, so it may be a private one.
    within: timedelta


def begin(tx: Tx, id: str) -> Submission | None:
    """What to send, or None if nothing is to leave now, as when the user must send it."""
    if not is_due(tx, one := rows.lock(tx, id), Awaits.SUBMISSION):
        return None
    if idempotent.is_abandoned(tx, one.pursuit):
        died = Failure(Kind.IN_DOUBT, "The worker stopped while the application was leaving.")
        # Our own restart costs the pursuit nothing.
        if not idempotent.fail(
            tx, one.pursuit, died, tries=0, drops_repeats=_is_safe(one), spared=True
        ):
            _give_up(tx, one, died)
            return None
    if not proposing.catch_up(tx, one):
        return None
    apply, settings = one.packet.apply, tx.settings
    if one.packet.is_by_hand or (apply.channel == "mail" and settings.smtp_url is None):
        if not _skip_if_a_repeat(tx, one):
            rows.move(tx, one, Stage.HANDED_OVER, _BY_HAND[apply.channel])
        return None
    files = {each: rows.file_of(tx, each) for each in one.packet.attachments}
    is_trusted = bool(one.posting.origin and one.posting.origin.trusts(apply.to))
    within = settings.smtp_timeout if apply.channel == "mail" else settings.submit_timeout
    return Submission(id, one.pursuit.approval or "", one.packet, files, is_trusted, within.span)


def claim(tx: Tx, submission: Submission) -> str | None:
    """The one conditional write that stands between a retry and a second application."""
    one = rows.lock(tx, submission.id)
    if not (_may_go(tx, one, submission) and proposing.catch_up(tx, one)):
        return None
    return (
        None if _skip_if_a_repeat(tx, one) else idempotent.claim(tx, one.pursuit, submission.within)
    )


def report(tx: Tx, submission: Submission, token: str | None, failure: Failure | None) -> None:
    """What the receiver answered. `token` is None if the try failed before it made a claim."""
    one = rows.lock(tx, submission.id)
    pursuit = one.pursuit
    if not (idempotent.is_news(pursuit, token, failure) if token else _may_go(tx, one, submission)):
        return
    if failure is None:
        idempotent.settle(tx, pursuit, SendStatus.SENT)
        if one.stage not in APPLIED:
            pursuit.packet, pursuit.approval = submission.packet, submission.seal
            rows.move(tx, one, *_arrival(submission.packet))
    elif not try_later(tx, one, failure, tries=TRIES, is_safe=_is_safe(one)):
        _give_up(tx, one, failure)


def _may_go(tx: Tx, one: PursuitRows, submission: Submission) -> bool:
    is_approved = one.stage is Stage.APPROVED and one.pursuit.approval == submission.seal
    return is_approved and idempotent.is_due(tx, one.pursuit)


def _skip_if_a_repeat(tx: Tx, one: PursuitRows) -> bool:
    """Since the approval, a source may have shown it to be a posting that was applied for."""
    if one.is_leaving or not likeness.has_applied(one.posting, rows.applications(tx)):
        return False
    rows.move(tx, one, Stage.SKIPPED, f"{proposing.ALREADY_APPLIED} Nothing more was sent.")
    return True


def _is_safe(one: PursuitRows) -> bool:
    """A Shortlist takes a repeat as the same application. A mail server delivers it again."""
    return one.packet.apply.channel == "shortlist"


def _arrival(packet: Packet) -> tuple[Stage, str]:
    if packet.apply.channel == "shortlist":
        return Stage.CONFIRMED, "The employer has stored it."
    return Stage.SUBMITTED, "The mail server took it."


def _give_up(tx: Tx, one: PursuitRows, failure: Failure) -> None:
    idempotent.settle(tx, one.pursuit, SendStatus.FAILED)
    said = f"{failure.reason} {failure.said}" if isinstance(failure, Rejected) else failure.reason
    if one.pursuit.status is SendStatus.UNKNOWN:
        rows.move(tx, one, Stage.UNKNOWN, f"It may have arrived. {said} {_ASK_THEM}")
    else:
        stage = Stage.CLOSED if isinstance(failure, NotOpen) else Stage.FAILED
        rows.move(tx, one, stage, f"It did not arrive. {said}")
    one.pursuit.problem = failure.reason
    rows.notify_user(tx, one, one.posting.reason or "")
