"""What any booking service can tell us, in one shape."""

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
