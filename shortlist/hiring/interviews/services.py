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
        start, end = self.start, self.end
        return BookingFact(Source.WEBHOOK, self.booking_id, status, start, end, self.token)


class _Person(BaseModel):
    name: Text | None = None
    email: Text | None = None


class _CalcomHost(_Person, alias_generator=to_camel):
    username: str | None = None
    username_in_org: str | None = None


class _CalcomBooking(BaseModel, alias_generator=to_camel):
    uid: Line
    reschedule_uid: Text | None = None
    status: str | None = None
    start_time: Instant | None = None
    end_time: Instant | None = None
    attendees: list[_Person] = []
    metadata: dict[str, Any] | None = None
    type: str | None = None
    organizer: _CalcomHost | None = None
    team: _Person | None = None
    seats_per_time_slot: int | None = None
    attendee_seat_id: str | None = None
    calendar_id: Text | None = Field(default=None, alias="iCalUID")
    times_moved: int | None = Field(default=None, alias="iCalSequence")

    @property
    def hosts(self) -> tuple[str, ...]:
        host, team = self.organizer or _CalcomHost(), self.team or _Person()
        return tuple(filter(None, [host.username, host.username_in_org, host.email, team.name]))

    @property
    def first_uid(self) -> str | None:
        """Moves keep the calendar's id, which Cal.com makes from the first booking's."""
        uid, _, maker = (self.calendar_id or "").partition("@")
        return uid if maker.lower() in ("cal.com", "cal.diy") else None

    def concerns(self, trigger: str) -> list[_Person]:
        """Without seats, the others are guests. With them, the list may hold the whole slot."""
        is_own_move = trigger == "BOOKING_RESCHEDULED" and self.attendee_seat_id
        if not self.seats_per_time_slot or is_own_move:
            return self.attendees[:1] or [_Person()]
        is_new = trigger in ("BOOKING_CREATED", "BOOKING_REQUESTED")
        return self.attendees[-1:] if is_new else self.attendees


_CALCOM_TRIGGERS = {
    "BOOKING_CREATED": BookingStatus.CONFIRMED,
    "BOOKING_RESCHEDULED": BookingStatus.CONFIRMED,
    "BOOKING_REQUESTED": BookingStatus.REQUESTED,
    "BOOKING_CANCELLED": BookingStatus.CANCELLED,
    "BOOKING_REJECTED": BookingStatus.CANCELLED,
}


class CalcomEvent(BaseModel, alias_generator=to_camel):
    trigger_event: str = Field(examples=["BOOKING_CREATED"])
    created_at: Instant | None = None
    payload: dict[str, Any] | None = None

    def facts(self) -> list[BookingFact]:
        """Empty for a ping, or for a trigger that says nothing about who is booked when."""
        if (status := _CALCOM_TRIGGERS.get(self.trigger_event)) is None:
            return []
        booking = _CalcomBooking.model_validate(self.payload)
        if status is BookingStatus.CONFIRMED and (booking.status or "").upper() == "PENDING":
            status = BookingStatus.REQUESTED
        people, has_seats = booking.concerns(self.trigger_event), bool(booking.seats_per_time_slot)
        token = (booking.metadata or {}).get("ref") if len(people) == 1 else None
        # A move that awaits the host ends the old booking at once, and no event says so.
        may_be_a_move = status is BookingStatus.REQUESTED and not (
            booking.reschedule_uid or has_seats or booking.times_moved == 0
        )
        return [
            BookingFact(
                Source.CALCOM,
                booking.uid,
                status,
                booking.start_time,
                booking.end_time,
                token if isinstance(token, str) else None,
                booking.first_uid if may_be_a_move else booking.reschedule_uid or None,
                person.name or "",
                person.email or "",
                event_type=booking.type or "",
                hosts=booking.hosts,
                may_be_a_move=may_be_a_move,
                is_a_seat=has_seats,
                at=self.created_at if has_seats else None,
            )
            for person in people
        ]


class _CalendlyHost(BaseModel):
    user_name: str | None = None
    user_email: str | None = None


class _CalendlyMeeting(BaseModel):
    name: str | None = None  # The event type's. Its link is not in the event.
    event_memberships: list[_CalendlyHost] = []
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
        token, meeting = (invitee.tracking or {}).get("utm_content"), invitee.scheduled_event
        hosts = (h for one in meeting.event_memberships for h in (one.user_name, one.user_email))
        return BookingFact(
            Source.CALENDLY,
            invitee.uri,
            BookingStatus.CANCELLED if cancelled else BookingStatus.CONFIRMED,
            meeting.start_time,
            meeting.end_time,
            token if isinstance(token, str) else None,
            invitee.old_invitee,
            invitee.name or "",
            invitee.email or "",
            event_type=meeting.name or "",
            hosts=tuple(filter(None, hosts)),
        )
