"""Every page of both sides opens, for each kind of person, in each state of the installation."""

import re

import pytest
from fastapi.routing import iter_route_contexts
from sqlmodel import delete, update

from shortlist.engine import outages
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.faults import PROVIDERS, Fault, Provider, stop_mail_after_restore
from shortlist.hiring.applications import faults, rows
from shortlist.hiring.asking import conversations, questions
from shortlist.hiring.role_changes import ending
from shortlist.seeking import operating
from tests.hiring.pages import scene
from tests.hiring.team.conftest import Colleague
from tests.seeking.conftest import boards  # noqa: F401
from tests.seeking.pursuits.conftest import ada, employer, make_pursuer  # noqa: F401
from tests.seeking.pursuits.pursuer import by_mail
from tests.support.desk import Desk
from tests.support.visitor import Visitor

pytestmark = [pytest.mark.long, pytest.mark.ci]


def failing(provider):
    failure = Failure(Kind.FAULT, "The login was refused.")
    return lambda tx: outages.failed(tx, provider, "an item", failure)


FAULTS = {f"{provider} is down": failing(provider) for provider in PROVIDERS} | {
    "restored": lambda tx: stop_mail_after_restore(tx, tx.now)
}


def recover(tx):
    tx.exec(delete(Fault))
    tx.exec(update(Provider).values(down_since=None, probe_at=None))


def pages_of(visitor, **ids):
    """Each page's address. `ids` fills in a part of a path, by the word before it."""
    for route in iter_route_contexts(visitor.http.app.routes):
        is_a_page = not route.path.startswith(("/api", "/static", "/docs", "/openapi"))
        if is_a_page and "GET" in (getattr(route, "methods", None) or ()):
            yield re.sub(r"([\w-]*)/\{.+?}", lambda m: f"{m[1]}/{ids.get(m[1], 'x')}", route.path)


def broken(visitor, paths):
    """A page that raises fails the test by itself. The probes of health may say 503."""
    answers = {path: visitor.http.get(path, follow_redirects=False) for path in paths}
    return [path for path, answer in answers.items() if answer.status_code == 500]


def test_the_screens_pages_open_in_each_state(make_desk):
    desk = make_desk()
    shown = scene.build(desk)
    talk = desk.do(conversations.begin, "developer", by=desk.reviewer).id
    desk.do(questions.ask, talk, "Who is waiting?", by=desk.reviewer)
    everyone = [Visitor(desk.database).sign_in(desk.reviewer), Visitor(desk.database)]
    everyone += [Colleague(desk, kind, kind, "developer") for kind in ("reviewer", "interviewer")]
    ids = {"roles": "developer", "jobs": "developer", "ask": talk}
    ids["applications"] = shown["advanced"].rpartition("/")[2]
    paths = {*pages_of(everyone[0], **ids), *(p for p in shown.values() if isinstance(p, str))}

    def capped(tx):
        role = rows.role(tx, "developer")
        role.file = role.file.model_copy(update={"spend_cap_usd": 0.01})
        faults.reach_cap(tx, role)

    def filled(tx):
        owed = {one.id: one.revision for one in ending.owed_an_answer(tx, "developer")[::2]}
        ending.fill(tx, "developer", owed, by=desk.reviewer)

    for state, enter in (FAULTS | {"at the cap": capped, "filled": filled}).items():
        desk.do(recover)
        desk.do(enter)
        assert ("Work is paused" in everyone[0].open("/app").text) == (state != "filled")
        for visitor in everyone:
            assert broken(visitor, paths) == [], state


def test_the_screens_pages_open_with_no_role_and_no_services(make_desk, monkeypatch):
    monkeypatch.setattr(Desk, "put_role", lambda desk: None)
    desk = make_desk(smtp_url=None, anthropic_api_key=None)
    owner = Visitor(desk.database).sign_in(desk.reviewer)

    assert "Start with a role" in owner.open("/app").text
    for visitor in (owner, Visitor(desk.database)):
        assert broken(visitor, pages_of(owner)) == []


def test_the_job_searchs_pages_open_in_each_state(ada):  # noqa: F811
    seeker = ada.visitor()
    assert broken(seeker, pages_of(seeker)) == []

    [id] = ada.begin(by_mail(1))
    seeker = ada.visitor()
    for state, enter in (FAULTS | {"paused": operating.pause}).items():
        ada.do(recover)
        ada.do(enter)
        assert seeker.open(f"/app/postings/{id}").status == 200
        assert broken(seeker, pages_of(seeker, postings=id)) == [], state
