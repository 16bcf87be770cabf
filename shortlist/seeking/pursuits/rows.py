"""Finds a pursuit's rows, and moves it from stage to stage."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from shortlist.engine import installation, outbox
from shortlist.engine.errors import Conflict, NotFound, Stale
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail.notices import notify
from shortlist.engine.outbox import Event, Signal
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import SubjectKind
from shortlist.seeking.documents.packet import Attachment, File, Packet
from shortlist.seeking.postings.posting import digest
from shortlist.seeking.pursuits import likeness
from shortlist.seeking.pursuits.tables import Pursuit, StoredFile
from shortlist.seeking.search import rows
from shortlist.seeking.search.tables import Search, Stage, StoredPosting

CHANGED = "It has changed since you saw it, so nothing was done. Look at it again."
CAN_BE_APPROVED = (Stage.PROPOSED, Stage.FAILED)
WAITS_FOR_USER = (Stage.HANDED_OVER, Stage.UNKNOWN, Stage.FAILED)
APPLIED = (
    *(Stage.SUBMITTED, Stage.CONFIRMED),
    *(Stage.INTERVIEW, Stage.OFFER, Stage.REJECTED, Stage.WITHDRAWN),
)
# At these stages an employer has an application, or may have one at any moment.
MAY_HAVE_GONE = (Stage.APPROVED, Stage.HANDED_OVER, Stage.UNKNOWN, *APPLIED)
_OPEN = (Stage.PREPARING, Stage.PROPOSED, Stage.APPROVED, *WAITS_FOR_USER)

SUBJECT = SubjectKind(
    "pursuit",
    "pursuit",
    Pursuit.id,
    col(Pursuit.remind_at).is_not(None)
    | col(Pursuit.next_remind_at).is_not(None)
    | col(Pursuit.posting_id).in_(
        select(StoredPosting.id).where(col(StoredPosting.stage).in_(_OPEN))
    ),
)


@dataclass(frozen=True)
class PursuitRows:
    """A posting with its pursuit and the search."""

    search: Search
    posting: StoredPosting
    pursuit: Pursuit

    @property
    def stage(self) -> Stage:
        return self.posting.stage

    @property
    def packet(self) -> Packet:
        assert self.pursuit.packet
        return self.pursuit.packet

    @property
    def seal(self) -> str:
        """A digest of what is approved: the documents, the recipient and the posting's text."""
        return digest(self.packet.model_dump_json(), self.posting.version)

    @property
    def is_leaving(self) -> bool:
        """A try is under way or may have arrived, so it is too late to change anything."""
        is_out = self.pursuit.status is SendStatus.SENDING or self.pursuit.in_doubt_since
        return self.stage is Stage.APPROVED and bool(is_out)

    @property
    def may_have_been_sent(self) -> bool:
        """By Shortlist itself, whose record of that is what prevents a second application."""
        is_sent = self.pursuit.status is SendStatus.SENT
        # One that left in doubt keeps that status when the user says that it arrived.
        is_in_doubt = self.pursuit.status is SendStatus.UNKNOWN and self.stage in APPLIED
        return is_sent or is_in_doubt or self.is_leaving or self.stage is Stage.UNKNOWN

    @property
    def can_be_edited(self) -> bool:
        is_open = self.stage in (*CAN_BE_APPROVED, Stage.APPROVED)
        return is_open and self.pursuit.packet is not None and not self.is_leaving


def lock(tx: Tx, id: str) -> PursuitRows:
    """By the pursuit's key, which is all that a workflow knows."""
    return _by_key(tx, rows.lock_search(tx), id)


def look(tx: Tx, id: str) -> PursuitRows:
    return _by_key(tx, rows.search(tx), id)


def pursuit_of(tx: Tx, posting_id: str) -> Pursuit | None:
    return tx.exec(select(Pursuit).where(Pursuit.posting_id == posting_id)).first()


def lock_posting(tx: Tx, posting_id: str) -> PursuitRows:
    search = rows.lock_search(tx)
    return with_pursuits(tx, search, [rows.posting(tx, posting_id)])[0]


def with_pursuits(tx: Tx, search: Search, postings: Sequence[StoredPosting]) -> list[PursuitRows]:
    """Makes a pursuit's row where there is none. A refusal rolls that back with all the rest."""
    pursuits: dict[str, Pursuit] = {}
    for some in rows.in_batches(postings):
        keys = {one.id: digest(search.id, one.summary.identity) for one in some}
        which = col(Pursuit.posting_id).in_(keys) | col(Pursuit.id).in_(keys.values())
        pursuits |= {one.posting_id: one for one in tx.exec(select(Pursuit).where(which))}
        taken = {one.id for one in pursuits.values()}
        for id, key in keys.items():
            if id not in pursuits:
                if key in taken:
                    raise Conflict("You have pursued this same posting from another address.")
                taken.add(key)
                pursuits[id] = Pursuit(id=key, posting_id=id, due_at=tx.now, retries_left=0)
                tx.add(pursuits[id])
    return [PursuitRows(search, one, pursuits[one.id]) for one in postings]


def timelines(tx: Tx, keys: Sequence[str]) -> defaultdict[str, list[Event]]:
    """By the pursuit's key, the oldest event first."""
    found = defaultdict(list)
    for some in rows.in_batches(keys):
        events = select(Event).where(col(Event.subject_id).in_(some)).order_by(col(Event.id))
        for event in tx.exec(events):
            found[event.subject_id].append(event)
    return found


def where(tx: Tx, search: Search, *which: Any) -> list[PursuitRows]:
    found = tx.exec(select(StoredPosting, Pursuit).join(Pursuit).where(*which))
    return [PursuitRows(search, posting, pursuit) for posting, pursuit in found]


def applications(tx: Tx) -> Sequence[StoredPosting]:
    """The postings that the user has applied for, or is about to."""
    return _at(tx, MAY_HAVE_GONE)


def check_revision(one: PursuitRows, seen: int | None) -> None:
    if seen not in (None, one.posting.revision):
        raise Stale(CHANGED)


def move(
    tx: Tx,
    one: PursuitRows,
    stage: Stage,
    reason: str | None = None,
    *,
    signal: Signal = Signal.CHANGE,
) -> None:
    if stage in MAY_HAVE_GONE and one.stage not in MAY_HAVE_GONE:
        warn_similar(tx, [one.posting])
    set_stage(tx, one, stage, reason, signal)


def warn_similar(tx: Tx, applied_for: Sequence[StoredPosting]) -> None:
    """Their cards gain a warning, so a page that was opened without it must not approve them."""
    for waiting in _at(tx, CAN_BE_APPROVED):
        if likeness.like(waiting, applied_for):
            waiting.revision += 1


def set_stage(
    tx: Tx, one: PursuitRows, stage: Stage, reason: str | None, signal: Signal | None
) -> None:
    """Every stage makes a new revision, and gives the next step a fresh count of failures."""
    posting, pursuit = one.posting, one.pursuit
    posting.stage, posting.reason, posting.revision = stage, reason, posting.revision + 1
    posting.ruled_out_by = posting.chosen_in = posting.drop_text_at = None
    begin_step(tx, pursuit)
    timing = one.search.file.timing
    pursuit.expires_at = timing.approval_lasts.after(tx.now) if stage is Stage.PROPOSED else None
    if stage not in MAY_HAVE_GONE:
        pursuit.applied_at = pursuit.next_on = pursuit.next_remind_at = None
        # An application that left in doubt may prove to have arrived, whatever the user thinks now.
        # The approval is what shows that its documents went, so it lasts until they can change.
        is_as_it_was = stage in (Stage.FAILED, Stage.SKIPPED, Stage.PASSED_OVER)
        if pursuit.status is not SendStatus.UNKNOWN or not is_as_it_was:
            pursuit.approval = None
    if stage not in (Stage.SUBMITTED, Stage.CONFIRMED):
        pursuit.remind_at, pursuit.wants_follow_up = None, False
    if stage in APPLIED and pursuit.applied_at is None:
        pursuit.applied_at = tx.now
        if stage in (Stage.SUBMITTED, Stage.CONFIRMED):
            pursuit.remind_at = timing.follow_up_after.after(tx.now)
    outbox.announce(tx, SUBJECT.name, pursuit.id, stage, reason or "", signal=signal)


def begin_step(tx: Tx, pursuit: Pursuit) -> None:
    pursuit.due_at, pursuit.failures = tx.now, 0
    pursuit.problem = pursuit.put_off_since = None


def notify_user(tx: Tx, one: PursuitRows, what: str, occasion: str = "") -> None:
    """By mail, if there is a server. The pages and the terminal show it either way."""
    if installation.sends_mail(tx):
        about = one.posting.summary.model_dump(include={"title", "company"})
        occasion = f"{one.pursuit.id}/{occasion or one.posting.revision}"
        notify(tx, "pursuit", occasion, id=one.posting.id, what=what, **about)


def keep_files(tx: Tx, files: Iterable[File]) -> None:
    by_id = {file.attachment.id: file for file in files}
    for some in rows.in_batches([*by_id]):
        stored = {*tx.exec(select(StoredFile.id).where(col(StoredFile.id).in_(some)))}
        tx.add_all(StoredFile(id=id, data=by_id[id].data) for id in some if id not in stored)


def file_of(tx: Tx, attachment: Attachment) -> File:
    return File(filename=attachment.filename, data=tx.get_one(StoredFile, attachment.id).data)


def _at(tx: Tx, stages: Sequence[Stage]) -> Sequence[StoredPosting]:
    return tx.exec(select(StoredPosting).where(col(StoredPosting.stage).in_(stages))).all()


def _by_key(tx: Tx, search: Search, id: str) -> PursuitRows:
    if (pursuit := tx.get(Pursuit, id)) is None:
        raise NotFound("There is no such pursuit.")
    return PursuitRows(search, rows.posting(tx, pursuit.posting_id), pursuit)
