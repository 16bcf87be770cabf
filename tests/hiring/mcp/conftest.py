import itertools
from contextlib import ExitStack

import pytest

from shortlist.engine import tokens
from tests.support.mcp_client import over_http
from tests.support.visitor import Visitor, shared_app


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


@pytest.fixture
def connect(desk, rita):
    """Connects an assistant with a new token, by default of Rita's."""
    names = map(str, itertools.count())
    with ExitStack() as stack:

        def one(person=desk.reviewer, read_only=False, **options):
            token = desk.do(
                tokens.make, person.id, next(names), read_only=read_only, assistant=True
            )
            url = desk.database.settings.public_url
            assistant = stack.enter_context(over_http(url, token, shared_app(), **options))
            assistant.token = token
            return assistant

        yield one
