"""With no key, keywords order the list and mark lines. They propose nothing."""

import re

import pytest

from shortlist.cv.upload import Upload
from shortlist.hiring.review import listing
from tests.support.visitor import Visitor

WISHES = b"""Barista
I would like to learn Python, Django, FastAPI, Flask, JavaScript, TypeScript, React, HTML and CSS.
And SQL, PostgreSQL, MySQL, database and schema design, to test with pytest, deploy in Docker.
Led the morning shift, mentored a colleague, owned the till and presented to a stakeholder."""
GERMAN = b"Entwicklerin\nLeitete ein Team und betreute die Datenbanken."


@pytest.fixture
def desk(make_desk):
    return make_desk(anthropic_api_key=None)


def screened(desk, cv, **form):
    return desk.apply(cv=Upload("cv.txt", cv), **form)


def test_only_a_missed_rule_proposes_anything(desk):
    desk.put_role(confirm_within=25)
    low, high = screened(desk, GERMAN), screened(desk, WISHES)
    missed = screened(desk, WISHES, answers={"years": 0})

    assert [desk.get(id).route for id in (low, high, missed)] == ["review", "review", "decline"]
    assert desk.get(low).total < 12 and desk.get(high).total >= 18
    assert desk.get(high).flags == ["keyword_scorer"]
    ranked = desk.ask(listing.page, "developer", None, 9, None, listing.Order.TOTAL).items
    assert [one.id for one in ranked] == [high, low, missed]


def test_new_thresholds_and_criteria_change_no_proposal(desk):
    id = screened(desk, WISHES)

    for change in ({"rubric": {"invite_at": 25, "review_at": 25}}, {"sixth": True}):
        preview = desk.put_role(**change)
        assert (preview.route_changes, preview.may_change) == ([], [])
    assert desk.get(id).route == "review"


def test_every_page_calls_the_figure_keyword_matches(desk):
    id = screened(desk, WISHES)
    rita = Visitor(desk.database).sign_in(desk.reviewer)

    for path in ("", f"/applications/{id}", "/roles/developer", "/roles/developer/report"):
        text = rita.open(f"/app{path}").text
        assert "keyword matches" in text.lower(), path
        assert not re.search("Proposed|nvite from|threshold|Agreed", text), path
