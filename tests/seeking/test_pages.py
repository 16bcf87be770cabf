"""The job search's pages, by their own forms and links."""

import pytest

from shortlist.seeking.search import rows, views
from tests.seeking.boards import Job, Reply, jobs
from tests.seeking.seeker import CV, fit_by_first_word
from tests.support.visitor import Visitor

PERSON = {"person.name": "Ada Okafor", "person.email": "ada@example.org"}
FILE = ("cv.txt", CV.encode())


def test_the_first_run_leads_to_todays_best_with_the_evidence_and_the_gaps(seeker):
    listed = [Job(1, asks=("Docker", "Rust <script>alert(1)</script>")), Job(2, "Account Manager")]
    seeker.boards.publish("lever", "acme", listed)
    ada = seeker.visitor()
    first_run = ada.open("/")
    fields = PERSON | {"sources": "jobs.lever.co/acme", "wants.titles": "developer\r\nengineer"}

    for _ in range(2):
        assert "Your search has started" in first_run.press("Start", fields, cv=FILE).text
    seeker.rest()

    today = ada.open("/app")
    assert "Gaps Not met:Rust <script>alert(1)</script> Must No line of your CV" in today.text
    assert "Met:Docker Must Shipped them with Docker" in today.text
    assert len(today.all("script")) == 1 and len(seeker.model.requests) == 1
    too_tight = today.follow("Postings").follow("Passed over").follow("Title words")
    assert "The title has none of your words: developer, engineer." in too_tight.text
    assert "Account Manager" not in too_tight.follow("All").press("Search", q="rust").text
    assert "No posting matches" in too_tight.press("Search", q="100%").text


def test_with_no_search_every_page_leads_to_the_first_one(make_seeker):
    visitor = make_seeker().visitor()
    for page in ("", "/postings", "/add", "/sources", "/ask", "/answers", "/applications"):
        assert visitor.open(f"/app{page}").path == "/app/search", page


def test_a_refused_first_run_says_why_and_keeps_what_the_user_typed(make_seeker):
    seeker = make_seeker()
    first_run = seeker.visitor().open("/app")
    fields = PERSON | {"wants.places": "Leeds", "sources": "https://uk.indeed.com/viewjob"}

    refused = first_run.press("Start", fields, cv=FILE)
    assert refused.status == 422 and "Indeed does not allow" in refused.text
    assert refused.value("wants.places") == "Leeds"
    refused = refused.press("Start", {"sources": ""}, cv=("cv.pdf", b"%PDF-1.7 and no more"))
    assert "Your CV: The file is damaged" in refused.text
    assert seeker.ask(rows.search_if_any) is None


@pytest.mark.both_engines
@pytest.mark.long
def test_a_new_cv_shows_its_cost_and_an_old_page_undoes_nothing(seeker):
    seeker.start(seeker.source("acme", jobs(2)), answers={"years": 4})
    ada = seeker.visitor()
    page = ada.open("/app/search")
    assert "Nothing had changed" in page.press("Save").text

    saved = page.press("Save", {"wants.places": "London"}, cv=("new.txt", FILE[1] + b"Taught Rust"))

    assert "2 fits are out of date. Scoring again would cost about" in saved.text
    assert page.press("Save", {"wants.places": "Leeds"}).status == 409
    file = seeker.ask(rows.search).file
    assert (file.wants.places, file.answers, len(file.sources)) == (["London"], {"years": 4}, 1)
    seeker.rest()
    assert len(seeker.model.requests) == 2
    saved.press("Sweep now"), seeker.rest()
    assert seeker.stages() == {"scored": 2}


def test_sources_are_added_once_shown_with_their_trouble_and_removed(seeker):
    seeker.start()
    seeker.boards.publish("ashby", "acme", jobs(2))
    seeker.boards.serve("api.lever.co/v0/postings/typo", Reply({}, 404))
    ada = seeker.visitor()
    page = ada.open("/app/sources")

    page.press("Add", url="jobs.ashbyhq.com/acme"), page.press("Add", url="jobs.lever.co/typo")
    assert "one of your sources" in page.press("Add", url="jobs.ashbyhq.com/acme?x=1").text
    assert "LinkedIn does not allow" in page.press("Add", url="linkedin.com/jobs").text
    seeker.rest()

    page = ada.open("/app/sources")
    assert "Failing lever · not read yet Nothing is at this address (404)" in page.text
    assert "ashby · 2 postings · last read" in page.text
    page.press("Remove"), page.press("Remove")
    assert [one.kind for one in seeker.ask(views.sources)] == ["ashby"]


def test_a_posting_is_added_by_its_address_or_its_text(seeker):
    seeker.start()
    seeker.boards.publish("greenhouse", "acme", jobs(1))
    page = seeker.visitor().open("/app/add")

    assert "paste" in page.press("Fetch", address="https://linkedin.com/jobs/view/1").text
    assert "This is too short" in page.press("Add it", {"text": "Developer"}).text
    assert "Added." in page.press("Fetch", address="boards.greenhouse.io/acme/jobs/1").text
    for said in ("Added.", "You have this one already."):
        assert said in page.press("Add it", {"text": f"Pasted\n{Job(1).text}"}).text

    seeker.rest()
    assert seeker.stages() == {"scored": 2}


@pytest.mark.both_engines
def test_the_user_can_forget_from_a_page_and_nobody_else_can_see_one(seeker):
    seeker.start(seeker.source("acme", jobs(1)))
    ada = seeker.visitor()
    page = ada.open("/app/data")
    assert page.press("Export").response.content.startswith(b"PK")
    assert page.press("Forget").status == 422

    for _ in range(2):
        assert "Start a search" in page.press("Forget", sure="yes").text

    assert seeker.ask(rows.search_if_any) is None and not seeker.postings()
    page.press("Sign out")
    assert {ada.open(f"/app/{to}").path for to in ("search", "postings", "data")} == {"/sign-in"}


def test_today_keeps_itself_current_until_the_last_score_is_in(make_seeker):
    seeker = make_seeker(model_concurrency=1)
    seeker.model.script.append(lambda asked: seeker.model.gate.clear() or fit_by_first_word(asked))
    seeker.start(seeker.source("acme", jobs(2))), seeker.start_worker()
    seeker.until(lambda now: now.sweep and now.sweep.step == "score" and now.sweep.done == 1)
    ada = seeker.visitor()

    page = ada.open("/app")

    assert "Scoring the best: 1 of 2" in page.text and "100 of 100" in page.text
    live = [e.attributes["id"] for e in page.elements if "data-live" in e.attributes]
    assert live == ["tabs", "today"]
    seeker.model.gate.set(), seeker.rest()
    assert "data-live" not in ada.open("/app").html


def test_the_first_run_page_sent_again_with_another_address_is_refused(seeker):
    for name in ("acme", "bolt"):
        seeker.boards.publish("lever", name, [])
    first_run = seeker.visitor().open("/")
    first_run.press("Start", PERSON | {"sources": "jobs.lever.co/acme"}, cv=FILE)

    both = PERSON | {"sources": "jobs.lever.co/acme jobs.lever.co/bolt"}

    assert first_run.press("Start", both, cv=FILE).status == 409


def test_one_browser_is_signed_in_to_both_sides_on_one_host(make_seeker, desk):
    rita = Visitor(desk.database).sign_in(desk.reviewer)
    ada = make_seeker().visitor()

    # A browser keeps one jar for a host, whatever the port.
    rita.http.cookies.update(ada.http.cookies)
    ada.http.cookies.update(rita.http.cookies)

    assert (rita.open("/app").path, ada.open("/app/search").path) == ("/app", "/app/search")
    assert {cookie.name for cookie in ada.http.cookies.jar} == {"shortlist_session", "seek_session"}


def test_an_address_that_could_not_be_reached_is_said_to_be_so(make_seeker):
    seeker = make_seeker()
    first, second = (seeker.boards.serve(name, Reply(status=503)) for name in "ab")
    ada = seeker.visitor()

    started = ada.open("/").press("Start", PERSON | {"sources": first}, cv=FILE)
    added = ada.open("/app/sources").press("Add", url=second)

    assert "has started. One address could not be reached" in started.text
    assert "Added. One address could not be reached" in added.text
    assert added.text.count("not reached yet") == 2
    assert "could not" not in added.press("Add", url="jobs.lever.co/acme").text


def test_the_status_line_tells_of_the_latest_sweep_even_if_it_only_caught_up(seeker):
    first = seeker.source("acme", jobs(3))
    seeker.start(first)

    seeker.start(first, seeker.source("bolt", jobs(1, first=4)))

    said = "Caught up with your changes: found 1 new posting, and scored 0."
    assert said in seeker.visitor().open("/app").text
