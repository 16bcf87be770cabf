"""The lines of an application's timeline. `find` shows them, and need not load its mail."""

from datetime import datetime

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.engine.outages import PROBE
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx


class Entry(BaseModel, from_attributes=True):
    at: datetime
    kind: str
    detail: str
    by: str | None


def entries(tx: Tx, application_id: str) -> list[Entry]:
    events = select(Event).where(Event.application_id == application_id, Event.kind != PROBE)
    return [Entry.model_validate(e) for e in tx.exec(events.order_by(col(Event.at), col(Event.id)))]
