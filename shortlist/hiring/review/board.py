"""A role's board: how many people stand at each step, and the first few of them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlmodel import col, func, select

from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.stages import WITH_AN_OFFER, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews import scorecards
from shortlist.hiring.interviews.scorecards import Scorecards
from shortlist.hiring.interviews.tables import Booking, Scorecard
from shortlist.hiring.review.application import describe
from shortlist.hiring.review.schemas import Application

SHOWN = 8
_INVITED = (Stage.INVITING, Stage.INVITED, Stage.LAPSED)
_IN_A_ROUND = (Stage.BOOKED, *_INVITED)


@dataclass
class Column:
    title: str
    stages: tuple[Stage, ...]
    round: int | None = None
    people: list[Application] = field(default_factory=list)
    counts: dict[Stage, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Board:
    columns: list[Column]
    scorecards: dict[str, Scorecards]  # By application, as far as the reader may see them.


def board(tx: Tx, slug: str, stages: Mapping[Stage, int], reader: Reviewer) -> Board:
    """`stages` counts the role's people. Someone invited to a further round is in its column."""
    role, in_rounds = rows.role(tx, slug).file, _count_rounds(tx, slug)
    last = max([len(role.every_round), *(round for _, round in in_rounds)])
    columns = [
        Column("To review", (Stage.EXPIRED, Stage.REVIEW, Stage.SCREENING)),
        Column("Invited", _INVITED, 1),
        Column(role.round(1).title, (Stage.BOOKED,), 1),
        *(Column(role.round(n).title, _IN_A_ROUND, n) for n in range(2, last + 1)),
        Column("Offer", WITH_AN_OFFER),
        Column("Hired", (Stage.HIRED,)),
    ]
    for column in columns:
        for stage in column.stages:
            if people := in_rounds[stage, column.round] if column.round else stages.get(stage):
                column.counts[stage] = people
    first = [_first_people(tx, slug, column) for column in columns]
    seen = {one.id: one for one in describe(tx, [one for found in first for one in found])}
    for column, found in zip(columns, first, strict=True):
        column.people = [seen[one.id] for one in found]
    carded = select(Scorecard.application_id).where(col(Scorecard.application_id).in_(seen))
    return Board(columns, {id: scorecards.seen_by(tx, id, reader) for id in set(tx.exec(carded))})


def _count_rounds(tx: Tx, slug: str) -> Counter[tuple[Stage, int]]:
    keys = col(ApplicationRow.stage), col(ApplicationRow.round)
    counted = select(*keys, func.count()).where(ApplicationRow.role == slug)
    counted = counted.where(rows.at_stage(_IN_A_ROUND)).group_by(*keys)
    return Counter({(stage, round): people for stage, round, people in tx.exec(counted)})


def _first_people(tx: Tx, slug: str, column: Column) -> list[ApplicationRow]:
    """A stage at a time, since an index then has the order. Only the booked need a sort."""
    found: list[ApplicationRow] = []
    for stage in column.counts:
        query = rows.of_role(slug, ApplicationRow.stage == stage)
        if column.round:
            query = query.where(ApplicationRow.round == column.round)
        if stage is Stage.BOOKED:
            query = query.outerjoin(Booking, col(Booking.id) == ApplicationRow.booking_id)
            query = query.order_by(col(Booking.start))
        else:
            query = query.order_by(col(ApplicationRow.due_at).nulls_last(), rows.ID)
        found += tx.exec(query.limit(SHOWN - len(found)))
        if len(found) == SHOWN:
            break
    return found
