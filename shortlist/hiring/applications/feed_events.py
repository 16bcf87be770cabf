"""The events that other programs follow. Each is stored with the change that it tells of."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel
from pydantic import Field as Described
from sqlalchemy import BigInteger, ColumnElement, text
from sqlmodel import Field, SQLModel, col, delete, select, update

from shortlist.engine.store.columns import index_where, new_id, word
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications.stages import MOVES, Move, Stage
from shortlist.hiring.applications.tables import ApplicationRow


class EventType(StrEnum):
    RECEIVED = "application.received"
    SCORED = "application.scored"
    INVITED = "application.invited"
    BOOKED = "application.booked"
    OFFERED = "application.offered"
    HIRED = "application.hired"
    DECLINED = "application.declined"
    WITHDRAWN = "application.withdrawn"
    ERASED = "application.erased"


_ON_REACHING = {
    Stage.INVITED: EventType.INVITED,
    Stage.BOOKED: EventType.BOOKED,
    Stage.OFFERED: EventType.OFFERED,
    Stage.HIRED: EventType.HIRED,
    Stage.DECLINED: EventType.DECLINED,
    Stage.WITHDRAWN: EventType.WITHDRAWN,
}
_CAN_BE_UNDONE = (Move.END_UNDO_WINDOW, Move.HIRE)
_MAY_HAVE_A_HELD_EVENT = {stage for move in _CAN_BE_UNDONE for stage in MOVES[move].values()}
_REOPENS = (Move.REOPEN, Move.REOPEN_OFFER, Move.BACK_TO_REVIEW)
# Or SQLAlchemy would go through every row that a batch has loaded, once for each verdict in it.
_IN_SQL_ONLY = {"synchronize_session": False}


class FeedEvent(SQLModel, table=True):
    __tablename__ = "feed_event"
    __table_args__ = (
        index_where("ix_feed_event_erased", text("type = 'application.erased'"), "at"),
    )

    serial: int | None = Field(default=None, primary_key=True)  # Not in the order of commits.
    id: str = Field(default_factory=new_id)
    type: EventType = word(EventType)
    at: datetime
    # It has no foreign key, since a reader must still get what happened before an erasure.
    application_id: str = Field(index=True)
    role: str
    stage: Stage = word(Stage)
    is_held: bool = False  # Its verdict can still be undone.
    # Its place in the feed, which a worker gives it once it is committed and not held.
    position: int | None = Field(default=None, sa_type=BigInteger, index=True)
    post_at: datetime | None = Field(default=None, index=True)  # None if no post is owed.
    failures: int = 0


class EventData(BaseModel, from_attributes=True):
    application_id: str
    role: str = Described(description="The role's slug.")
    stage: Stage = Described(description="Where the change left the application.")


class Event(BaseModel):
    id: str = Described(description="The same in the feed and in every post of this event.")
    type: EventType
    timestamp: datetime = Described(description="When it happened.")
    data: EventData


def as_event(row: FeedEvent) -> Event:
    return Event(id=row.id, type=row.type, timestamp=row.at, data=EventData.model_validate(row))


def add(tx: Tx, application: ApplicationRow, type: EventType) -> FeedEvent:
    event = FeedEvent(
        type=type,
        at=tx.now,
        application_id=application.id,
        role=application.role,
        stage=application.stage,
    )
    tx.add(event)
    return event


def add_for_move(tx: Tx, application: ApplicationRow, move: Move, before: Stage) -> None:
    """Once the application has moved on, the verdict before can no longer be undone."""
    if move in _REOPENS:
        drop_held(tx, [application.id])
    elif before in _MAY_HAVE_A_HELD_EVENT:
        release_held(tx, application.id)
    if type := _ON_REACHING.get(application.stage):
        add(tx, application, type).is_held = move in _CAN_BE_UNDONE


def release_held(tx: Tx, application_id: str) -> None:
    released = update(FeedEvent).where(_held([application_id])).values(is_held=False)
    tx.exec(released, execution_options=_IN_SQL_ONLY)


def drop_held(tx: Tx, application_ids: Sequence[str]) -> None:
    """For verdicts that came to nothing."""
    tx.exec(delete(FeedEvent).where(_held(application_ids)), execution_options=_IN_SQL_ONLY)


def _held(application_ids: Sequence[str]) -> ColumnElement[bool]:
    return col(FeedEvent.application_id).in_(application_ids) & col(FeedEvent.is_held)


def of(tx: Tx, application_id: str) -> list[Event]:
    theirs = select(FeedEvent).where(FeedEvent.application_id == application_id)
    return [as_event(row) for row in tx.exec(theirs.order_by(col(FeedEvent.serial)))]
