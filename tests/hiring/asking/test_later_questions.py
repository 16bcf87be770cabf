"""What becomes of a proposal when the reviewer types on instead of confirming it."""

import pytest
from playwright.sync_api import expect

from shortlist.engine.errors import Conflict
from tests.hiring.asking.conftest import Talk
from tests.hiring.asking.script import on_named, on_open, say
from tests.hiring.pages.tour import served_desk
from tests.support import browser
from tests.support.model import KEY
from tests.support.temporal import run

DECLINE = on_named("propose_verdict", decision="decline")


@pytest.mark.parametrize("question", ["Open Tom Okafor", "Open Okafr", "Yes, and open Tom"])
def test_a_later_question_ends_the_proposal(desk, talk, question):
    id, _ = desk.apply(name="Priya Shah"), desk.apply(name="Tom Okafor")
    talk.ask("Decline Priya", DECLINE)

    talk.ask(question, on_named("open"))

    assert talk.read().proposal is None
    assert talk.read().turns[0].outcome.endswith("Nothing was done.")
    with pytest.raises(Conflict):
        talk.confirm(1)
    assert desk.get(id).verdicts == []


@pytest.mark.parametrize("yes", ["yes", "Yes, please!", "OK, go ahead.", "confirm"])
def test_a_typed_yes_is_told_that_nothing_is_done_and_can_still_confirm(desk, talk, script, yes):
    id = desk.apply(name="Priya Shah")
    talk.ask("Decline Priya", DECLINE)

    turn = talk.ask(yes)

    assert turn.answer.startswith("Nothing is done yet") and "Decline Priya Shah" in turn.answer
    assert (len(script.requests), desk.get(id).verdicts) == (1, [])
    assert talk.confirm().carried_out
    last_line = talk.read().turns[-1].answer
    assert last_line.endswith("Confirmed by Rita Reviewer.") and "Nothing is done" not in last_line


def test_after_a_yes_that_came_too_late_the_model_can_propose_it_again(desk, talk):
    desk.apply(name="Priya Shah")
    talk.ask("Decline Priya", DECLINE)
    desk.outage("10m")

    talk.ask("yes", on_open("propose_verdict", decision="decline"))

    assert talk.last["messages"][1]["content"].endswith("It was not carried out.")
    assert talk.read().turns[0].outcome == "The proposal expired. Nothing was done."
    assert talk.read().proposal.turn == 2


def test_confirm_is_gone_after_a_later_question_and_back_does_not_revive_it(
    tmp_path, model, script
):
    settings = {"anthropic_api_key": KEY, "anthropic_base_url": model.url}
    with served_desk(tmp_path, **settings) as desk, browser.chromium() as chromium:
        id, _ = desk.apply(name="Priya Shah"), desk.apply(name="Tom Okafor")
        talk = Talk(desk, script)
        talk.ask("Decline Priya", DECLINE)
        tab = browser.new_tab(chromium, desk.database.settings.public_url)
        browser.sign_in(tab, desk.database, desk.reviewer).goto(f"/app/ask/{talk.id}")
        confirm = tab.get_by_role("button", name="Confirm")

        def ask(question):
            tab.get_by_label("Your next question").fill(question)
            browser.press(tab, "Ask")

        ask("yes")
        expect(tab.locator("#latest")).to_contain_text("Nothing is done yet")
        expect(confirm).to_have_count(1)
        other_tab = tab.context.new_page()
        other_tab.goto(tab.url)

        script.replies[:] = [on_named("open"), say("He is waiting.")]
        ask("Open Tom Okafor")
        talk.work()
        expect(tab.get_by_text("He is waiting.")).to_be_visible()
        expect(confirm).to_have_count(0)

        while tab.url != other_tab.url.partition("#")[0]:
            tab.go_back()
        expect(tab.locator("#outcome-1")).to_contain_text("without confirming it. Nothing was done")
        expect(confirm).to_have_count(0)

        browser.press(other_tab, "Confirm decline")
        expect(other_tab.get_by_text("no longer waiting").first).to_be_visible()
        assert (desk.get(id).verdicts, tab.complaints) == ([], [])
        run(talk.client.close())
