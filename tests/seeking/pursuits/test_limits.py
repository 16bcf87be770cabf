"""The job seeker's limits, on the pages and in what is proposed."""

import pytest

from shortlist.seeking.pursuits import deciding, proposing
from shortlist.seeking.search import rows
from tests.seeking.boards import Job
from tests.seeking.pursuits.pursuer import BY_MAIL, by_mail

PAY = {"pay_at_least": 50_000, "currency": "GBP"}


def test_avoiding_a_company_takes_back_what_waits_for_it(ada):
    waiting, approved = ada.begin(by_mail(1), by_mail(2, "Go Developer"), propose=0)
    for id in (waiting, approved):
        ada.do(proposing.pursue, id)
    ada.work()
    ada.approve(approved)
    pages = ada.visitor()
    opened = pages.open(f"/app/postings/{waiting}")

    saved = pages.open("/app/search").press("Save", {"wants.not_companies": "Acme"})

    assert "Your limits now rule out 2 applications that had not been sent." in saved.text
    assert opened.press("Approve and send").status == 409
    ada.work()
    assert ada.stages() == {"passed_over": 2} and not ada.applications()
    assert "which you avoid" in pages.open(f"/app/postings/{waiting}").text


@pytest.mark.both_engines
def test_an_approval_checks_the_limits_but_for_those_that_were_overruled(ada):
    [id] = ada.begin(by_mail(1), wants={"titles": ["chef"]})
    ada.do(proposing.pursue, id)
    ada.sweep()
    assert ada.card(id).stage == "proposed"

    ada.start(wants={"titles": ["chef"], "not_companies": ["acme"]})
    assert "which you avoid" in ada.do(deciding.approve, id, ada.card(id).revision)

    ada.do(proposing.pursue, id)
    ada.work()
    assert ada.send(id).stage == "submitted"


def test_growing_old_while_it_waits_takes_no_proposal_back(ada):
    now = ada.ask(lambda tx: tx.now).isoformat()
    [id] = ada.begin(by_mail(1, extra={"first_published": now}), wants={"posted_within": "1d"})
    ada.work(days=2)
    assert ada.send(id).stage == "submitted"


@pytest.mark.parametrize("scored", [1, 2])
def test_one_that_is_known_to_meet_the_limits_comes_first_and_a_doubt_is_shown(ada, scored):
    says = "The salary is £60,000 - £70,000."
    paid = Job(2, about=f"{says} {BY_MAIL}", asks=("Docker",))
    silent, known = ada.begin(
        by_mail(1, asks=("Python", "PostgreSQL", "Docker")),
        paid,
        wants=PAY,
        limits={"score_a_sweep": scored, "propose_a_sweep": 1},
    )
    assert ada.card(known).stage == "proposed" and ada.card(silent).stage != "proposed"
    pages = ada.visitor()
    assert f"Pay, from its text: {says}" in pages.open("/app").text
    page = pages.open(f"/app/postings/{silent}")
    assert "It does not say what it pays." in page.text
    assert not any("what it pays" in fold.text for fold in page.all("details"))


def test_a_near_miss_is_added_with_one_button(ada):
    jobs = Job(1, "Senior Data Engineer"), Job(2, "Data Engineer", place="Madrid"), Job(3, "Chef")
    ada.begin(*jobs, wants={"titles": ["backend developer"], "places": ["London"]})
    pages = ada.visitor()

    pages.open("/app").press("Add “data engineer” (1)")

    assert ada.ask(rows.search).file.wants.titles == ["backend developer", "data engineer"]
    assert ada.stages() == {"found": 1, "passed_over": 2}
    assert "“London” is London, England, United Kingdom" in pages.open("/app/search").text


def test_a_pay_limit_with_no_currency_is_asked_about(ada):
    ada.begin(Job(1), wants={"pay_at_least": 50_000})
    pages = ada.visitor()
    form = pages.open("/app").follow("say which")
    refused = form.press("Save")
    assert refused.status == 422 and "Say which currency" in refused.text
    refused.press("Save", {"wants.currency": "gbp"})
    assert "Which currency" not in pages.open("/app").text
