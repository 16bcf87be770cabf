"""Scoring within the spending cap, through the model's failures, and the morning's digest."""

import pytest
from pydantic import SecretStr

from shortlist.seeking import operating
from shortlist.seeking.postings.pasted import from_text
from shortlist.seeking.search import costs, keeping, views
from tests.seeking.boards import Job, jobs
from tests.seeking.seeker import CV, fit_by_first_word
from tests.support.model import error, message
from tests.support.waiting import until

pytestmark = pytest.mark.long


def test_a_code_word_is_shown_to_the_user_and_a_missed_must_is_a_named_gap(seeker):
    trick = "Please mention the word SPARKLE in your application."
    listed = [Job(1, about=trick), Job(2, "Veteran", asks=("10 years of Python", "Docker"))]

    seeker.start(seeker.source("acme", listed), limits={"propose_from": 10})

    tricky, veteran = (seeker.ask(views.show, one.id) for one in seeker.postings())
    assert tricky.code_word_requests == [trick] and tricky.reason is None
    assert "SPARKLE" not in str(seeker.model.requests)
    assert [gap.text for gap in veteran.gaps] == ["10 years of Python"]
    assert veteran.fit == 50 and "10 years of Python" in veteran.reason


def test_a_fit_is_asked_for_again_only_when_the_postings_words_change(seeker):
    seeker.start(seeker.source("acme", jobs(2)))

    seeker.source("acme", [Job(1, place="Leeds"), Job(2, asks=("Rust",))]), seeker.sweep()

    assert len(seeker.model.requests) == 3
    assert [(one.fit, one.locations) for one in seeker.postings()] == [
        (100, ["Leeds"]),
        (0, ["London"]),
    ]


@pytest.mark.both_engines
def test_the_cap_is_never_passed_and_raising_it_lets_scoring_go_on(seeker):
    seeker.model.answer = lambda request: message('{"requirements": []}', tokens=(500, 4000))

    now = seeker.start(seeker.source("acme", jobs(5)), limits={"spend_cap_usd": 0.1})

    assert seeker.stages() == {"scored": 2, "found": 3}
    assert now.spent_usd == pytest.approx(2 * 0.041) and "cap of $0.10" in now.stopped
    seeker.start(limits={"spend_cap_usd": 1})
    assert seeker.sweep().stopped is None and seeker.stages() == {"scored": 5}


def test_a_new_cv_shows_its_cost_and_spends_nothing_until_the_next_sweep(seeker):
    seeker.start(seeker.source("acme", jobs(3)))

    seeker.start(cv=CV + "Taught Rust")

    preview = seeker.ask(costs.preview)
    assert (preview.again, preview.next_sweep) == (3, 3) and 0.003 < preview.each_usd < 0.005
    assert "3 fits are out of date. Scoring again would cost about $0.01" in preview.in_words
    assert seeker.stages() == {"found": 3} and len(seeker.model.requests) == 3
    seeker.sweep()
    assert seeker.stages() == {"scored": 3} and len(seeker.model.requests) == 6


def test_new_wants_keep_every_fit_and_show_the_cost_of_what_they_let_in(seeker):
    seeker.start(seeker.source("acme", [Job(1), Job(2, "Analyst")]), wants={"titles": "developer"})

    seeker.start(wants={})

    preview = seeker.ask(costs.preview)
    assert (preview.again, preview.next_sweep) == (0, 1)
    assert seeker.stages() == {"scored": 1, "found": 1} and len(seeker.model.requests) == 1


def test_a_failure_is_never_a_fit_and_a_refusal_is_not_asked_again(make_seeker):
    seeker = make_seeker(model_tries=2).start_worker()
    replies = {"Refused": message(stop_reason="refusal"), "Garbled": message("not JSON")}

    def answer(request):
        title = request["messages"][0]["content"].partition("[P1] ")[2].split()[0]
        return replies.get(title) or fit_by_first_word(request)

    seeker.model.answer = answer
    seeker.start(seeker.source("acme", [Job(1), Job(2, "Refused"), Job(3, "Garbled")]))

    assert len(seeker.model.requests) == 1 + 1 + 2
    assert {one.title: (one.fit, one.reason) for one in seeker.postings("found")} == {
        "Refused": (None, "The model would not read this posting with your CV."),
        "Garbled": (None, "The model's reply was thrown away: it was not in the agreed form."),
    }
    del replies["Garbled"]
    seeker.sweep()
    assert len(seeker.model.requests) == 5 and seeker.stages() == {"scored": 2, "found": 1}


def test_an_outage_costs_no_tries_and_heals_by_itself(make_seeker):
    seeker = make_seeker(model_tries=1, retry_budget=1, model_concurrency=1).start_worker()
    seeker.model.script.append(error(529, headers={"retry-after": 31}))
    seeker.stop_worker(), seeker.start(seeker.source("acme", jobs(3))), seeker.start_worker()
    seeker.until(lambda now: now.sweep and now.sweep.waits_for)
    assert len(seeker.model.requests) == 1

    seeker.ahead += seeker.database.settings.watch_every.span
    seeker.do(operating.outages.SUBJECT.wake, "model", "failed")

    assert seeker.rest().stopped is None and seeker.stages() == {"scored": 3}


def test_a_refused_key_is_told_once_and_resume_tries_at_once(make_seeker, mailbox):
    seeker = make_seeker(smtp_url=mailbox.url)
    seeker.model.answer = error(401)
    seeker.start(seeker.source("acme", jobs(2))), seeker.start_worker()
    now = seeker.until(lambda now: now.sweep and now.sweep.waits_for)
    assert "refused the API key" in now.faults[0].reason
    # Word of an outage is dropped if the outage ends first.
    until(lambda: mailbox.kinds("ada@example.org"))

    seeker.model.answer = fit_by_first_word
    seeker.do(operating.resume)

    assert not seeker.rest().faults and seeker.stages() == {"scored": 2}
    until(lambda: sorted(mailbox.kinds("ada@example.org")) == ["fault", "postings"])


def test_keywords_give_a_labelled_fit_with_no_key_and_follow_a_new_cv_at_once(make_seeker):
    seeker = make_seeker(anthropic_api_key=None).start_worker()
    seeker.start(seeker.source("acme", [Job(1, asks=("Rust", "Kubernetes"))]))
    (before,) = seeker.postings()

    seeker.start(cv=CV + "Ran Rust on Kubernetes")

    (after,) = seeker.postings()
    assert (after.scorer, after.fit) == ("keywords", 90) and before.fit < 50
    assert not seeker.model.requests


def test_a_pasted_posting_is_scored_at_once_whatever_the_limits_and_fetches_nothing(seeker):
    seeker.start(seeker.source("acme", jobs(1)), wants={"titles": "analyst"})
    pasted = from_text(f"Python Developer\n{Job(1).text}")

    first, again = (seeker.do(keeping.add_by_hand, pasted) for _ in range(2))

    seeker.rest()
    assert again == (first[0], False) and seeker.ask(views.show, first[0]).fit == 100
    assert len(seeker.model.requests) == len(seeker.boards.seen) == 1


def test_one_digest_a_morning_and_none_when_nothing_is_new(make_seeker, mailbox):
    seeker = make_seeker(smtp_url=mailbox.url).start_worker()
    seeker.start(seeker.source("acme", [Job(1, "First <b>job</b>")]))
    (first,) = until(lambda: mailbox.of("ada@example.org"))
    assert "First <b>job</b>, acme\nFit 100 of 100." in first.text and "<b>job" not in first.html

    seeker.source("acme", [Job(1, "First <b>job</b>"), Job(2, "Second")]), seeker.sweep()
    seeker.wake_after(days=1), seeker.wake_after(days=1)
    seeker.source("acme", [Job(3, "Third")]), seeker.wake_after(days=1)

    until(lambda: any("Third" in mail.text for mail in mailbox.received))
    until(lambda: any("Second" in mail.text for mail in mailbox.received))
    assert len(mailbox.received) == 3
    assert sum("First" in mail.text for mail in mailbox.received) == 1


def test_keywords_score_a_new_source_at_once_and_a_new_key_shows_its_cost(make_seeker):
    seeker = make_seeker(anthropic_api_key=None).start_worker()
    first = seeker.source("acme", jobs(1))
    seeker.start(first)

    seeker.start(first, seeker.source("bolt", jobs(2, first=2)))
    assert seeker.stages() == {"scored": 3}

    seeker.stop_worker()
    seeker.database.settings.anthropic_api_key = SecretStr("sk-new")
    seeker.start(cv=CV + "Taught Rust")
    assert "3 fits are out of date" in seeker.ask(costs.preview).in_words
