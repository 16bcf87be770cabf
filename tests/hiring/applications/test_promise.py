"""Everyone hears by the promised time, and reviewers are told in time to keep it."""

from datetime import timedelta

from shortlist.hiring.review.digest import queue_digest
from shortlist.hiring.role_changes import ending
from tests.support import people
from tests.support.desk import MONDAY


def digest(desk):
    before = len(desk.mails(kind="digest"))
    desk.do(queue_digest, "developer")
    desk.settle()
    return desk.mails(kind="digest")[before:]


def test_the_receipt_states_the_date(desk):
    (receipt,) = desk.mails(desk.apply())

    assert "by Thursday 7 January 2027 at 10:00 (Europe/London)" in receipt.text


def test_silence_brings_one_delay_note_in_time_then_an_expiry_and_never_a_decline(desk):
    id = desk.apply(people.DECLINE)

    desk.wait("30d")

    _, delay, expiry = desk.mails(id)
    assert desk.kinds(id) == ["receipt", "delay", "expiry"]
    assert delay.at <= MONDAY + timedelta(days=3)
    assert "Monday 18 January 2027 at 10:00" in delay.text
    assert expiry.at == MONDAY + timedelta(days=14) and "not a rejection" in expiry.text
    assert "One is still owed" in digest(desk)[0].text
    desk.decide(id, "decline")
    assert digest(desk) == []


def test_no_delay_note_goes_when_a_decision_is_ready(desk):
    id = desk.apply()
    desk.outage("4d")

    desk.decide(id, "invite")
    desk.wait("1h")

    assert desk.kinds(id) == ["receipt", "invite"]


def test_after_a_long_outage_only_the_expiry_goes(desk):
    id = desk.apply()

    desk.outage("20d")
    desk.settle()

    assert desk.kinds(id) == ["receipt", "expiry"]


def test_after_a_long_outage_the_close_waits_a_full_day_after_the_reminder(desk):
    id = desk.apply(people.INVITE)

    desk.outage("5d")
    desk.wait("3d")

    *_, reminder, lapse = desk.mails(id)
    assert (reminder.kind, lapse.kind, lapse.at - reminder.at) == (
        "reminder",
        "lapse",
        timedelta(1),
    )


def test_a_digest_puts_the_urgent_first_and_says_what_will_miss_its_promise(desk):
    desk.apply(name="Old Timer")
    desk.wait("1d")
    desk.apply(name="Middle Way")
    desk.wait("1d")
    desk.apply(name="New Comer")
    desk.wait("23h")

    (sent,) = digest(desk)

    urgent, rest = sent.text.split("Waiting for your verdict")
    assert "Will miss" in urgent and "Old Timer" in urgent
    assert rest.index("Middle Way") < rest.index("New Comer")
    assert "15 of 25 under rubric version 1, by claude" in rest


def test_an_empty_queue_sends_nothing_and_one_review_time_sends_one_digest(desk):
    assert digest(desk) == []
    desk.apply()
    desk.outage("2d")

    assert [len(digest(desk)) for _ in range(3)] == [1, 0, 0]
    desk.wait("6h")
    assert len(digest(desk)) == 1


def test_days_off_move_the_promise_and_have_no_digest(desk):
    desk.put_role(working_days=["mon", "tue", "wed", "thu", "fri"], away_dates=["2027-01-11"])
    desk.outage("4d")

    (receipt,) = desk.mails(desk.apply())

    assert "Thursday 14 January" in receipt.text
    desk.wait("1d")
    assert digest(desk) == []


def test_an_idle_open_role_is_pointed_out_once_a_month(desk):
    desk.decide(desk.apply(), "decline")
    desk.wait("61d")

    assert "Nobody has applied for Developer in 61 days" in digest(desk)[0].text
    desk.wait("1d")
    assert digest(desk) == []
    desk.do(ending.close, "developer", by="Rita Reviewer")
    desk.wait("31d")
    assert digest(desk) == []
