"""Deadlines of a role that is not worked every day, and a promise that has to fit its expiry."""

from datetime import UTC, datetime, timedelta

import pytest

from shortlist.engine.errors import Invalid
from shortlist.hiring.applications import deadlines, rows
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file, workdays
from tests.support import people
from tests.support.visitor import Visitor

WEEKDAYS = ["mon", "tue", "wed", "thu", "fri"]
ROLE = role_file.from_fields(people.role(working_days=WEEKDAYS))


def january(day, hour, minute=0):
    """The 9th is a Saturday."""
    return datetime(2027, 1, day, hour, minute, tzinfo=UTC)


@pytest.mark.parametrize(
    ("invited", "reminded", "closed"),
    [
        (january(9, 8, 1), january(12, 9), january(13, 9)),
        (january(8, 15), january(11, 15), january(12, 15)),
        (january(7, 15), january(8, 15), january(11, 15)),
    ],
    ids=["saturday", "friday", "thursday"],
)
def test_an_invites_reminder_and_close_skip_days_off(desk, invited, reminded, closed):
    desk.put_role(working_days=WEEKDAYS)
    desk.now = invited
    id = desk.apply(people.INVITE)

    desk.wait("7d")

    sent = [(mail.kind, mail.at) for mail in desk.mails(id)[1:]]
    assert sent == [("invite", invited), ("reminder", reminded), ("lapse", closed)]


def test_a_late_reminder_leaves_a_working_day_to_act_on_it(desk):
    desk.put_role(working_days=WEEKDAYS)
    desk.now = january(7, 15)
    id = desk.apply(people.INVITE)

    desk.now = january(10, 12)
    desk.settle()

    assert desk.row(id).lapse_at == january(12, 9)


def test_a_promise_made_on_a_day_off_counts_from_the_next_working_morning(desk):
    desk.put_role(working_days=WEEKDAYS)
    desk.now = january(9, 14, 30)

    id = desk.apply()

    assert "Thursday 14 January 2027 at 09:00" in desk.mails(id)[0].text
    assert desk.row(id).expires_at == january(25, 9)


def test_an_invite_that_leaves_late_never_closes_before_the_time_that_it_states():
    closes = [deadlines.lapse_time(ROLE, january(8, 0) + timedelta(hours=h)) for h in range(120)]

    assert closes == sorted(closes)


def test_with_no_days_off_every_hour_counts():
    role, saturday = role_file.from_fields(people.role()), january(9, 3)

    assert deadlines.lapse_time(role, saturday) == january(11, 3)
    assert workdays.promised_time(role, saturday) == january(12, 3)


def test_a_promise_that_is_longer_than_the_expiry_is_refused():
    role_file.from_fields(people.role(timing={"answer_within": "14d"}))

    with pytest.raises(Invalid, match=r"\(15d\) must not be longer than .* \(14d\)"):
        role_file.from_fields(people.role(timing={"answer_within": "15d"}))


def test_a_stored_role_that_could_not_be_saved_still_works_and_its_editor_names_the_fix(desk):
    stored = role_file.as_stored(people.role(timing={"answer_within": "15d"}))
    desk.do(editing.apply, stored, by="Rita Reviewer")
    desk.do(
        editing.apply, stored.model_copy(update={"slug": "blank", "title": "\u200b"}), by="Rita"
    )

    assert desk.get(desk.apply()).stage == "review"
    assert desk.ask(rows.role, "blank").file.title == "\u200b"
    editor = Visitor(desk.database).sign_in(desk.reviewer).open("/app/roles/developer/edit")
    refused = editor.press("Save changes")
    assert refused.status == 422
    assert "must not be longer than “An undecided wait ends after”" in refused.text
