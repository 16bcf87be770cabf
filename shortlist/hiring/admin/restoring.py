"""Making restored rows safe to run on. The world went on after the backup, and they do not know.

Whoever was erased since is erased again, and nobody on the team gets back access that they lost.
Mail that may have gone since becomes `unknown` when its turn comes, so that only a person sends it.
All other mail waits for `shortlist resume`.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlmodel import col, select

from shortlist.engine import installation, reviewers
from shortlist.engine.conversation.toolbox import skip_numbers_given_since
from shortlist.engine.erasures import Tombstone
from shortlist.engine.faults import stop_mail_after_restore
from shortlist.engine.idempotent import UNSETTLED, SendStatus
from shortlist.engine.mail.tables import Mail
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import restart_all
from shortlist.hiring.admin.subjects import SUBJECTS
from shortlist.hiring.applications import deadlines, rows
from shortlist.hiring.applications.deadlines import Deadline
from shortlist.hiring.applications.mail_kinds import MAIL_OF_THE_VERDICT, MailKind
from shortlist.hiring.applications.stages import WITH_AN_OFFER, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews import leaving
from shortlist.hiring.interviews.booking_events import tombstone_key
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.outgoing_mail.delivery import MAIL_SENDER
from shortlist.hiring.privacy import erasure
from shortlist.hiring.replies_and_cvs import deleting
from shortlist.hiring.review import standing_offer
from shortlist.hiring.roles import workdays
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.team import members

BY_RESTORE = "a restore"
_MAY_HAVE_GONE = (SendStatus.SENDING, SendStatus.SENT, SendStatus.UNKNOWN, SendStatus.BOUNCED)
_ACCESS = {"removed_at", "kind", "roles", "session_nonce", "sign_in_nonce"}


@dataclass
class Later:
    """What the database that is being replaced knows, if it is still there."""

    installation: str
    erased: set[str] = field(default_factory=set)
    applications: set[str] = field(default_factory=set)
    mails: dict[str, tuple[str, MailKind]] = field(default_factory=dict)  # By the mail's id.
    doubts: dict[str, list[MailKind]] = field(default_factory=dict)  # Left by an earlier restore.
    access: dict[str, dict[str, Any]] = field(default_factory=dict)  # By the reviewer's id.


def what_came_later(tx: Tx) -> Later:
    mails = select(Mail.id, Mail.application_id, Mail.kind)
    gone = tx.exec(mails.where(col(Mail.status).in_(_MAY_HAVE_GONE))).all()
    doubts = tx.exec(select(rows.ID, ApplicationRow.maybe_sent)).all()
    return Later(
        installation=installation.row(tx).name,
        erased=set(tx.exec(select(Tombstone.key))),
        applications={id for id, _ in doubts},
        mails={id: (about, MailKind(kind)) for id, about, kind in gone if about},
        doubts={id: list(kinds) for id, kinds in doubts},
        access={one.id: one.model_dump(include=_ACCESS) for one in _everyone(tx)},
    )


def keep_access(tx: Tx, later: Later) -> list[str]:
    """Leaves each person on the team as the replaced database had them. Returns what to say."""
    team = [one for one in _everyone(tx) if one.id in later.access]
    before = {one.id: (one.removed_at, one.kind, one.roles) for one in team}
    slugs = set(tx.exec(select(Role.slug)))
    for person in team:
        person.sqlmodel_update(later.access[person.id])
        person.roles = [slug for slug in person.roles if slug in slugs]
    rows.lock_bookings(tx)
    said = []
    for person in team:
        if before[person.id] != (person.removed_at, person.kind, person.roles):
            now = "removed" if person.removed_at else members.in_words(person)
            said += [f"{person.name} stays {now}.", *leaving.follow_up(tx, person)]
    if said and not reviewers.owners(tx):
        said.append("No owner is left. Add one with `shortlist reviewer add`.")
    return said


def _everyone(tx: Tx) -> Sequence[Reviewer]:
    # A restore replaces rows behind the session's back.
    return tx.exec(select(Reviewer).execution_options(populate_existing=True)).all()


def erase_again(tx: Tx, keys: Collection[str]) -> int:
    """Returns how many applications the backup would have revived."""
    missing = set(keys) - set(tx.exec(select(Tombstone.key)))
    if not missing:
        return 0
    applications = [one for one in tx.exec(select(ApplicationRow)) if one.workflow_id in missing]
    for application in applications:
        application.held_at = None  # Its hold must have been lifted since.
    for booking in tx.exec(select(Booking).where(col(Booking.application_id).is_(None))).all():
        if tombstone_key(tx, booking.source, booking.reference) in missing:
            tx.delete(booking)
    deleting.erase_again(tx, missing)
    receipt = erasure.erase(tx, applications, by=BY_RESTORE)
    # Some applied after the backup. Their histories and their webhooks must still find a tombstone.
    missing -= set(tx.exec(select(Tombstone.key)))
    tx.add_all(Tombstone(key=key, erasure_id=receipt.id) for key in sorted(missing))
    return len(applications)


def doubt_mail(tx: Tx, taken_at: datetime, later: Later) -> int:
    """Pauses all mail, and marks what may have gone. Returns how many people that concerns."""
    known = set(tx.exec(select(Mail.id)))
    sent_since = defaultdict(list)
    for id, (application_id, kind) in later.mails.items():
        if id not in known:
            sent_since[application_id].append(kind)
    in_doubt = set()
    for application in tx.exec(select(ApplicationRow)).all():
        doubted = Counter(later.doubts.get(application.id, [])) - Counter(application.maybe_sent)
        certain = [*sent_since[application.id], *doubted.elements()]
        likely = [kind for kind in _set_off_by(tx, application, taken_at) if kind not in certain]
        if certain or likely:
            application.maybe_sent = [*application.maybe_sent, *certain, *likely]
            in_doubt.add(application.id)
    for mail in tx.exec(select(Mail).where(col(Mail.status).in_(UNSETTLED))).all():
        MAIL_SENDER.settle_as_maybe_sent(tx, mail)
        in_doubt |= {mail.application_id} if mail.application_id else set()
    stop_mail_after_restore(tx, taken_at)
    return len(in_doubt)


def wake_everything(tx: Tx, taken_at: datetime) -> None:
    """Temporal may have lost its runs, or have runs that are ahead of their rows."""
    installation.row(tx).worker_seen_at = None
    installation.check_key(tx, adopt=True)
    skip_numbers_given_since(tx, taken_at)
    detail = f"From a backup of {taken_at:%Y-%m-%d %H:%M} UTC. What happened after that is missing."
    restart_all(tx, SUBJECTS, "restored", detail)


def _set_off_by(tx: Tx, application: ApplicationRow, taken_at: datetime) -> list[MailKind]:
    """The mail that screening and timers, left to themselves, could have sent by now."""
    role = rows.role(tx, application.role).file
    sends = {
        Deadline.DELAY_NOTE: MailKind.DELAY,
        Deadline.EXPIRY: MailKind.EXPIRY,
        Deadline.UNDO: MAIL_OF_THE_VERDICT.get(application.stage, MailKind.INVITE),
        Deadline.REMINDER: MailKind.REMINDER,
        Deadline.LAPSE: MailKind.LAPSE,
        Deadline.INTERVIEW_REMINDER: MailKind.INTERVIEW_REMINDER,
        Deadline.OUTCOME_NOTE: MailKind.DELAY,
        Deadline.OFFER_REMINDER: MailKind.OFFER_REMINDER,
    }
    running = deadlines.running(application)
    due: dict[MailKind, datetime | None] = {sends[d]: at for d, at in running.items() if d in sends}
    if application.stage is Stage.BOOKED and application.interview_ends_at:
        promised = workdays.promised_time(role, application.interview_ends_at)
        due[MailKind.DELAY] = workdays.delay_note_time(role, promised)
    offer = (
        standing_offer.latest_offer(tx, application) if application.stage in WITH_AN_OFFER else None
    )
    if offer and not offer.sent_at:
        due[MailKind.OFFER_REMINDER] = deadlines.offer_remind_time(offer.answer_by, taken_at)
    if application.step:
        due[MailKind.NEW_CV_NEEDED] = taken_at
    # An invite that has no deadlines yet may have gone since, and so may what follows it.
    may_be_invited = application.stage in (Stage.SCREENING, Stage.INVITING, Stage.INVITED)
    if may_be_invited and MailKind.LAPSE not in due:
        invited_at = application.undo_until if application.stage is Stage.INVITING else taken_at
        if application.stage is not Stage.INVITED:
            due[MailKind.INVITE] = invited_at
        due[MailKind.REMINDER] = deadlines.remind_time(role, invited_at or taken_at)
        due[MailKind.LAPSE] = deadlines.lapse_time(role, invited_at or taken_at)
    return [kind for kind, at in due.items() if at and at <= tx.now]
