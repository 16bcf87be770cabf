"""A role that asks one question of each kind, ways to answer it, an advert and a logo."""

import io
import json

from PIL import Image, ImageDraw

from shortlist.engine import reviewers
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.listing import contents
from shortlist.seeking.postings.sources.page import FORMAT as PAGE
from shortlist.seeking.postings.sources.shortlist import FORMAT as SHORTLIST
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


ADVERT = """\
Harbour Studio is thirty designers and engineers in a converted warehouse by the water. We want an \
**office manager** who makes the place run so well that nobody notices.

## What you will do
- Run the office from day to day, from the front desk to the fire drill
- Look after our suppliers, and a budget of about £90,000
- Handle invoices and expenses in Xero, with our accountant
- Welcome each new starter

## What you need
- At least 2 years in an office role
- The right to work in the UK

Bristol, three days a week in the studio. £34,000 to £40,000 a year."""


def drafted(**changes):
    """What a model might make of `ADVERT`."""
    criteria = [
        (3, "Running an office", ["facilities", "reception"]),
        (4, "Suppliers and budgets", ["supplier", "budget"]),
        (5, "Invoices and expenses", ["xero", "invoice"]),
    ]
    levels = {"level_1": "Helped with it", "level_3": "Did it alone", "level_5": "Improved it"}
    draft = {
        "title": "Office manager",
        **TERMS,
        "rules": [
            {"line": 8, "question": "How many years?", "test": "at_least", "number": 2},
            {"line": 9, "question": "May you work in the UK?", "test": "Yes", "number": 0},
        ],
        "criteria": [{"line": n, "title": t, "keywords": k, **levels} for n, t, k in criteria],
    }
    return json.dumps(draft | changes)


def logo(kind="PNG", size=(96, 96)):
    picture = Image.new("RGB", size, "#0b6b58")
    ImageDraw.Draw(picture).arc((22, 16, 74, 72), 0, 180, "white", 10)
    ImageDraw.Draw(picture).line((48, 22, 48, 70), "white", 10)
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


def as_the_job_search_reads(http, slug):
    """The role's posting from its page, and from the feed."""
    page, feed = (http.get(path) for path in (f"/jobs/{slug}", "/jobs.json"))
    (from_page,) = contents(PAGE, Document(page.content, str(page.url))).postings
    (from_feed,) = contents(SHORTLIST, Document(feed.content, str(feed.url))).postings
    return from_page, from_feed
