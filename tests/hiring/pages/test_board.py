"""A role's board, tags, filters, and what a row shows."""

import re

import pytest

from shortlist.hiring.interviews import scorecards
from shortlist.hiring.interviews.tables import Recommendation
from shortlist.hiring.reports.role import role
from shortlist.hiring.review import listing, tags
from shortlist.hiring.review.board import SHOWN, board
from tests.hiring.interviews.rounds import book, interviewed, with_two_rounds
from tests.hiring.offers.steps import offer, own_page
from tests.hiring.team.conftest import Colleague
from tests.support import people

ROLE = "/app/roles/developer"


def columns(desk):
    stages = desk.ask(role, "developer").stages
    found = desk.ask(board, "developer", stages, desk.reviewer).columns
    return {column.title: [one.id for one in column.people] for column in found}


def test_each_person_stands_in_one_column_and_the_board_decides_nothing(desk, rita):
    with_two_rounds(desk)
    advanced, offered, hired = interviewed(desk), desk.apply(), desk.apply()
    desk.decide(advanced, "advance"), desk.decide(hired, "hire"), offer(desk, offered)
    desk.decide(desk.apply(), "decline")
    desk.wait("15m")
    waiting, invited, booked = desk.apply(), desk.apply(people.INVITE), desk.apply(people.INVITE)
    start = book(desk, booked)

    assert columns(desk) == {
        "To review": [waiting],
        "Invited": [invited],
        "First interview": [booked],
        "Pairing": [advanced],
        "Offer": [offered],
        "Hired": [hired],
    }
    page = rita.sign_in(desk.reviewer).open(ROLE)
    assert f"{start:%a} {start.day} {start:%b}" in page.text and "Declined 1" in page.text
    assert not re.search(r'action="/app/applications', page.html)


def test_a_long_column_shows_its_first_few_and_links_to_the_rest(desk, rita):
    ids = [desk.apply(settle=False) for _ in range(SHOWN + 1)]
    page = rita.open(ROLE)

    assert sum(id in page.html for id in ids) == SHOWN
    assert all(id in page.follow(f"screening ({SHOWN + 1})").html for id in ids)


def test_the_board_hides_a_scorecard_from_someone_who_owes_their_own(desk):
    id = interviewed(desk)
    ivy, olga = (Colleague(desk, name, "interviewer", "developer") for name in ("Ivy", "Olga"))
    card = {
        "levels": dict.fromkeys(people.CRITERIA, 4),
        "recommendation": Recommendation.STRONG_YES,
    }
    desk.do(scorecards.leave, id, desk.get(id).interviews[0].id, by=olga.person, **card)

    assert "Olga: strong yes" in olga.open(ROLE).text
    assert "strong yes" not in ivy.open(ROLE).text and "1 scorecard hidden" in ivy.open(ROLE).text


def test_a_row_shows_the_strongest_line_and_a_version_only_if_there_are_two(desk, rita):
    desk.apply(16)
    for path in ROLE, f"{ROLE}?stage=":
        text = rita.open(path).text
        assert "Skill python is at level 4" in text and "rubric v" not in text

    desk.put_role(sixth=True)
    desk.settle()
    assert "rubric v2" in rita.open(ROLE).text


def test_a_tag_is_set_and_taken_off_from_the_card_and_never_stops_the_promise(desk, rita):
    id = desk.apply()
    before = rita.open("/app")
    before.press("maybe")
    tagged = before.press("maybe")
    assert desk.get(id).tags == ["maybe"] and tagged.path == "/app"

    tagged.press("Add the tag", tag=" Next  Year <b> ").press("maybe")
    assert desk.get(id).tags == ["next year <b>"]
    assert "next year <b>" in rita.open(ROLE).follow("Tagged next").text
    desk.wait("3d")
    assert desk.kinds(id) == ["receipt", "delay"]
    assert rita.open("/app").press("Add the tag", tag="x" * 31).status == 422


@pytest.mark.both_engines
def test_the_list_is_filtered_by_a_tag_an_answer_and_a_source_across_its_pages(desk):
    asked = {"key": "start", "question": "When?", "kind": "choice", "options": ["Now", "Later"]}
    desk.put_role(questions=[asked])
    forms = [
        {"source": "LinkedIn", "answers": {"start": "Now", "right_to_work": False}},
        {"answers": {"start": "Later", "years": 7}},
        {"source": "linkedin", "answers": {"start": "Now"}},
    ]
    first, second, third = (desk.apply(settle=False, **form) for form in forms)
    desk.do(tags.add, third, "Maybe", by="Rita Reviewer")

    def found(**only):
        ids, cursor, only = set(), "", listing.Filter(**only)
        while cursor is not None:
            page = desk.ask(listing.page, "developer", None, 1, cursor, only=only)
            ids, cursor = ids | {one.id for one in page.items}, page.next_cursor
        return ids

    assert found(source="LinkedIn") == found(answer="start:now") == {first, third}
    assert found(answer="right_to_work:No") == {first}
    assert found(answer="years:7") == {second}
    assert found(tag="maybe", source="linkedin") == {third}


def test_the_report_gives_the_time_to_hire_and_the_offers_accepted(desk, rita):
    ids = desk.apply(), desk.apply()
    for id in ids:
        offer(desk, id)
    desk.wait("2d")
    for id, answer in zip(ids, ("Accept", "Decline"), strict=True):
        own_page(desk, id).press(answer)

    text = rita.open(f"{ROLE}/report").text
    assert "Time to hire 2 days" in text and "Offers accepted 1 of 2" in text
