"""Calendar invitations. One event for each application, which later mail moves or cancels."""

from email.utils import parseaddr

from icalendar import Calendar, Event

from shortlist.screening.role_file import RoleFile
from shortlist.store.database import Tx
from shortlist.store.tables import Booking, Mail, Thread


def invitation(
    tx: Tx, mail: Mail, thread: Thread, role: RoleFile, booking: Booking, attendee: str
) -> tuple[str, bytes]:
    cancelled = mail.details.get("cancelled")
    method = "CANCEL" if cancelled else "REQUEST"
    with_whom = thread.name if mail.reviewer_id else role.employer
    event = Event()
    event.add("uid", f"{thread.id}@shortlist")
    event.add("sequence", mail.details["sequence"])
    event.add("dtstamp", tx.now)
    event.add("dtstart", booking.start)
    event.add("dtend", booking.end)
    event.add("summary", f"{role.title}: interview with {with_whom}")
    event.add("status", "CANCELLED" if cancelled else "CONFIRMED")
    event.add("organizer", f"mailto:{parseaddr(tx.settings.mail_from)[1]}")
    event.add("attendee", f"mailto:{attendee}", {"PARTSTAT": "ACCEPTED", "RSVP": "FALSE"})
    if role.interviews.place:
        event.add("location", role.interviews.place)
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Shortlist//EN")
    calendar.add("method", method)
    calendar.add_component(event)
    return method, calendar.to_ical()
