"""What some boards leave out, ignore or name oddly."""

import pytest

from shortlist.engine.errors import Refused
from shortlist.seeking.postings.listing import EXPIRED
from shortlist.seeking.postings.paging import fetch_page
from shortlist.seeking.postings.source import check_links, find_source, source_at
from tests.seeking.boards import Job
from tests.seeking.formats import job_posting, page_with, personio

FEED = "acme.jobs.personio.de/xml"
BARE = """<workzag-jobs><position><id>1</id><name>Koch</name><jobDescriptions/><salaryInformation>
<min>3000.00</min><currencyCode>EUR</currencyCode><type>monthly</type></salaryInformation>
</position></workzag-jobs>"""


@pytest.mark.parametrize("on_its_page", [True, False])
async def test_personio_text_in_another_language_is_found(boards, web, on_its_page):
    job = Job(1, asks=("Soup",))
    in_english = BARE if on_its_page else personio("acme", [job], {})
    boards.serve(FEED, lambda query: in_english if query else BARE)
    if on_its_page:
        boards.serve("acme.jobs.personio.de/job/1", page_with(job_posting("Acme", job)))

    [posting] = (await fetch_page(web, source_at(FEED))).postings
    assert posting.text.endswith("Soup")
    assert (posting.pay.min, posting.pay.currency, posting.pay.period) == (3000, "EUR", "month")


async def test_remotive_is_filtered_here_and_closes_nothing(boards, web):
    boards.publish("remotive", "acme", [Job(1), Job(2, "Cook", asks=("Soup",))])
    page = await fetch_page(web, source_at("remotive.com/api/remote-jobs?search=soup"))
    assert ([one.title for one in page.postings], page.whole) == (["Cook"], False)


async def test_an_interval_that_lever_does_not_define_gives_no_pay(boards, web):
    pay = {"min": 4000, "max": 5000, "currency": "USD", "interval": "bi-month-salary"}
    boards.publish("lever", "acme", [Job(1, extra={"salaryRange": pay})])
    [posting] = (await fetch_page(web, source_at("jobs.lever.co/acme"))).postings
    assert (posting.pay, posting.company) == (None, "Acme")


async def test_an_expired_page_says_so(boards, direct):
    job = job_posting("Acme", Job(1, extra={"validThrough": "2020-01-01"}))
    source = await find_source(direct, boards.serve("job", page_with(job)))
    assert (await fetch_page(direct, source)).note == EXPIRED


async def test_links_that_only_look_like_postings_are_no_source(boards, direct):
    boards.serve("careers/life", "<html>We have a dog.")
    url = boards.serve("careers", '<html><a href="/careers/life">Life here</a>')
    with pytest.raises(Refused, match="no known board"):
        await check_links(direct, await find_source(direct, url))
