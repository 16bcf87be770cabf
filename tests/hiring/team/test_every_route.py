"""The whole route table, as each kind of person. A route that is added later is walked too."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from shortlist.engine.faults import MODEL
from shortlist.hiring.applications import faults, rows
from shortlist.hiring.outgoing_mail import messages
from shortlist.hiring.replies_and_cvs import replies
from shortlist.hiring.replies_and_cvs.tables import Note
from shortlist.hiring.retention import holds
from shortlist.hiring.review import digest, interventions
from tests.hiring.pages import scene
from tests.hiring.pages.test_access import PUBLIC, everything_stored
from tests.hiring.team.conftest import Colleague
from tests.support import people
from tests.support.visitor import Page, shared_app

pytestmark = [pytest.mark.long, pytest.mark.ci]

# What each kind may do, said a second time in other words, so that one slip cannot open a route.
READS = (
    r"GET /(|queue|search|mail|reviewers|roles|applications|exam)"
    r"|GET /roles/\{slug}(/applications(\.csv)?|/report|/record|/agreement)?"
    r"|GET /applications/\{id}(/timeline|/scorecards|/cv|/cv\.png|/files/.*)?"
    r"|\w+ (/ask|/conversations|/roles/\{slug}/conversations).*|POST /(reviewers/token|sign-out)"
    r"|\w+ /calendar(/remove)?|POST /reviewers/tokens(/revoke)?"
    r"|GET /events|\w+ /mcp|GET /proposals/.*"
)
NOTES = r"POST /applications/\{id}/(notes|scorecards)|\w+ /applications/\{id}/scorecard"
DECIDES = (
    r"(POST|DELETE) /applications/\{id}/(?!erase|hold|consider).*|POST /mails/.*"
    r"|\w+ /declines.*|GET /attention|GET /applications/\{id}/offer|PUT /applications/\{id}/tags/.*"
)
MAY = {"owner": ".*", "reviewer": f"{READS}|{NOTES}|{DECIDES}", "interviewer": f"{READS}|{NOTES}"}
LIMITED = ["reviewer", "interviewer"]


def closed_routes():
    for route in iter_route_contexts(shared_app().routes):
        for method in sorted((getattr(route, "methods", None) or {"GET"}) - {"HEAD"}):
            is_public = PUBLIC.fullmatch(route.path) or PUBLIC.fullmatch(f"{method} {route.path}")
            if not is_public and not route.path.startswith("/webhooks"):
                yield method, route.path


def line_of(method, template):
    """A page and the API route that does the same share a line."""
    return f"{method} {re.sub(r'^/(app|api/v1)', '', template) or '/'}"


def filled(template, slug, id, mail_id):
    values = {"slug": slug, "flag": "late_booking", "turn": "1", "mail_id": mail_id}
    path = template.replace("applications/{id}", f"applications/{id}")
    path = path.replace("mails/{id}", f"mails/{mail_id}")
    return re.sub(r"\{(\w+)(:path)?}", lambda found: values.get(found[1], "x"), path)


def busy(desk, slug):
    """Gives a role something for every list and count. Returns what a path can name."""
    first = desk.apply(role=slug, email="same@example.org")
    desk.do(interventions.add_note, first, "Knows Python well.", by="Rita Reviewer")
    desk.do(holds.hold, first, "A dispute.", by="Rita Reviewer")
    desk.do(messages.write, first, "When could you start?", by="Rita Reviewer")
    note = Note(key=slug, message_id=slug, sender="same@example.org", subject="Re", text="Soon.")
    desk.do(lambda tx: replies.keep(tx, rows.lock_application(tx, first), note, {}))
    desk.apply(people.DECLINE, role=slug)
    invited = desk.apply(people.INVITE, role=slug)
    scene.set_mail(desk, invited, "invite", "unknown")
    desk.decide(desk.apply(role=slug), "decline")
    desk.apply(role=slug, settle=False)
    return slug, first, desk.get(first).mails[0].id


@pytest.mark.parametrize("kind", MAY)
def test_each_route_is_open_forbidden_or_not_there(desk, kind):
    desk.put_role(slug="designer", title="Product designer")
    own, other = busy(desk, "developer"), busy(desk, "designer")
    colleague = Colleague(desk, "Kim", kind, *["developer"] * (kind != "owner"))
    routes = [route for route in closed_routes() if "sign-out" not in route[1]]
    allowed = [route for route in routes if re.fullmatch(MAY[kind], line_of(*route))]
    assert len(routes) > 140

    before = everything_stored(desk)
    for method, template in routes if kind != "owner" else []:
        path, hidden = filled(template, *own), filled(template, *other)
        if hidden != path:
            answer = colleague.send(method, hidden)
            nobodys = colleague.send(method, filled(template, "none", "none", "none"))
            assert (answer.status_code, answer.text) == (404, nobodys.text), (method, template)
        if (method, template) not in allowed:
            assert colleague.send(method, path).status_code == 403, (method, template)
    assert everything_stored(desk) == before

    for method, template in allowed:
        # With no address named, this one asks for a colleague's token.
        if template != "/app/reviewers/token":
            answer = colleague.send(method, filled(template, *own))
            assert answer.status_code not in (401, 403, 500), (method, template)


@pytest.mark.both_engines
def test_nothing_that_they_read_changes_when_another_role_gets_busy(desk):
    own = busy(desk, "developer")
    desk.settle()
    colleague = Colleague(desk, "Kim", "reviewer", "developer")
    paths = [filled(path, *own) + "?q=ada" for method, path in closed_routes() if method == "GET"]
    paths += ["/app/search?q=python", "/api/v1/applications?q=python"]

    def read_everything():
        return {path: colleague.send("GET", path).text for path in paths}

    before = read_everything()
    assert "Ada Number1" in before["/app/search?q=ada"]
    desk.put_role(slug="designer", title="Product designer", spend_cap_usd=5)
    _, other, _ = busy(desk, "designer")
    scene.unmatched_booking(desk)
    desk.do(digest.queue_digest, "designer")
    desk.do(lambda tx: faults.reach_cap(tx, rows.role(tx, "designer")))
    desk.settle()

    assert read_everything() == before
    assert "no longer here" in colleague.open(f"/app?at={other}").text
    assert colleague.open("/app?role=designer").status == 404


@pytest.mark.parametrize("kind", LIMITED)
def test_no_page_shows_a_link_or_a_button_that_they_may_not_use(make_desk, kind):
    desk = make_desk(smtp_url=None) if kind == "interviewer" else make_desk()
    busy(desk, "developer")
    scene.booked(desk)
    scene.unmatched_booking(desk)
    desk.do(faults.raise_fault, MODEL, "The model’s key was refused.")
    colleague = Colleague(desk, "Kim", kind, "developer")
    waiting, seen, actions = ["/app"], {"/app"}, set()
    while waiting:
        page = Page(colleague, colleague.send("GET", waiting.pop()))
        assert page.status == 200, page.path
        assert not re.search(r"/(book|status)/\w", page.html), page.path
        for element in page.elements:
            given = element.attributes
            if (href := given.get("href", "")).startswith("/app") and href not in seen:
                seen.add(href)
                waiting.append(href)
            if given.get("method") == "post" or "formaction" in given:
                actions.add(given.get("formaction") or given["action"])

    assert len(seen) > 15
    assert any(action.endswith("/notes") for action in actions)
    assert any(action.endswith("/verdict") for action in actions) == (kind == "reviewer")
    for action in actions - {"/app/sign-out", "/app/reviewers/token"}:
        assert colleague.send("POST", action).status_code != 403, action
