"""A rubric change: its preview, its re-score, and the races that it can meet."""

import pytest

from shortlist.engine.errors import Stale
from shortlist.engine.prices import Price
from shortlist.hiring.privacy import erasure
from shortlist.hiring.reports import role as view
from shortlist.hiring.review import verdicts
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.support import people, providers
from tests.support.model import message


def preview(desk, **changes):
    fields = people.role(timing={"undo_window": "15m"}, **changes)
    return desk.ask(editing.preview, role_file.from_fields(fields))


def test_an_unchanged_file_or_a_change_outside_the_rubric_makes_no_version(desk):
    desk.apply()

    assert (desk.put_role().rubric_version, desk.put_role().changes) == (1, [])
    assert desk.put_role(title="Engineer").rubric_version == 1
    assert desk.put_role(title="Engineer", rubric={"invite_at": 19}).rubric_version == 2


@pytest.mark.long
def test_sixty_applications_at_the_worked_examples_prices_cost_56_cents(make_desk):
    desk = make_desk(model_prices={"claude-sonnet-5-6": Price(input=2, output=8)})
    for _ in range(60):
        desk.apply(settle=False)
    desk.settle()

    made = desk.put_role(sixth=True)
    assert desk.ask(view.role, "developer").rescore.remaining == 60
    desk.settle()

    progress = desk.ask(view.role, "developer").rescore
    assert (made.rescore_count, progress.remaining, round(progress.cost_usd, 2)) == (60, 0, 0.56)
    assert 0 < made.likely_cost_usd < made.max_cost_usd == progress.max_cost_usd
    assert progress.cost_usd <= made.max_cost_usd


def test_what_a_rescore_cost_stays_on_record_when_someone_is_erased(desk):
    id, _ = desk.apply(), desk.apply()
    desk.put_role(sixth=True)
    desk.settle()
    before = desk.ask(view.role, "developer")

    desk.do(erasure.erase_application, id, by="Rita")

    after = desk.ask(view.role, "developer")
    assert after.cost_usd == before.cost_usd > after.rescore.cost_usd == before.rescore.cost_usd > 0


def test_the_previewed_maximum_holds_when_every_reply_thinks_to_its_limit_and_fails(desk):
    id = desk.apply()
    made = desk.put_role(sixth=True)
    desk.check(id)

    def wasted(_):
        request = providers.model_server().requests[-1]
        sent = f"{request['system']}{request['messages'][0]['content']}".encode()
        return message("Not JSON.", tokens=(len(sent), request["max_tokens"]))

    desk.on_score = wasted
    desk.wait("10m")

    assert 0 < desk.ask(view.role, "developer").rescore.cost_usd <= made.max_cost_usd
    assert "preview" in desk.get(id).problem
    assert (desk.get(id).total, desk.get(id).rubric_version) == (15, 1)


def test_a_preview_changes_nothing_and_warns_that_18_of_25_is_not_18_of_30(desk):
    id = desk.apply()

    shown = preview(desk, sixth=True)

    assert shown.changes == ["Adds the criterion “Security”."]
    assert "18 of 25 is not 18 of 30" in shown.warnings[0]
    assert (desk.row(id).step, desk.ask(view.role, "developer").rubric_version) == (None, 1)


def test_new_thresholds_are_free_say_whose_route_changes_and_invite_nobody(desk):
    rises, stays = desk.apply(16), desk.apply(13)
    desk.asked.clear()

    made = desk.put_role(rubric={"invite_at": 16})
    desk.settle()

    assert (made.max_cost_usd, desk.asked) == (0, [])
    assert [(c.id, c.before, c.after) for c in made.route_changes] == [(rises, "review", "invite")]
    assert (desk.get(rises).stage, desk.get(rises).route) == ("review", "invite")
    assert desk.kinds(rises) == desk.kinds(stays) == ["receipt"]


def test_only_the_new_criterion_is_asked_for_and_decided_applications_keep_their_version(desk):
    waiting, invited = desk.apply(15), desk.apply(people.INVITE)
    desk.asked.clear()

    desk.put_role(sixth=True)
    desk.settle()

    assert desk.asked == [["security"]]
    now = desk.get(waiting)
    assert (now.rubric_version, now.total, now.out_of, now.stage) == (2, 18, 30, "review")
    assert [(s.rubric_version, s.total, s.out_of) for s in now.earlier_scores] == [(1, 15, 25)]
    assert desk.get(invited).rubric_version == 1


def test_a_first_score_in_flight_lands_on_the_new_version_and_is_not_paid_for_twice(desk):
    id = desk.apply(18, settle=False)
    desk.check(id)
    with desk.scoring(id):
        desk.put_role(sixth=True, rubric={"invite_at": 25})
    assert desk.get(id).total is None
    desk.settle()

    assert desk.asked == [list(people.CRITERIA), ["security"]]
    assert (desk.get(id).rubric_version, desk.get(id).total, desk.get(id).stage) == (
        2,
        21,
        "review",
    )


def test_two_changes_in_a_row_end_on_the_second(desk):
    id = desk.apply(15)
    desk.put_role(sixth=True)
    desk.check(id)
    with desk.scoring(id):
        desk.put_role(sixth=True, rubric={"invite_at": 25, "review_at": 20})
    desk.settle()

    assert (desk.get(id).rubric_version, desk.get(id).route) == (3, "decline")
    assert desk.asked.count(["security"]) == 1


def test_a_verdict_during_a_rescore_wins_and_keeps_the_version_that_was_seen(desk):
    id = desk.apply(15)
    desk.put_role(sixth=True)
    desk.check(id)
    with desk.scoring(id):
        desk.decide(id, "decline")

    assert (desk.get(id).stage, desk.get(id).rubric_version) == ("declining", 1)
    desk.do(verdicts.undo, id, by=desk.reviewer)
    desk.settle()
    assert (desk.get(id).stage, desk.get(id).rubric_version) == ("review", 2)


def test_a_verdict_on_a_total_that_has_since_been_replaced_is_stale(desk):
    seen = desk.get(desk.apply())
    desk.put_role(sixth=True)
    desk.settle()

    with pytest.raises(Stale):
        desk.do(
            verdicts.decide, seen.id, by=desk.reviewer, decision="invite", revision=seen.revision
        )


def test_a_rule_that_asks_for_a_protected_characteristic_draws_a_warning(desk):
    shown = preview(desk, rules=[{"key": "age", "question": "How old are you?", "at_most": 40}])

    assert "protected characteristic" in shown.warnings[0]


def test_each_version_reports_how_often_reviewers_went_against_its_routes(desk):
    desk.decide(desk.apply(people.DECLINE), "invite", total=13)
    desk.decide(desk.apply(people.DECLINE), "decline")
    desk.decide(desk.apply(people.REVIEW), "decline")
    desk.put_role(sixth=True, confirm_invites=True)
    desk.decide(desk.apply(people.INVITE), "decline")

    first, second = desk.ask(view.agreement, "developer")

    assert (first.verdicts, first.proposals, first.invited_against_route) == (3, 2, 1)
    assert (first.overrides, first.mean_override) == (1, 8)
    assert (second.verdicts, second.declined_against_route, second.overrides) == (1, 1, 0)
