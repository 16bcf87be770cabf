import asyncio
import errno
import gzip
import itertools
import socket
import time
import tracemalloc
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx2
import pytest

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.web import client
from shortlist.engine.web.addresses import is_public
from shortlist.engine.web.client import MAX_BYTES, Validators
from shortlist.engine.web.failures import Offline, from_error
from shortlist.seeking.web.fetcher import PAGES, Fetcher, Terms
from tests.seeking.boards import Boards, Reply, redirect

QUICK = Terms(pace=0)


async def failure(fetcher, url, terms=QUICK, typed=True):
    with pytest.raises(Failure) as raised:
        await fetcher.get(url, terms, typed=typed)
    assert "127.0" not in raised.value.reason
    return raised.value


@pytest.fixture
def private():
    with closing(Boards()) as other:
        other.serve("router", "secret")
        yield other


async def test_a_request_names_shortlist_and_asks_conditionally(boards, direct):
    date = "Mon, 02 Mar 2026 09:00:00 GMT"
    url = boards.serve("a", Reply("text", headers={"Last-Modified": date}))
    first = await direct.get(url, QUICK, typed=True)
    second = await direct.get(url, QUICK, typed=True, since=first.validators)
    assert (first.body, first.unchanged, second.unchanged) == (b"text", False, True)
    assert boards.seen[0].headers["User-Agent"].startswith("Shortlist/")
    assert boards.seen[1].headers["If-Modified-Since"] == date


async def test_a_tag_that_cannot_be_sent_back_is_left_out(boards, direct):
    reply = await direct.get(boards.serve("a", "x"), QUICK, typed=True, since=Validators(etag="é"))
    assert reply.body == b"x"


async def test_each_host_has_its_own_pace(boards, web):
    boards.replies |= {"a.example/": "", "b.example/": ""}
    start = time.monotonic()
    hosts = ["a", "a", "a", "b"]
    await asyncio.gather(*(web.get(f"https://{host}.example/", Terms(pace=0.3)) for host in hosts))
    assert boards.asked("a.ex")[2].at - start >= 0.6
    assert boards.asked("b.ex")[0].at < boards.asked("a.ex")[2].at


async def test_a_host_that_takes_one_request_at_a_time_gets_one(boards, direct):
    boards.delay, url = 0.2, boards.serve("a", "")
    await asyncio.gather(*(direct.get(url, Terms(pace=0, at_once=1), typed=True) for _ in "12"))
    assert boards.seen[1].at - boards.seen[0].at >= 0.2


@pytest.mark.parametrize("as_date", [False, True])
async def test_retry_after_holds_the_whole_host(boards, direct, as_date):
    after = format_datetime(datetime.now(UTC) + timedelta(hours=1), True) if as_date else "3600"
    first = await failure(direct, boards.serve("a", Reply("", 429, {"Retry-After": after})))
    second = await failure(direct, boards.serve("b", "fine"))
    assert len(boards.seen) == 1
    for each in (first, second):
        assert each.kind is Kind.PASSING
        assert 3500 < each.retry_after.total_seconds() <= 3600


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (404, "permanent"),
        (403, "permanent"),
        (304, "permanent"),
        (500, "passing"),
        (429, "passing"),
    ],
)
async def test_a_status_is_told_in_our_own_words(boards, direct, status, kind):
    failed = await failure(direct, boards.serve("a", Reply("Ada Okafor", status)))
    assert failed.kind == kind
    assert str(status) in failed.reason and "Ada" not in failed.reason


async def test_robots_txt_is_read_once_and_obeyed_for_pages_only(boards, direct):
    boards.serve("robots.txt", "User-agent: shortlist\nDisallow: /staff\n")
    closed = boards.serve("staff", "no")
    assert "robots.txt" in (await failure(direct, closed, PAGES)).reason
    assert (
        "robots.txt" in (await failure(direct, boards.serve("a", redirect(closed)), PAGES)).reason
    )
    assert [seen.address for seen in boards.seen] == ["robots.txt", "a"]
    assert (await direct.get(closed, QUICK, typed=True)).body == b"no"


async def test_no_page_is_read_while_robots_txt_is_failing(boards, direct):
    boards.serve("robots.txt", Reply(status=503))
    assert (await failure(direct, boards.serve("jobs", ""), PAGES)).kind is Kind.PASSING
    assert not boards.asked("jobs")


@pytest.mark.parametrize(
    "reply",
    [
        lambda: Reply(b"", headers={"Content-Length": MAX_BYTES + 1}),
        lambda: Reply(lambda: itertools.repeat(b"x" * 2**20)),
        lambda: Reply(gzip.compress(bytes(2**24)) * 60, headers={"Content-Encoding": "gzip"}),
    ],
    ids=["declared", "endless", "compressed"],
)
async def test_a_reply_over_50_mb_is_refused_without_being_held(boards, direct, reply):
    url = boards.serve("a", reply())
    tracemalloc.start()
    failed = await failure(direct, url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (failed.kind, failed.reason) == (Kind.PERMANENT, "The reply is larger than 50 MB.")
    assert peak < MAX_BYTES * 1.3


async def test_a_reply_that_drips_is_given_up(boards):
    def drip():
        while True:
            yield b" "
            time.sleep(0.02)

    async with Fetcher(time_limit=0.3) as fetcher:
        assert "too long" in (await failure(fetcher, boards.serve("a", Reply(drip)))).reason


async def test_a_reply_that_breaks_off_is_worth_another_try(boards, direct):
    url = boards.serve("a", Reply(lambda: [b"[1,"], headers={"Content-Length": 99}))
    assert (await failure(direct, url)).kind is Kind.PASSING


@pytest.mark.parametrize("to", ["/a", "file:///nothing", "http://[", "http://127.0.0.1:99999/"])
async def test_a_redirect_that_leads_nowhere_is_permanent(boards, direct, to):
    assert (await failure(direct, boards.serve("a", redirect(to)))).kind is Kind.PERMANENT


async def test_a_redirect_to_linkedin_is_not_followed(boards, web):
    url = boards.serve("a", redirect("https://www.linkedin.com/jobs/view/1"))
    assert "LinkedIn" in (await failure(web, url)).reason
    assert len(boards.seen) == 1


async def test_a_redirect_may_stay_on_the_origin_that_the_user_typed(boards, direct):
    boards.serve("b", "here")
    assert (await direct.get(boards.serve("a", redirect("/b")), QUICK, typed=True)).body == b"here"


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_redirect_never_dials_another_private_address(boards, private, direct, host):
    url = boards.serve("a", redirect(private.url.replace("127.0.0.1", host) + "/router"))
    failed = await failure(direct, url)
    assert (failed.kind, "private" in failed.reason) == (Kind.PERMANENT, True)
    assert private.connections == 0


async def test_a_link_cannot_reuse_the_connection_to_a_typed_address(private, direct):
    await direct.get(f"{private.url}/router", QUICK, typed=True)
    assert "private" in (await failure(direct, f"{private.url}/router", typed=False)).reason
    assert len(private.seen) == 1


async def test_the_address_that_was_really_connected_to_is_checked(private, direct, monkeypatch):
    async def claims_to_be_public(host):
        return []

    monkeypatch.setattr(client, "resolve", claims_to_be_public)
    assert "private" in (await failure(direct, f"{private.url}/router", typed=False)).reason
    assert not private.seen


def test_a_private_address_is_private_in_every_spelling():
    private = ["10.1.2.3", "100.64.0.9", "0.0.0.0", "::1", "fd00::1", "fe80::1", "224.0.0.9"]
    private += ["::ffff:127.0.0.1", "64:ff9b::a01:203", "2002:a01:203::"]
    assert not any(map(is_public, private))
    assert all(map(is_public, ["93.184.215.14", "64:ff9b::5db8:d70e"]))


@pytest.mark.parametrize("typed", [True, False])
@pytest.mark.parametrize(
    ("code", "terms", "offline"),
    [
        (socket.EAI_AGAIN, PAGES, True),
        (socket.EAI_NONAME, QUICK, True),
        (socket.EAI_NONAME, PAGES, False),
    ],
)
async def test_being_offline_is_told_from_a_misspelt_name(
    boards, direct, monkeypatch, code, terms, offline, typed
):
    def fails(*args, **options):
        raise socket.gaierror(code, "")

    monkeypatch.setattr(socket, "getaddrinfo", fails)
    failed = await failure(direct, boards.url.replace("127.0.0.1", "localhost"), terms, typed)
    assert isinstance(failed, Offline) == offline
    assert failed.kind is (Kind.FAULT if offline else Kind.PASSING)


def test_no_route_to_one_address_of_a_host_is_not_being_offline():
    def after(*codes):
        error = httpx2.ConnectError("")
        error.__cause__ = ExceptionGroup("", [OSError(code, "") for code in codes])
        return from_error(error, name_exists=True).kind

    assert after(errno.ENETUNREACH, errno.ENETUNREACH) is Kind.FAULT
    assert after(errno.ENETUNREACH, errno.ECONNREFUSED) is Kind.PASSING
