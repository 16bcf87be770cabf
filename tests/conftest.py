import gc
import logging
import os
from contextlib import ExitStack, closing

import pytest
from hypothesis import settings

from tests.support import (
    browser,
    sandbox,  # noqa: F401
    sharing,
)
from tests.support.chat_server import ChatServer
from tests.support.desk import Desk
from tests.support.mailbox import Mailbox
from tests.support.model import Model
from tests.support.postgresql import PostgreSQL
from tests.support.site import Site, clean_environment
from tests.support.temporal import Temporal

for name in os.environ.keys() - clean_environment().keys():
    del os.environ[name]
os.environ.update(clean_environment())

ENGINES = ["sqlite", "postgresql"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="Use PostgreSQL for every test.")


def pytest_generate_tests(metafunc):
    """A test marked `both_engines` runs on each, unless it is also marked with one of them."""
    if "database_url" not in metafunc.fixturenames:
        return
    marks = {mark.name for mark in metafunc.definition.iter_markers()}
    if "both_engines" in marks:
        engines = [engine for engine in ENGINES if engine in marks] or ENGINES
        metafunc.parametrize("engine", engines)


def pytest_collection_finish():
    # What is loaded by now lives for good, and would only slow each collection.
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session", autouse=True)
def shared_parts():
    with sharing.shared():
        yield


@pytest.fixture(autouse=True)
def logging_as_it_was():
    """A command sets logging up on the stream of the test that ran it, which is then closed."""
    handlers = logging.root.handlers[:]
    yield
    logging.root.handlers[:] = handlers


@pytest.fixture(scope="session")
def postgresql():
    """Shared: each test has a database of its own."""
    with closing(PostgreSQL()) as server:
        yield server


@pytest.fixture(scope="session")
def temporal(tmp_path_factory):
    """Shared: each site has task queues of its own."""
    server = Temporal(tmp_path_factory.mktemp("temporal"), thrifty=True)
    yield server
    server.kill()


@pytest.fixture
def own_temporal(tmp_path):
    """For a test that stops the server, or searches its file."""
    server = Temporal(tmp_path, thrifty=True)
    yield server
    server.kill()


@pytest.fixture(scope="module")
def chromium():
    """No longer than a module: while it lasts, no async test can run in this process."""
    with browser.chromium() as running:
        yield running


@pytest.fixture
def mailbox():
    with closing(Mailbox()) as server:
        yield server


@pytest.fixture
def model():
    with closing(Model()) as stand_in:
        yield stand_in


@pytest.fixture
def chat_server():
    with closing(ChatServer()) as stand_in:
        yield stand_in


@pytest.fixture
def engine(request):
    """A test's own mark, `sqlite` or `postgresql`, comes before the option."""
    marked = [engine for engine in ENGINES if request.node.get_closest_marker(engine)]
    return marked[0] if marked else ENGINES[request.config.getoption("postgresql")]


@pytest.fixture
def database_url(request, engine):
    """None for SQLite, which is a file in the data folder."""
    return request.getfixturevalue("postgresql").new_database() if engine == "postgresql" else None


@pytest.fixture
def make_site(request, tmp_path, mailbox, model, database_url):
    """Makes a site with these settings. It has a reviewer, but no role and no worker yet."""
    with ExitStack() as stack:

        def make(temporal=None, mailbox=mailbox, **settings):
            temporal = temporal or request.getfixturevalue("temporal")
            settings = {"database_url": database_url} | settings
            return stack.enter_context(
                closing(Site(tmp_path, temporal, mailbox, model, **settings))
            )

        yield make


@pytest.fixture
def site(make_site):
    """With the role `developer` and a running worker."""
    made = make_site()
    made.put_role()
    made.start_worker()
    return made


@pytest.fixture
def make_desk(tmp_path, database_url):
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(
            closing(Desk(tmp_path, database_url=database_url, **settings))
        )


@pytest.fixture
def desk(make_desk):
    """The operations on a database, with the role `developer` and a clock that the test moves."""
    return make_desk()
