"""A role with a second round, and the steps that take someone to it."""

from datetime import timedelta

from icalendar import Calendar

from shortlist.engine import reviewers
from shortlist.hiring.applications import rows
from shortlist.hiring.interviews import availability
from shortlist.hiring.self_service import self_service
from tests.support import people

RITA, SAM = people.REVIEWER[1], "sam@example.com"
PAIRING = {"title": "Pairing", "length": "60m", "host": SAM, "place": "The studio"}


def with_two_rounds(desk, **interviews):
    """Rita hosts the first, and Sam the second. Returns Sam."""
    sam, _ = desk.do(reviewers.add, "Sam Second", SAM)
    desk.put_role(interviews={"host": RITA} | interviews, rounds=[PAIRING])
    return sam


def slots(desk, id):
    def free(tx):
        application = rows.application(tx, id)
        return list(availability.free_slots(tx, rows.role(tx, application.role), application))

    return desk.ask(free)


def book(desk, id, days=2):
    """The first slot that is that many days away."""
    start = next(at for at in slots(desk, id) if at >= desk.now + timedelta(days=days))
    desk.do(self_service.book, id, start)
    desk.settle()
    return start


def hold_the_interview(desk, id):
    desk.wait(f"{int((desk.get(id).booking.end - desk.now).total_seconds())}s")


def interviewed(desk):
    id = desk.apply(people.INVITE)
    book(desk, id)
    hold_the_interview(desk, id)
    return id


def to(desk, address, kind=None):
    return [mail for mail in desk.sent if mail.to == address and kind in (None, mail.kind)]


def event_of(mail):
    part = next(p for p in mail.message.walk() if p.get_content_type() == "text/calendar")
    (event,) = Calendar.from_ical(part.get_content()).walk("VEVENT")
    return event
