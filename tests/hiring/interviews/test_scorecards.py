"""Leaving a scorecard, and who may read it when."""

import io
import json
import zipfile

import pytest
from sqlmodel import select

from shortlist.cv.upload import Upload
from shortlist.engine.errors import Conflict
from shortlist.engine.reviewers import Kind
from shortlist.hiring.interviews import leaving, scorecards
from shortlist.hiring.interviews.tables import Scorecard
from shortlist.hiring.privacy import erasure, export
from shortlist.hiring.team import members
from tests.hiring.interviews.rounds import PAIRING, SAM, book, hold_the_interview, interviewed, to
from tests.support import people
from tests.support.visitor import Visitor, sign_in_link

IVY = "ivy@example.com"
LEVELS = dict.fromkeys(people.CRITERIA, 3)
TYPED = {f"levels.{key}": "3" for key in people.CRITERIA}


def join(desk, name, email, kind):
    return desk.do(members.add, name, email, kind, ["developer"])


def leave(desk, id, by, notes="", recommendation="yes"):
    said = {"levels": LEVELS, "recommendation": recommendation, "notes": notes}
    desk.do(scorecards.leave, id, desk.get(id).interviews[-1].id, by=by, **said)


def reads(desk, id, reader):
    seen = desk.ask(scorecards.seen_by, id, reader)
    return [card.notes for card in seen.items], seen.hidden


def test_colleagues_scorecards_are_hidden_until_one_s_own_is_in(desk):
    ivy, _ = join(desk, "Ivy First", IVY, Kind.INTERVIEWER)
    sam, _ = join(desk, "Sam Second", SAM, Kind.REVIEWER)
    onlooker, _ = join(desk, "Olly Onlooker", "olly@example.com", Kind.INTERVIEWER)
    desk.put_role(interviews={"host": IVY}, rounds=[PAIRING])
    id = interviewed(desk)
    team = (desk.reviewer, ivy, sam, onlooker)

    leave(desk, id, ivy, "Sharp.")
    assert [reads(desk, id, one) for one in team] == [(["Sharp."], 0)] * 3 + [([], 1)]

    desk.decide(id, "advance")
    desk.wait("15m")
    assert reads(desk, id, sam) == ([], 1)
    book(desk, id)
    with pytest.raises(Conflict, match="has not begun"):
        leave(desk, id, sam)
    hold_the_interview(desk, id)
    page = Visitor(desk.database).sign_in(sam).open(f"/app/applications/{id}")
    assert "1 scorecard is hidden until yours is in" in page.text and "Sharp." not in page.html

    leave(desk, id, sam, "Kind.")
    assert [reads(desk, id, one) for one in team] == [(["Sharp.", "Kind."], 0)] * 3 + [([], 2)]


def test_a_scorecard_stays_in_view_when_its_host_has_left_and_nobody_else_owes_one(desk):
    ivy, _ = join(desk, "Ivy First", IVY, Kind.INTERVIEWER)
    desk.put_role(interviews={"host": IVY})
    id = interviewed(desk)
    card = Visitor(desk.database).sign_in(ivy).open(f"/app/applications/{id}")
    form = card.follow("Your scorecard is awaited")
    form.press("Hand it in", TYPED, recommendation="yes", notes="Sharp.")

    desk.do(leaving.remove, IVY)

    page = Visitor(desk.database).sign_in(desk.reviewer).open(f"/app/applications/{id}")
    assert "1 scorecard is in" in page.text and "Sharp." in page.text
    assert "Fill in your scorecard" not in page.text


def test_with_no_host_all_are_asked_and_one_who_was_absent_can_say_so(desk):
    join(desk, "Ivy First", IVY, Kind.INTERVIEWER)
    sam, _ = join(desk, "Sam Second", SAM, Kind.REVIEWER)
    id = interviewed(desk)
    leave(desk, id, sam, "Kind.")
    assert [len(to(desk, one, "scorecard")) for one in (SAM, IVY)] == [1, 1]
    rita = Visitor(desk.database).sign_in(desk.reviewer)
    assert reads(desk, id, desk.reviewer) == ([], 1)

    rita.http.cookies.clear()
    rita.open(desk.mails(kind="scorecard")[0].link("app"))
    form = rita.open(sign_in_link(desk.database, desk.reviewer)).press("Continue")
    page = form.press("I was not there")

    assert "Kind." in page.text and reads(desk, id, sam) == (["Kind."], 0)


def test_the_form_suggests_topics_keeps_what_was_typed_and_takes_one_scorecard(desk):
    levels = zip(people.CRITERIA, (5, 2, 5, 4, 3), strict=True)
    cv = "\n".join(f"Skill {key} is at level {level}" for key, level in levels)
    id = desk.apply(cv=Upload("cv.txt", cv.encode()))
    book(desk, id)
    hold_the_interview(desk, id)
    rita = Visitor(desk.database).sign_in(desk.reviewer)
    form = rita.open(f"/app/applications/{id}").follow("Fill in your scorecard")
    assert (
        "The web (2 of 5). The next level is “Released features that people used”. "
        "Taking responsibility (3 of 5). The next level is “Led others to a result that is "
        "stated”. Shipping safely (4 of 5)."
    ) in form.text

    refused = form.press(
        "Hand it in", TYPED | {"levels.web": None}, recommendation="no", notes="Hm"
    )
    assert refused.status == 422 and "The web: Give a level" in refused.text
    for _ in range(2):
        page = refused.press("Hand it in", {"levels.web": "none"})
        assert "Your scorecard is in" in page.text
    second_tab = form.press("Hand it in", TYPED, recommendation="yes", notes="On reflection")

    assert second_tab.status == 409 and "On reflection" in second_tab.text
    (card,) = desk.ask(scorecards.all_about, id)
    assert (card.recommendation, card.notes) == ("no", "Hm")
    assert [one.level for one in card.levels] == [3, None, 3, 3, 3]


@pytest.mark.both_engines
def test_a_scorecard_comes_by_the_api_and_is_exported_and_erased_with_the_application(desk):
    _, token = join(desk, "Ivy First", IVY, Kind.INTERVIEWER)
    id = interviewed(desk)
    http, path = Visitor(desk.database).http, f"/api/v1/applications/{id}/scorecards"
    http.headers["Authorization"] = f"Bearer {token}"
    (interview,) = http.get(path).json()["open"]
    card = {"interview": interview, "levels": LEVELS, "recommendation": "yes", "notes": "Sharp."}

    for wrong in ({"web": 6}, {"web": True}, {"charm": 1}):
        assert http.post(path, json=card | {"levels": LEVELS | wrong}).status_code == 422
    assert http.post(path, json=card | {"recommendation": None}).status_code == 422
    assert http.post(path, json=card | {"interview": "another"}).status_code == 409
    assert http.post(path, json=card).json()["items"][0]["by"] == "Ivy First"

    archive = zipfile.ZipFile(io.BytesIO(desk.ask(export.export_application, id)))
    (record,) = json.loads(archive.read("data.json"))["applications"]
    assert [one["notes"] for one in record["scorecards"]] == ["Sharp."]
    desk.do(erasure.erase_application, id, by="Rita")
    assert desk.ask(lambda tx: tx.exec(select(Scorecard)).all()) == []
