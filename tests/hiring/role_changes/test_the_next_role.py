"""Considering someone for another role, and erasing people from a role that stays open."""

import pytest

from shortlist.engine.errors import NotFound
from shortlist.hiring.applications import rows
from shortlist.hiring.intake import applying, considering
from shortlist.hiring.privacy import erasure, purge
from shortlist.hiring.retention import holds
from shortlist.hiring.review import interventions
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.support import people
from tests.support.visitor import Visitor

BY = "Rita Reviewer"
FROM_THE_END = {"keep_for": "30d", "keep_from": "application_ends"}


def signed_in(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


def who_is_left(desk):
    desk.do(purge.delete_expired)
    return {one.id for one in desk.ask(lambda tx: tx.exec(rows.of_role("developer")).all())}


def test_they_join_the_other_role_with_their_cv_and_hear_nothing_until_released(desk):
    rules = people.role()["rules"]
    rules[1]["question"] = "How many years have you designed for?"
    desk.put_role(slug="designer", title="Designer", rules=rules)
    first = desk.apply(people.INVITE)
    page = signed_in(desk).open(f"/app/applications/{first}")
    added = page.press("Add them").path.rpartition("/")[2]
    again = page.press("Add them")
    assert again.status == 409 and "as it is now: invited" in again.text
    desk.wait("1h")

    shown = desk.get(added)
    assert (shown.role, shown.stage, shown.total) == ("designer", "review", people.INVITE)
    assert shown.not_asked == [rules[1]["question"]] and shown.mails == []
    desk.do(erasure.erase_application, first, by=BY)
    desk.do(applying.release_import, "designer", by=BY)
    desk.settle()
    assert [mail.kind for mail in desk.get(added).mails] == ["receipt"]
    assert signed_in(desk).open(f"/app/applications/{added}/cv").status == 200


def test_a_wish_or_a_promise_that_only_people_read_their_cv_goes_with_them(desk):
    desk.put_role(slug="designer")
    unscored = people.role(slug="open") | {"rubric": None}
    desk.do(editing.apply, role_file.from_fields(unscored), by=BY)
    for id in desk.apply(person_only=True), desk.apply(role="open"):
        desk.do(considering.consider, id, "designer", by=BY)
    desk.settle()

    assert desk.asked == []
    with pytest.raises(NotFound):
        desk.do(considering.consider, desk.apply(), "nothing", by=BY)


@pytest.mark.both_engines
def test_an_open_role_erases_only_those_who_were_told_counting_from_their_own_end(desk):
    not_told = desk.apply()
    desk.put_role(timing=FROM_THE_END | {"review_expires_after": "90d"})
    declined, held, reopened, waiting = (desk.apply() for _ in range(4))
    assert "30 days after it ends" in desk.mails(declined, "receipt")[0].text
    assert "30 days after it ends" in Visitor(desk.database).open("/jobs/developer").text
    for id in not_told, declined, held, reopened:
        desk.decide(id, "decline")
    desk.wait("15m")
    desk.do(holds.hold, held, "A complaint.", by=BY)
    desk.do(interventions.reopen, reopened, by=BY)
    desk.put_role(timing={"keep_for": "12mo"})

    desk.outage("29d")
    assert declined in who_is_left(desk)
    desk.outage("1d")
    assert who_is_left(desk) == {not_told, held, reopened, waiting}


def test_that_is_offered_once_a_role_has_been_open_for_six_months(desk):
    def is_offered():
        return "Change when they are erased" in signed_in(desk).open("/app/roles/developer").text

    desk.outage("5mo")
    assert not is_offered()
    desk.outage("1mo")
    assert is_offered()
    desk.put_role(timing=FROM_THE_END)
    assert not is_offered()
