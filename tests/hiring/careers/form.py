"""A role that asks one question of each kind, and ways to answer it."""

import json

from shortlist.engine import reviewers
from tests.support import people
from tests.support.visitor import Page, Visitor

QUESTIONS = [
    {"key": "notice", "question": "Your notice period"},
    {"key": "why", "question": "Why us?", "kind": "long_text"},
    {"key": "portfolio", "question": "Portfolio link", "kind": "link"},
    {"key": "phone", "question": "Phone number", "kind": "phone"},
    {"key": "days", "question": "Which days?", "kind": "choice", "options": ["Weekdays", "Any"]},
    {"key": "letter", "question": "Cover letter", "kind": "file"},
]
TERMS = {
    "location": "Bristol",
    "country": "GB",
    "workplace": "hybrid",
    "pay": {"min": 34_000, "max": 40_000, "currency": "GBP", "period": "year"},
}
LETTER = ("Letter.html", b"<script>alert('Dear Rita')</script>")


def api(desk):
    """A client that holds a reviewer's token."""
    _, token = desk.do(reviewers.add, "Api Reviewer", "api@example.com")
    http = Visitor(desk.database).http
    http.headers["Authorization"] = f"Bearer {token}"
    return http


def post(http, letter=None, query="", **answers):
    data = {"name": "Ada Okafor", "email": "ada@example.org"}
    data["answers"] = json.dumps(people.ANSWERS | answers)
    files = {"cv": ("cv.txt", people.cv(people.REVIEW))}
    files |= {"answers.letter": letter} if letter else {}
    return http.post(f"/api/v1/roles/developer/applications{query}", data=data, files=files)


def send_form(visitor, path="/jobs/developer", files=None, **fields):
    """As the role's page posts it, with the rules met."""
    data = {"name": "Ada Okafor", "email": "ada@example.org"}
    data |= {f"answers.{key}": str(value) for key, value in people.ANSWERS.items()} | fields
    files = {"cv": ("cv.txt", people.cv(people.REVIEW))} | (files or {})
    return Page(visitor, visitor.http.post(path, data=data, files=files))
