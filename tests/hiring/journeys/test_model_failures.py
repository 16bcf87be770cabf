"""Each way in which the model's service can fail. None of them is ever a score."""

import json
import time

import pytest

from tests.support import people
from tests.support.model import Reply, error, message
from tests.support.site import ok
from tests.support.waiting import until

pytestmark = pytest.mark.long


def levels(**changes):
    fine = {key: {"lines": [2], "score": 5} for key in people.CRITERIA}
    return json.dumps({key: level for key, level in (fine | changes).items() if level})


PASSING = {
    **{status: error(status) for status in (408, 409, 429, 500, 502, 503, 504, 529)},
    "hangs up": None,
    "a proxy's page": Reply("<html>Bad gateway</html>"),
    "not JSON": message("Five out of five!"),
    "no text": message(content=[{"type": "redacted_thinking", "data": "x"}]),
    "line out of range": message(levels(web={"lines": [999], "score": 5})),
    "line zero": message(levels(web={"lines": [0], "score": 5})),
    "missing criterion": message(levels(web=None)),
    "level with no line": message(levels(web={"lines": [], "score": 5})),
    "level too high": message(levels(web={"lines": [1], "score": 6})),
    "cut off": message(levels(), "max_tokens"),
    "schema not enforced": message(levels(), "schema_enforcement_failed"),
}
PERMANENT = {
    **{status: error(status) for status in (400, 413, 422)},
    "refusal": message(levels(), "refusal"),
    "too long": message(levels(), "model_context_window_exceeded"),
}
FAULTS = {
    **{status: error(status) for status in (401, 402, 403, 404)},
    "no credit": error(400, "Your credit balance is too low."),
    "own limit": error(400, "You have reached your specified API usage limits."),
    "tier cap": error(429, code="enforced_spend_limit_reached"),
    "contract cap": error(429, code="contract_spend_limit_reached"),
}


def fail_first_calls(site, replies):
    """One applicant for each reply, which answers that applicant's first call."""
    usual, calls = site.model.answer, {str(case): [] for case in replies}
    by_name = {str(case): reply for case, reply in replies.items()}

    def answer(request):
        case = request["messages"][0]["content"].rpartition("Case ")[2]
        calls[case].append(request)
        return by_name[case] if len(calls[case]) == 1 else usual(request)

    site.model.answer = answer
    return {case: site.apply(cv=people.cv(15, f"Case {case}")) for case in calls}, calls


def test_a_passing_failure_or_an_invalid_reply_is_tried_again(site):
    ids, calls = fail_first_calls(site, PASSING)

    # Each failed probe doubles the pause, and this many in a row would take minutes.
    def have_all_been_called():
        ok(site.api.post("/resume"))
        return all(calls.values())

    until(have_all_been_called, pause=0.5)
    outcomes = {
        case: (site.at(id, "review")["total"], len(calls[case])) for case, id in ids.items()
    }

    assert outcomes == dict.fromkeys(ids, (15, 2))
    first, second = calls["cut off"]
    assert second["max_tokens"] > first["max_tokens"]
    assert site.get(ids["not JSON"])["tokens_in"] == 2 * 3700


def test_a_permanent_failure_waits_for_a_person_who_can_retry_it(site):
    ids, calls = fail_first_calls(site, PERMANENT)

    for case, id in ids.items():
        waiting = site.at(id, "review")
        assert (waiting["total"], waiting["route"], len(calls[case])) == (None, "review", 1), case
        assert waiting["flags"] == ["scoring_failed"] and waiting["problem"]
        site.act(id, "retry")
    for id in ids.values():
        assert site.until(id, lambda a: a["total"] == 15)["flags"] == []


def test_a_model_that_does_not_answer_in_time_is_tried_again(make_site):
    site = make_site(model_timeout="2s")
    site.put_role()
    site.start_worker()
    site.model.script.append(lambda _: until(lambda: len(site.model.requests) > 1) and None)

    assert site.at(site.apply(15), "review")["total"] == 15


def test_retry_after_is_obeyed(site):
    usual, called = site.model.answer, []

    def limited_once(request):
        called.append(time.monotonic())
        return error(429, headers={"retry-after": "3"}) if len(called) == 1 else usual(request)

    site.model.answer = limited_once
    site.at(site.apply(), "review")

    assert called[1] - called[0] >= 3


def test_tries_are_bounded_for_each_step_and_across_the_run(make_site):
    site = make_site(model_tries=2)
    site.put_role()
    site.start_worker()
    site.model.answer = error(500)
    assert "used up" in site.at(site.apply(), "review")["problem"]
    assert len(site.model.requests) == 2

    site.change_settings(model_tries=50, retry_budget=3)
    site.mailbox.on_data = lambda _: "451 Later"
    spent = site.at(site.apply(), "review")

    assert spent["flags"] == ["scoring_failed"] and spent["mails"][0]["status"] == "failed"
    assert len(site.model.requests) - 2 < 3


def test_each_fault_of_the_installation_holds_work_until_one_resume(make_site, caplog):
    site = make_site(model_concurrency=1, model_tries=1)
    site.put_role()
    site.start_worker()
    site.model.gate.clear()
    usual, ids = site.model.answer, [site.apply() for _ in range(4)]

    for told, (case, reply) in enumerate(FAULTS.items(), start=1):
        site.model.answer = reply
        site.model.gate.set()
        ok(site.api.post("/resume"))
        until(lambda told=told: len(site.mailbox.of(kind="fault")) == told, what=lambda c=case: c)
        assert len(site.model.requests) == told, case
        assert len(ok(site.api.get("/status"))["faults"]) == 1
        assert caplog.text.count("Work is paused") == told

    assert {site.get(id)["stage"] for id in ids} == {"screening"}
    site.model.answer = usual
    assert "Resumed 4" in site.command("resume").stdout
    assert [site.at(id, "review")["total"] for id in ids] == [15] * 4


def test_the_promise_is_kept_while_scoring_is_held(site):
    site.put_role(timing={"answer_within": "2s"})
    site.model.gate.clear()

    id = site.apply(people.INVITE)

    assert "not been able to decide" in site.mail(id, "delay").text
    site.model.gate.set()
    site.at(id, "invited")
    assert site.kinds(id) == ["receipt", "delay", "invite"]


def test_a_backlog_of_scoring_delays_no_mail_verdict_or_booking(site):
    waiting, invited = site.apply(people.DECLINE), site.apply(people.INVITE)
    site.at(waiting, "review"), site.at(invited, "invited")
    site.model.gate.clear()
    backlog = [site.apply() for _ in range(25)]

    site.decide(waiting, "decline")
    site.book(invited)

    site.mail(waiting, "decline"), site.mail(invited, "confirmation")
    for id in backlog:
        site.mail(id, "receipt")
    assert {site.get(id)["total"] for id in backlog} == {None}


def test_a_roles_spending_cap_is_never_passed_and_raising_it_resumes(site):
    site.put_role(spend_cap_usd=0.07)
    ids = [site.apply() for _ in range(8)]

    (fault,) = until(lambda: ok(site.api.get("/status"))["faults"])

    assert "spending cap" in fault["reason"]
    assert 0 < until(lambda: ok(site.api.get("/roles/developer"))["cost_usd"]) <= 0.07
    site.put_role(spend_cap_usd=5)
    assert [site.at(id, "review")["total"] for id in ids] == [15] * 8
