"""Asking in plain words. The model is scripted, and the conversation's real steps run."""

import json
from datetime import timedelta

import pytest

from activities.engine.conversation import AskActivities
from shortlist.engine.conversation.turns import Awaits
from shortlist.engine.errors import Conflict
from shortlist.seeking.asking import conversations
from shortlist.seeking.asking.assistant import ASSISTANT
from shortlist.seeking.pursuits import deciding
from shortlist.seeking.search import costs
from tests.seeking.boards import Job
from tests.seeking.pursuits.pursuer import by_mail, fit_or_draft
from tests.support.model import message
from tests.support.waiting import until


def use(name, **given):
    return message(
        stop_reason="tool_use",
        content=[{"type": "tool_use", "id": "t", "name": name, "input": given}],
    )


def ask(ada, question, *tools, seen=""):
    """Returns the turn, and what each tool answered."""
    first, ada.model.answer = len(ada.model.requests), message("Here.")
    ada.model.script += tools
    ada.do(lambda tx: conversations.ask(tx, question, seen=seen))
    id, steps = (
        ada.ask(conversations.present).id,
        AskActivities(ada.database, ada._claude, ASSISTANT),
    )
    while (awaits := ada.ask(ASSISTANT.state, id).awaits) in (Awaits.MODEL, Awaits.TOOLS):
        ada.take(steps.ask_model if awaits is Awaits.MODEL else steps.use_tools, id)
    last = [request["messages"][-1]["content"] for request in ada.model.requests[first + 1 :]]
    return ada.ask(conversations.transcript)[-1], [one[0]["content"] for one in last]


def opening(ada):
    asked = [
        m["content"] for m in ada.model.requests[-1]["messages"] if isinstance(m["content"], str)
    ]
    return json.loads(asked[-1].partition("\n\n")[0])


def job(id, pay, workplace="remote"):
    salary = {"min": pay, "max": pay, "currency": "GBP", "interval": "per-year-salary"}
    return Job(id, f"Developer {id}", extra={"salaryRange": salary, "workplaceType": workplace})


def test_filters_and_the_cursor_carry_on_and_the_model_sees_only_refs(ada):
    jobs = [*(job(n, 70_000) for n in range(1, 8)), job(8, 40_000), job(9, 90_000, "onsite")]
    ids = ada.begin(*jobs, on="lever", propose=0, wants={"currency": "GBP"})
    filters = {"words": "python", "workplace": "remote", "pay_at_least": 60_000}

    first, _ = ask(
        ada, "remote Python jobs over 60k for Ada Okafor", use("search_postings", **filters)
    )
    more, [said] = ask(ada, "more", use("more_postings"))
    assert sorted(one.id for one in first.postings + more.postings) == sorted(ids[:7])
    assert (len(first.postings), json.loads(said)["has_more"]) == (5, False)

    _, [why] = ask(ada, "why the second one?", use("read_posting", ref="P7"))
    assert (
        opening(ada)["latest_list"][1]["title"]
        == json.loads(why)["title"]
        == more.postings[1].title
    )
    assert "Shipped them with Docker" in why and opening(ada)["filters"] == filters
    sent = json.dumps(ada.model.requests)
    assert "Okafor" not in sent and not any(id in sent for id in ids)


def test_an_invented_ref_a_stale_one_and_yesterdays_cursor_are_refused(ada):
    ada.begin(by_mail(1))
    ask(ada, "any", use("search_postings"))
    ada.source("acme", [by_mail(1, asks=("Python", "Nights"))])
    ada.sweep()
    turn, said = ask(
        ada, "apply", *(use("propose", ref=ref, action="apply") for ref in ("P9", "P1"))
    )
    assert "No posting has this ref" in said[0] and "has changed" in said[1] and not turn.proposal

    ask(ada, "any", use("search_postings"))
    ada.ahead += timedelta(days=1)
    _, said = ask(ada, "more", use("more_postings"), use("read_posting", ref="P2"))
    assert all("Search again" in one for one in said) and len(said) == 2


@pytest.mark.both_engines
def test_the_model_only_proposes_and_a_later_yes_approves_nothing(ada):
    [id] = ada.begin(by_mail(1), propose=0)
    apply = use("propose", ref="P1", action="apply")
    turn, _ = ask(ada, "apply to the best", use("search_postings"), apply)
    assert (turn.proposal.action, ada.card(id).stage) == ("pursue", "scored")
    ada.do(conversations.confirm, turn.proposal.id)
    ada.model.answer = fit_or_draft
    ada.work()

    shorter = use("propose", ref="P1", action="redraft", wish="Make it shorter")
    ada.do(conversations.confirm, ask(ada, "make that letter shorter", shorter)[0].proposal.id)
    ada.model.answer = fit_or_draft
    ada.work()
    assert "Make it shorter" in ada.model.requests[-1]["system"]

    proposal = ask(ada, "apply to it", apply)[0].proposal
    ada.work()
    assert proposal.card.pursuit.packet == ada.packet(id) and not ada.applications()
    assert ask(ada, "Yes!", seen=proposal.id)[0].outcome == "You approved it."
    ada.work()

    with pytest.raises(Conflict, match="no longer waiting"):
        ask(ada, "yes", seen=proposal.id)
    turn, [said] = ask(ada, "yes", apply)
    assert opening(ada)["open_posting"] is None and "nothing to propose" in said
    assert not turn.proposal and len(ada.applications()) == 1


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda ada, id: ada.edit(id, letter="Other words."),
        lambda ada, id: ada.do(deciding.skip, id),
        lambda ada, id: ada.work(minutes=11),
        lambda ada, id: ask(ada, "something else"),
        lambda ada, id: ada.do(conversations.start_afresh),
    ],
)
def test_a_proposal_that_has_been_overtaken_cannot_be_confirmed(ada, meanwhile):
    [id] = ada.begin(by_mail(1))
    turn, _ = ask(ada, "apply", use("search_postings"), use("propose", ref="P1", action="apply"))
    meanwhile(ada, id)

    with pytest.raises(Conflict):
        ada.do(conversations.confirm, turn.proposal.id)
    assert ada.card(id).stage != "approved"


def test_questions_count_against_the_cap(ada):
    ada.begin(by_mail(1), propose=0)
    before = ada.ask(costs.spent)
    ask(ada, "hello")
    assert ada.ask(costs.spent) == pytest.approx(2 * before)

    ada.start(limits={"spend_cap_usd": 2 * before})
    assert "spending cap" in ask(ada, "hello again")[0].answer and len(ada.model.requests) == 2


def test_the_page_and_the_terminal_share_one_conversation(make_pursuer, temporal):
    ada = make_pursuer(temporal)
    [id] = ada.begin(by_mail(1))
    ada.start_worker()
    ada.model.script += [use("search_postings"), use("propose", ref="P1", action="apply")]
    page = ada.visitor().open("/app/ask")
    page.press("Ask", question="apply to the best")
    page = until(lambda: (now := page.visitor.open("/app/ask")).all("button", "Yes") and now)
    assert "By mail, to jobs@example.org" in page.text and "I built services" in page.text
    assert "You said no" in page.press("No").text
    assert page.press("Yes").status == 409

    ada.model.script += [use("propose", ref="P1", action="skip")]
    said = ada.command("seek", "ask", "skip it", typed="y\n").stdout
    assert "You skipped it." in said and ada.card(id).stage == "skipped"


def test_a_pay_filter_with_no_currency_has_the_user_asked_for_one(ada):
    ada.begin(job(1, 70_000), job(2, 40_000), on="lever", propose=0)
    pay = {"pay_at_least": 60_000}
    tools = use("search_postings", **pay), use("search_postings", **pay, currency="GBP")
    _, (refused, listed) = ask(ada, "Which pay over 60,000?", *tools)
    assert "Ask the user which is meant." in refused
    assert [one["title"] for one in json.loads(listed)["postings"]] == ["Developer 1"]
