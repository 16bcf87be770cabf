"""Boards that cost a request for each posting's text, and the feeds that are searched."""

import pytest

from shortlist.engine.failures import Failure
from shortlist.engine.web.failures import BotCheck
from shortlist.seeking.postings.paging import Cursor, fetch_page, fetch_pages, fetch_summaries
from shortlist.seeking.postings.single import fetch_again, fetch_posting
from shortlist.seeking.postings.source import source_at
from shortlist.seeking.postings.wanted import Wanted
from shortlist.seeking.pursuits import proposing
from shortlist.seeking.search import adding, views
from shortlist.seeking.web.fetcher import _Host
from tests.seeking.boards import Job, Reply, jobs
from tests.seeking.formats import LISTINGS
from tests.seeking.pursuits.conftest import ada, employer, make_pursuer  # noqa: F401
from tests.support.temporal import run

WORKDAY = "https://acme.wd1.myworkdayjobs.com/wday/cxs/acme/Careers/jobs"
CHALLENGE = Reply("<html>", 429, {"cf-mitigated": "challenge"})


@pytest.fixture(autouse=True)
def no_pace(monkeypatch):
    monkeypatch.setattr(_Host, "leave_alone_for", lambda host, seconds: None)


@pytest.mark.parametrize(
    ("typed", "listing"),
    [
        ("acme.wd1.myworkdayjobs.com/Careers", WORKDAY),
        ("acme.wd1.myworkdayjobs.com/en-US/Careers/job/Leeds/A_R-1/apply?q=x", WORKDAY),
        ("acme.wd1.myworkdayjobs.com/en-US/Careers?q=night%20nurse", f"{WORKDAY}?q=night%20nurse"),
        (WORKDAY, WORKDAY),
        (
            "wd3.myworkdaysite.com/fr-FR/recruiting/acme/Jobs",
            "https://wd3.myworkdaysite.com/wday/cxs/acme/Jobs/jobs",
        ),
        (
            "careers-acme.icims.com/jobs/intro",
            "https://careers-acme.icims.com/jobs/search?ss=1&in_iframe=1",
        ),
        ("acme.bamboohr.com/careers/7", "https://acme.bamboohr.com/careers/list"),
        ("ats.rippling.com/en-GB/acme/jobs", f"https://{LISTINGS['rippling'].format('acme')}"),
    ],
)
def test_an_address_from_the_browser_leads_to_its_listing(typed, listing):
    assert source_at(typed).url == listing


@pytest.mark.parametrize(
    ("kind", "count", "read", "is_whole"),
    [
        ("workday", 40, 40, True),
        ("workday", 2100, 2000, False),
        ("icims", 120, 120, True),
        ("arbeitnow", 150, 150, False),
        ("arbeitnow", 500, 300, False),
    ],
)
async def test_pages_are_read_to_the_end_and_a_cut_listing_closes_nothing(
    boards, direct, kind, count, read, is_whole
):
    source = source_at(boards.publish(kind, "acme", jobs(count)), kind)
    cursor, listed = Cursor(), set()
    while cursor:
        page = await fetch_summaries(direct, source, cursor)
        cursor, listed = page.next, listed | page.listed
    assert (len(listed), page.whole) == (read, is_whole)
    assert ("Only 2,000" in (page.note or "")) == (read == 2000)


async def test_one_workday_posting_costs_one_request_and_only_its_listing_closes_it(boards, web):
    boards.publish("workday", "acme", jobs(50))
    address = "acme.wd1.myworkdayjobs.com/en-US/Careers/job/Somewhere/A-Job_R-45/apply"
    source, posting = await fetch_posting(web, address)
    assert (posting.identity, posting.text) == ("workday:acme/r-45", Job(45).text)
    assert (await fetch_again(web, source, posting)).version == posting.version
    assert len(boards.seen) == 2

    boards.serve(boards.seen[0].address, Reply({"errorCode": "S22"}, 403))
    with pytest.raises(Failure, match="403"):
        await fetch_again(web, source, posting)
    boards.publish("workday", "acme", jobs(44))
    assert await fetch_again(web, source, posting) is None


@pytest.mark.parametrize(
    "check",
    [
        CHALLENGE,
        Reply("", 405, {"x-amzn-waf-action": "captcha"}),
        Reply("<!DOCTYPE html><title>Just a moment...</title>"),
    ],
)
async def test_a_bot_check_ends_the_reading_of_a_board(boards, web, check):
    boards.publish("workday", "acme", jobs(20))
    boards.replies |= {address: check for address in boards.replies if "/job/" in address}
    with pytest.raises(BotCheck):
        await fetch_page(web, source_at(WORKDAY))
    assert len(boards.asked("/job/")) < 10
    boards.serve(WORKDAY.removeprefix("https://"), check)
    with pytest.raises(BotCheck):
        await fetch_page(web, source_at(WORKDAY))


def test_a_refusing_board_is_shown_as_that_and_is_asked_once(ada):  # noqa: F811
    source = ada.source("acme", [], "workday")
    ada.boards.serve(WORKDAY.removeprefix("https://"), CHALLENGE)
    ada.start(source), ada.sweep()
    assert "Refusing workday" in ada.visitor().open("/app/sources").text
    assert len(ada.boards.seen) == 1


@pytest.mark.parametrize("kind", ["workday", "icims", "bamboohr", "rippling"])
def test_a_text_is_fetched_only_once_the_title_and_place_have_passed(ada, kind):  # noqa: F811
    listed = [Job(1), Job(2, "Nurse"), Job(3, place="Lisbon")]
    ada.begin(*listed, on=kind, propose=0, wants={"titles": "developer", "places": "London"})
    ada.sweep()
    assert ada.stages() == {"scored": 1, "passed_over": 2}
    assert len(ada.boards.seen) == 2 + 1

    ada.start(wants={"titles": "developer"})
    [waiting] = [one for one in ada.postings() if one.locations == ["Lisbon"]]
    assert (waiting.stage, waiting.text) == ("passed_over", "")
    assert "The next sweep reads its text" in waiting.reason
    ada.sweep()
    assert ada.ask(views.show, waiting.id).text == Job(3).text
    assert ada.stages() == {"scored": 2, "passed_over": 1}


def test_an_unread_posting_that_is_prepared_all_the_same_gets_its_text_and_keeps_it(ada):  # noqa: F811
    [id] = ada.begin(Job(1), on="workday", propose=0, wants={"titles": "nurse"})
    ada.do(proposing.pursue, id), ada.work()
    ada.source("acme", [Job(1, place="Leeds")], "workday"), ada.sweep()
    card = ada.card(id)
    assert (card.stage, card.text) == ("proposed", Job(1).text)
    assert card.fit > 0 and not card.warnings


def test_a_greenhouse_job_is_one_posting_at_the_employers_address_and_on_a_feed(ada):  # noqa: F811
    own = "https://acme.example/careers/open?gh_jid=7"
    feed = [Job(99, extra={"apply_url": "https://boards.greenhouse.io/acme/jobs/7"})]
    board = ada.source("acme", [Job(7, extra={"absolute_url": own})])
    ada.start(board, ada.source("acme", feed, "remoteok")), ada.sweep()
    [posting] = ada.postings()
    added = run(adding.add_at(ada.database, "acme.example/jobs?gh_jid=7", ada.boards.fetcher))
    assert (posting.url, added) == (own, (posting.id, False))


async def test_adzuna_is_searched_by_title_and_place_and_its_estimate_is_no_pay(boards, web):
    pay = {"salary_min": 40_000, "salary_max": 50_000}
    listed = [Job(n, extra=pay | {"salary_is_predicted": str(n)}) for n in (0, 1)]
    boards.publish("adzuna", "acme", listed)
    key, source = {"app_id": "me", "app_key": "secret"}, source_at("adzuna.co.uk")
    wanted = Wanted(["nurse", "midwife"], {"GB": ["Leeds"], "JP": [""]}, adzuna_key=key)

    pages = [page async for page in fetch_pages(web, source, wanted)]

    asked = [[seen.query[name] for name in ("what", "where", "app_key")] for seen in boards.seen]
    assert asked == [["nurse", "Leeds", "secret"], ["midwife", "Leeds", "secret"]]
    stated, estimated = pages[0].postings
    assert (stated.pay.max, stated.pay.currency, estimated.pay) == (50_000, "GBP", None)
    assert not pages[-1].whole and "secret" not in f"{pages} {source} {wanted}"
    with pytest.raises(Failure, match="SHORTLIST_ADZUNA_APP_KEY"):
        await fetch_page(web, source)
    boards.serve(LISTINGS["adzuna"], Reply(status=401))
    with pytest.raises(Failure, match="Your key may be wrong"):
        await fetch_page(web, source, wanted=wanted)


async def test_a_site_that_only_speaks_adzunas_format_never_gets_the_key(boards, direct):
    source = source_at(boards.publish("adzuna", "acme", jobs(1)), "adzuna")
    await fetch_page(direct, source, wanted=Wanted([], {"GB": [""]}, adzuna_key={"app_key": "k"}))
    assert [seen.query for seen in boards.seen] == [{}]


async def test_himalayas_is_searched_for_each_title(boards, web):
    boards.publish("himalayas", "acme", jobs(1))
    boards.replies["himalayas.app/jobs/api/search"] = boards.replies["himalayas.app/jobs/api"]
    wanted = Wanted(["nurse", "midwife"], {"GB": ["Leeds"]})
    assert len([page async for page in fetch_pages(web, source_at("himalayas.app"), wanted)]) == 2
    assert [(s.query["q"], s.query["country"]) for s in boards.seen] == [
        ("nurse", "GB"),
        ("midwife", "GB"),
    ]
