import socket
from contextlib import closing

import pytest

from shortlist.seeking.web.fetcher import Fetcher
from tests.seeking.boards import Boards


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
