from contextlib import closing

import pytest

from shortlist.engine.store.columns import new_id
from tests.hiring.mailbox.dovecot import PROGRAM, Dovecot
from tests.support.visitor import Visitor


@pytest.fixture
def desk(make_desk):
    return make_desk(mail_from="jobs@example.com", webhook_secret="shared")


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


@pytest.fixture(scope="session")
def dovecot():
    if PROGRAM is None:
        pytest.skip("Dovecot is not installed")
    with closing(Dovecot()) as server:
        yield server


@pytest.fixture
def user():
    """Each test has a mailbox of its own."""
    return new_id()
