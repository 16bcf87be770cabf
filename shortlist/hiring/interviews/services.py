"""The signatures and events of booking services, each read into a `BookingFact`."""

import hmac
from datetime import datetime, timedelta
from typing import Annotated, Any, Self
from urllib.parse import urlencode, urlsplit

from pydantic import AfterValidator, BaseModel, Field, model_validator
from pydantic.alias_generators import to_camel

from shortlist.engine.text import Line, scrubbed
from shortlist.engine.times import Instant
from shortlist.hiring.interviews.facts import BookingFact, BookingStatus, Source
from shortlist.hiring.roles.role_file import RoleFile

Text = Annotated[str, AfterValidator(scrubbed)]


def hand_over_url(role: RoleFile, token: str) -> str:
    """The role's booking page, with the token where each service will give it back."""
    parts = urlsplit(role.booking_url or "")
    ours = urlencode({"metadata[ref]": token, "utm_content": token, "token": token})
    return parts._replace(query="&".join(filter(None, [parts.query, ours]))).geturl()


def is_signed(secret: str, body: bytes, signature: str) -> bool:
    """For the generic webhook and for Cal.com: a hex HMAC-SHA256 of the body."""
    expected = hmac.new(secret.encode(), body, "sha256").hexdigest()
    return hmac.compare_digest(expected.encode(), signature.strip().lower().encode())


def is_signed_by_calendly(
    secret: str, body: bytes, header: str, now: datetime, tolerance: timedelta
) -> bool:
    parts = dict(part.strip().partition("=")[::2] for part in header.split(","))
    stamp = parts.get("t", "")
    if not (stamp.isascii() and stamp.isdigit() and len(stamp) < 13):
        return False
    is_fresh = abs(now.timestamp() - int(stamp)) <= tolerance.total_seconds()
    return is_fresh and is_signed(secret, stamp.encode() + b"." + body, parts.get("v1", ""))


class GenericEvent(BaseModel, coerce_numbers_to_str=True):
    token: Line = Field(description="The last part of the invite's link.")
    booking_id: Line = Field(examples=["b_1042"])
    start: Instant | None = Field(default=None, examples=["2027-01-08T10:00:00Z"])
    end: Instant | None = Field(default=None, examples=["2027-01-08T10:30:00Z"])
    cancelled: bool = False

    @model_validator(mode="after")
    def _has_its_times(self) -> Self:
        if not self.cancelled and not (self.start and self.end and self.start < self.end):
            raise ValueError("Give start and end, with end after start.")
        return self

    def fact(self) -> BookingFact:
        status = BookingStatus.CANCELLED if self.cancelled else BookingStatus.CONFIRMED
        return BookingFact(
            Source.WEBHOOK, self.booking_id, status, self.start, self.end, self.token
        )


class _Person(BaseModel):
    name: Text | None = None
    email: Text | None = None


class _CalcomBooking(BaseModel, alias_generator=to_camel):
    uid: Line
    reschedule_uid: Text | None = None
    status: str | None = None
    start_time: Instant | None = None
    end_time: Instant | None = None
    attendees: list[_Person] = []
    metadata: dict[str, Any] | None = None


_CALCOM_TRIGGERS = {
    "BOOKING_CREATED": BookingStatus.CONFIRMED,
    "BOOKING_RESCHEDULED": BookingStatus.CONFIRMED,
    "BOOKING_REQUESTED": BookingStatus.REQUESTED,
    "BOOKING_CANCELLED": BookingStatus.CANCELLED,
    "BOOKING_REJECTED": BookingStatus.CANCELLED,
}


class CalcomEvent(BaseModel, alias_generator=to_camel):
    trigger_event: str = Field(examples=["BOOKING_CREATED"])
    payload: dict[str, Any] | None = None

    def fact(self) -> BookingFact | None:
        """None for a ping, or for a trigger that says nothing about who is booked when."""
        if (status := _CALCOM_TRIGGERS.get(self.trigger_event)) is None:
            return None
        booking = _CalcomBooking.model_validate(self.payload)
        if status is BookingStatus.CONFIRMED and (booking.status or "").upper() == "PENDING":
            status = BookingStatus.REQUESTED
        attendee = booking.attendees[0] if booking.attendees else _Person()
        token = (booking.metadata or {}).get("ref")
        return BookingFact(
            Source.CALCOM,
            booking.uid,
            status,
            booking.start_time,
            booking.end_time,
            token if isinstance(token, str) else None,
            booking.reschedule_uid or None,
            attendee.name or "",
            attendee.email or "",
        )


class _CalendlyMeeting(BaseModel):
    start_time: Instant | None = None
    end_time: Instant | None = None


class _CalendlyInvitee(_Person):
    uri: Line
    rescheduled: bool = False
    old_invitee: Line | None = None
    tracking: dict[str, Any] | None = None
    scheduled_event: _CalendlyMeeting = _CalendlyMeeting()


class CalendlyEvent(BaseModel):
    event: str = Field(examples=["invitee.created"])
    payload: dict[str, Any] | None = None

    def fact(self) -> BookingFact | None:
        if self.event not in ("invitee.created", "invitee.canceled"):
            return None
        invitee = _CalendlyInvitee.model_validate(self.payload)
        cancelled = self.event == "invitee.canceled"
        if cancelled and invitee.rescheduled:
            # Half of a move. The other half names this booking as the one that it replaces.
            return None
        token = (invitee.tracking or {}).get("utm_content")
        return BookingFact(
            Source.CALENDLY,
            invitee.uri,
            BookingStatus.CANCELLED if cancelled else BookingStatus.CONFIRMED,
            invitee.scheduled_event.start_time,
            invitee.scheduled_event.end_time,
            token if isinstance(token, str) else None,
            invitee.old_invitee,
            invitee.name or "",
            invitee.email or "",
        )
