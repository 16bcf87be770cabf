"""Workers that are killed, a Temporal that is down, and workflows that are lost."""

import os
import signal
from collections import Counter

import pytest

from tests.support import people
from tests.support.site import is_settled, ok, statuses
from tests.support.temporal import run
from tests.support.waiting import until

pytestmark = [pytest.mark.long, pytest.mark.ci]


def test_a_worker_killed_during_the_invites_sends_none_twice(make_site):
    site = make_site()
    site.put_role()
    ids = [site.apply(people.INVITE) for _ in range(12)]
    worker, in_doubt = site.spawn_worker(), []

    def kill_just_after_taking_the_fifth(mail):
        if mail.kind == "invite" and len(site.mailbox.of(kind="invite")) == 4 and not in_doubt:
            in_doubt.append(mail.to)
            worker.kill()
            worker.wait()

    site.mailbox.on_data = kill_just_after_taking_the_fifth
    until(lambda: worker.poll() is not None, 90)
    site.start_worker()

    everyone = [site.at(id, "invited") for id in ids]
    invites = Counter(mail.to for mail in site.mailbox.of(kind="invite"))
    assert max(invites.values()) == 1
    outcome = {a["email"]: statuses(a, "invite") for a in everyone}
    assert outcome[in_doubt[0]] == ["unknown"]
    for email, found in outcome.items():
        assert found == ["unknown"] or (found == ["sent"] and invites[email] == 1)
    assert all(a["next_deadline"] for a in everyone)


def test_a_frozen_worker_that_wakes_late_sends_nothing_twice(make_site):
    site = make_site(smtp_timeout="2s")
    site.put_role()
    id = site.apply(people.INVITE)
    frozen, froze = site.spawn_worker(), []

    def freeze_before_the_invites_claim(address):
        if site.mailbox.received and not froze:
            froze.append(os.kill(frozen.pid, signal.SIGSTOP))

    site.mailbox.on_rcpt = freeze_before_the_invites_claim
    until(lambda: froze, 90)
    site.start_worker()
    site.until(id, lambda a: statuses(a, "invite") == ["sent"], 90)

    os.kill(frozen.pid, signal.SIGCONT)
    frozen.terminate()
    frozen.wait(60)

    assert site.kinds(id) == ["receipt", "invite"]


def test_what_was_accepted_while_temporal_was_down_takes_effect(make_site, own_temporal):
    site = make_site(own_temporal)
    site.put_role()
    site.start_worker()
    waiting, invited = site.apply(people.DECLINE), site.apply(people.INVITE)
    site.at(waiting, "review"), site.at(invited, "invited")

    own_temporal.kill()
    new = site.apply(people.INVITE)
    site.decide(waiting, "decline")
    site.book(invited)
    assert site.outsider.get("/healthz").status_code == 200
    assert ok(site.api.get("/status"))["undelivered_events"] == 3
    own_temporal.start()

    for id, kind in [(new, "invite"), (waiting, "decline"), (invited, "confirmation")]:
        site.until(id, lambda a, kind=kind: statuses(a, kind) == ["sent"], 90)
        assert site.kinds(id).count(kind) == 1


def test_a_terminated_workflow_is_started_again_and_repeats_no_mail(make_site):
    site = make_site(watch_every="1s")
    site.put_role(timing={"remind_after": "5s", "lapse_after": "6s"})
    site.start_worker()
    id = site.apply(people.INVITE)
    workflow_id = site.at(id, "invited")["workflow_id"]

    run(site.temporal.client.get_workflow_handle(workflow_id).terminate())

    site.at(id, "lapsed")
    assert site.kinds(id) == ["receipt", "invite", "reminder", "lapse"]
    events = ok(site.api.get(f"/applications/{id}/timeline"))["events"]
    assert [event["kind"] for event in events].count("restarted") == 1


def test_a_worker_killed_half_way_through_a_rescore_finishes_it_and_uses_no_budget(make_site):
    site = make_site(model_tries=1)
    site.put_role()
    site.start_worker()
    ids = [site.apply() for _ in range(8)]
    for id in ids:
        site.at(id, "review")
    site.stop_worker()

    def kill_the_worker(request):
        site.kill_worker()

    site.model.script.extend([*[site.model.answer] * 3, kill_the_worker])
    site.put_role(sixth=True)
    worker = site.spawn_worker()
    until(lambda: worker.poll() is not None, 90)
    site.start_worker()

    for id in ids:
        rescored = site.until(id, lambda a: a["rubric_version"] == 2 and is_settled(a), 60)
        assert (rescored["total"], rescored["stage"]) == (18, "review")
