"""A posting closes when its source says so, and only then."""

from datetime import UTC, datetime

import pytest

from shortlist.seeking.postings.paging import fetch_page
from shortlist.seeking.postings.source import source_at
from tests.seeking.boards import Job, Reply, jobs
from tests.seeking.formats import job_posting, page_with
from tests.seeking.test_sources import stamps

LINK = '<a href="/jobs/1">Read more</a>'
OPEN = page_with(job_posting("acme", Job(1)))
EXPIRED = page_with(job_posting("acme", Job(1, extra={"validThrough": "2020-01-01"})))


@pytest.fixture
def twice(boards, direct):
    async def read(url, address, reply, kind=None):
        source = source_at(url, kind)
        first = await fetch_page(direct, source)
        boards.serve(address, reply)
        return first, await fetch_page(direct, source, since=first.validators, known=stamps(first))

    return read


@pytest.fixture
def index(boards):
    boards.serve("jobs/1", OPEN)
    return boards.serve("all", LINK)


async def test_a_missing_detail_on_a_board_gives_no_empty_posting(boards, direct):
    source = source_at(boards.publish("smartrecruiters", "acme", jobs(2)), "smartrecruiters")
    boards.serve("api.smartrecruiters.com/v1/companies/acme/postings/2", Reply(status=404))
    page = await fetch_page(direct, source)
    assert (len(page.postings), len(page.listed), page.validators) == (1, 2, None)


@pytest.mark.parametrize(
    ("address", "reply"),
    [("jobs/1", EXPIRED), ("jobs/1", Reply(status=404)), ("all", "<p>No vacancies")],
    ids=["expired", "gone", "no vacancies"],
)
async def test_a_linked_posting_closes_when_a_page_says_so(twice, index, address, reply):
    first, second = await twice(index, address, reply)
    assert (len(first.listed), second.listed, second.whole) == (1, set(), True)


async def test_a_source_of_one_posting_closes_it_by_going(boards, twice):
    first, second = await twice(boards.serve("jobs/1", OPEN), "jobs/1", Reply(status=410))
    assert (len(first.listed), second.listed, second.whole) == (1, set(), True)


@pytest.mark.parametrize(("about", "changed"), [(Job(1).about, 0), ("New words.", 1)])
async def test_a_linked_posting_is_given_again_only_if_edited(twice, index, about, changed):
    first, second = await twice(
        index, "jobs/1", page_with(job_posting("acme", Job(1, about=about)))
    )
    assert (second.listed, len(second.postings)) == (first.listed, changed)


async def test_an_index_that_spells_out_one_posting_still_lists_its_links(twice, index):
    first, second = await twice(index, "all", page_with(job_posting("acme", Job(2, "Cook"))) + LINK)
    assert first.listed < second.listed


async def test_a_posting_keeps_its_identity_when_left_alone_on_its_page(boards, twice):
    both = page_with([job_posting("acme", job) for job in (Job(1), Job(2, "Cook"))])
    first, second = await twice(boards.serve("all", both), "all", OPEN)
    assert second.listed == {first.postings[0].identity}


@pytest.mark.parametrize("kind", ["lever", "teamtailor"])
async def test_a_removal_between_pages_with_no_total_closes_nothing(boards, direct, kind):
    source = source_at(boards.publish(kind, "acme", jobs(150)), kind)
    first = await fetch_page(direct, source)
    boards.publish(kind, "acme", jobs(148, first=3))
    last = await fetch_page(direct, source, first.next)
    assert (last.next, last.whole) == (None, False)


async def test_a_listing_with_an_item_that_names_no_posting_is_not_whole(boards, direct):
    nameless = Job(2, about="See https://example.org/us", extra={"absolute_url": None})
    url = boards.publish("greenhouse", "acme", [Job(1), nameless])
    page = await fetch_page(direct, source_at(url, "greenhouse"))
    assert (page.malformed, page.whole) == (1, False)


def lasting_until(day):
    return page_with(job_posting("acme", Job(1, extra={"validThrough": day})))


@pytest.mark.parametrize(
    ("body", "is_conditional"),
    [
        (OPEN, True),
        (lasting_until("2199-01-01"), True),
        (lasting_until(datetime.now(UTC).isoformat()), False),
        (LINK, False),
    ],
    ids=["no end", "ends later", "is ending", "only links"],
)
async def test_a_page_is_asked_conditionally_only_while_it_alone_tells_what_is_open(
    boards, twice, index, body, is_conditional
):
    first, second = await twice(boards.serve("all", body), "all", body)
    assert second.unchanged is is_conditional
    assert (second.validators, len(first.listed)) == (first.validators, 1)
