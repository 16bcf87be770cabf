"""Whole roles on real parts: the case that Shortlist is built for, and a hire."""

from collections import Counter
from datetime import UTC, datetime

import pytest
from temporalio.client import Schedule, ScheduleActionStartWorkflow

from server.worker import schedules
from shortlist.engine import installation
from shortlist.hiring.admin import subjects
from shortlist.hiring.roles import role_file
from tests.support import people
from tests.support.site import is_settled, ok
from tests.support.temporal import run
from tests.support.waiting import until

ANSWERS = ("invite", "decline", "delay", "expiry")


@pytest.mark.long
def test_150_applicants_a_sixth_criterion_and_a_killed_worker(make_site):
    site = make_site(model_concurrency=8)
    timing = {"answer_within": "5m"}
    site.put_role(timing=timing)
    worker = site.spawn_worker()

    def apply(numbers):
        for n in numbers:
            site.apply(5 + n % 18, answers={"years": 1 if n % 25 == 24 else 5})

    def everyone_when(holds):
        return until(lambda: all(map(holds, found := site.everyone())) and found, 300, pause=4)

    apply(range(62))  # Two fail a rule, so 60 are scored.
    first = everyone_when(lambda a: a["route"])
    assert sum(a["total"] is not None for a in first) == 60
    for one in [a for a in first if a["route"] == "decline"][:5]:
        site.decide(one["id"], "decline")
    decided = {a["id"] for a in site.everyone() if a["stage"] != "review"}

    changed = {"timing": timing, "sixth": True, "rubric": {"invite_at": 22, "review_at": 14}}
    preview = ok(site.api.put("/roles/developer?dry_run=true", json=people.role(**changed)))
    site.put_role(**changed)
    apply(range(62, 150))
    waiting = [
        a
        for a in everyone_when(lambda a: a["route"] and not a["rescoring"])
        if a["stage"] == "review"
    ]

    kill_at = len(site.mailbox.of(kind="invite")) + 11

    def kill_during_the_invites(mail):
        if mail.kind == "invite" and len(site.mailbox.of(kind="invite")) == kill_at:
            worker.kill()

    site.mailbox.on_data = kill_during_the_invites
    for one in waiting:
        site.decide(one["id"], "decline" if one["route"] == "decline" else "invite")
    until(lambda: worker.poll() is not None, 120)
    site.spawn_worker()
    everyone = everyone_when(lambda a: a["stage"] in ("invited", "declined") and is_settled(a))

    assert len(everyone) == 150
    assert set(Counter((m.to, m.kind) for m in site.mailbox.received).values()) == {1}
    rescore = ok(site.api.get("/roles/developer"))["rescore"]
    assert rescore["count"] == preview["rescore_count"] > 0
    assert 0 < rescore["cost_usd"] <= preview["max_cost_usd"]
    for one in everyone:
        if one["total"] is not None:
            expected = (1, 25) if one["id"] in decided else (2, 30)
            assert (one["rubric_version"], one["out_of"]) == expected
        if one["id"] in decided:
            assert one["earlier_scores"] == []
        if site.mailbox.of(one["email"], "decline"):
            assert [(v["decision"], v["by"]) for v in one["verdicts"]] == [
                ("decline", "Rita Reviewer")
            ]
        # An answer whose fate the kill hid is shown as unknown. All others really arrived in time.
        heard = [m.at for m in site.mailbox.of(one["email"]) if m.kind in ANSWERS]
        in_doubt = [m for m in one["mails"] if m["kind"] in ANSWERS and m["status"] == "unknown"]
        assert in_doubt or min(heard) <= datetime.fromisoformat(one["promised_at"])


@pytest.mark.long
def test_from_the_first_application_to_a_hire_nobody_is_left_owed_an_answer(site):
    hired, runner_up, silent = (site.apply(people.INVITE) for _ in range(3))
    waiting, declined, withdrew = site.apply(), site.apply(people.DECLINE), site.apply()
    site.book(hired, "2020-01-06T10:00:00Z")
    site.book(runner_up, "2020-01-06T11:00:00Z")
    site.at(declined, "review"), site.at(withdrew, "review"), site.at(waiting, "review")
    site.decide(declined, "decline")
    site.act(withdrew, "withdraw")
    site.at(silent, "invited")
    site.decide(hired, "hire")

    owed = ok(site.api.post("/roles/developer/fill?dry_run=true"))["items"]
    assert {a["id"] for a in owed} == {runner_up, silent, waiting}
    ok(site.api.post("/roles/developer/fill", json={"items": owed}))

    for one in owed:
        assert site.at(one["id"], "declined")["verdicts"][-1]["by"] == "Rita Reviewer"
        assert "It has now been filled" in site.mail(one["id"], "decline").text
    assert ok(site.api.post("/roles/developer/fill?dry_run=true"))["items"] == []
    role = ok(site.api.get("/roles/developer"))
    assert role["stages"] == {"hired": 1, "declined": 4, "withdrawn": 1}
    assert role["retention"]["erase_at"] and site.post_application().status_code == 409


def test_a_roles_schedule_follows_its_review_times_and_sends_the_digest(site):
    site.at(site.apply(name="Wanda Waiting"), "review")
    site.put_role(timezone="Asia/Kolkata", timing={"review_times": ["08:15"]})
    with site.database.read() as tx:
        schedule_id = subjects.schedule_id(installation.row(tx).name, "developer")
    handle = site.temporal.client.get_schedule_handle(schedule_id)

    def coming():
        return {f"{at:%H:%M}" for at in run(handle.describe()).info.next_action_times}

    until(lambda: coming() == {"02:45"})
    run(handle.trigger())

    (digest,) = until(lambda: site.mailbox.of(people.REVIEWER[1], "digest"))
    assert "Wanda Waiting" in digest.text


def test_review_times_keep_their_local_time_across_a_clock_change(temporal):
    role = role_file.from_fields(people.role(timing={"review_times": ["09:00"]}))
    spec = schedules.spec_of(subjects.digest_times("", role))
    spec.start_at = datetime(2037, 3, 28, tzinfo=UTC)  # The clocks go forward on the 29th.
    action = ScheduleActionStartWorkflow("digest", id="unused", task_queue="unused")

    handle = run(
        temporal.client.create_schedule("clock-change", Schedule(action=action, spec=spec))
    )

    times = run(handle.describe()).info.next_action_times
    assert [f"{at:%d %H:%M}" for at in times[:2]] == ["28 09:00", "29 08:00"]
