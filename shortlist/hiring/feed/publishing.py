"""Gives each event its place in the feed, and reads the feed by those places.

PostgreSQL's ids can commit out of order, so a reader who had passed one could miss a lower one.
Places are given afterwards, to committed rows, by one transaction at a time. So they appear in
order, and no applicant's transaction waits for another's.
"""

from collections.abc import Sequence
from datetime import timedelta

from pydantic import BaseModel, Field
from sqlalchemy import text
from sqlmodel import col, delete, func, select

from shortlist.engine.errors import Invalid
from shortlist.engine.faults import EVENTS, Provider
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import feed_events
from shortlist.hiring.applications.feed_events import Event, EventType, FeedEvent
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.review import undo_rule

KEPT_AFTER_ERASURE = timedelta(days=30)
_BATCH = 200
_POSITION = col(FeedEvent.position)
_READY = select(FeedEvent).where(_POSITION.is_(None), ~col(FeedEvent.is_held))
_HELD = select(FeedEvent.application_id).where(_POSITION.is_(None), col(FeedEvent.is_held))


class EventPage(BaseModel):
    items: list[Event]
    next_cursor: str = Field(description="Send it as `after`. It is never null, so keep asking.")


def page(tx: Tx, after: str, limit: int) -> EventPage:
    after = after or "0"
    if not (after.isascii() and after.isdecimal() and len(after) <= 18):
        raise Invalid({"after": "Use the next_cursor of an earlier answer."})
    later = select(FeedEvent).where(int(after) < _POSITION).order_by(_POSITION)
    found = tx.exec(later.limit(limit)).all()
    return EventPage(
        items=[feed_events.as_event(row) for row in found],
        next_cursor=str(found[-1].position) if found else after,
    )


def with_final_verdicts(tx: Tx, *only: str) -> Sequence[str]:
    """The applications that have a held event whose verdict can no longer be undone."""
    found = _HELD.where(~undo_rule.is_waiting(tx, FeedEvent.application_id))
    if only:
        found = found.where(col(FeedEvent.application_id).in_(only))
    return tx.exec(found.order_by(col(FeedEvent.serial)).limit(_BATCH)).all()


def release(tx: Tx, application_id: str) -> None:
    """Looks again under the application's lock, so that either this or an undo wins."""
    application = tx.get(ApplicationRow, application_id, with_for_update=True)
    is_final = application and with_final_verdicts(tx, application_id)
    if application is None or not is_final or undo_rule.undoable(tx, application):
        return
    feed_events.release_held(tx, application_id)
    if application.stage is Stage.HIRED:
        # An undo that began a moment earlier, or on a slower clock, would still be in time.
        application.undo_until = None


def any_ready(tx: Tx) -> bool:
    return tx.exec(_READY.limit(1)).first() is not None


def publish(tx: Tx) -> None:
    """Places follow the clock, so that a cursor from before a restore passes over nothing new."""
    tx.get(Provider, EVENTS, with_for_update=True)
    last = tx.exec(select(func.max(_POSITION))).one() or 0
    first = max(last + 1, int(tx.now.timestamp() * 1_000_000))
    ready = tx.exec(_READY.order_by(col(FeedEvent.serial)).limit(_BATCH)).all()
    for position, event in enumerate(ready, start=first):
        event.position = position
        event.post_at = tx.now if tx.settings.events_url else None


def delete_those_of_the_erased(tx: Tx) -> None:
    """Readers have had time to learn of the erasure, and the receiver has been told of it."""
    erased = select(FeedEvent.application_id).where(
        text(f"type = '{EventType.ERASED}'"), col(FeedEvent.at) < tx.now - KEPT_AFTER_ERASURE
    )
    erased = erased.where(_POSITION.is_not(None))
    if tx.settings.events_url:
        erased = erased.where(col(FeedEvent.post_at).is_(None))
    if ids := tx.exec(erased.limit(_BATCH)).all():
        tx.exec(delete(FeedEvent).where(col(FeedEvent.application_id).in_(ids)))
