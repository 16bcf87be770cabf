"""`BookingFact`, the one shape into which every booking service's events are read."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Source(StrEnum):
    BUILT_IN = "built_in"
    BY_HAND = "by_hand"
    WEBHOOK = "webhook"
    CALCOM = "calcom"
    CALENDLY = "calendly"

    @property
    def is_ours(self) -> bool:
        """Shortlist can cancel it, and nobody else sends a calendar invitation for it."""
        return self in (Source.BUILT_IN, Source.BY_HAND)


class BookingStatus(StrEnum):
    REQUESTED = "requested"
    CONFIRMED = "confirmed"
    CANCELLED = "cancelled"
    REPLACED = "replaced"
    # A move of what seems to be someone else's meeting. The event with the token may yet come.
    FOREIGN = "foreign"


LIVE = (BookingStatus.REQUESTED, BookingStatus.CONFIRMED)


@dataclass(frozen=True)
class BookingFact:
    source: Source
    reference: str  # The service's own id for the booking.
    status: BookingStatus
    start: datetime | None
    end: datetime | None
    token: str | None = None
    replaces: str | None = None
    name: str = ""
    email: str = ""
    event_type: str = ""  # Its name, or its part of the link. Empty if the service does not say.
    hosts: tuple[str, ...] = ()  # Every name and address under which its host is given.
    # It may be a move, though the service does not say of what. `replaces` is then at best the
    # first booking of the series.
    may_be_a_move: bool = False
    is_a_seat: bool = False
    # When it happened. Only a seat needs this, since it can be left and taken again under one id.
    at: datetime | None = None
