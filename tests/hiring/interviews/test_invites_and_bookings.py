"""A booking that does not follow an invite in the usual way, and who organises it."""

from datetime import timedelta

import pytest
from icalendar import Calendar

from shortlist.engine.errors import Conflict
from shortlist.hiring.applications import links
from shortlist.hiring.applications.state import application_state
from shortlist.hiring.interviews import booking_events, bookings
from shortlist.hiring.interviews.facts import BookingFact, BookingStatus, Source
from shortlist.hiring.review import verdicts
from shortlist.hiring.self_service.own_view import own_view
from tests.support import people
from tests.support.providers import (
    NO_SUCH_ADDRESS,
)
from tests.support.visitor import Visitor


def book_outside(desk, id, with_token=True):
    application, start = desk.row(id), desk.now + timedelta(days=40)
    token = links.token(desk.database.settings, "book", application) if with_token else None
    times = start, start + timedelta(minutes=30)
    fact = BookingFact(
        Source.CALCOM, "b", BookingStatus.CONFIRMED, *times, token, email=application.email
    )
    desk.do(booking_events.record, fact)


def test_after_a_failed_invite_and_a_cancelled_booking_the_link_books_a_time(desk):
    id = desk.apply()
    desk.decide(id, "invite")
    desk.outage("15m")
    desk.do(verdicts.end_undo_window, id)
    desk.send(desk.ask(application_state, id).mail.id, NO_SUCH_ADDRESS)
    desk.do(bookings.book_by_hand, id, desk.now + timedelta(days=2), by="Rita")
    desk.settle()
    desk.do(bookings.cancel, id, by="Rita")
    desk.settle()

    page = Visitor(desk.database).open(desk.mails(id, "cancellation")[0].link("book"))

    assert "Choose a time" in page.text
    with pytest.raises(Conflict, match="has moved on"):
        desk.do(verdicts.undo, id, by=desk.reviewer)
    slot = next(e for e in page.elements if e.attributes.get("name") == "start")
    page.press("Book", start=slot.attributes["value"])
    assert desk.get(id).stage == "booked"


@pytest.mark.parametrize("with_token", [True, False])
def test_a_booking_in_an_invite_s_undo_window_is_confirmed_when_it_ends(desk, with_token):
    id = desk.apply()
    desk.decide(id, "invite")

    book_outside(desk, id, with_token)
    desk.wait("14m")
    assert desk.kinds(id) == ["receipt"]
    desk.wait("30d")

    assert (desk.get(id).stage, desk.kinds(id)) == ("booked", ["receipt", "confirmation"])


@pytest.mark.parametrize("was_undone", [False, True])
def test_a_booking_that_was_not_accepted_does_not_stand_in_a_later_invite_s_way(desk, was_undone):
    id = desk.apply()
    if was_undone:
        desk.decide(id, "invite")
    book_outside(desk, id)
    if was_undone:
        desk.do(verdicts.undo, id, by=desk.reviewer)

    desk.decide(id, "invite")
    desk.wait("15m")

    seen = desk.ask(own_view, desk.row(id))
    assert (seen.stage, seen.can_book, desk.kinds(id)) == ("invited", True, ["receipt", "invite"])
    assert "cancel_outside_booking" in desk.get(id).flags


def test_a_reviewer_at_the_sender_s_address_is_invited_by_another(make_desk):
    desk = make_desk(mail_from="Rita <Rita@Example.com>")
    id = desk.apply(people.INVITE)
    desk.do(bookings.book_by_hand, id, desk.now + timedelta(days=2), by="Rita")
    desk.settle()
    desk.do(bookings.cancel, id, by="Rita")
    desk.settle()

    def parties(mail):
        part = next(p for p in mail.message.walk() if p.get_content_type() == "text/calendar")
        (event,) = Calendar.from_ical(part.get_content()).walk("VEVENT")
        return event["organizer"].lower(), event["attendee"]

    hers = ("mailto:shortlist-calendar@example.com", "mailto:rita@example.com")
    assert [parties(mail) for mail in desk.mails(kind="interview")] == [hers] * 2
    assert parties(desk.mails(id, "confirmation")[0])[0] == "mailto:rita@example.com"
