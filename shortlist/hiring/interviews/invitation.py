"""Calendar invitations. One event for each round, which later mail moves or cancels."""

from datetime import datetime
from email.utils import parseaddr
from typing import TYPE_CHECKING

from shortlist.engine.language.messages import gettext, translated
from shortlist.engine.mail.tables import Mail
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications.mail_kinds import details_of
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.interviews.tables import Booking
from shortlist.hiring.roles.role_file import RoleFile

# The library takes 3 MB, so it is loaded with the first invitation.
if TYPE_CHECKING:
    from icalendar import Event


def invitation(
    tx: Tx, mail: Mail, application: ApplicationRow, role: RoleFile, booking: Booking, attendee: str
) -> tuple[str, bytes]:
    details = details_of(mail)
    with_whom = application.name if mail.reviewer_id else role.employer
    event = _event(tx, booking.event_id, details.sequence, booking.start, booking.end, attendee)
    values = {"role": role.title, "name": with_whom, "round": translated(booking.title)}
    if booking.round > 1:
        event.add("summary", gettext("%(role)s: interview with %(name)s (%(round)s)") % values)
    else:
        event.add("summary", gettext("%(role)s: interview with %(name)s") % values)
    if place := booking.where(role):
        event.add("location", place)
    return _calendar(event, cancelled=details.cancelled)


def nameless_cancellation(tx: Tx, mail: Mail, role: RoleFile, attendee: str) -> tuple[str, bytes]:
    """Cancels the event of an application that has been erased."""
    details = details_of(mail)
    event = _event(tx, details.event_id, details.sequence, details.start, details.end, attendee)
    event.add("summary", f"{role.title}: interview")
    return _calendar(event, cancelled=True)


def _event(
    tx: Tx,
    id: str,
    sequence: int | None,
    start: datetime | None,
    end: datetime | None,
    attendee: str,
) -> "Event":
    from icalendar import Event

    event = Event()
    event.add("uid", f"{id}@shortlist")
    event.add("sequence", sequence)
    event.add("dtstamp", tx.now)
    event.add("dtstart", start)
    event.add("dtend", end)
    event.add("organizer", f"mailto:{_organiser(tx.settings.mail_from, attendee)}")
    event.add("attendee", f"mailto:{attendee}", {"PARTSTAT": "ACCEPTED", "RSVP": "FALSE"})
    return event


def _organiser(mail_from: str, attendee: str) -> str:
    """An invitation goes from an organiser to someone else. No reply is asked for."""
    sender = parseaddr(mail_from)[1]
    is_own = sender.lower() == attendee.lower()
    return f"shortlist-calendar@{sender.rpartition('@')[2]}" if is_own else sender


def _calendar(event: "Event", *, cancelled: bool) -> tuple[str, bytes]:
    from icalendar import Calendar

    method = "CANCEL" if cancelled else "REQUEST"
    event.add("status", "CANCELLED" if cancelled else "CONFIRMED")
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Shortlist//EN")
    calendar.add("method", method)
    calendar.add_component(event)
    return method, calendar.to_ical()
