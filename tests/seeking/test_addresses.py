"""From an address to its source, its posting and its identity."""

from contextlib import closing

import pytest

from shortlist.engine.errors import Invalid, Refused
from shortlist.engine.failures import Failure
from shortlist.seeking.postings.identity import identity_of
from shortlist.seeking.postings.paging import fetch_page
from shortlist.seeking.postings.pasted import from_text
from shortlist.seeking.postings.single import fetch_again, fetch_posting
from shortlist.seeking.postings.source import find_source, source_at
from tests.seeking.boards import Boards, Job, Reply, jobs, redirect
from tests.seeking.formats import LISTINGS, job_posting, page_with

ID = Job(7).uuid
TEXT = "Data Engineer\nWe move freight across the North Sea, and need someone who knows SQL."


@pytest.mark.parametrize(
    ("kind", "url"),
    [
        ("greenhouse", "https://job-boards.eu.greenhouse.io/acme/jobs/7?gh_src=x"),
        ("greenhouse", "boards.greenhouse.io/embed/job_board?b=1&for=acme"),
        ("lever", f" https://jobs.lever.co/acme/{ID}/apply "),
        ("ashby", "https://jobs.ashbyhq.com/acme?departmentId=1"),
        ("workable", "https://apply.workable.com/acme/#jobs"),
        ("workable", "https://acme.workable.com"),
        ("smartrecruiters", "https://careers.smartrecruiters.com/acme"),
        ("personio", "https://acme.jobs.personio.de/job/7"),
        ("teamtailor", "https://acme.teamtailor.com/jobs"),
        ("remoteok", "https://remoteok.com/"),
        ("remotive", "https://remotive.com/remote-jobs/software-dev"),
        ("page", "https://acme.recruitee.com/o/job-7"),
    ],
)
async def test_a_board_is_known_from_a_browsers_address_alone(boards, web, kind, url):
    source = await find_source(web, url)
    assert (source.kind, source.typed, boards.seen) == (kind, False, [])
    assert source.url.partition("?")[0] == f"https://{LISTINGS[kind].format('acme')}"
    assert source_at(url, kind) == source_at(source.url) == source


def test_a_european_lever_board_has_its_own_host():
    assert source_at("jobs.eu.lever.co/acme").url.startswith("https://api.eu.lever.co/")


@pytest.mark.parametrize("url", ["acme.teamtailor.com.example/", "x.example/jobs.lever.co/acme"])
def test_an_address_that_only_looks_like_a_boards_is_a_page(url):
    assert source_at(url).kind == "page"


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ('<script src="//boards.greenhouse.io/embed/job_board/js?x=1&amp;for=acme">', "greenhouse"),
        ('<a href="https://www.workable.com">A</a><a href="https://jobs.lever.co/acme">', "lever"),
        (r'<script>load("https:\/\/jobs.ashbyhq.com\/acme\/embed")</script>', "ashby"),
        (redirect("https://acme.jobs.personio.de/"), "personio"),
    ],
)
async def test_a_careers_page_leads_to_its_board(boards, web, reply, kind):
    boards.replies |= {"acme.example/careers": reply, "acme.jobs.personio.de/": "<html>"}
    source = await find_source(web, "acme.example/careers")
    assert source.url.partition("?")[0] == f"https://{LISTINGS[kind].format('acme')}"
    assert (source.kind, source.typed) == (kind, False)


async def test_a_page_that_leads_to_several_boards_is_not_guessed_at(boards, web):
    boards.serve(
        "a.example/", '<a href="https://jobs.lever.co/a"><a href="https://jobs.lever.co/b">'
    )
    with pytest.raises(Refused, match="several boards"):
        await find_source(web, "a.example/")


@pytest.mark.parametrize("path", ["jobs", "jobs.json"])
async def test_a_shortlist_is_known_without_its_kind(boards, web, path):
    boards.publish("shortlist", "acme", jobs(1))
    boards.serve("acme.example/jobs", "<html>Open roles")
    source = await find_source(web, f"acme.example/{path}")
    assert (source.kind, source.url) == ("shortlist", "https://acme.example/jobs.json")


@pytest.mark.parametrize(
    ("url", "says"),
    [
        ("https://uk.linkedin.com/jobs/view/1", "LinkedIn.*paste"),
        ("uk.indeed.com/viewjob?jk=1", "Indeed.*paste"),
        ("https://www.indeed.co.uk/", "Indeed.*paste"),
        ("ftp://acme.example", "https://"),
        ("Acme Ltd", "https://"),
        ("http://[", "https://"),
    ],
)
async def test_some_addresses_are_refused_without_a_request(boards, web, url, says):
    for call in (find_source, fetch_posting):
        with pytest.raises(Refused, match=says):
            await call(web, url)
    assert not boards.seen


async def test_an_address_with_no_posting_is_refused_with_the_kinds_that_work(boards, direct):
    with pytest.raises(Refused, match="greenhouse, lever"):
        await find_source(direct, boards.serve("about", "<html>About us"))


async def test_a_postings_link_never_leads_to_a_private_address(boards, direct):
    with closing(Boards()) as private:
        job = job_posting("acme", Job(1, extra={"url": private.serve("router", "secret")}))
        source = source_at(boards.serve("job", page_with(job)))
        [posting] = (await fetch_page(direct, source)).postings
        with pytest.raises(Failure, match="private"):
            await fetch_again(direct, source, posting)
        assert private.connections == 0


SAME = [
    [
        "https://boards.greenhouse.io/acme/jobs/7?gh_src=x",
        "https://job-boards.eu.greenhouse.io/embed/job_app?for=acme&token=7",
        "https://acme.example/careers?team=1&gh_jid=7#apply",
    ],
    ["https://boards.greenhouse.io/acme/jobs/77"],
    [
        "https://acme.wd5.myworkdayjobs.com/Careers/job/London/A-Job_JR-0105",
        "https://acme.wd5.myworkdayjobs.com/en-US/Other/job/Leeds/New-Title_JR-0105-1/apply?src=x",
        "https://acme.wd5.myworkdayjobs.com/Careers/details/A-Job_JR-0105?q=job",
        "https://wd5.myworkdaysite.com/en-GB/recruiting/acme/Careers/job/A-Job_JR-0105-2",
    ],
    ["https://other.wd5.myworkdayjobs.com/Careers/job/London/A-Job_JR-0105"],
    ["https://acme.wd5.myworkdayjobs.com/Careers/job/London/A-Job_R_2026-1"],
    ["https://acme.wd5.myworkdayjobs.com/Careers/job/London/A-Job_R_2026-2"],
    [
        "https://jobs-acme.icims.com/jobs/7/a-job/job?in_iframe=1",
        "https://jobs-acme.icims.com/jobs/7/login",
    ],
    ["https://acme.bamboohr.com/careers/7", "https://acme.bamboohr.com/jobs/view.php?id=7"],
    [
        f"https://ats.rippling.com/acme/jobs/{ID}",
        f"https://ats.rippling.com/en-GB/acme/jobs/{ID}/apply",
    ],
    ["https://www.adzuna.co.uk/jobs/land/ad/7?se=1", "https://www.adzuna.co.uk/jobs/details/7"],
    [f"https://jobs.lever.co/acme/{ID}", f"https://jobs.lever.co/Acme/{ID}/apply?lever-source=x"],
    [f"https://jobs.ashbyhq.com/acme/{ID}/application", f"https://acme.example/?ashby_jid={ID}"],
    ["https://apply.workable.com/j/AB12", "https://apply.workable.com/acme/j/AB12/apply/"],
    ["https://jobs.smartrecruiters.com/Acme/7", "https://jobs.smartrecruiters.com/Acme/7-a-job"],
    ["https://acme.jobs.personio.de/job/7", "https://acme.jobs.personio.com/job/7?language=en"],
    [
        "https://acme.teamtailor.com/jobs/7-old",
        "https://acme.teamtailor.com/jobs/7-new/applications",
    ],
    ["https://remoteOK.com/remote-jobs/remote-2-jobs-7", "https://remoteok.com/remote-jobs/7"],
    ["https://acme.recruitee.com/o/dev", "https://acme.recruitee.com/o/dev/c/new"],
    ["https://acme.example/job?id=7", "http://www.Acme.example/job/?utm_source=x&id=7#apply"],
    ["https://acme.example/job?id=8"],
    ["https://acme.example/#/jobs/7"],
    ["https://acme.example/#/jobs/8"],
]


def test_a_posting_has_one_identity_at_all_its_addresses_and_shares_it_with_none():
    identities = [set(map(identity_of, urls)) for urls in SAME]
    assert [len(found) for found in identities] == [1] * len(SAME)
    assert len(set().union(*identities)) == len(SAME)


async def test_a_feed_that_links_to_a_posting_gives_that_posting(boards, web):
    link = f"https://jobs.lever.co/acme/{ID}/apply?utm_source=feed"
    boards.publish("remoteok", "acme", [Job(99, extra={"apply_url": link})])
    [posting] = (await fetch_page(web, source_at("remoteok.com"))).postings
    assert (posting.identity, posting.aliases) == (f"lever:{ID}", ["remoteok:99"])


@pytest.mark.parametrize(
    ("kind", "url"),
    [
        ("greenhouse", "boards.greenhouse.io/acme/jobs/7"),
        ("greenhouse", "acme.example/careers?gh_jid=7"),
        ("lever", f"jobs.lever.co/acme/{ID}"),
        ("smartrecruiters", "jobs.smartrecruiters.com/acme/7-a-job"),
        ("rippling", f"ats.rippling.com/acme/jobs/{ID}"),
        ("shortlist", "acme.example/jobs/role-7"),
    ],
)
async def test_a_posting_is_brought_in_by_its_address_and_later_found_closed(
    boards, web, kind, url
):
    boards.publish(kind, "acme", [Job(6), Job(7, "Wanted")])
    boards.serve("acme.example/careers", '<script src="//boards.greenhouse.io/embed/js?for=acme">')
    boards.serve("acme.example/jobs/role-7", page_with(job_posting("acme", Job(7))))
    source, posting = await fetch_posting(web, url)
    assert (source.kind, posting.title, posting.text) == (kind, "Wanted", Job(7).text)
    assert await fetch_again(web, source, posting) == posting
    boards.publish(kind, "acme", [Job(6)])
    assert await fetch_again(web, source, posting) is None


async def test_a_board_that_is_failing_does_not_say_that_a_posting_closed(boards, web):
    boards.publish("lever", "acme", [Job(6), Job(7)])
    source, posting = await fetch_posting(web, f"jobs.lever.co/acme/{ID}")
    boards.publish("lever", "acme", [Job(6), Job(7, title=None)])
    with pytest.raises(Failure, match="does not say"):
        await fetch_again(web, source, posting)
    boards.replies.clear()
    with pytest.raises(Failure, match="404"):
        await fetch_again(web, source, posting)


async def test_a_page_is_closed_when_it_says_so(boards, direct):
    job = job_posting("acme", Job(1))
    source, posting = await fetch_posting(direct, boards.serve("job", page_with(job)))
    assert await fetch_again(direct, source, posting) == posting
    for reply in (page_with(job | {"validThrough": "2020-01-01"}), Reply(status=410)):
        boards.serve("job", reply)
        assert await fetch_again(direct, source, posting) is None


async def test_checking_a_remotive_posting_spends_none_of_the_days_calls(boards, web):
    boards.publish("remotive", "acme", [Job(7)])
    source = source_at("remotive.com")
    [posting] = (await fetch_page(web, source)).postings
    boards.serve(posting.url.removeprefix("https://"), "<html>Open")
    async with boards.fetcher() as hours_later:
        assert await fetch_again(hours_later, source, posting) == posting
    assert len(boards.asked("api/")) == 1


async def test_a_boards_address_is_not_a_postings(web):
    with pytest.raises(Refused, match="Add it as a source"):
        await fetch_posting(web, "jobs.lever.co/acme")


async def test_the_employers_questions_come_with_a_greenhouse_posting(boards, web):
    def asked(label, name, type, *options):
        values = [{"label": option, "value": number} for number, option in enumerate(options)]
        field = {"name": name, "type": type, "values": values}
        return {"label": label, "required": True, "fields": [field]}

    extra = {
        "questions": [asked("CV", "resume", "input_file"), asked("", "token", "input_hidden")],
        "compliance": [{"questions": [asked("Veteran?", "v", "multi_value_single_select", "No")]}],
    }
    boards.publish("greenhouse", "acme", [Job(7)])
    boards.serve("boards-api.greenhouse.io/v1/boards/acme/jobs/7", extra)
    _, posting = await fetch_posting(web, "boards.greenhouse.io/acme/jobs/7")
    assert [(q.key, q.kind, q.options, q.protected) for q in posting.questions] == [
        ("resume", "file", [], False),
        ("v", "choice", ["No"], True),
    ]


def test_pasted_text_is_a_posting():
    posting = from_text(f"{TEXT}\r\n\r\nCompany: Acme\nLocation: Hull (hybrid)\nSalary: £50k-£60k")
    assert (posting.title, posting.company, posting.workplace) == (
        "Data Engineer",
        "Acme",
        "hybrid",
    )
    assert (posting.pay.min, posting.pay.max) == (50_000, 60_000)
    assert from_text(TEXT).identity == from_text(f" {TEXT}\n").identity != posting.identity
    assert from_text(TEXT, url=f"jobs.lever.co/acme/{ID}").identity == f"lever:{ID}"


@pytest.mark.parametrize(
    ("text", "url", "field"),
    [("Hi", "", "text"), (TEXT * 2000, "", "text"), (TEXT, "x:y", "url")],
    ids=["short", "long", "address"],
)
def test_bad_pasted_text_is_refused_by_field(text, url, field):
    with pytest.raises(Invalid) as raised:
        from_text(text, url=url)
    assert list(raised.value.fields) == [field]


@pytest.mark.parametrize(
    ("sentence", "channel"),
    [
        ("Please send your CV to jobs@example.org.", "mail"),
        ("Apply by email to jobs@example.org", "mail"),
        ("To apply, write to jobs@example.org.", "mail"),
        ("If you need an accommodation, email your application to jobs@example.org.", "form"),
        ("Do not send your CV to jobs@example.org.", "form"),
        ("Our recruiter is jobs@example.org.", "form"),
    ],
)
def test_mail_is_the_channel_only_where_the_posting_invites_it(sentence, channel):
    apply = from_text(f"{TEXT} {sentence}").apply
    assert (apply.channel, apply.to) == (channel, "jobs@example.org" if channel == "mail" else "")
