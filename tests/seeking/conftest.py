import socket
from contextlib import ExitStack, closing

import pytest

from shortlist.seeking.web.fetcher import Fetcher
from tests.seeking.boards import Boards
from tests.seeking.seeker import Seeker


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """A mistake in a test must not reach a real board."""
    look_up = socket.getaddrinfo

    def guarded(host, *args, **options):
        if host not in ("127.0.0.1", "localhost", b"127.0.0.1", b"localhost", None):
            pytest.fail(f"A test tried to look up {host}.")
        return look_up(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def boards():
    with closing(Boards()) as stand_in:
        yield stand_in


@pytest.fixture
async def web(boards):
    """A fetcher for which every name leads to the stand-in."""
    async with boards.fetcher() as fetcher:
        yield fetcher


@pytest.fixture
async def direct():
    """The fetcher as it is installed, for addresses on loopback."""
    async with Fetcher() as fetcher:
        yield fetcher


@pytest.fixture
def make_seeker(request, tmp_path, boards, model, database_url):
    """Makes a search's installation with these settings. It has no search and no worker yet."""
    with ExitStack() as stack:

        def make(temporal=None, **settings):
            temporal = temporal or request.getfixturevalue("temporal")
            made = Seeker(tmp_path, temporal, boards, model, database_url=database_url, **settings)
            return stack.enter_context(closing(made))

        yield make


@pytest.fixture
def seeker(make_seeker):
    return make_seeker().start_worker()
