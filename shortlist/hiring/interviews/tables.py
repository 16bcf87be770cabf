"""The table of bookings."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from shortlist.engine.store.columns import random_id, word
from shortlist.hiring.interviews.facts import BookingStatus, Source
from shortlist.hiring.threads.tables import of_thread


class Booking(SQLModel, table=True):
    """A booking with no application is one that matched nobody."""

    id: str = random_id()
    application_id: str | None = of_thread(default=None)
    source: Source = word(Source)
    reference: str = Field(index=True)
    replaces: str | None = Field(default=None, index=True)
    status: BookingStatus = word(BookingStatus)
    start: datetime | None = Field(default=None, index=True)
    end: datetime | None = None
    timezone: str | None = None  # The applicant's, when we know it.
    name: str = ""
    email: str = ""
    at: datetime
