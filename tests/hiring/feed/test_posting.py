"""Posting events to a receiver that takes them, refuses them or is down."""

import threading

import pytest
from pydantic import ValidationError
from sqlalchemy import event

from shortlist.engine import faults, outages
from shortlist.engine.errors import explain
from shortlist.engine.outbox import undelivered_subjects
from shortlist.engine.settings import Settings
from shortlist.hiring.admin.status import status
from shortlist.hiring.applications.faults import resume
from shortlist.hiring.feed import posting, publishing
from shortlist.hiring.privacy import erasure
from tests.hiring.feed.steps import events, post, publish
from tests.support import people
from tests.support.receiver import HANG_UP, SECRET
from tests.support.site import ok
from tests.support.waiting import until


@pytest.fixture
def desk(make_desk, receiver):
    return make_desk(**receiver.settings)


def keep_posting(desk, seconds, every=10):
    for _ in range(seconds // every):
        post(desk)
        desk.outage(f"{every}s")


@pytest.mark.both_engines
def test_each_event_is_posted_once_as_the_feed_gives_it_and_then_nothing_is_written(desk, receiver):
    desk.apply(people.INVITE)
    post(desk)
    commits = []
    event.listen(desk.database.engine, "commit", commits.append)
    post(desk)

    assert receiver.tried == [one.model_dump(mode="json") for one in events(desk).items]
    assert (receiver.types(), commits) == (["received", "scored", "invited"], [])


@pytest.mark.parametrize("answer", [HANG_UP, 503, 500])
def test_an_outage_is_probed_shown_and_healed_while_applicants_go_on(desk, receiver, answer):
    receiver.answer = lambda _: answer
    invited, erased = desk.apply(people.INVITE), desk.apply()
    desk.do(erasure.erase_application, erased, by="Rita")
    keep_posting(desk, 360, every=30)

    assert len(receiver.tried) < 18
    assert [fault.scope for fault in desk.ask(faults.current)] == ["events"]
    assert desk.ask(status).events_to_post == 6
    assert "events" not in desk.ask(undelivered_subjects)
    assert "invite" in desk.kinds(invited) and "invite" in desk.kinds(desk.apply(people.INVITE))

    receiver.answer = lambda _: 200
    keep_posting(desk, 90, every=30)
    assert {one["id"] for one in receiver.taken} == {one.id for one in events(desk).items}
    of_invited = [one["type"] for one in receiver.taken if one["data"]["application_id"] == invited]
    in_order = [f"application.{type}" for type in ("received", "scored", "invited")]
    assert of_invited == in_order or answer == 500  # That may have been the event's own fault.
    assert (desk.ask(faults.current), desk.ask(status).events_to_post) == ([], 0)


@pytest.mark.long
def test_one_event_that_is_refused_holds_up_no_other_and_is_not_given_up(desk, receiver):
    receiver.answer = lambda one: 400 if one["type"] == "application.scored" else 200
    desk.apply(people.INVITE)
    keep_posting(desk, 14_400, every=900)
    assert receiver.types() == ["received", "invited"]
    assert not desk.ask(outages.is_down, faults.EVENTS)

    receiver.answer = lambda _: 200
    post(desk)
    assert receiver.types()[2:] == ["scored"]


@pytest.mark.long
def test_refused_events_that_look_like_an_outage_do_not_hide_their_own_hire(desk, receiver):
    receiver.answer = lambda one: 400 if one["type"] == "application.scored" else 200
    ids = [desk.apply() for _ in range(3)]
    keep_posting(desk, 120, every=30)
    assert desk.ask(outages.is_down, faults.EVENTS)

    desk.decide(ids[0], "hire")
    desk.outage("15m")
    keep_posting(desk, 60, every=30)
    assert receiver.types() == ["received"] * 3 + ["hired"]


@pytest.mark.parametrize("answer", [401, 302, 410])
def test_a_wrong_secret_or_address_is_shown_at_once_and_resume_tries_again(desk, receiver, answer):
    receiver.answer = lambda _: answer
    desk.apply()
    post(desk)
    [fault] = desk.ask(faults.current)
    assert "Check" in fault.reason and receiver.url not in fault.reason

    receiver.answer = lambda _: 200
    desk.do(resume, by="Rita")
    post(desk)
    assert (receiver.types(), desk.ask(faults.current)) == (["received", "scored"], [])


def test_an_event_whose_worker_died_comes_round_again_under_its_id(desk, receiver):
    desk.apply(settle=False)
    publish(desk)
    [taken] = desk.do(posting.take)
    post(desk)
    assert receiver.tried == []

    desk.outage("20s")
    post(desk)
    assert [one["id"] for one in receiver.taken] == [taken.id]


@pytest.mark.both_engines
def test_an_erasure_is_posted_however_long_nothing_could_be(desk, receiver):
    desk.do(erasure.erase_application, desk.apply(), by="Rita")
    desk.outage("31d")
    desk.do(publishing.delete_those_of_the_erased)
    publish(desk)
    desk.do(publishing.delete_those_of_the_erased)
    post(desk)

    assert receiver.types() == ["received", "scored", "erased"]
    desk.do(publishing.delete_those_of_the_erased)
    assert events(desk).items == []


def test_a_new_receiver_is_not_sent_what_happened_before_it_was_set(make_desk, receiver):
    desk = make_desk()
    desk.apply()
    publish(desk)
    desk.database.settings = Settings(**desk.database.settings.model_dump() | receiver.settings)
    desk.apply(settle=False)
    post(desk)

    assert receiver.types() == ["received"]


@pytest.mark.parametrize(
    ("url", "secret", "named"),
    [
        ("https://example.com/hook", None, "events_secret"),
        ("https://example.com/hook", "whsec_c2hvcnQ=", "events_secret"),
        (
            "https://example.com/hook",
            "not base64, though it is long enough to be!",
            "events_secret",
        ),
        ("example.com/hook", SECRET, "events_url"),
    ],
)
def test_settings_that_could_not_work_are_refused_by_name(url, secret, named):
    with pytest.raises(ValidationError) as refusal:
        Settings(events_url=url, events_secret=secret)
    assert list(explain(refusal.value.errors()).fields) == [named]


@pytest.mark.long
def test_a_whole_hire_is_verified_through_a_kill_and_a_receiver_that_is_down_for_a_minute(
    make_site, receiver
):
    site = make_site(**receiver.settings)
    site.put_role()
    site.spawn_worker()

    def kill_the_sender(_):
        receiver.answer = lambda _: HANG_UP
        site.kill_worker()
        back.start()
        return 204

    back = threading.Timer(60, lambda: setattr(receiver, "answer", lambda _: 204))
    receiver.answer = kill_the_sender
    id = site.apply(people.INVITE)
    until(back.is_alive)
    site.spawn_worker()
    site.at(id, "invited")
    site.book(id)
    site.at(id, "booked")
    site.decide(id, "hire")
    until(lambda: len(ok(site.api.get("/events"))["items"]) == 5)
    assert back.is_alive(), "The hire was to be made while the receiver was down."

    until(lambda: len(receiver.types()) == 5 and not ok(site.api.get("/status"))["events_to_post"])
    feed = ok(site.api.get("/events"))["items"]
    assert receiver.types() == ["received", "scored", "invited", "booked", "hired"]
    assert all(one in feed for one in receiver.tried) and not receiver.unverified
    assert receiver.taken.count(feed[0]) == 2
    assert receiver.url not in site.log.read_text()
