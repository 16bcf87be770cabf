import json

import pytest

from shortlist.cv.upload import Upload
from shortlist.engine.conversation.tools import definitions
from shortlist.engine.errors import Conflict, Invalid, Stale
from shortlist.hiring.asking import questions, search, tools
from tests.hiring.asking.script import at_place, listed, on_open, refusal, say, shown, told, use
from tests.support import people


def apply_in_turn(desk, totals):
    ids = []
    for total in totals:
        ids.append(desk.apply(total, settle=False))
        desk.outage("1m")
    desk.settle()
    return ids


def test_the_second_one_is_the_second_in_view_after_paging_and_after_refining(desk, talk):
    ids = apply_in_turn(desk, [12] * 8 + [13, 14, 17, 15])

    assert shown(talk.ask("Who is waiting?", use("search", stages=["review"]))) == ids[:8]
    assert shown(talk.ask("Open the second one", at_place(2, "open"))) == [ids[1]]
    more = talk.ask("More", use("next_page"))
    assert (shown(more), more.cards[0].notes) == (ids[8:], ["Showing 9 to 12 of 12."])
    assert shown(talk.ask("Open the second one", at_place(2, "open"))) == [ids[9]]

    better = use("search", refine=True, min_total=14, order="highest_total")
    refined = talk.ask("Only 14 and up, best first", better)
    assert refined.cards[0].title == "To review · total 14 or more · highest total first"
    assert shown(refined) == [ids[10], ids[11], ids[9]]
    talk.ask("Open the second one", at_place(2, "open"))
    talk.ask("Invite her", on_open("propose_verdict", decision="invite"))
    talk.confirm()

    assert [id for id in ids if desk.get(id).stage != "review"] == [ids[11]]


def test_a_ref_from_a_replaced_list_is_refused_even_if_its_applicant_is_open(desk, talk):
    apply_in_turn(desk, [12, 13, 14])
    talk.ask("Who is waiting?", use("search"), use("open", ref=2))
    talk.ask("Newest first", use("search", order="newest"))

    talk.ask("Invite the second one", use("propose_verdict", ref=2, decision="invite"))

    assert "replaced. Search again" in refusal(talk.last)
    assert talk.read().proposal is None


def test_the_open_applicant_stays_open_through_a_search_that_leaves_her_out(desk, talk):
    ids = apply_in_turn(desk, [12, 17])
    talk.ask("Open the first", use("search"), at_place(1, "open"))
    talk.ask("Anyone better?", use("search", min_total=15))

    talk.ask("Decline her, then", on_open("propose_verdict", decision="decline"))

    assert talk.read().proposal.applicant.id == ids[0]


@pytest.mark.parametrize("field", ["ref", "id"])
def test_an_id_that_the_model_makes_up_does_nothing_even_if_it_is_real(desk, talk, field):
    id = desk.apply()

    talk.ask(
        "Invite someone", use("search"), use("propose_verdict", decision="invite", **{field: id})
    )

    assert "ref: " in refusal(talk.last)
    assert (talk.read().proposal, desk.get(id).verdicts) == (None, [])


def test_a_ref_out_of_range_and_a_tool_that_does_not_exist_are_errors(desk, talk):
    desk.apply()
    for wrong in (0, -1, 2, 10**30):
        talk.ask("Open it", use("open", ref=wrong))
        assert "Search again" in refusal(talk.last)
    talk.ask("Go on", use("confirm", turn=1))
    assert "no such tool" in refusal(talk.last)


def test_no_tool_has_a_field_for_an_id_a_name_or_a_cursor():
    fields = {name for tool in tools.TOOLS.values() for name in tool.model_fields}

    assert not {part for name in fields for part in name.split("_")} & {"id", "name", "cursor"}
    assert not any(d.input_schema["additionalProperties"] for d in definitions(tools.TOOLS))


def test_the_next_page_on_another_day_is_the_search_again(desk, talk):
    ids = apply_in_turn(desk, [12] * 9)
    talk.ask("Who is waiting?", use("search", stages=["review"]))
    desk.decide(ids[0], "decline")
    desk.outage("1d")

    again = talk.ask("More", use("next_page"))

    assert shown(again) == ids[1:]
    assert "the search ran again" in again.cards[0].notes[0]
    talk.ask("More", use("next_page"))
    assert "no next page" in refusal(talk.last)


def test_totals_of_two_rubric_versions_are_never_ranked_or_compared(desk, talk):
    old, new, other = apply_in_turn(desk, [17, 13, 12])
    desk.decide(old, "decline")
    desk.put_role(sixth=True, rubric={"invite_at": 22})
    desk.settle()

    ranked = talk.ask("Who is best?", use("search", order="highest_total"))
    assert shown(ranked) == [new, other]
    assert "Left out: 1 applicant with no score" in ranked.cards[0].notes[0]
    assert shown(talk.ask("And before?", use("search", rubric_version=1))) == [old]

    talk.ask("Everyone", use("search", order="newest"))
    assert [row["total"][:8] for row in listed(talk.last)] == ["15 of 30", "16 of 30", "withheld"]
    refs = [row["ref"] for row in listed(talk.last)]
    assert talk.ask("Compare them all", use("compare", refs=refs)).cards == []
    assert "Only one rubric version" in refusal(talk.last)
    table = talk.ask("Just two", use("compare", refs=refs[:2])).cards[0].table
    assert (table[0][1], table[-1]) == (desk.get(other).name, ["Total, of 30", "15", "16"])


def test_a_search_by_criterion_or_by_words_finds_only_those_who_fit(desk, talk):
    plain = desk.apply(12)
    strong = desk.apply(cv=_cv(17, "Ran Kubernetes for 40 services"))

    strongly = use("search", scores=[{"criterion": "data", "at_least": 3}], best_at="data")
    [row] = talk.ask("Strong at data?", strongly).cards[0].rows
    assert (row.id, row.level, row.quote) == (strong, "Data: 3 of 5", "Skill data is at level 3")
    assert shown(talk.ask("Weak ones", use("search", max_total=12))) == [plain]
    found = talk.ask("Who knows kubernetes?", use("search", cv_words=["kubernetes"]))
    assert [(r.id, r.quote) for r in found.cards[0].rows] == [
        (strong, "Ran Kubernetes for 40 services")
    ]
    talk.ask("Good at cooking?", use("search", best_at="cooking"))
    assert "are python, web, data" in refusal(talk.last)


def test_a_search_for_words_that_stops_short_says_so(desk, talk, monkeypatch):
    monkeypatch.setattr(search, "MOST_CVS_MASKED", 1)
    first, _ = apply_in_turn(desk, [12, 12])

    found = talk.ask("Who knows Python?", use("search", cv_words=["python"]))

    assert shown(found) == [first] and "more may fit" in told(talk.last)["notes"][0]


def test_a_rubric_change_is_previewed_with_its_price_and_is_not_made(desk, talk):
    id = desk.apply(16)

    lower = talk.ask("What if 16 were enough?", use("preview_rubric", invite_at=16))
    assert lower.cards[0].table[1] == [desk.get(id).name, "Your call", "Proposed invite"]
    assert told(talk.last)["routes_known_to_change"] == {"review to invite": 1}
    talk.ask("Add security?", use("preview_rubric", add=["Security"]))
    assert "1 applicant would be screened again, for about $0.01" in json.dumps(told(talk.last))
    talk.ask("And 99?", use("preview_rubric", invite_at=99))
    assert "the highest total is 25" in refusal(talk.last)

    assert (desk.get(id).rubric_version, desk.get(id).route) == (1, "review")


def test_the_roles_figures_are_those_of_its_report(desk, talk):
    apply_in_turn(desk, [people.INVITE, people.REVIEW, people.REVIEW])

    talk.ask("How is it going?", use("figures"))

    figures = told(talk.last)
    assert (figures["Applied"], figures["Invited"], figures["Now at “To review”"]) == (3, 1, 2)


def test_neither_the_state_nor_the_request_grows_with_the_conversation(desk, talk, monkeypatch):
    monkeypatch.setattr(questions, "TURNS_KEPT", 10)
    apply_in_turn(desk, [12, 13])
    sizes = []
    for _ in range(16):
        talk.ask("Who is waiting?", use("search"), say("A long answer. " * 500))
        sizes.append(len(json.dumps(talk.last["messages"])))

    assert max(sizes[8:]) - min(sizes[8:]) < 20 and max(sizes) < 12_000
    assert [turn.number for turn in talk.read().turns] == list(range(7, 17))
    assert len(desk.ask(questions.owned, talk.id, desk.reviewer).focus.live) == 2


def test_a_question_from_an_outdated_page_or_during_another_is_refused(desk, talk):
    talk.put("Who is waiting?")
    with pytest.raises(Conflict, match="still being answered"):
        talk.put("Hello?")
    talk.work()

    with pytest.raises(Stale):
        desk.do(questions.ask, talk.id, "Invite the second one", by=desk.reviewer, after=0)
    for bad in (" ", "x" * 1001, "a\0b"):
        with pytest.raises(Invalid):
            talk.put(bad)
    assert len(talk.read().turns) == 1


def _cv(total, *lines):
    return Upload("cv.txt", people.cv(total, *lines))
