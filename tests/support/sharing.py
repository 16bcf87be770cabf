"""Real parts that are slow to start and keep no state, made once for all the tests of a process."""

import os
from contextlib import contextmanager
from functools import cache

import httpcore2
import pytest
from anyio.from_thread import start_blocking_portal
from fastapi.testclient import TestClient

from shortlist.cv.reader import Reader
from shortlist.engine.store import sqlite

_READER_USERS = ["cli.trial", "server.worker.hiring", "shortlist.seeking.search.starting"]
_default_ssl_context = httpcore2.default_ssl_context


class _LastingReader(Reader):
    def __exit__(self, *_):
        """Its children stay for the next test, and end with this process."""


@contextmanager
def shared():
    readers = {ocr: _LastingReader(ocr=ocr) for ocr in (False, True)}
    with pytest.MonkeyPatch.context() as patch, start_blocking_portal() as portal:
        for module in _READER_USERS:
            patch.setattr(f"{module}.Reader", lambda ocr=False: readers[ocr])
        # What a killed process wrote is still in the kernel, and no test cuts the power.
        patch.setattr(sqlite, "_PRAGMAS", (*sqlite._PRAGMAS, "synchronous=OFF"))
        patch.setattr(httpcore2, "default_ssl_context", _certificates)
        # Without one, each of a `Visitor`'s requests starts an event loop and its threads.
        patch.setattr(TestClient, "portal", portal)
        yield


def _certificates(**options):
    """Each HTTP client would load every trusted certificate again."""
    return _loaded(os.environ.get("SSL_CERT_FILE"), **options)


@cache
def _loaded(_file, **options):
    return _default_ssl_context(**options)
