"""Real parts that are slow to start and keep no state, made once for all the tests of a process."""

import os
from functools import cache

import httpcore2

from shortlist.cv.reader import Reader

_READER_USERS = ["cli.trial", "cli.worker.work", "shortlist.seeking.search.starting"]
_default_ssl_context = httpcore2.default_ssl_context


class _LastingReader(Reader):
    def __exit__(self, *_):
        """Its children stay for the next test, and end with this process."""


def share(monkeypatch):
    reader = _LastingReader()
    for module in _READER_USERS:
        monkeypatch.setattr(f"{module}.Reader", lambda: reader)
    monkeypatch.setattr(httpcore2, "default_ssl_context", _certificates)


def _certificates(**options):
    """Each HTTP client would load every trusted certificate again."""
    return _loaded(os.environ.get("SSL_CERT_FILE"), **options)


@cache
def _loaded(_file, **options):
    return _default_ssl_context(**options)
