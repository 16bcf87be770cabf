"""Calendar invitations. One event for each application, which later mail moves or cancels."""

from datetime import datetime
from email.utils import parseaddr

from icalendar import Calendar, Event

from shortlist.screening.role_file import RoleFile
from shortlist.store.database import Tx
from shortlist.store.tables import Booking, Mail, Thread


def invitation(
    tx: Tx, mail: Mail, thread: Thread, role: RoleFile, booking: Booking, attendee: str
) -> tuple[str, bytes]:
    with_whom = thread.name if mail.reviewer_id else role.employer
    event = _event(tx, thread.id, mail.details["sequence"], booking.start, booking.end, attendee)
    event.add("summary", f"{role.title}: interview with {with_whom}")
    if role.interviews.place:
        event.add("location", role.interviews.place)
    return _calendar(event, cancelled=bool(mail.details.get("cancelled")))


def nameless_cancellation(tx: Tx, mail: Mail, role: RoleFile, attendee: str) -> tuple[str, bytes]:
    """Cancels the event of an application that has been erased."""
    details = mail.details
    start, end = (datetime.fromisoformat(details[key]) for key in ("start", "end"))
    event = _event(tx, details["event_id"], details["sequence"], start, end, attendee)
    event.add("summary", f"{role.title}: interview")
    return _calendar(event, cancelled=True)


def _event(
    tx: Tx, id: str, sequence: int, start: datetime | None, end: datetime | None, attendee: str
) -> Event:
    event = Event()
    event.add("uid", f"{id}@shortlist")
    event.add("sequence", sequence)
    event.add("dtstamp", tx.now)
    event.add("dtstart", start)
    event.add("dtend", end)
    event.add("organizer", f"mailto:{parseaddr(tx.settings.mail_from)[1]}")
    event.add("attendee", f"mailto:{attendee}", {"PARTSTAT": "ACCEPTED", "RSVP": "FALSE"})
    return event


def _calendar(event: Event, *, cancelled: bool) -> tuple[str, bytes]:
    method = "CANCEL" if cancelled else "REQUEST"
    event.add("status", "CANCELLED" if cancelled else "CONFIRMED")
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Shortlist//EN")
    calendar.add("method", method)
    calendar.add_component(event)
    return method, calendar.to_ical()
