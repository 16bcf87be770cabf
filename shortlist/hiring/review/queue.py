"""The queue, and the card on which a verdict is given."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import LargeBinary, col, func, select

from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import attachments, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import IN_UNDO_WINDOW, MOVES, Decision, Move, Stage
from shortlist.hiring.applications.tables import ApplicationRow, Cv, CvFile
from shortlist.hiring.review import listing, tags
from shortlist.hiring.review.application import application_view, describe
from shortlist.hiring.review.frame import Capped, count
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.review.tables import Verdict
from shortlist.hiring.roles.rubric import Route, Rubric
from shortlist.hiring.roles.tables import RubricVersion

PAGE_SIZE = 25
DECLINES_AT_ONCE = 100
_NOT_PASSED = {Flag.MODEL_UNEXAMINED, Flag.MODEL_FAILED_EXAM}


@dataclass(frozen=True)
class Card:
    application: Application
    rubric: Rubric | None  # The version that its total is under.
    lines: list[str]
    quoted_for: dict[int, list[str]]  # Criteria, by the number of the line that they quote.
    notes: Sequence[Event]
    by_keywords: Sequence[str]  # The earlier applications that the keyword scorer totalled.
    by_unproven_model: Sequence[str]  # Those totalled by a model that had not passed the exam.
    is_pdf: bool
    tags: list[str]  # Those to offer: "maybe", and then the ones that its role uses.


@dataclass(frozen=True)
class DeclinedTogether:
    at: datetime
    by: str
    revisions: dict[str, int]  # By application id.


@dataclass(frozen=True)
class Queue:
    card: Card | None
    listed: list[Application]
    has_more: bool
    waiting: Capped
    proposed_declines: Capped
    screening: Capped
    undoable: Sequence[ApplicationRow]
    moved_on: ApplicationRow | None  # Who was asked for, if they no longer wait.

    def neighbour(self, step: int) -> str | None:
        ids = [one.id for one in self.listed]
        shown = self.card.application.id if self.card else None
        place = (ids.index(shown) if shown in ids else -1) + step
        return ids[place] if 0 <= place < len(ids) else None


def queue(tx: Tx, slug: str | None, page: int, at: str | None) -> Queue:
    """Shows the card `at`, or with no `at` the most urgent. It never shows another in its place."""
    found = listing.queue(tx, slug, PAGE_SIZE + 1, (page - 1) * PAGE_SIZE)
    shown = next((one for one in found if one.id == at or not at), None)
    wanted = tx.get(ApplicationRow, at) if at and shown is None else None
    if wanted and wanted.stage is Stage.REVIEW:
        shown = application_view(tx, wanted.id)
    return Queue(
        card=card(tx, shown) if shown else None,
        listed=found[:PAGE_SIZE],
        has_more=len(found) > PAGE_SIZE,
        waiting=count(tx, ApplicationRow.stage == Stage.REVIEW, *_of(slug)),
        proposed_declines=count(tx, *_proposed_declines(slug), cap=99),
        screening=count(tx, ApplicationRow.stage == Stage.SCREENING, *_of(slug), cap=99),
        undoable=undoable(tx, slug, 5),
        moved_on=None if shown else wanted,
    )


def card(tx: Tx, seen: Application) -> Card:
    version = seen.rubric_version or rows.role(tx, seen.role).rubric_version
    quoted_for = defaultdict(list)
    for score in seen.scores:
        for number in score.lines:
            quoted_for[number].append(score.title)
    rubric = tx.get_one(RubricVersion, (seen.role, version)).rubric
    notes = select(Event).where(Event.application_id == seen.id, Event.detail != "")
    notes = notes.where(col(Event.kind).in_(("note", *Decision))).order_by(col(Event.id))
    earlier = named(tx, [one.id for one in seen.earlier]) if seen.earlier else []
    return Card(
        application=seen,
        rubric=rubric,
        lines=tx.get_one(Cv, seen.cv.id).lines,
        quoted_for=dict(quoted_for),
        notes=tx.exec(notes).all(),
        by_keywords=[one.id for one in earlier if Flag.KEYWORD_SCORER in one.flags],
        by_unproven_model=[one.id for one in earlier if _NOT_PASSED.intersection(one.flags)],
        is_pdf=_is_pdf(tx, seen.cv.id),
        tags=list(dict.fromkeys([tags.MAYBE, *tags.in_use(tx, seen.role)])),
    )


def _is_pdf(tx: Tx, cv_id: str) -> bool:
    start = select(func.substr(CvFile.data, 1, 1024, type_=LargeBinary)).where(CvFile.id == cv_id)
    return attachments.is_pdf(tx.exec(start).first() or b"")


def proposed_declines(tx: Tx, slug: str | None) -> tuple[list[Application], Capped]:
    """The most urgent of them, and how many there are."""
    proposed = select(ApplicationRow).where(*_proposed_declines(slug))
    proposed = proposed.order_by(col(ApplicationRow.due_at).nulls_last(), col(ApplicationRow.id))
    listed = describe(tx, tx.exec(proposed.limit(DECLINES_AT_ONCE)).all())
    return listed, count(tx, *_proposed_declines(slug))


def undoable(tx: Tx, slug: str | None, limit: int) -> Sequence[ApplicationRow]:
    """The latest verdicts whose mail has not been queued yet."""
    unsent = select(ApplicationRow).where(col(ApplicationRow.stage).in_(IN_UNDO_WINDOW), *_of(slug))
    return tx.exec(unsent.order_by(col(ApplicationRow.undo_until).desc()).limit(limit)).all()


def undoable_batches(tx: Tx, slug: str | None) -> list[DeclinedTogether]:
    """The batches of declines whose mail has not been queued yet, the latest first."""
    given = select(ApplicationRow.id, ApplicationRow.revision, Verdict).join(Verdict)
    given = given.where(ApplicationRow.stage == Stage.DECLINING, *_of(slug))
    latest: dict[str, tuple[int, Verdict]] = {}
    for id, revision, verdict in tx.exec(given.order_by(col(Verdict.id).desc()).limit(1_000)):
        latest.setdefault(id, (revision, verdict))
    # One transaction has one instant, so that and the reviewer identify a batch.
    batches: dict[tuple[datetime, str], DeclinedTogether] = {}
    for id, (revision, verdict) in latest.items():
        if not verdict.role_filled:
            new = DeclinedTogether(verdict.at, verdict.by, {})
            batches.setdefault((verdict.at, verdict.reviewer_id), new).revisions[id] = revision
    return [batch for batch in batches.values() if len(batch.revisions) > 1]


def bookable(tx: Tx) -> Sequence[ApplicationRow]:
    """Whose an unmatched booking could be."""
    invited = select(ApplicationRow).where(col(ApplicationRow.stage).in_(MOVES[Move.BOOK]))
    return tx.exec(invited.order_by(col(ApplicationRow.name_key)).limit(500)).all()


def unheld_hires(tx: Tx, slug: str) -> Sequence[ApplicationRow]:
    hired = rows.of_role(slug, ApplicationRow.stage == Stage.HIRED)
    unheld = hired.where(col(ApplicationRow.held_at).is_(None))
    return tx.exec(unheld.order_by(col(ApplicationRow.name_key))).all()


def named(tx: Tx, ids: Sequence[str]) -> Sequence[ApplicationRow]:
    return tx.exec(select(ApplicationRow).where(col(ApplicationRow.id).in_(ids))).all()


def _proposed_declines(slug: str | None) -> list[Any]:
    return [ApplicationRow.stage == Stage.REVIEW, ApplicationRow.route == Route.DECLINE, *_of(slug)]


def _of(slug: str | None) -> list[Any]:
    return [ApplicationRow.role == slug] if slug else []
