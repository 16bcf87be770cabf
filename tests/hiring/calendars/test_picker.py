"""The slots that a host's calendar and the role's limits leave."""

import asyncio
import re
from datetime import timedelta

import pytest

from shortlist.engine import reviewers
from shortlist.engine.errors import Invalid
from shortlist.engine.reviewers import Kind
from shortlist.engine.settings import Settings
from shortlist.hiring.calendars import busy_cache, reading
from shortlist.hiring.interviews import bookings
from shortlist.hiring.team import members
from tests.hiring.calendars.files import between, calendar, event
from tests.hiring.interviews.rounds import RITA, SAM, book, slots, to, with_two_rounds
from tests.hiring.pages.test_access import everything_stored
from tests.seeking.boards import Reply, redirect
from tests.support import people
from tests.support.desk import MONDAY
from tests.support.visitor import Visitor

SECRET = "private-0a1b2c/basic.ics"
WEDNESDAY = MONDAY.replace(day=6, hour=0)


def at(hour, minute=0):
    return WEDNESDAY + timedelta(hours=hour, minutes=minute)


def on_wednesday(desk, id):
    return [f"{slot:%H:%M}" for slot in slots(desk, id) if slot.date() == WEDNESDAY.date()]


def connect(desk, host, url):
    asyncio.run(reading.connect(desk.database, host, url, may_be_private=True))


def refresh(desk, host):
    state = asyncio.run(reading.refresh(desk.database, host.id))
    desk.settle()
    return state


def test_gaps_and_breaks_shape_the_day_and_a_full_day_closes_to_all_but_its_own(desk):
    hours = {"ends": "14:00", "gap": "15m", "breaks": ["11:00-12:30"], "most_per_day": 2}
    desk.put_role(interviews=hours)
    first, second, third = (desk.apply(people.INVITE) for _ in range(3))
    assert on_wednesday(desk, first) == ["09:00", "09:45", "10:30", "12:30", "13:15"]

    desk.do(bookings.book_by_hand, first, at(9, 10), by="Rita")
    assert on_wednesday(desk, second) == ["10:30", "12:30", "13:15"]
    book(desk, second)

    assert on_wednesday(desk, third) == []
    assert on_wednesday(desk, second) == ["12:30", "13:15"]


def test_only_the_host_s_own_calendar_and_interviews_take_slots_away(desk, boards):
    sam = with_two_rounds(desk, ends="11:00")
    desk.put_role(slug="designer", interviews={"host": SAM, "ends": "11:00"})
    desk.put_role(slug="writer", interviews={"ends": "11:00"})
    ritas, sams, everyones = (
        desk.apply(people.INVITE, role=slug) for slug in ("developer", "designer", "writer")
    )

    connect(desk, sam, boards.serve(SECRET, calendar(between(at(9, 15), at(10)))))
    desk.do(bookings.book_by_hand, desk.apply(people.INVITE), at(10), by="Rita")

    assert on_wednesday(desk, ritas) == ["09:00", "09:30", "10:30"]
    assert on_wednesday(desk, sams) == ["10:00", "10:30"]
    assert on_wednesday(desk, everyones) == ["10:30"]


def test_an_all_day_event_takes_the_day_where_the_role_is(desk, boards):
    desk.put_role(timezone="Pacific/Auckland")
    id = desk.apply(people.INVITE)

    connect(
        desk, desk.reviewer, boards.serve(SECRET, calendar(event("DTSTART;VALUE=DATE:20270107")))
    )

    days = [(slot + timedelta(hours=13)).day for slot in slots(desk, id)]
    assert [days.count(day) for day in (6, 7, 8)] == [16, 0, 16]


def test_a_time_that_the_host_has_just_filled_is_refused_at_the_booking(desk, boards):
    connect(desk, desk.reviewer, boards.serve(SECRET, calendar()))
    id = desk.apply(people.INVITE)
    page = Visitor(desk.database).open(desk.mails(id, "invite")[0].link("book"))
    assert at(9).isoformat() in page.html

    boards.serve(SECRET, calendar(between(at(9), at(10))))
    refused = page.press("Book", start=at(9).isoformat())

    assert "no longer free" in refused.text and at(9).isoformat() not in refused.html
    assert desk.get(id).stage == "invited"


@pytest.mark.parametrize("reply", [Reply(status=404), Reply(b"<html>"), Reply(lambda: [b"BEGIN:"])])
def test_a_calendar_that_cannot_be_read_keeps_its_last_copy_and_its_host_is_told_once(
    desk, boards, reply
):
    sam = with_two_rounds(desk, host=SAM)
    connect(desk, sam, boards.serve(SECRET, calendar(between(at(9), at(16)))))
    id = desk.apply(people.INVITE)
    page = Visitor(desk.database).open(desk.mails(id, "invite")[0].link("book"))

    boards.serve(SECRET, reply)
    assert "no longer free" in page.press("Book", start=at(9).isoformat()).text
    assert "Booked." in page.press("Book", start=at(16).isoformat()).text
    desk.wait("1d")
    assert "The last copy stays" in refresh(desk, sam).found

    (word,) = to(desk, SAM, "calendar")
    assert to(desk, RITA) == [] and SECRET not in word.text
    his = Visitor(desk.database).sign_in(sam)
    assert "so the last copy is used" in his.open(word.link("app")).text
    boards.serve(SECRET, calendar())
    refresh(desk, sam)
    assert "last copy" not in his.open("/app/calendar").text


def test_a_booking_does_not_wait_long_for_a_calendar_that_hangs(desk, boards, monkeypatch):
    connect(desk, desk.reviewer, boards.serve(SECRET, calendar()))
    id = desk.apply(people.INVITE)
    page = Visitor(desk.database).open(desk.mails(id, "invite")[0].link("book"))
    monkeypatch.setattr(reading, "MOST_SECONDS_AT_A_BOOKING", 0.1)
    boards.delay = 30

    assert "Booked." in page.press("Book", start=at(9).isoformat()).text
    assert desk.ask(busy_cache.of, desk.reviewer.id).problem == "It took too long to read."


def test_an_address_typed_on_a_page_may_not_lead_to_a_private_network(desk, boards):
    ivy, _ = desk.do(members.add, "Ivy First", "ivy@example.com", Kind.INTERVIEWER, ["developer"])
    page = Visitor(desk.database).sign_in(ivy).open("/app").follow("Your calendar")
    url = boards.serve(SECRET, calendar())

    for typed in (url, url.replace("http://127.0.0.1", "webcal://localhost")):
        refused = page.press("Connect", address=typed)
        assert "leads to a private address" in refused.text and SECRET not in refused.html
    assert "starts with https://" in page.press("Connect", address="my calendar").text

    assert boards.connections == 0 and desk.ask(busy_cache.of, ivy.id) is None


def test_an_address_from_a_page_stays_guarded_when_it_is_read_again(desk, boards, monkeypatch):
    page = Visitor(desk.database).sign_in(desk.reviewer).open("/app/calendar")
    url = boards.serve(SECRET, calendar(between(at(9), at(10))))
    with monkeypatch.context() as while_it_seems_public:
        while_it_seems_public.setattr("shortlist.engine.web.client.is_public", lambda ip: True)
        connected = page.press("Connect", address=url)
    assert "Wed 6 Jan, 09:00 to 10:00" in connected.text

    assert "private address" in refresh(desk, desk.reviewer).found
    assert len(boards.seen) == 1 and SECRET not in connected.html
    assert "Connect it" in connected.press("Disconnect").text


def test_a_refused_address_leaves_the_earlier_one_and_a_private_one_may_not_lead_to_another(
    desk, boards
):
    connect(desk, desk.reviewer, boards.serve(SECRET, calendar(between(at(9), at(10)))))
    elsewhere = boards.url.replace("127.0.0.1", "localhost") + f"/{SECRET}"

    with pytest.raises(Invalid, match="private address"):
        connect(desk, desk.reviewer, boards.serve("moved", redirect(elsewhere)))

    assert desk.ask(busy_cache.of, desk.reviewer.id).busy == [(at(9), at(10))]


@pytest.mark.both_engines
def test_neither_the_address_nor_an_event_is_stored_and_a_leaver_s_times_go(desk, boards):
    sam = with_two_rounds(desk)
    connect(desk, sam, boards.serve(SECRET, calendar(between(at(9), at(10)))))
    stored = str(everything_stored(desk))
    assert "2027-01-06T09:00" in stored or "2027, 1, 6, 9" in stored
    assert "0a1b2c" not in stored and "Dentist" not in stored

    desk.database.settings = Settings(data_dir=desk.database.settings.data_dir, secret_key="n" * 32)
    assert "secret key has changed" in refresh(desk, sam).found
    desk.do(reviewers.remove, SAM)

    assert refresh(desk, sam).read_again_at is None and desk.ask(busy_cache.of, sam.id) is None


def test_a_slow_reading_does_not_undo_a_later_one(desk, boards):
    connect(desk, desk.reviewer, boards.serve(SECRET, calendar()))
    was, began_at = desk.ask(busy_cache.of, desk.reviewer.id), desk.now
    desk.outage("1m")
    boards.serve(SECRET, calendar(between(at(9), at(10))))
    refresh(desk, desk.reviewer)

    desk.do(busy_cache.keep, was, [], began_at)

    assert desk.ask(busy_cache.of, desk.reviewer.id).busy == [(at(9), at(10))]


def test_a_calendar_is_asked_for_as_by_a_browser_that_names_shortlist(desk, boards):
    connect(desk, desk.reviewer, boards.serve(SECRET, calendar()))

    (asked,) = boards.asked(SECRET)
    assert re.fullmatch(r"Mozilla/5\.0 .* Chrome/\d.* Shortlist/\d.*", asked.headers["User-Agent"])
