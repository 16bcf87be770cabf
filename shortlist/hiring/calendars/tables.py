"""The table of hosts' calendars. It holds when they are busy, and nothing of why."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from shortlist.engine.store.columns import document

Interval = tuple[datetime, datetime]


class Calendar(SQLModel, table=True):
    reviewer_id: str = Field(foreign_key="reviewer.id", primary_key=True)
    sealed_address: str  # Whoever has the address can read the whole calendar.
    site: str  # All that is ever shown of the address.
    may_be_private: bool
    # An interval has no time zone if the calendar gave none, as for most all-day events.
    busy: list[Interval] = document(list[Interval])
    read_at: datetime  # When the reading began that gave `busy`.
    problem: str | None = None  # Why the latest reading failed.
