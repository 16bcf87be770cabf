"""What earlier releases left in users' hands still works: runs in flight, data, and links."""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, text
from sqlmodel import col, update
from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer
from temporalio.workflow import NondeterminismError

from server.temporal import CONVERTER
from server.worker import seeking as seek
from server.worker.hiring import EVERY_WORKFLOW
from server.worker.upgrade import WORKFLOW_VERSION
from shortlist.engine import installation, reviewers
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.hiring.admin.subjects import SUBJECTS
from shortlist.hiring.applications.stages import WITH_AN_OFFER, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from tests.support.site import ok
from tests.support.temporal import run
from tests.support.waiting import until
from tests.upgrades.old_runs import start_old_runs, wait_until_replaced
from tests.upgrades.record import LATEST_HISTORIES, OPENAPI, RECORDED, SECRET_KEY, openapi

RELEASES = [
    pytest.param(folder, id=folder.name, marks=[] if "dev" in folder.name else pytest.mark.ci)
    for folder in sorted(RECORDED.iterdir())
]
MAIL_AFTER_THE_WINDOW = {"inviting": "invite", "declining": "decline", "offering": "offer"}
HISTORIES = sorted(LATEST_HISTORIES.glob("hiring/*.json.gz"))


def unpacked(path):
    return gzip.decompress(path.read_bytes()).decode()


def replay(history, workflows=EVERY_WORKFLOW):
    replayer = Replayer(workflows=workflows, data_converter=CONVERTER)
    return run(replayer.replay_workflow(WorkflowHistory.from_json("recorded", history)))


def holds(now, then):
    """A later release may add fields, but not lose or change one."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("path", HISTORIES, ids=lambda path: path.name)
def test_a_recorded_history_replays(path):
    assert replay(unpacked(path)).replay_failure is None


def test_the_job_searchs_recorded_histories_replay():
    paths = sorted(LATEST_HISTORIES.glob("seeking/*.json.gz"))

    assert {path.name.partition("-")[0] for path in paths} == {"search", "pursuit"}
    for path in paths:
        assert replay(unpacked(path), seek.EVERY_WORKFLOW).replay_failure is None


def test_every_workflow_and_every_stage_has_a_recorded_history():
    recorded = {part for path in HISTORIES for part in path.name.split(".")[0].split("-")}
    workflows = {each.__temporal_workflow_definition.name for each in EVERY_WORKFLOW}

    assert {*Stage, *workflows} <= recorded
    assert any("EXECUTION_CONTINUED_AS_NEW" in unpacked(path) for path in HISTORIES)


def test_a_history_whose_steps_came_in_another_order_fails_to_replay():
    lapsed = unpacked(next(path for path in HISTORIES if "lapsed" in path.name))

    with pytest.raises(NondeterminismError):
        replay(lapsed.replace('"name": "remind"', '"name": "lapse"'))


def restore(release, folder, database_url, change=""):
    """The dump is SQLite's. PostgreSQL is given the same revision, and then the same rows.

    Each copy has the same workflow ids, and so needs a Temporal of its own.
    """
    (folder / "data").mkdir()
    file = folder / "data" / "shortlist.db"
    with closing(sqlite3.connect(file)) as database:
        database.executescript(unpacked(release / "database.sql.gz"))
        # So that the site can add its own reviewer.
        database.executescript("UPDATE reviewer SET email = 'earlier@example.com'")
        database.executescript(change)
        (revision,) = database.execute("SELECT version_num FROM alembic_version").fetchone()
    if database_url is None:
        return
    source, stored, copy = create_engine(f"sqlite:///{file}"), MetaData(), MetaData()
    target = Database(Settings(data_dir=folder / "data", database_url=database_url))
    with closing(target), source.connect() as reading, target.engine.begin() as writing:
        config = Config(attributes={"connection": writing})
        config.set_main_option("script_location", "shortlist:migrations")
        command.upgrade(config, revision)
        stored.reflect(reading), copy.reflect(writing)
        writing.execute(text("SET LOCAL timezone = 'UTC'"))
        for table in copy.sorted_tables:
            writing.execute(table.delete())
            for row in reading.execute(stored.tables[table.name].select()).mappings():
                writing.execute(table.insert(), dict(row))
            if (key := table.autoincrement_column) is not None:
                next_id = f"pg_get_serial_sequence('{table.name}', '{key.name}'), max({key.name})"
                writing.execute(text(f"SELECT setval({next_id}) FROM {table.name}"))
    source.dispose()


@pytest.mark.both_engines
@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.long
def test_a_stored_database_opens_whole_and_its_applications_and_links_go_on(
    release, tmp_path, make_site, database_url, own_temporal
):
    expected = json.loads(unpacked(release / "expected.json.gz"))
    restore(release, tmp_path, database_url)

    site = make_site(own_temporal, secret_key=SECRET_KEY)

    assert holds(site.everyone(), expected["applications"])
    for link in expected["links"]:
        assert site.outsider.get(link).status_code == 200
    for one in expected["applications"]:
        assert ok(site.api.get(f"/applications/{one['id']}/timeline"))["mails"][0]["text"]
    matches = [ok(site.api.get(f"/applications?q={q}"))["items"] for q in ("python", "note")]
    assert len(matches[0]) >= sum(bool(one["scores"]) for one in expected["applications"]) > 0
    assert {one["match"]["line"] for one in matches[1]} == {"A note."}
    with site.database.read() as tx:
        assert reviewers.by_address(tx, "earlier@example.com").kind == "owner"
    for one in site.everyone():
        booked = [(1, one["booking"]["start"])] if one["booking"] else []
        assert [(each["round"], each["start"]) for each in one["interviews"]] == booked
    stored = role_file.from_toml((release / "role.toml").read_bytes())
    with site.database.read() as tx:
        assert editing.preview(tx, stored).changes == [
            "Drops the criterion “Security”.",
            "Changes timing.",
        ]

    # An undo window is an hour long, which has not passed if the release was recorded just now.
    with site.database.write() as tx:
        tx.exec(
            update(ApplicationRow)
            .where(col(ApplicationRow.undo_until) > tx.now)
            .values(undo_until=tx.now)
        )
        is_outdated = installation.row(tx).workflow_version < WORKFLOW_VERSION
    # The runs of a release with today's workflows replay instead, as its histories show.
    old_runs = start_old_runs(site.database, own_temporal, SUBJECTS) if is_outdated else {}
    # Releases up to 0.2.0 had no offers.
    assert {one["stage"] for one in expected["applications"]} >= set(Stage) - set(WITH_AN_OFFER)
    site.start_worker()
    wait_until_replaced(own_temporal, old_runs)

    for one in expected["applications"]:
        if mail := MAIL_AFTER_THE_WINDOW.get(one["stage"]):
            site.mail(one["id"], mail)
        elif one["stage"] == "screening":
            assert site.until(one["id"], lambda now: now["total"])["total"] == 18
    token = expected["links"][0].rpartition("/")[2]
    time = {"start": "2099-01-08T10:00:00Z", "end": "2099-01-08T10:30:00Z"}
    ok(site.webhook({"token": token, "booking_id": "after-the-upgrade", **time}))
    site.mail(expected["invited"], "confirmation")
    assert site.mailbox.of(kind="receipt") == []

    earlier = next(one for one in expected["applications"] if one["stage"] == "booked")
    with site.database.read() as tx:
        clocks, booking = (
            tx.get_one(ApplicationRow, earlier["id"]),
            site.get(earlier["id"])["booking"],
        )
        assert clocks.interview_ends_at == datetime.fromisoformat(booking["end"])
        day_before = datetime.fromisoformat(booking["start"]) - timedelta(days=1)
        assert clocks.interview_reminder_at == day_before
    advanced = site.decide(earlier["id"], "advance")
    assert (advanced["round"], advanced["interviews"][0]["start"]) == (2, booking["start"])


@pytest.mark.both_engines
@pytest.mark.long
def test_mail_that_0_1_0_held_for_a_resume_goes_by_itself(
    tmp_path, make_site, database_url, own_temporal
):
    held = "INSERT INTO fault VALUES ('mail', 'A bad login.', '2026-12-25 21:00:00.000000')"
    restore(RECORDED / "0.1.0", tmp_path, database_url, held)
    site = make_site(own_temporal, secret_key=SECRET_KEY)
    assert [fault["scope"] for fault in ok(site.api.get("/status"))["faults"]] == ["mail"]

    site.start_worker()

    until(lambda: site.mailbox.of(kind="decline"))
    assert ok(site.api.get("/status"))["faults"] == []


def test_the_openapi_document_is_the_pinned_one():
    assert openapi() == OPENAPI.read_text(), (
        "If it only adds: python -m tests.upgrades.record --openapi"
    )


@pytest.mark.long
@pytest.mark.ci
def test_an_old_run_that_the_upgrade_missed_starts_again_from_its_row(make_site, own_temporal):
    site = make_site(own_temporal, watch_every="1s")
    site.put_role()
    id = site.apply()
    with site.database.write() as tx:
        installation.row(tx).workflow_version = WORKFLOW_VERSION
    start_old_runs(site.database, own_temporal, SUBJECTS)

    site.start_worker()

    assert site.until(id, lambda now: now["total"])
    site.mail(id, "receipt")
