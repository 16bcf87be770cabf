"""An invite's endings, on durable timers."""

import asyncio
from datetime import datetime, timedelta

import pytest
from sqlmodel import col, select
from temporalio import activity

from activities.hiring.mail import MailActivities
from shortlist.engine.outbox import Event
from tests.support import people
from tests.support.waiting import until

pytestmark = pytest.mark.long


def timers(site, application):
    events = site.temporal.history(application["workflow_id"]).events
    started = (e for e in events if e.HasField("timer_started_event_attributes"))
    return {
        e.user_metadata.summary.data.decode().strip('"'): (
            e.timer_started_event_attributes.start_to_fire_timeout.ToTimedelta()
        )
        for e in started
    }


def test_booking_before_the_reminder_ends_booked(site):
    id = site.apply(people.INVITE)

    site.book(id)

    booked = site.at(id, "booked")
    assert booked["booking"]["start"] == "2099-01-08T10:00:00Z"
    assert site.kinds(id) == ["receipt", "invite", "confirmation"]
    site.decide(id, "hire")
    until(lambda: site.temporal.has_ended(booked["workflow_id"]))


def test_booking_after_the_reminder_ends_booked(site):
    site.put_role(timing={"remind_after": "1s"})
    id = site.apply(people.INVITE)
    assert site.mail(id, "reminder").link("book") == site.mail(id, "invite").link("book")

    site.book(id)

    site.at(id, "booked")
    assert site.kinds(id) == ["receipt", "invite", "reminder", "confirmation"]


def test_silence_ends_lapsed_after_one_reminder(site):
    site.put_role(timing={"remind_after": "1s", "lapse_after": "2s"})
    id = site.apply(people.INVITE)

    lapsed = site.at(id, "lapsed")

    assert site.kinds(id) == ["receipt", "invite", "reminder", "lapse"]
    until(lambda: site.temporal.has_ended(lapsed["workflow_id"]))


def test_a_default_roles_history_holds_the_24_and_48_hour_timers(site):
    invited = site.at(site.apply(people.INVITE), "invited")

    found = until(lambda: len(t := timers(site, invited)) > 1 and "Lapse: no booking" in t and t)

    for summary, hours in [("Remind: no booking yet", 24), ("Lapse: no booking", 48)]:
        assert timedelta(hours=hours, minutes=-1) < found[summary] <= timedelta(hours=hours)


def test_a_cancelled_booking_goes_on_in_the_same_run_with_fresh_deadlines(site):
    id = site.apply(people.INVITE)
    first_deadline = site.at(id, "invited")["next_deadline"]
    site.book(id)
    workflow_id = site.at(id, "booked")["workflow_id"]

    site.book(id, cancelled=True)

    invited = site.at(id, "invited")
    assert invited["booking"] is None
    assert datetime.fromisoformat(invited["next_deadline"]) > datetime.fromisoformat(first_deadline)
    until(lambda: site.temporal.describe(workflow_id).search_attributes["Stage"] == ["invited"])
    assert len(site.temporal.runs(workflow_id)) == 1
    assert not site.temporal.has_ended(workflow_id)


def test_after_an_outage_the_reminder_and_the_close_keep_their_distance(site):
    site.put_role(timing={"remind_after": "4s", "lapse_after": "6s"})
    id = site.apply(people.INVITE)
    invite = site.mail(id, "invite")
    site.stop_worker()
    until(lambda: datetime.now(invite.at.tzinfo) > invite.at + timedelta(seconds=7))

    site.start_worker()

    site.at(id, "lapsed")
    assert site.mail(id, "lapse").at - site.mail(id, "reminder").at >= timedelta(seconds=2)


def test_a_booking_that_lands_as_the_run_closes_is_acted_on_40_times_of_40(site, monkeypatch):
    """Each booking is stored, and signalled, after the run's last read and before it returns."""

    send, raced = MailActivities._send, set()

    async def send_then_book(self, mail_id, result):
        state = await send(self, mail_id, result)
        id = activity.info().workflow_id.rpartition("/")[2]
        if state.stage == "lapsed" and not state.needs_a_run and id not in raced:
            raced.add(id)
            await asyncio.to_thread(site.book, id)
            await asyncio.to_thread(until, lambda: not undelivered(id))
        return state

    def undelivered(id):
        with site.database.read() as tx:
            owed = select(Event).where(Event.subject_id == id, col(Event.deliver_at).is_not(None))
            return tx.exec(owed).first()

    monkeypatch.setattr(MailActivities, "_send", send_then_book)
    site.put_role(timing={"remind_after": "1s", "lapse_after": "2s"})
    ids = [site.apply(people.INVITE) for _ in range(40)]

    until(lambda: len(site.mailbox.of(kind="confirmation")) == 40, 150)

    assert raced == set(ids)
    assert {(a["stage"], *a["flags"]) for a in site.everyone()} == {("booked", "late_booking")}
    # The watchdog is a second line of defence, and must not be what saved them.
    for id in ids:
        assert "restarted" not in site.api.get(f"/applications/{id}/timeline").text
