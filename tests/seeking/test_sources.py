"""Each kind's replies as postings, and the faults of listings."""

import json

import pytest

from shortlist.engine.errors import Refused
from shortlist.engine.failures import Failure
from shortlist.seeking.postings import paging
from shortlist.seeking.postings.listing import read_file
from shortlist.seeking.postings.paging import Cursor, fetch_page, fetch_pages
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.postings.source import source_at
from shortlist.seeking.postings.sources import FORMATS
from tests.seeking import formats
from tests.seeking.boards import Job, Reply, jobs
from tests.seeking.formats import WRITERS, job_posting, page_with

FEEDS = ("remoteok", "remotive", "arbeitnow", "himalayas", "jobicy", "adzuna")


def stamps(page):
    return {posting.identity: posting.stamp for posting in page.postings}


@pytest.fixture
def read(tmp_path):
    def saved(body, kind=None):
        path = tmp_path / "saved"
        path.write_text(body if isinstance(body, str) else json.dumps(body))
        return read_file(path, kind).postings

    return saved


@pytest.fixture
def one(read):
    return lambda kind, **job: read(WRITERS[kind]("acme", [Job(1, **job)], {}))[0]


@pytest.mark.parametrize("kind", FORMATS)
async def test_every_kind_is_read_whole(boards, direct, kind):
    page = await fetch_page(direct, source_at(boards.publish(kind, "acme", jobs(2)), kind))
    assert (len(page.listed), page.malformed, page.next) == (2, 0, None)
    assert page.whole == (kind not in FEEDS)
    for posting in page.postings:
        assert (posting.title, posting.company.lower()) == ("Python Developer", "acme")
        assert (posting.locations, posting.text) == (["London"], Job(1).text)
        assert posting.posted_at.date().isoformat() == "2026-03-02"
        assert bool(posting.credit) == (kind in FEEDS)
        assert Posting.model_validate_json(posting.model_dump_json()) == posting
    assert {posting.identity for posting in page.postings} == page.listed


@pytest.mark.parametrize("kind", FORMATS)
async def test_a_malformed_posting_neither_loses_its_board_nor_closes(boards, direct, kind):
    source = source_at(boards.publish(kind, "acme", jobs(2)), kind)
    before = await fetch_page(direct, source)
    boards.publish(kind, "acme", [Job(1), Job(2, title=None)])
    after = await fetch_page(direct, source)
    assert (len(after.postings), after.malformed) == (1, 1)
    assert after.listed >= before.listed


@pytest.mark.parametrize("kind", [kind for kind in FORMATS if kind != "page"])
def test_a_saved_reply_shows_its_kind(read, kind):
    body = WRITERS[kind]("acme", jobs(2), {})
    assert len(read(body)) == 2
    assert read(body) == read(body, kind)


@pytest.mark.parametrize("body", ["", "null", "[1]", "{}", "[" * 100_000, "<html><p>Hi", "<a><b>"])
def test_a_file_with_no_posting_is_refused_with_the_kinds_that_work(read, body):
    with pytest.raises(Refused, match="greenhouse, lever"):
        read(body)


@pytest.mark.parametrize("kind", ["lever", "teamtailor", "smartrecruiters"])
async def test_a_board_of_233_postings_in_pages_of_100_is_read_whole(boards, direct, kind):
    source = source_at(boards.publish(kind, "acme", jobs(233)), kind)
    pages, stored = [], "{}"
    while stored:
        pages.append(
            await paging.fetch_summaries(direct, source, Cursor.model_validate_json(stored))
        )
        stored = pages[-1].next and pages[-1].next.model_dump_json()
    assert len(set().union(*(page.listed for page in pages))) == 233
    assert [(page.whole, page.validators) for page in pages] == [(False, None)] * 2 + [(True, None)]


async def test_an_unchanged_source_or_posting_is_not_given_again(boards, direct):
    source = source_at(boards.publish("ashby", "acme", jobs(2)), "ashby")
    first = await fetch_page(direct, source)
    same = await fetch_page(direct, source, since=first.validators)
    assert (same.unchanged, same.whole, same.validators) == (True, False, first.validators)
    boards.publish("ashby", "acme", [Job(1), Job(2, about="New words.")])
    changed = await fetch_page(direct, source, since=first.validators, known=stamps(first))
    assert [posting.identity for posting in changed.postings] == [first.postings[1].identity]
    assert changed.listed == first.listed


async def test_a_known_posting_costs_no_request_of_its_own(boards, direct):
    source = source_at(boards.publish("smartrecruiters", "acme", jobs(2)), "smartrecruiters")
    known = stamps(await fetch_page(direct, source))
    boards.publish("smartrecruiters", "acme", jobs(3))
    boards.seen.clear()
    assert len((await fetch_page(direct, source, known=known)).listed) == 3
    assert [seen.address[-2:] for seen in boards.asked("postings/")] == ["/3"]


async def test_a_detail_that_fails_stays_listed_and_is_tried_next_time(boards, direct):
    source = source_at(boards.publish("smartrecruiters", "acme", jobs(2)), "smartrecruiters")
    boards.serve("api.smartrecruiters.com/v1/companies/acme/postings/2", Reply(status=500))
    page = await fetch_page(direct, source)
    assert (len(page.postings), len(page.listed), page.malformed) == (1, 2, 1)
    assert page.validators is None


@pytest.mark.parametrize(
    ("kind", "reply", "says"),
    [
        ("greenhouse", Reply(status=404), "404"),
        ("greenhouse", "<!DOCTYPE html><p>Back soon", "web page"),
        ("greenhouse", '{"jobs": [{"id": 1', "cut short"),
        (
            "greenhouse",
            formats.greenhouse("a", jobs(2), {}) | {"meta": {"total": 4}},
            "only a part",
        ),
        ("ashby", {"jobs": None}, "ashby format"),
        ("ashby", {"jobs": [None, 7]}, "None of"),
        ("lever", {"ok": False}, "lever"),
        ("lever", formats.lever("a", jobs(100), {}), "repeats itself"),
        ("lever", lambda q: formats.lever("a", jobs(100, int(q["skip"])), {}), "no end"),
        ("smartrecruiters", {"totalFound": 9, "content": []}, "only a part"),
        ("personio", "<workzag-jobs><position>", "cut short"),
        ("personio", '<!DOCTYPE a [<!ENTITY b "c">]><workzag-jobs>&b;</workzag-jobs>', "personio"),
        ("teamtailor", "<html><body/></html>", "web page"),
        ("page", "<html><p>We are hiring", "holds no posting"),
        ("page", '<a href="/jobs/culture">Our culture</a>', "holds no posting"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
async def test_a_broken_listing_fails_and_is_never_whole(
    boards, direct, monkeypatch, kind, reply, says
):
    monkeypatch.setattr(paging, "MAX_PAGES", 3)
    with pytest.raises(Failure, match=says):
        async for page in fetch_pages(direct, source_at(boards.serve("list", reply), kind)):
            assert not page.whole


async def test_a_listing_that_changes_between_pages_closes_nothing(boards, direct):
    source = source_at(boards.publish("smartrecruiters", "acme", jobs(150)), "smartrecruiters")
    first = await paging.fetch_summaries(direct, source, None)
    boards.publish("smartrecruiters", "acme", jobs(149, first=2))
    last = await paging.fetch_summaries(direct, source, first.next)
    assert (last.next, last.whole) == (None, False)


async def test_a_careers_page_with_a_next_page_closes_nothing(boards, direct):
    boards.serve("jobs/1", page_with(job_posting("acme", Job(1))))
    url = boards.serve("all", '<a href="/jobs/1">A</a><a rel="next" href="?page=2">More</a>')
    page = await fetch_page(direct, source_at(url))
    assert (len(page.postings), page.whole, page.note) == (1, False, paging.PARTIAL)


async def test_a_misspelt_company_that_answers_with_nothing_is_pointed_out(boards, web):
    boards.publish("smartrecruiters", "acmee", [])
    assert "spelling" in (await fetch_page(web, source_at("jobs.smartrecruiters.com/acmee"))).note


def test_like_titles_at_one_company_are_two_postings(read):
    pair = [Job(1, "Account Manager, Japan"), Job(2, "Account Executive - Japan")]
    assert len(read(formats.ashby("acme", pair, {}))) == 2
    assert len(read(page_with([job_posting("acme", job) for job in pair]))) == 2


async def test_one_posting_in_three_cities_swept_three_times_is_one(boards, direct):
    cities, seen = ["Leeds", "York", "Hull"], {}
    for turn in range(3):
        copies = [Job(1, place=city) for city in cities[turn:] + cities[:turn]]
        source = source_at(boards.publish("workable", "acme", copies), "workable")
        seen |= {p.identity: set(p.locations) for p in (await fetch_page(direct, source)).postings}
    assert list(seen.values()) == [set(cities)]


def tier(*parts):
    keys = ("compensationType", "interval", "currencyCode", "minValue", "maxValue")
    return {"components": [dict(zip(keys, part, strict=True)) for part in parts]}


EQUITY = ("EquityPercentage", "NONE", None, 0.1, 0.2)
TIERS = [tier(EQUITY, ("Salary", "1 YEAR", "USD", low, low + 20_000)) for low in (120_000, 90_000)]
HOURLY = [tier(("Salary", "1 HOUR", "USD", 65, 65))]
CENTS = [{"min_cents": 5000, "max_cents": 7000, "currency_type": "USD"}]
MONTHLY = {"min": 4000, "max": 5000, "currency": "EUR", "interval": "per-month-salary"}
DAILY = {"min": 400, "max": None, "currency": "GBP", "period": "day"}


@pytest.mark.parametrize(
    ("kind", "extra", "pay"),
    [
        ("ashby", {"compensation": {"compensationTiers": TIERS}}, (90_000, 140_000, "USD", "year")),
        ("ashby", {"compensation": {"compensationTiers": HOURLY}}, (65, 65, "USD", "hour")),
        ("ashby", {"compensation": {"compensationTiers": [tier(EQUITY)]}}, None),
        ("greenhouse", {"pay_input_ranges": CENTS}, (50, 70, "USD", "hour")),
        ("lever", {"salaryRange": MONTHLY}, (4000, 5000, "EUR", "month")),
        ("lever", {"salaryRange": MONTHLY | {"interval": "bi-week-salary"}}, None),
        ("shortlist", {"pay": DAILY}, (400, None, "GBP", "day")),
        ("remoteok", {}, None),
        ("remotive", {"salary": "$65 an hour"}, (65, 65, "USD", "hour")),
        ("remotive", {"salary": "$50-$75 /hour"}, (50, 75, "USD", "hour")),
        ("remotive", {"salary": "80-100k USD + 25 days"}, (80_000, 100_000, "USD", "year")),
        ("remotive", {"salary": "up to €70.000"}, (None, 70_000, "EUR", "year")),
        ("remotive", {"salary": "CA$102.8K+"}, (102_800, None, "CAD", "year")),
        ("remotive", {"salary": "£45,000 to £55,000 p.a."}, (45_000, 55_000, "GBP", "year")),
        ("remotive", {"salary": "$3,000"}, None),
        ("remotive", {"salary": "Competitive, with a 401k"}, None),
    ],
)
def test_pay_is_the_salary_with_its_period(one, kind, extra, pay):
    found = one(kind, extra=extra).pay
    assert (found and tuple(found.model_dump().values())) == pay


@pytest.mark.parametrize(
    ("kind", "extra", "workplace"),
    [
        ("ashby", {"workplaceType": "Hybrid", "isRemote": True}, "hybrid"),
        ("ashby", {"workplaceType": "OnSite"}, "onsite"),
        ("smartrecruiters", {"location": {"remote": True, "hybrid": True}}, "hybrid"),
        ("lever", {"workplaceType": "on-site"}, "onsite"),
        ("lever", {}, None),
        ("workable", {}, None),
        ("teamtailor", {}, "remote"),
        ("shortlist", {"workplace": "hybrid"}, "hybrid"),
    ],
)
def test_a_hybrid_job_is_not_remote_and_silence_is_unknown(one, kind, extra, workplace):
    assert one(kind, extra=extra).workplace == workplace


def test_a_greenhouse_job_that_is_only_hybrid_is_placed_by_its_office(one):
    posting = one("greenhouse", place="Hybrid", extra={"offices": [{"name": "Leeds "}]})
    assert (posting.workplace, posting.locations) == ("hybrid", ["Hybrid", "Leeds"])


@pytest.mark.parametrize("kind", ["greenhouse", "lever", "personio", "teamtailor", "shortlist"])
def test_markup_that_a_posting_writes_about_stays_text(one, kind):
    posting = one(kind, title="<b>Developer</b>", asks=("Explain <script>x</script> &amp; more",))
    assert posting.title == "<b>Developer</b>"
    assert posting.text.endswith("Explain <script>x</script> &amp; more")


def test_text_has_a_line_for_each_block_and_nothing_unseen(one):
    markup = (
        "<style>p{}</style><p>One\n<b>tw</b>o\x07&nbsp;</p><table><tr><td>a</td><td>b</table>c<br>d"
    )
    assert one("ashby", extra={"descriptionHtml": markup}).text == "One two\na b\nc\nd"
    assert one("ashby", title="A\x00B\ud800", about="x\ud800").title == "AB"
    assert one("personio", about="A\x0cB").text.startswith("AB")
    assert one("remoteok", title="CafÃ© manager").title == "Café manager"


def test_a_link_that_is_not_to_the_web_is_never_kept(read, one):
    script = "javascript:alert(1)"
    assert len(read(formats.ashby("a", [Job(1), Job(2, extra={"jobUrl": script})], {}))) == 1
    posting = one("ashby", extra={"applyUrl": script})
    assert posting.apply.to == posting.url


def test_json_ld_is_read_in_its_odd_shapes(read):
    job = {
        "@type": ["JobPosting"],
        "title": "R&amp;D Engineer",
        "description": "&lt;p&gt;First&lt;/p&gt;\\n&lt;p&gt;Second&lt;/p&gt;",
        "qualifications": ["Rust"],
        "jobLocationType": "TELECOMMUTE",
        "jobLocation": [{"address": {"addressCountry": {"name": ["Spain"]}}}],
        "applicantLocationRequirements": {"name": "Portugal"},
        "baseSalary": {"currency": "eur", "value": {"value": "3,500.00", "unitText": "MONTH"}},
    }
    expired = job | {"title": "Old", "validThrough": "2020-01-01"}
    broken = '<script type="application/ld+json">{</script>'
    [posting] = read(broken + page_with({"@graph": [{"@type": "WebSite"}, job, expired]}))
    assert (posting.title, posting.text) == ("R&D Engineer", "First\nSecond\nQualifications\nRust")
    assert (posting.workplace, posting.locations) == ("remote", ["Spain", "Portugal"])
    assert (posting.pay.max, posting.pay.currency, posting.pay.period) == (3500, "EUR", "month")


async def test_an_application_goes_to_the_shortlist_that_listed_the_role(boards, direct):
    url = boards.publish("shortlist", "acme", [Job(1, about="Send your CV to x@example.org.")])
    [posting] = (await fetch_page(direct, source_at(url, "shortlist"))).postings
    assert posting.apply.channel == "shortlist"
    assert posting.apply.to == url.replace("jobs.json", "api/v1/roles/role-1/applications")
    assert [(each.key, each.kind) for each in posting.questions] == [("years", "number")]


def test_markup_that_nests_without_end_is_not_built(read):
    deep = "<div>" * 200_000
    assert len(read(page_with(job_posting("acme", Job(1))) + deep)) == 1
    assert len(read(formats.ashby("a", [Job(1), Job(2, extra={"descriptionHtml": deep})], {}))) == 1
