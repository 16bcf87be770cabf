import pytest

from shortlist.engine.reviewers import Kind
from shortlist.hiring.team import members
from tests.support.visitor import Visitor


class Colleague(Visitor):
    """Signed in to the pages, and holding a token for the API."""

    def __init__(self, desk, name, kind, *roles):
        super().__init__(desk.database)
        self.email = f"{name.lower()}@example.com"
        self.person, self.token = desk.do(members.add, name, self.email, Kind(kind), roles)
        self.sign_in(self.person)
        self.csrf = self.open("/app").value("csrf")

    def send(self, method, path, json=None, **fields):
        if path.startswith("/app"):
            how = {"data": {"csrf": self.csrf} | fields} if method == "POST" else {}
        else:
            how = {"headers": {"Authorization": f"Bearer {self.token}"}, "json": json}
        return self.http.request(method, path, follow_redirects=False, **how)


@pytest.fixture
def rita(desk):
    return Visitor(desk.database).sign_in(desk.reviewer)
