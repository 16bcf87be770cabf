"""What an operator reads in Temporal: the reasons, as well as the order."""

import json

import pytest
from temporalio.api.sdk.v1 import WorkflowMetadata

from shortlist.hiring.scoring import screening
from tests.support import people
from tests.support.temporal import run
from tests.support.waiting import until

pytestmark = pytest.mark.long


def results(site, application):
    """Each finished step's summary, with what it answered."""
    events = site.temporal.history(application["workflow_id"]).events
    by_id = {event.event_id: event for event in events}
    return [
        (
            json.loads(by_id[done.scheduled_event_id].user_metadata.summary.data),
            json.loads(done.result.payloads[0].data or "null"),
        )
        for done in (event.activity_task_completed_event_attributes for event in events)
        if done.scheduled_event_id
    ]


def details(site, application):
    handle = site.temporal.client.get_workflow_handle(application["workflow_id"])
    asked = handle.query("__temporal_workflow_metadata", result_type=WorkflowMetadata)
    return run(asked).current_details


def test_each_step_says_what_it_found_and_the_run_what_it_waits_for(site):
    put_off = iter(["450 Later"])
    site.mailbox.on_rcpt = lambda _: next(put_off, None)

    invited = site.at(site.apply(people.INVITE), "invited")

    waiting = until(lambda: "Waits for a booking" in (said := details(site, invited)) and said)
    assert invited["next_deadline"][:19].replace("T", " ") in waiting
    steps = results(site, invited)
    routed = dict(steps)["Score the CV"]
    assert (routed["total"], routed["route"]) == (invited["total"], "invite")
    assert routed["rubric_version"] == 1
    assert [result["found"] for step, result in steps if step == "Send the receipt"] == [
        "The receipt is to be tried again. The mail server put off the address (450).",
        "The receipt is sent.",
    ]


def test_one_hire_is_one_run_and_find_lists_every_run(site):
    site.book(id := site.apply(people.INVITE))
    workflow_id = site.at(id, "booked")["workflow_id"]
    site.decide(id, "hire")
    until(lambda: site.temporal.has_ended(workflow_id))
    assert len(site.temporal.runs(workflow_id)) == 1

    site.act(id, "reopen")
    until(lambda: len(site.temporal.runs(workflow_id)) == 2)

    (found,) = json.loads(site.command("find", site.get(id)["email"], "--json").stdout)
    assert {one["run_id"] for one in found["runs"]} == {
        one.run_id for one in site.temporal.runs(workflow_id)
    }


def test_a_check_that_keeps_failing_holds_back_no_mail(site, monkeypatch):
    site.put_role(timing={"answer_within": "3s"})
    with monkeypatch.context() as broken:
        broken.setattr(screening, "check", lambda *_: 1 / 0)
        id = site.apply()

        site.mail(id, "delay")

        assert (site.get(id)["stage"], site.kinds(id)) == ("screening", ["receipt", "delay"])
    assert site.at(id, "review")["total"] == 15
