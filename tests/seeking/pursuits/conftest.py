from contextlib import ExitStack, closing

import pytest

from tests.seeking.pursuits.employer import Employer
from tests.seeking.pursuits.pursuer import Pursuer


@pytest.fixture
def employer():
    with closing(Employer()) as stand_in:
        yield stand_in


@pytest.fixture
def make_pursuer(tmp_path, boards, model, mailbox, employer, database_url):
    """Give it a `temporal` only if it is to start a worker or run commands."""
    with ExitStack() as stack:

        def make(temporal=None, **settings):
            parts = {"employer": employer, "mailbox": mailbox, "database_url": database_url}
            made = Pursuer(tmp_path, temporal, boards, model, **parts | settings)
            return stack.enter_context(closing(made))

        yield make


@pytest.fixture
def ada(make_pursuer):
    return make_pursuer()
