"""Records what this release leaves in users' hands, for every later release to be tested against.

python -m tests.upgrades.record              a new folder under recorded/, named for the version
python -m tests.upgrades.record --histories  only the histories, once WORKFLOW_VERSION is raised
python -m tests.upgrades.record --openapi    only the pinned OpenAPI document
"""

import gzip
import json
import re
import shutil
import sqlite3
import sys
import tempfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

from api.app import create_app
from shortlist.engine import backup_plan, installation
from shortlist.engine.inbox import polling
from shortlist.engine.model import exams
from shortlist.hiring.admin import subjects
from shortlist.hiring.calendars import busy_cache
from shortlist.hiring.intake import arrivals
from shortlist.hiring.intake.unpacking import Piece
from shortlist.hiring.roles import role_file
from shortlist.hiring.search.tables import INDEX
from tests.hiring.asking.script import Script, at_place, use
from tests.hiring.asking.test_journeys import answered, begin
from tests.support import people
from tests.support.mailbox import Mailbox
from tests.support.model import Model, error
from tests.support.site import Site, is_settled, ok
from tests.support.temporal import Temporal, run
from tests.support.visitor import Visitor
from tests.support.waiting import until

OPENAPI = Path(__file__).parent / "openapi.json"
RECORDED = Path(__file__).parent / "recorded"
LATEST_HISTORIES = Path(__file__).parent / "histories"
SECRET_KEY = "the key of a recorded installation"


def openapi():
    return json.dumps(create_app(None).openapi(), indent=1, ensure_ascii=False) + "\n"


def record(into):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # So low that one busy application continues as new. Temporal's default is 4,096 events.
        temporal = Temporal(folder, **{"limit.historyCount.suggestContinueAsNew": 200})
        stack.callback(temporal.kill)
        mailbox, model = (stack.enter_context(closing(part())) for part in (Mailbox, Model))
        site = Site(folder, temporal, mailbox, model, secret_key=SECRET_KEY)
        stack.enter_context(closing(site))
        site.start_worker()
        applications = play_applications(site)
        play_the_rest(site)
        save_histories(site, applications, emptied(LATEST_HISTORIES / "hiring"))
        if into:
            save_data(site, applications, emptied(into))


def emptied(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def play_applications(site):
    """Returns an application's id for each wait and each ending."""
    applications = {}

    def apply(name, total, stage):
        applications[name] = site.at(site.apply(total), stage)["id"]
        return applications[name]

    def decided(name, decision, stage):
        site.decide(id := apply(name, people.REVIEW, "review"), decision, note="A note.")
        return site.at(id, stage)["id"]

    def booked(name, start):
        site.book(id := apply(name, people.INVITE, "invited"), start)
        return site.at(id, "booked")["id"]

    def offered(name, stage):
        shown = site.get(apply(name, people.REVIEW, "review"))
        answer_by = str(datetime.now(UTC) + timedelta(days=7))
        terms = {"message": "Join us.", "answer_by": answer_by, "revision": shown["revision"]}
        return site.at(site.act(shown["id"], "offer", **terms)["id"], stage)

    short = {"answer_within": "2s", "review_expires_after": "4s"}
    site.put_role(timing=short | {"remind_after": "1s", "lapse_after": "2s"})
    apply("expired", people.REVIEW, "expired"), apply("lapsed", people.INVITE, "lapsed")
    site.put_role(timing={"remind_after": "1s"})
    site.mail(apply("reminded", people.INVITE, "invited"), "reminder")
    site.put_role()
    apply("invited", people.INVITE, "invited"), booked("booked", "2099-01-05T10:00:00Z")
    site.decide(booked("hired", "2099-01-06T10:00:00Z"), "hire")
    decided("declined", "decline", "declined")
    site.act(apply("withdrawn", people.REVIEW, "review"), "withdraw")
    offered("offered", "offered")
    accepted = offered("accepted", "offered")
    site.act(
        accepted["id"], "offer/answer", offer_id=accepted["offers"][0]["id"], answer="accepted"
    )
    site.model.script.append(error(500))
    put_off = iter(["450 Later"])
    site.mailbox.on_rcpt = lambda _: next(put_off, None)
    apply("retried", people.REVIEW, "review")
    busy = site.get(apply("continued", people.REVIEW, "review"))
    while len(site.temporal.runs(busy["workflow_id"])) < 2:
        site.act(busy["id"], "extend", length="1h")
        site.at(busy["id"], "review")
    site.mailbox.on_data = lambda _: "550 5.4.5 Daily user sending limit exceeded."
    held = applications["held"] = site.apply()
    until(lambda: ok(site.api.get("/status"))["faults"])
    site.mailbox.on_data = lambda _: None
    site.until(held, is_settled, 90)
    site.put_role(timing={"undo_window": "1h"})
    decided("inviting", "invite", "inviting"), decided("declining", "decline", "declining")
    offered("offering", "offering")
    site.act(decided("undone", "decline", "declining"), "undo")
    site.put_role(sixth=True)
    until(lambda: not any(one["rescoring"] for one in site.everyone()))
    apply("review", people.DECLINE, "review")
    return applications


def play_the_rest(site):
    play_a_failed_backup(site)
    with site.database.read() as tx:
        schedule_id = subjects.schedule_id(installation.row(tx).name, "developer")
    run(site.temporal.client.get_schedule_handle(schedule_id).trigger())
    until(lambda: site.mailbox.of(kind="digest"))
    for slug, keep_for in [("kept", "6mo"), ("erased", "2s")]:
        site.put_role(slug=slug, timing={"keep_for": keep_for})
        site.at(site.apply(role=slug), "review")
        ok(site.api.post(f"/roles/{slug}/close"))
    until(lambda: any(receipt["checked_at"] for receipt in ok(site.api.get("/erasures"))))
    play_conversations(site)
    with site.database.write() as tx:
        arrivals.keep(
            tx, arrivals.draft(tx, "batch", "developer", Piece("cv.txt", b"")), people.cv(9)
        )
        arrivals.SUBJECT.wake(tx, "batch", "added")
        busy_cache.SUBJECT.wake(tx, site.reviewer.id, "calendar_disconnected")
        exams.begin(tx, installation.scorer(tx), in_background=True)
        polling.SUBJECT.wake(tx, "mailbox", "resumed")
    editor = Visitor(site.database).sign_in(site.reviewer).open("/app/roles/developer/edit")
    waiting = editor.press("Draft from the advert")
    until(lambda: "data-awaited" not in waiting.visitor.open(waiting.path).html)
    until(lambda: ok(site.api.get("/exam"))["standing"] == "failed")


def play_a_failed_backup(site):
    """Its run is left waiting for the next try."""

    def has_failed():
        with site.database.read() as tx:
            return backup_plan.has_failed(tx)

    site.change_settings(backup_dir=site.folder / "no" / "such folder")
    until(has_failed)
    site.change_settings(backup_dir=None)
    until(lambda: not has_failed())


def play_conversations(site):
    """One that waits for a confirmation, and one that was confirmed and then forgotten."""
    script = Script(site.model)

    def proposed():
        script.replies += [use("search"), at_place(1, "propose_note", note="Ring her.")]
        id = begin(site, "Leave a note on the first one.")
        return id, answered(site, id)["proposal"]["turn"]

    proposed()
    id, turn = proposed()
    ok(site.api.post(f"/conversations/{id}/turns/{turn}/confirm"))
    site.api.delete(f"/conversations/{id}").raise_for_status()


def save_histories(site, applications, folder):
    site.model.gate.clear()
    applications["screening"] = site.at(site.apply(), "screening")["id"]
    until(lambda: not ok(site.api.get("/status"))["undelivered_events"])
    named = {site.get(id)["workflow_id"]: name for name, id in applications.items()}

    async def every_run():
        return [found async for found in site.temporal.client.list_workflows()]

    until(lambda: named.keys() <= {found.id for found in run(every_run())})
    for number, found in enumerate(sorted(run(every_run()), key=lambda found: found.start_time)):
        history = site.temporal.history(found.id, found.run_id).to_json_dict()
        name = f"{number:02}-{found.workflow_type}-{named.get(found.id, found.status.name.lower())}"
        text = json.dumps(without_this_machine(history))
        (folder / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def without_this_machine(value):
    if isinstance(value, list):
        return [without_this_machine(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("kind") == "TASK_QUEUE_KIND_STICKY":
        return {"name": value["normalName"]}
    own = ("identity", "stackTrace")
    return {key: without_this_machine(item) for key, item in value.items() if key not in own}


def statements(database):
    """Python cannot load its own dump of a full-text index, so this one is made again instead."""
    of_the_index = re.compile(rf"(CREATE TABLE|INSERT INTO) (sqlite_master|.{INDEX})")
    yield from (line for line in database.iterdump() if not of_the_index.match(line))
    (made,) = database.execute("SELECT sql FROM sqlite_master WHERE name = ?", [INDEX]).fetchone()
    yield f"{made}; INSERT INTO {INDEX} ({INDEX}) VALUES ('rebuild');"


def save_data(site, applications, folder):
    (folder / "role.toml").write_text(role_file.example())
    with closing(sqlite3.connect(site.database.url.database)) as database:
        dump = "\n".join(statements(database))
    (folder / "database.sql.gz").write_bytes(gzip.compress(dump.encode(), mtime=0))
    invited = applications["invited"]
    links = [
        site.mail(invited, "invite").link("book"),
        site.mail(invited, "receipt").link("status"),
    ]
    kept = (
        "id",
        "name",
        "email",
        "stage",
        "revision",
        "rubric_version",
        "total",
        "scores",
        "mails",
        "verdicts",
        "booking",
        "offers",
        "tags",
    )
    expected = {
        "applications": [{key: one[key] for key in kept} for one in site.everyone()],
        "links": [link.removeprefix(site.url) for link in links],
        "invited": invited,
    }
    text = json.dumps(expected, ensure_ascii=False)
    (folder / "expected.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    OPENAPI.write_text(openapi())
    if "--histories" in sys.argv:
        record(None)
    elif "--openapi" not in sys.argv:
        if (into := RECORDED / version("shortlist")).exists():
            sys.exit(f"{into.name} is already recorded, and must stay. Raise the version first.")
        record(into)
