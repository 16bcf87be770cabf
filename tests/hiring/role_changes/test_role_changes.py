"""A change to a role says whom it reaches before it is made."""

from shortlist.hiring.intake import amendments
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.hiring.applications.test_exceptions import booked, calendar
from tests.support import people


def preview(desk, timing=None, **changes):
    fields = people.role(timing={"undo_window": "15m"} | (timing or {}), **changes)
    return desk.ask(editing.preview, role_file.from_fields(fields))


def with_first_rule(**changes):
    first, *rest = people.role()["rules"]
    return [first | changes, *rest]


def test_rewording_a_question_that_people_have_answered_is_warned_of_and_asks_first(desk):
    rules = with_first_rule(question="Do you need a visa?")
    assert preview(desk, rules=rules).warnings == []
    desk.apply(people.INVITE)

    seen = preview(desk, rules=rules)

    assert seen.needs_confirming
    assert "“May you work in the UK?” will count as answers to “Do you need" in seen.warnings[0]


def test_the_preview_says_how_each_rule_changes(desk):
    rules = with_first_rule(question="Do you need a visa?", equals=False)[:2]

    assert preview(desk, rules=rules).changes == [
        "Drops the rule “What salary would you ask for, in pounds a year?”",
        "Rewords “May you work in the UK?” as “Do you need a visa?”",
        "Changes what passes “Do you need a visa?” from Yes to No.",
    ]


def test_a_question_under_a_new_key_is_not_held_against_anyone_or_demanded_of_them(desk):
    id = desk.apply()

    desk.put_role(rules=with_first_rule(key="visa", question="Do you need a visa?", equals=False))
    desk.do(amendments.amend, id, answers={"years": 9})
    desk.settle()

    now = desk.get(id)
    assert (now.route, [rule.key for rule in now.rules]) == ("review", ["years", "salary"])
    assert now.answers == people.ANSWERS | {"years": 9}


def test_a_new_place_updates_both_calendars_for_interviews_that_are_to_come(desk):
    past = booked(desk)
    desk.wait("3d")
    coming = booked(desk)
    interviews = {"place": "Room 4"}
    assert "both sides of 1 booked interview" in preview(desk, interviews=interviews).warnings[0]

    desk.put_role(interviews=interviews)
    desk.settle()

    first, update = desk.mails(coming, "confirmation")
    assert "Where: Room 4" in update.text and len(desk.mails(past, "confirmation")) == 1
    method, uid, sequence, start = calendar(first)
    assert calendar(update) == calendar(desk.mails()[-1]) == (method, uid, sequence + 1, start)


def test_time_away_over_a_booked_interview_is_warned_of(desk):
    day = desk.get(booked(desk)).booking.start.date()

    assert "1 interview stays booked" in preview(desk, away_dates=[day]).warnings[0]


def test_six_minutes_is_not_taken_in_silence_for_six_months(desk):
    (warning,) = preview(desk, timing={"keep_for": "6m"}).warnings

    assert "erased 6 minutes after" in warning and '"6mo"' in warning
