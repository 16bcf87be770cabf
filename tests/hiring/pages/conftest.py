import pytest

from tests.hiring.pages.tour import served_desk
from tests.support.visitor import Visitor


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)


@pytest.fixture
def served(tmp_path):
    """A desk whose pages a browser can reach."""
    with served_desk(tmp_path) as desk:
        yield desk


@pytest.fixture
def outsider(desk):
    return Visitor(desk.database)
