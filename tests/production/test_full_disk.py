"""A full disk is told once, shows in readiness, and is forgotten when room returns."""

import json
import os
from collections import Counter

import pytest
from sqlmodel import select

from server import doctor
from shortlist.engine.installation import Installation
from tests.support import people
from tests.support.disk import full_disk
from tests.support.visitor import Visitor
from tests.support.waiting import until

pytestmark = pytest.mark.long

ROOM = 100_000
CAUSES = {"sqlite": "disk I/O error", "postgresql": "DiskFull"}


def lines(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


@pytest.mark.both_engines
def test_applications_and_work_go_on_by_themselves_when_room_returns(make_site, engine):
    site = make_site()
    site.put_role()
    site.model.gate.clear()
    worker = site.spawn_worker()
    scored = site.apply(people.REVIEW)
    until(lambda: site.model.requests, 120)
    site.mail(scored, "receipt")
    api = site.spawn_api()

    def times_logged(words):
        return sum(words in line["message"] for line in lines(site.log.read_text()))

    with full_disk(site.database, [api.pid, worker.pid]):
        site.model.gate.set()
        assert site.outsider.get("/readyz").status_code == 503
        refused = [site.post_application(name="Zora Quill").status_code for _ in range(20)]
        until(lambda: times_logged(CAUSES[engine]) == 2)
        assert site.outsider.get("/healthz").status_code == 200

    assert set(refused) == {503}
    assert site.outsider.get("/readyz").status_code == 200
    site.at(scored, "review")
    site.at(site.apply(people.REVIEW), "review")
    said = Counter(line["message"] for line in lines(site.log.read_text()))
    # Once from the API and once from the worker.
    assert [n for message, n in said.items() if CAUSES[engine] in message] == [2]
    assert said["The database takes writes again."] == 1
    assert max(said.values()) <= 2
    assert "Zora" not in site.log.read_text()


@pytest.mark.both_engines
def test_room_for_a_small_write_does_not_hide_that_an_application_failed(make_site):
    site = make_site()
    site.put_role()

    with full_disk(site.database, [site.spawn_api().pid], ROOM):
        assert site.outsider.get("/readyz").status_code == 200
        assert site.post_application(cv=os.urandom(3 * ROOM)).status_code == 503
        assert [site.outsider.get("/readyz").status_code for _ in range(2)] == [503, 503]

    assert site.outsider.get("/readyz").status_code == 200
    with site.database.read() as tx:
        assert tx.exec(select(Installation.id)).all() == [1]


@pytest.mark.both_engines
async def test_doctor_tries_a_write_as_large_as_an_application(desk, engine):
    async def examine():
        return (await doctor.examine(desk.database.settings, [doctor.Check.DATABASE], None))[0]

    with full_disk(desk.database, [os.getpid()], ROOM):
        found = await examine()

    assert not found.ok and CAUSES[engine] in found.detail and "Make room" in found.detail
    assert (await examine()).ok


@pytest.mark.both_engines
def test_the_form_keeps_what_was_typed(desk):
    typed = {f"answers.{key}": str(answer) for key, answer in people.ANSWERS.items()}
    typed |= {"name": "Ada Okafor", "email": "ada@example.org"}
    form = Visitor(desk.database).open("/jobs/developer")

    with full_disk(desk.database, [os.getpid()]):
        page = form.press("Send", typed, cv=("cv.txt", b"Text"))

    assert (page.status, page.value("name")) == (503, "Ada Okafor")


@pytest.mark.sqlite
def test_an_upload_with_no_room_to_wait_in_is_not_blamed_on_its_sender(make_site):
    site = make_site()
    site.put_role()
    cv = bytes(5 * 2**20)

    with full_disk(site.database, [site.spawn_api().pid]):
        assert site.post_application(cv=cv).status_code == 503
        assert site.outsider.post("/jobs/developer", files={"cv": cv}).status_code == 503

    assert site.log.read_text().count("Make room on the disk") == 1
