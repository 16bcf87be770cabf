"""Finding postings, day after day, on real Temporal."""

import itertools
import json
import os
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx2
import pytest
from sqlmodel import select

from shortlist.engine.errors import Invalid
from shortlist.seeking import operating
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.listing import read_file
from shortlist.seeking.postings.paging import EMPTY
from shortlist.seeking.postings.source import format_of
from shortlist.seeking.profile.search_file import Timing
from shortlist.seeking.search import fetching, rows, sweeps, views
from shortlist.seeking.search.tables import Sweep
from shortlist.seeking.web.fetcher import Fetcher
from tests.seeking import formats
from tests.seeking.boards import Job, Reply, _Routed, jobs
from tests.support.waiting import until

pytestmark = pytest.mark.long

SAMPLES = os.environ.get("SAMPLE_POSTINGS")
NO_SCORES = {"score_a_sweep": 0}


def troubles(seeker):
    return {one.url: one.trouble for one in seeker.ask(views.sources) if one.trouble}


@pytest.mark.both_engines
def test_a_sweep_passes_over_with_reasons_and_scores_the_best_few(seeker):
    listed = [
        Job(1, "Java Developer", asks=("Java", "Spring")),
        Job(2),
        Job(3, "Account Manager"),
        Job(4, place="Tokyo, Japan"),
    ]
    wants = {"titles": ["developer"], "places": ["United Kingdom", "London"]}

    now = seeker.start(seeker.source("acme", listed), wants=wants, limits={"score_a_sweep": 1})

    best, waiting, *passed = seeker.postings()
    assert (best.stage, best.fit, best.text) == ("scored", 100, listed[1].text)
    assert best.requirements[1].quotes == [
        "Shipped them with Docker, and ran the rota for incidents"
    ]
    assert (waiting.stage, waiting.title, waiting.fit) == ("found", "Java Developer", None)
    assert {one.reason for one in passed} == {
        "The title has none of your words: developer.",
        "Its place is Tokyo, Japan, and you want United Kingdom or London.",
    }
    assert now.sweep.in_words == "Found 4 new postings, and scored 1."
    assert until(lambda: seeker.state()["step"] == "done")
    assert datetime.fromisoformat(seeker.state()["next_sweep_at"]) == now.next_sweep_at

    seeker.sweep(), seeker.sweep()

    assert seeker.stages() == {"scored": 2, "passed_over": 2}
    assert len(seeker.model.requests) == 2
    assert all("If-None-Match" in seen.headers for seen in seeker.boards.asked("acme")[1:])


def test_the_faults_of_other_tools_in_finding_are_not_repeated(seeker):
    alike = [Job(1, "Account Manager, Japan"), Job(2, "Account Executive - Japan")]
    cities = [Job(3, "In three cities", place=city) for city in ("Leeds", "York", "Hull")]
    equity = {"compensationType": "EquityPercentage", "interval": "NONE", "minValue": 0.1}
    hourly = {"compensationType": "Salary", "interval": "1 HOUR", "currencyCode": "USD"}
    tiers = [{"components": [equity, hourly | {"minValue": 65, "maxValue": 65}]}]
    odd = {
        "compensation": {"compensationTiers": tiers},
        "workplaceType": "Hybrid",
        "isRemote": True,
    }
    misspelt = seeker.source("acmee", [], "smartrecruiters")
    seeker.start(
        seeker.source("alike", alike),
        seeker.source("cities", cities, "workable"),
        seeker.source("large", jobs(233, first=100), "lever"),
        seeker.source("odd", [Job(4, "By the hour", extra=odd)], "ashby"),
        misspelt,
        limits=NO_SCORES,
    )
    seeker.sweep(), seeker.sweep()

    found = {one.title: one for one in seeker.postings()}
    assert seeker.stages() == {"found": 2 + 1 + 233 + 1}
    assert {job.title for job in alike} < found.keys()
    assert found["In three cities"].locations == ["Leeds", "York", "Hull"]
    assert views.pay_in_words(found["By the hour"].pay) == "65 USD per hour"
    assert found["By the hour"].workplace == "hybrid"
    assert {s.url: s.note for s in seeker.ask(views.sources) if s.note} == {misspelt["url"]: EMPTY}


def test_a_posting_at_a_second_address_is_recognised_and_its_board_says_when_it_closes(seeker):
    linked = {"apply_url": "https://boards.greenhouse.io/acme/jobs/7?gh_src=feed"}
    board = seeker.source("acme", [Job(7), Job(8)])
    seeker.start(board)
    feed = seeker.source("acme", [Job(900, about="In other words.", extra=linked)], "remoteok")

    seeker.start(board, feed), seeker.sweep()
    assert seeker.stages() == {"scored": 2} and len(seeker.model.requests) == 2

    seeker.source("acme", [Job(8)]), seeker.sweep()
    assert seeker.stages() == {"scored": 1, "closed": 1}


@pytest.mark.both_engines
def test_a_closed_posting_comes_back_with_its_fit_until_its_text_is_dropped(seeker):
    seeker.start(seeker.source("acme", jobs(3)))
    seeker.source("acme", jobs(1)), seeker.sweep()
    seeker.ahead = timedelta(days=29)
    seeker.do(sweeps.tidy_up)
    seeker.source("acme", jobs(2)), seeker.sweep()
    assert seeker.stages() == {"scored": 2, "closed": 1} and len(seeker.model.requests) == 3
    assert all(one.text for one in seeker.postings())

    seeker.ahead = timedelta(days=31)
    seeker.do(sweeps.tidy_up)

    *still_open, closed = seeker.postings()
    assert (closed.title, closed.text, closed.requirements) == ("Python Developer", "", [])
    assert all(one.text for one in still_open)
    seeker.source("acme", jobs(3)), seeker.sweep()
    assert [one.text for one in seeker.postings("scored")] == [Job(1).text] * 3


def test_a_broken_source_is_shown_as_failing_closes_nothing_and_stops_no_other(seeker):
    kinds = dict.fromkeys(("gone", "html", "half", "huge", "odd"), "greenhouse")
    kinds["endless"] = "lever"
    named = {
        name: seeker.source(name, jobs(2, first=10 * number), kind)
        for number, (name, kind) in enumerate(kinds.items(), start=1)
    }
    seeker.start(*named.values(), limits=NO_SCORES)
    half = formats.greenhouse("half", jobs(1, first=30), {}) | {"meta": {"total": 2}}
    for name, reply in {
        "gone": Reply({}, 404),
        "html": "<!doctype html><p>Down for maintenance",
        "half": half,
        "huge": Reply(lambda: itertools.repeat(b" " * 2**20)),
        "endless": formats.lever("endless", jobs(100, first=1000), {}),
    }.items():
        seeker.boards.serve(formats.LISTINGS[kinds[name]].format(name), reply)
    seeker.source("odd", [Job(50), Job(51, title=None), Job(52)])
    seeker.boards.seen.clear()

    now = seeker.sweep()

    assert troubles(seeker) == {
        named["gone"]["url"]: "Nothing is at this address (404). Check it.",
        named["html"]["url"]: "The source sent a web page in place of its listing.",
        named["half"]["url"]: "The source sent only a part of its listing.",
        named["huge"]["url"]: "The reply is larger than 50 MB.",
        named["endless"]["url"]: "The source's listing repeats itself or has no end.",
    }
    assert seeker.stages() == {"found": 12 + 1 + 100} and now.stopped is None
    assert len(seeker.boards.asked("/gone/")) == len(seeker.boards.asked("/huge/")) == 1
    assert len(seeker.boards.asked("/html/")) == fetching.SOURCE_TRIES


def test_a_sweep_has_one_budget_of_retries_and_the_next_starts_afresh(make_seeker):
    seeker = make_seeker(retry_budget=2).start_worker()
    down = [seeker.boards.serve(f"down{n}", Reply(status=503)) for n in range(4)]
    sources = [{"url": url, "kind": "ashby"} for url in down]

    now = seeker.start(*sources, seeker.source("acme", jobs(1)))

    assert len(seeker.boards.asked("down")) == 4 + 2
    assert now.stopped == fetching.OUT_OF_RETRIES and seeker.stages() == {"scored": 1}
    seeker.sweep()
    assert len(seeker.boards.asked("down")) == 2 * (4 + 2)


def test_a_source_that_asks_to_be_left_alone_is_left_alone_even_after_a_restart(seeker):
    busy = seeker.boards.serve("busy", Reply(status=429, headers={"Retry-After": 7200}))
    seeker.boards.publish("remotive", "feed", jobs(1))
    seeker.start({"url": busy, "kind": "ashby"}, {"url": "https://remotive.com"})
    seeker.stop_worker(), seeker.start_worker()

    seeker.sweep()

    assert len(seeker.boards.asked("busy")) == len(seeker.boards.asked("remotive")) == 1


def test_being_offline_costs_no_tries_and_the_sweep_goes_on_afterwards(make_seeker):
    seeker, tries = make_seeker(retry_budget=1), []

    class Unplugged(_Routed):
        async def handle_async_request(self, request):
            tries.append(request)
            if len(tries) == 1:
                seeker.ahead += timedelta(seconds=5)
                raise httpx2.ConnectError("") from socket.gaierror(socket.EAI_AGAIN, "")
            return await super().handle_async_request(request)

    seeker.fetcher = lambda: Fetcher(lambda: Unplugged(seeker.boards.url))
    seeker.start(seeker.source("acme", jobs(1))), seeker.start_worker()

    now = seeker.until(lambda now: now.sweep and now.sweep.waits_for)
    assert "offline" in now.sweep.waits_for
    assert seeker.ask(rows.open_sweep).retries_left == 1
    seeker.rest()
    assert seeker.stages() == {"scored": 1} and not troubles(seeker)


def test_days_of_sleep_make_one_sweep_and_a_pause_makes_none(seeker):
    seeker.start(seeker.source("acme", jobs(1)), wants={"posted_within": "3650d"})

    seeker.wake_after(days=5)
    assert len(seeker.boards.seen) == 2

    seeker.do(operating.pause), seeker.wake_after(days=3650)
    until(lambda: seeker.state().get("next_sweep_at", "not yet known") is None)
    assert len(seeker.boards.seen) == 2

    seeker.do(operating.resume), seeker.rest()
    assert len(seeker.boards.seen) == 3 and seeker.stages() == {"passed_over": 1}


def test_the_durable_timer_starts_the_next_sweep_by_itself(seeker):
    seeker.start(seeker.source("acme", jobs(1)))

    with seeker.database.write() as tx:
        rows.search(tx).due_at = tx.now + timedelta(seconds=2)
        rows.SUBJECT.wake(tx, rows.search(tx).id, "changed")

    until(lambda: len(seeker.ask(lambda tx: tx.exec(select(Sweep.id)).all())) == 2)


def test_the_morning_stays_at_the_users_hour_when_the_clocks_change():
    timing = Timing(timezone="Europe/London", sweep_at="07:00")
    saturday = datetime(2027, 3, 27, 7, tzinfo=UTC)

    assert sweeps.next_morning(timing, saturday) == datetime(2027, 3, 28, 6, tzinfo=UTC)


def test_a_removed_source_can_be_named_again_at_no_cost(seeker):
    first, second = seeker.source("acme", jobs(1)), seeker.source("other", jobs(1, first=2))
    seeker.start(first, second)

    seeker.start(second)
    assert seeker.postings("passed_over")[0].reason == "Its source is no longer one of yours."

    seeker.start(first, second)
    assert seeker.stages() == {"scored": 2} and len(seeker.model.requests) == 2


def test_a_start_with_a_bad_address_or_cv_stores_nothing(make_seeker):
    seeker = make_seeker()
    page = seeker.boards.serve("about", "<!doctype html><p>We are a company.")

    with pytest.raises(Invalid, match=r"sources\[1\]\.url.*These kinds work: ashby, greenhouse"):
        seeker.start({"url": page})
    with pytest.raises(Invalid, match=r"LinkedIn does not allow.*paste"):
        seeker.start({"url": "https://www.linkedin.com/jobs/view/1"})
    with pytest.raises(Invalid, match="damaged"):
        seeker.start(seeker.source("acme", []), cv="%PDF-1.7 and no more")
    assert seeker.ask(rows.search_if_any) is None


@pytest.mark.skipif(not SAMPLES, reason="Set SAMPLE_POSTINGS to a folder of replies.")
def test_every_recorded_reply_is_stored_whole(seeker):
    files = [f for f in sorted(Path(SAMPLES).glob("*-[0-9]*")) if not f.name.startswith("smartrec")]
    sources, expected = [], {}
    for file in files:
        body = file.read_bytes()
        if file.name.startswith("greenhouse"):
            body = json.dumps({"jobs": json.loads(body)["jobs"]})  # Its recorder trimmed the list.
        url = seeker.boards.serve(file.name, Reply(body))
        sources.append({"url": url, "kind": format_of(Document(file.read_bytes())).name})
        expected |= {p.identity: (p.title, p.text) for p in read_file(file).postings}
    first, second, detail = (
        json.loads(Path(SAMPLES, f"smartrecruiters-{name}.json").read_text())
        for name in ("1", "1-page2", "detail-1")
    )
    items = first["content"] + second["content"]
    url = seeker.boards.serve(
        "paged", lambda q: (first if q["offset"] == "0" else second) | {"totalFound": len(items)}
    )
    for item in items:
        seeker.boards.serve(f"paged/{item['id']}", detail)

    seeker.start(*sources, {"url": url, "kind": "smartrecruiters"}, limits=NO_SCORES)

    stored = [(one.title, one.text) for one in seeker.postings()]
    assert not troubles(seeker) and len(stored) == len(expected) + len(
        {item["id"] for item in items}
    )
    assert set(expected.values()) <= set(stored)
    assert all(dict(stored)[" ".join(item["name"].split())] for item in items)
