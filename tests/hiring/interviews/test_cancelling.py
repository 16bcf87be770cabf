"""Cancelling and booking again by hand, before an interview and after it."""

from datetime import timedelta

import pytest

from shortlist.engine.errors import Conflict
from shortlist.hiring.calendars import busy_cache
from shortlist.hiring.calendars.tables import Calendar
from shortlist.hiring.interviews import bookings, scorecards
from shortlist.hiring.review import verdicts
from tests.hiring.interviews.rounds import RITA, event_of, interviewed, to
from tests.hiring.pages import scene
from tests.support import people
from tests.support.visitor import Visitor, sign_in_link


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


def hand_in(desk, id, notes):
    said = {"levels": dict.fromkeys(people.CRITERIA, 4), "recommendation": "yes", "notes": notes}
    desk.do(scorecards.leave, id, desk.row(id).booking_id, by=desk.reviewer, **said)


def test_an_interview_that_has_taken_place_cannot_be_cancelled(desk, rita):
    id = interviewed(desk)

    assert "Cancel the interview" not in rita.open(f"/app/applications/{id}").text
    with pytest.raises(Conflict, match="has begun"):
        desk.do(bookings.cancel, id, by="Rita")
    assert desk.get(id).stage == "booked"


def test_a_scorecard_stays_with_its_own_interview_when_the_round_is_booked_again(desk, rita):
    id = interviewed(desk)
    hand_in(desk, id, "The line dropped.")

    desk.do(bookings.book_by_hand, id, desk.now + timedelta(days=2), by="Rita", same_round=True)

    new, _, old = rita.open(f"/app/applications/{id}").text.partition("Replaced")
    assert "The line dropped." in old and "The line dropped." not in new


def test_a_hires_interview_can_be_cancelled_without_telling_them_of_the_hire(desk, rita):
    id = scene.booked(desk)
    desk.decide(id, "hire")
    desk.wait("1h")
    status = Visitor(desk.database).open(scene.link(desk, "status", id)).text
    assert "in touch with you directly" in status and "Your interview is on" in status
    assert "chosen" not in status

    page = rita.open(f"/app/applications/{id}").press("Cancel the interview")
    desk.settle()

    assert "still stands" not in page.text and desk.get(id).stage == "hired"
    [mail] = desk.mails(id, "cancellation")
    assert "in touch with you directly" in mail.text and "hire" not in mail.text
    assert event_of(mail)["STATUS"] == event_of(to(desk, RITA)[-1])["STATUS"] == "CANCELLED"


def test_undoing_a_hire_whose_interview_was_cancelled_asks_for_another_time(desk):
    id = scene.booked(desk)
    desk.decide(id, "hire")
    desk.do(bookings.cancel, id, by="Rita")
    status = Visitor(desk.database).open(scene.link(desk, "status", id)).text
    assert "in touch with you directly" in status and "Choose a time" not in status

    desk.do(verdicts.undo, id, by=desk.reviewer)
    desk.settle()

    assert desk.get(id).stage == "invited"
    assert "choose another time" in desk.mails(id, "cancellation")[-1].text


def test_booking_over_a_hosts_busy_time_is_asked_about_first(desk, rita):
    id, start = desk.apply(people.INVITE), desk.now + timedelta(days=2)
    busy = [(start, start + timedelta(hours=1))]
    own = {"reviewer_id": desk.reviewer.id, "sealed_address": "", "site": "example.org"}
    desk.do(busy_cache.connect, Calendar(**own, may_be_private=False, busy=busy, read_at=desk.now))

    asked = rita.open(f"/app/applications/{id}").press("Book", start=f"{start:%Y-%m-%dT%H:%M}")

    assert "Rita Reviewer’s calendar is busy" in asked.text and desk.get(id).booking is None
    assert "Booked for" in asked.press("Book", anyway="yes").text
    assert desk.get(id).booking.start == start


def test_a_scorecards_link_opens_its_own_interview_after_signing_in(desk):
    id = interviewed(desk)
    first = desk.row(id).booking_id
    desk.wait("2h")
    desk.do(bookings.book_by_hand, id, desk.now - timedelta(hours=1), by="Rita")
    rita = Visitor(desk.database)

    rita.open(f"/app/applications/{id}/scorecard?interview={first}")
    page = rita.open(sign_in_link(desk.database, desk.reviewer)).press("Continue")

    assert page.value("interview") == first != desk.row(id).booking_id
