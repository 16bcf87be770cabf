"""On a real worker and Temporal server, through the routes, the command and a browser."""

import json
import re
import threading
from base64 import b64decode

import pytest
from playwright.sync_api import expect
from temporalio.worker import Replayer
from typer.testing import CliRunner

from activities.engine.erasure import unless_gone
from cli.main import app
from server.temporal import CONVERTER
from shortlist.engine import installation, reviewers
from tests.hiring.asking.script import at_place, on_open, say, use
from tests.support import browser, people
from tests.support.model import score_as_the_cv_says
from tests.support.site import ok
from tests.support.temporal import run
from tests.support.waiting import until
from workflows.engine.conversation import ConversationWorkflow

pytestmark = pytest.mark.long

STRONG_AT_DATA = {"stages": ["review"], "scores": [{"criterion": "data", "at_least": 3}]}


def begin(site, question):
    return ok(site.api.post("/roles/developer/conversations", json={"question": question}))["id"]


def read(site, id):
    return ok(site.api.get(f"/conversations/{id}"))


def answered(site, id):
    return until(lambda: not (now := read(site, id))["is_working"] and now, 90)


def payloads(history):
    found = re.findall(r'"data": "([^"]*)"', history.to_json())
    return " ".join(b64decode(one).decode(errors="replace") for one in found)


def test_a_reviewer_goes_from_a_question_to_a_confirmed_invite_on_a_phone_with_no_scripts(
    site, script, chromium
):
    people_and_totals = {"Tom Okafor": 12, "Priya Shah": 16, "Mei Lindqvist": 17}
    ids = [site.apply(total, name=name) for name, total in people_and_totals.items()]
    _, priya, _ = (site.at(id, "review") for id in ids)
    script.replies += [
        use("search", **STRONG_AT_DATA, order="highest_total"),
        say("Two are, and [#1] has the higher total. <b>Bold</b>"),
        at_place(2, "open"),
        say("Here she is."),
        on_open("propose_verdict", decision="invite"),
    ]
    tab = browser.new_tab(chromium, site.url, browser.PHONE, java_script_enabled=False)
    browser.sign_in(tab, site.database, site.reviewer).get_by_role("link", name="Ask").click()

    for question, then in (
        ("Who is waiting with strong database work?", "Mei Lindqvist has the higher total. <b>"),
        ("Open the second one", "Here she is."),
        ("Invite her", "Invite Priya Shah?"),
    ):
        tab.get_by_label("question").fill(question)
        tab.keyboard.press("Enter")
        expect(tab.locator("main")).to_contain_text(then)
    assert site.get(priya["id"])["verdicts"] == []
    browser.press(tab, "Confirm invite")

    expect(tab.locator("main")).to_contain_text("Confirmed by Rita Reviewer.")
    expect(tab.locator("main")).to_contain_text("This conversation has cost $0.03.")
    assert site.at(priya["id"], "invited")["verdicts"][0]["by"] == "Rita Reviewer"
    assert [site.kinds(id) for id in ids] == [["receipt"], ["receipt", "invite"], ["receipt"]]
    conversation = re.search(r"/ask/(\w+)", tab.url)[1]
    sent = json.dumps(site.model.requests)
    assert not any(id in sent for id in [*ids, conversation, site.reviewer.id])
    assert not re.search("Okafor|Priya|Lindqvist|Rita|@example", sent)


def test_a_worker_killed_in_the_middle_of_a_turn_resumes_and_repeats_nothing(make_site, script):
    site = make_site()
    site.put_role()
    site.spawn_worker()
    id = site.at(site.apply(name="Priya Shah"), "review")["id"]
    killed = threading.Event()
    script.replies += [
        use("search", cv_words=["python"]),
        lambda _: killed.wait(120) and None,
        at_place(1, "propose_verdict", decision="invite", note="MARKER"),
    ]
    conversation = begin(site, "Invite Priya if her CV has MARKER Python")
    until(lambda: len(script.requests) == 2)

    site.kill_worker()
    killed.set()
    site.start_worker()

    now = answered(site, conversation)
    [turn] = now["turns"]
    assert script.requests[2] == script.requests[1] and len(turn["cards"]) == 1
    assert turn["cost_is_a_bound"] and turn["cost_usd"] > 2 * 0.005 + 0.04
    assert now["proposal"]["applicant"]["id"] == id

    confirm = f"/conversations/{conversation}/turns/1/confirm"
    with site.database.write() as tx:
        _, token = reviewers.add(tx, "Sam Second", "sam@example.com")
    statuses = [
        site.outsider.post(f"/api/v1{confirm}").status_code,
        site.api.post(confirm, headers={"Authorization": f"Bearer {token}"}).status_code,
        site.api.post(confirm).status_code,
        site.api.post(confirm).status_code,
    ]
    assert statuses == [401, 404, 202, 409]
    assert len(site.at(id, "invited")["verdicts"]) == 1 and site.kinds(id).count("invite") == 1

    ok(site.api.delete(f"/applications/{id}"))
    assert site.api.get(f"/conversations/{conversation}").status_code == 404
    until(lambda: site.temporal.has_ended(f"conversation/{conversation}"))
    history = site.temporal.history(f"conversation/{conversation}")
    assert conversation in payloads(history) and '"awaits":"confirmation"' in payloads(history)
    assert not re.search(f"Priya|MARKER|(?i:python)|{id}", payloads(history) + site.log.read_text())
    replayer = Replayer(workflows=[ConversationWorkflow], data_converter=CONVERTER)
    run(replayer.replay_workflow(history))


def test_a_question_passes_a_backlog_of_scoring_and_its_timers_outlive_a_lost_run(
    make_site, script, model
):
    site = make_site(
        model_concurrency=1, proposal_lasts="1s", conversation_lasts="6s", watch_every="1s"
    )
    site.put_role()
    site.start_worker()
    asking, scoring_may_go = model.answer, threading.Event()
    model.answer = lambda request: (
        asking(request)
        if "tools" in request
        else scoring_may_go.wait(120) and score_as_the_cv_says(request)
    )
    ids = [site.apply() for _ in range(3)]
    until(lambda: model.requests)
    script.replies += [use("search"), at_place(1, "propose_verdict", decision="decline")]

    conversation = begin(site, "Decline the first")

    workflow_id = f"conversation/{conversation}"
    until(lambda: site.temporal.describe(workflow_id))
    until(lambda: "expire_proposal" in site.temporal.history(workflow_id).to_json())
    assert [site.get(id)["total"] for id in ids] == [None] * 3
    scoring_may_go.set()
    with unless_gone():
        run(site.temporal.client.get_workflow_handle(workflow_id).terminate())
    until(lambda: site.api.get(f"/conversations/{conversation}").status_code == 404)
    assert [site.get(id)["verdicts"] for id in ids] == [[]] * 3


def test_the_command_converses_answers_once_as_json_and_says_when_no_worker_answers(site, script):
    id = site.at(site.apply(people.REVIEW, name="Priya Shah"), "review")["id"]
    script.replies += [
        use("search", **STRONG_AT_DATA),
        say("[#1] is.\x1b[2J"),
        at_place(1, "propose_verdict", decision="decline"),
        at_place(1, "propose_note", note="Keen."),
        use("propose_verdict", ref=1, decision="invite"),
    ]

    talked = site.command("ask", typed="Who is waiting?\nDecline her\n\nNote: keen\ny\n")

    assert talked.returncode == 0 and "\x1b" not in talked.stdout
    for line in ("#1 Priya Shah", "Priya Shah is.", "Dismissed.", "Confirmed by Rita", "$0.0100"):
        assert line in talked.stdout

    def ask(*arguments):
        return CliRunner().invoke(app, ["ask", *arguments], env=site.environment)

    once = json.loads(ask("Invite Priya", "--json").stdout)
    assert (once["proposal"]["action"], site.get(id)["verdicts"]) == ("Invite Priya Shah", [])
    assert ask("--conversation", once["id"], "--confirm", "1").exit_code == 0
    site.at(id, "invited")

    site.stop_worker()
    with site.database.write() as tx:
        installation.row(tx).worker_seen_at = None
    alone = ask("Anyone?", "--conversation", once["id"])
    assert "No worker has answered" in str(alone.exception)
    assert read(site, once["id"])["turns"][-1]["ending"] == "stopped"


def test_after_a_stop_the_next_question_does_not_wait_for_the_slow_reply(site, script):
    asked, may_reply = threading.Event(), threading.Event()

    def slowly(request):
        asked.set()
        may_reply.wait()
        return say("Too late.")

    script.replies += [slowly, say("Nobody.")]
    id = begin(site, "How is it going?")
    assert asked.wait(90)

    ok(site.api.post(f"/conversations/{id}/stop"))
    ok(site.api.post(f"/conversations/{id}/questions", json={"question": "Who is waiting?"}))

    try:
        assert [turn["ending"] for turn in answered(site, id)["turns"]] == ["stopped", "answered"]
    finally:
        may_reply.set()
