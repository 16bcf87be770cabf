"""The model's turns go back as they came. Only what the reviewer is shown is cleaned."""

import pytest

from shortlist.hiring.review.timeline import timeline
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.hiring.asking.script import say, shown, use
from tests.support import people

MADE_UP = "5f0c1e9a7b3d42c8e6a1"


def test_a_criterion_whose_key_looks_like_an_id_can_be_searched_by(desk, talk):
    sales = {"key": "b2b_sales_experience", "title": "Sales", "keywords": ["sales"]}
    criteria = [*people.role()["rubric"]["criteria"], sales]
    desk.put_role(rubric={"criteria": criteria})
    id = desk.apply()

    turn = talk.ask("Who sells best?", use("search", best_at="b2b_sales_experience"))

    assert shown(turn) == [id] and "best at Sales" in turn.cards[0].title


@pytest.mark.both_engines
def test_a_turn_goes_back_whole_while_its_answer_and_its_note_are_cleaned(desk, talk):
    id, written = desk.apply(), f"Keen\0on\t{MADE_UP}"
    search = use("search")
    search.body["content"].insert(1, {"type": "text", "text": written})

    turn = talk.ask("Who is there?", search, use("open", **{"r\0f": written}), say(written))

    assert talk.last["messages"][1]["content"] == search.body["content"]
    assert talk.last["messages"][3]["content"][1]["input"] == {"r\0f": written}
    assert turn.answer == "Keen on [id]"
    talk.ask("Note that", use("propose_note", ref=1, note=written))
    talk.confirm()
    assert desk.ask(timeline, id).events[-1].detail == "Keen on [id]"


def test_a_reply_with_half_a_character_is_asked_for_again(desk, talk):
    turn = talk.ask("Who is there?", use("search", cv_words=["\ud83d"]), say("Nobody."))

    assert (turn.answer, turn.steps) == ("Nobody.", 1)


def test_a_rubric_can_be_previewed_for_a_stored_role_whose_promise_outlasts_its_expiry(desk, talk):
    stored = role_file.as_stored(people.role(timing={"answer_within": "15d"}))
    desk.do(editing.apply, stored, by="Rita Reviewer")

    turn = talk.ask("What if 16 were enough?", use("preview_rubric", invite_at=16))

    assert [card.title for card in turn.cards] == ["If the rubric were changed"]
