"""A re-score's ceiling: near the likely cost, never passed, and raised by one action."""

from contextlib import ExitStack

import pytest
from typer.testing import CliRunner

from cli import roles
from shortlist.engine import reviewers
from shortlist.engine.errors import Refused
from shortlist.hiring.admin.recovery import retry_all
from shortlist.hiring.applications import rows
from shortlist.hiring.asking.role_lookups import figures
from shortlist.hiring.reports import role as view
from tests.support import providers
from tests.support.model import error, message
from tests.support.visitor import Visitor


def progress(desk):
    return desk.ask(view.role, "developer").rescore


def think_to_the_limit(desk, ids):
    """Every call is answered, at nearly the most that it can cost."""
    most = providers.model_server().requests[-1]["max_tokens"]
    levels = '{"security": {"lines": [7], "score": 3}}'
    desk.on_score = lambda _: message(levels, tokens=(1_000, most))
    for id in ids:
        desk.check(id)
        desk.score(id)
    desk.on_score = lambda _: None


@pytest.fixture
def stopped(desk):
    """Twenty applicants, whose re-score has reached its ceiling."""
    ids = [desk.apply(settle=False) for _ in range(20)]
    desk.settle()
    made = desk.put_role(sixth=True)
    think_to_the_limit(desk, ids)
    seen = progress(desk)
    assert (seen.done, seen.stopped, seen.remaining) == (18, 2, 0)
    assert seen.cost_usd <= seen.max_cost_usd == made.max_cost_usd
    return seen


def test_the_ceiling_for_eleven_is_three_times_the_likely_cost_and_four_calls(desk):
    ids = [desk.apply() for _ in range(11)]

    made = desk.put_role(sixth=True)
    for id in ids:
        desk.check(id)
    with ExitStack() as in_flight:
        for id in ids[:4]:
            in_flight.enter_context(desk.scoring(id))
    desk.settle()

    assert (made.likely_cost_usd, made.max_cost_usd) == (0.1089, 0.51)
    assert (progress(desk).done, progress(desk).cost_usd) == (11, 0.1089)


def test_a_cv_that_is_still_unread_does_not_inflate_the_ceiling(desk):
    desk.apply(settle=False)

    assert desk.put_role(sixth=True).max_cost_usd < 0.30


def test_the_page_says_that_the_ceiling_is_reached_and_one_press_goes_on(desk, stopped):
    page = Visitor(desk.database).sign_in(desk.reviewer).open("/app/roles/developer")
    told, _ = desk.ask(lambda tx: figures(tx, rows.role(tx, "developer")))
    assert "stopped at its ceiling, with 2 left to score" in page.text
    assert "failed" not in stopped.shortfall
    assert told["Left to score at the re-score’s ceiling"] == 2

    assert "more than you saw" in page.press("Allow", agreed="0.01").text
    after = page.press(f"Allow ${stopped.raise_by_usd:.2f} more")
    again = page.press("Allow")
    desk.settle()

    assert "Scoring goes on for 2 applicants" in after.text and "Nothing was changed" in again.text
    seen = progress(desk)
    assert (seen.done, seen.failed, seen.stopped) == (20, 0, 0)
    assert seen.max_cost_usd == round(stopped.max_cost_usd + stopped.raise_by_usd, 2)
    assert seen.cost_usd == pytest.approx(stopped.cost_usd + 2 * 0.0099)


def test_the_api_raises_the_ceiling_by_what_it_showed(desk, stopped):
    _, token = desk.do(reviewers.add, "Omar Other", "omar@example.com")
    api, path = Visitor(desk.database).http, "/api/v1/roles/developer"
    assert api.post(f"{path}/raise-ceiling").status_code == 401
    api.headers["Authorization"] = f"Bearer {token}"
    shown = api.get(path).json()["rescore"]["raise_by_usd"]

    answers = [api.post(f"{path}/raise-ceiling?agreed_usd={usd}") for usd in (0.01, shown, shown)]

    assert [answer.status_code for answer in answers] == [409, 202, 409]
    assert answers[1].json()["rescore"]["remaining"] == 2


def test_the_command_names_the_rise_and_asks_first(desk, stopped, monkeypatch):
    monkeypatch.setattr("cli.wiring.settings", lambda: desk.database.settings)
    with pytest.raises(Refused, match="role raise-ceiling developer"):
        roles._follow(desk.database, "developer")

    refused = CliRunner().invoke(roles.app, ["raise-ceiling", "developer"], input="n\n")
    assert "stopped at its ceiling" in refused.output and progress(desk).stopped == 2
    agreed = CliRunner().invoke(roles.app, ["raise-ceiling", "developer"], input="y\n")

    assert f"Allowed ${stopped.raise_by_usd:.2f} more. A worker scores 2" in agreed.output
    assert (progress(desk).stopped, progress(desk).remaining) == (0, 2)


def test_retrying_everything_does_not_pass_the_ceiling(desk, stopped):
    assert desk.do(retry_all, by="Rita").scores == 0


def test_a_rescore_that_an_outage_puts_back_stays_under_its_ceiling(desk):
    ids = [desk.apply() for _ in range(3)]
    desk.wait("1m")
    desk.on_score = lambda _: error(400)

    desk.put_role(sixth=True)
    desk.settle()

    assert [desk.row(id).paid_by_version for id in ids] == [2] * 3
