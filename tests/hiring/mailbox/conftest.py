import pytest

from tests.support.visitor import Visitor


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)
