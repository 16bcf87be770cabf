"""Reads pursuits for display, on the pages and in the terminal alike."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from email.utils import parseaddr

from pydantic import BaseModel
from sqlmodel import col, func, select

from shortlist.engine.errors import NotFound
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.language.formats import when
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.seeking.documents.packet import File, Packet
from shortlist.seeking.postings.posting import Question
from shortlist.seeking.pursuits import channels, likeness, notes, replies, rows
from shortlist.seeking.pursuits.rows import APPLIED, CAN_BE_APPROVED, WAITS_FOR_USER, PursuitRows
from shortlist.seeking.pursuits.tables import Pursuit, Reply
from shortlist.seeking.search import rows as search_rows
from shortlist.seeking.search import views
from shortlist.seeking.search.tables import Search, Stage, StoredPosting

# The kind of the event that a restore leaves when it cannot see what went after its backup.
BLIND_RESTORE = "restored_blind"
_NEED_ATTENTION = (Stage.PROPOSED, *WAITS_FOR_USER)
_TRACKED = (*notes.FIELDS, "next_is_due", "has_new_reply", "wants_follow_up")
_STEPS = ("applied", "answered", "interview", "offer")


class Moment(BaseModel, from_attributes=True):
    at: datetime
    kind: str
    detail: str


class PursuitSeen(BaseModel):
    workflow_id: str
    packet: Packet | None  # After an application, only if it is what was approved.
    unanswered: list[Question]
    route: str | None  # The channel and the recipient, in words.
    is_by_hand: bool  # The user sends it: by a form, or from their own mail program.
    is_leaving: bool
    can_be_edited: bool
    may_have_been_sent: bool  # By Shortlist, so its record cannot be changed or removed.
    was_sent: bool  # Shortlist saw it leave.
    problem: str | None  # Of the latest try, while there is to be another.
    next_try_at: datetime | None
    expires_at: datetime | None
    applied_at: datetime | None
    wants_follow_up: bool
    notes: str
    contact: str
    next_step: str
    next_on: date | None
    next_is_due: bool
    notes_edition: str
    replies: list[Reply]  # The latest first. Each suggests a stage only while that is news.
    timeline: list[Moment]


class Card(views.Shown):
    warnings: list[str]
    pursuit: PursuitSeen | None


class Tracked(BaseModel):
    id: str
    title: str
    company: str
    url: str
    stage: Stage
    reason: str | None
    fit: int | None
    channel: str
    applied_at: datetime | None
    wants_follow_up: bool
    notes: str
    contact: str
    next_step: str
    next_on: date | None
    next_is_due: bool
    has_new_reply: bool

    @property
    def needs_attention(self) -> bool:
        has_news = self.wants_follow_up or self.next_is_due or self.has_new_reply
        return has_news or self.stage in _NEED_ATTENTION

    @property
    def note(self) -> str | None:
        if self.has_new_reply:
            return "The employer has replied."
        if self.next_on:
            return f"{self.next_on}: {self.next_step or 'your next step'}"
        return "You may want to follow up." if self.wants_follow_up else self.reason


def card(tx: Tx, id: str) -> Card:
    return next(_cards(tx, [(search_rows.posting(tx, id), rows.pursuit_of(tx, id))]))


def every_card(tx: Tx) -> list[Card]:
    """Of all that were pursued, in the board's order."""
    return [*_cards(tx, [(one.posting, one.pursuit) for one in _latest_first(tx)])]


def board(tx: Tx) -> list[Tracked]:
    return [
        Tracked(
            **one.posting.summary.model_dump(include={"title", "company", "url"}),
            **one.posting.model_dump(include={"id", "stage", "reason"}),
            fit=one.posting.total,
            channel=one.packet.apply.channel if one.pursuit.approval else "",
            applied_at=(at := one.pursuit.applied_at)
            and at.astimezone(one.search.file.timing.zone),
            **{field: getattr(one.pursuit, field) for field in _TRACKED},
        )
        for one in _latest_first(tx)
    ]


def funnel(tx: Tx) -> dict[str, int]:
    """How many got this far, even if they were rejected later. A step back corrects a mistake."""
    applied = select(Pursuit.id).join(StoredPosting).where(col(StoredPosting.stage).in_(APPLIED))
    reached = dict.fromkeys(tx.exec(applied), 0)
    which = col(Event.subject_id).in_(applied), col(Event.kind).in_([*APPLIED, Stage.FAILED])
    marks = select(Event.subject_id, Event.kind).where(*which).order_by(col(Event.id))
    for id, stage in tx.exec(marks):
        if stage == Stage.REJECTED:
            reached[id] = max(reached[id], _STEPS.index("answered"))
        elif stage != Stage.WITHDRAWN:
            reached[id] = _STEPS.index(stage) if stage in _STEPS else 0
    return {step: len([n for n in reached.values() if n >= at]) for at, step in enumerate(_STEPS)}


def need_attention(tx: Tx) -> int:
    waits = col(StoredPosting.stage).in_(_NEED_ATTENTION) | col(Pursuit.wants_follow_up)
    waits |= col(Pursuit.next_on).is_not(None) & col(Pursuit.next_remind_at).is_(None)
    waits |= col(Pursuit.has_new_reply)
    return tx.exec(select(func.count()).select_from(Pursuit).join(StoredPosting).where(waits)).one()


def is_working(tx: Tx) -> bool:
    """Whether an application is being prepared or sent, so that a page is soon out of date."""
    working = col(StoredPosting.stage).in_((Stage.PREPARING, Stage.APPROVED))
    return tx.exec(select(StoredPosting.id).where(working).limit(1)).first() is not None


def files(tx: Tx, id: str) -> list[File]:
    pursuit = rows.pursuit_of(tx, search_rows.posting(tx, id).id)
    if pursuit is None or pursuit.packet is None:
        raise NotFound("No documents have been made for this posting.")
    return [rows.file_of(tx, one) for one in pursuit.packet.attachments]


def message_to_send(tx: Tx, id: str) -> File | None:
    """The mail that the user has approved and is to send by hand, if there is one."""
    posting, pursuit = search_rows.posting(tx, id), rows.pursuit_of(tx, id)
    packet = pursuit and pursuit.packet
    if not (packet and posting.stage is Stage.HANDED_OVER and packet.apply.channel == "mail"):
        return None
    cv = {packet.cv: rows.file_of(tx, packet.cv)}
    message = channels.as_mail(packet, cv, packet.email, tx.now, as_draft=True)
    return File(filename="application.eml", data=message)


def _latest_first(tx: Tx) -> list[PursuitRows]:
    found = rows.where(tx, search_rows.search(tx))
    return sorted(found, key=lambda one: one.pursuit.applied_at or tx.now, reverse=True)


def _cards(tx: Tx, pairs: Sequence[tuple[StoredPosting, Pursuit | None]]) -> Iterator[Card]:
    search, postings = search_rows.search(tx), [posting for posting, _ in pairs]
    timelines = rows.timelines(tx, [pursuit.id for _, pursuit in pairs if pursuit])
    # Only what is still to be applied for is warned about.
    is_unsent = any(posting.stage not in APPLIED for posting in postings)
    applications = rows.applications(tx) if is_unsent else []
    blind = select(Event).where(Event.subject_id == search.id, Event.kind == BLIND_RESTORE)
    restores = tx.exec(blind).all() if is_unsent else []
    for (posting, pursuit), shown in zip(pairs, views.show_each(tx, postings), strict=True):
        seen, warnings = None, []
        if pursuit:
            seen = _seen(tx, PursuitRows(search, posting, pursuit), timelines[pursuit.id])
        if posting.stage not in APPLIED:
            warnings = _warnings(search, posting, applications, restores)
        if seen and posting.stage in CAN_BE_APPROVED:
            warnings += _second_thoughts(search, seen)
        yield Card(**dict(shown), warnings=warnings, pursuit=seen)


def _seen(tx: Tx, one: PursuitRows, timeline: list[Event]) -> PursuitSeen:
    pursuit = one.pursuit
    packet = pursuit.packet if pursuit.approval or one.stage not in APPLIED else None
    is_retried = one.stage in (Stage.PREPARING, Stage.APPROVED) and pursuit.problem
    events = [event for event in timeline if event.kind not in ("restored", "restarted")]
    return PursuitSeen(
        **dict(pursuit)
        | {
            "workflow_id": rows.SUBJECT.run("", pursuit.id).workflow_id,
            "packet": packet,
            "unanswered": packet.unanswered if packet else [],
            "route": packet and _route(tx, packet, pursuit),
            "is_by_hand": bool(packet and packet.is_by_hand),
            "is_leaving": one.is_leaving,
            "can_be_edited": one.can_be_edited,
            "may_have_been_sent": one.may_have_been_sent,
            "was_sent": pursuit.status is SendStatus.SENT,
            "problem": pursuit.problem if is_retried else None,
            "next_try_at": pursuit.due_at if is_retried else None,
            "next_is_due": pursuit.next_is_due,
            "notes_edition": notes.edition(pursuit),
            "replies": [
                reply.model_copy(update={"suggests": replies.still_suggested(reply, one.stage)})
                for reply in reversed(pursuit.replies)
            ],
            "timeline": [Moment.model_validate(event) for event in events],
        }
    )


def _route(tx: Tx, packet: Packet, pursuit: Pursuit) -> str:
    to = packet.apply.to
    match packet.apply.channel:
        case "shortlist":
            return f"To the employer's Shortlist, at {to}"
        case "mail" if not packet.is_by_hand:
            sender = parseaddr(tx.settings.mail_from)[1]
            is_other = tx.settings.smtp_url and sender != packet.email and not pursuit.claim
            return f"By mail, to {to}" + (f", sent through {sender}" if is_other else "")
        case "mail":
            return f"By a mail that you send yourself, to {to}"
        case _:
            return f"By the employer's form, which you submit yourself{f', at {to}' if to else ''}"


def _warnings(
    search: Search,
    posting: StoredPosting,
    applications: Sequence[StoredPosting],
    restores: Sequence[Event],
) -> list[str]:
    found = [
        f"You have applied to {one.summary.company or one.summary.apply.to} "
        f"for “{one.summary.title}” ({one.stage})."
        for one in likeness.like(posting, applications)
    ]
    if posting.fit and posting.total is not None and posting.fit.posting_version != posting.version:
        found.append("The posting's text has changed since it was scored. Read it again.")
    if posting.total is not None and (unread := search.profile.warning):
        found.append(unread)
    could_have = [one for one in restores if not posting.posted_at or posting.posted_at < one.at]
    return found + [one.detail for one in could_have[-1:]]


def _second_thoughts(search: Search, seen: PursuitSeen) -> list[str]:
    """Warnings that come from this application's own history."""
    found = []
    # The user may have pressed Submit before skipping a form. Only `failed` says that they did not.
    said = [one for one in seen.timeline if one.kind in (Stage.HANDED_OVER, Stage.FAILED)]
    if said and said[-1].kind == Stage.HANDED_OVER:
        at = when(said[-1].at, search.file.timing.zone)
        found.append(f"This was handed to you on {at}. Check that you did not send it then.")
    # An edited letter outlasts the CV that it was drafted from.
    letter = seen.packet and seen.packet.letter
    return found + [
        f"Your CV no longer has a line that this rests on: “{one.text}”"
        for one in (letter.sentences if letter else [])
        if not one.problem and not set(one.quotes) <= set(search.profile.lines)
    ]
