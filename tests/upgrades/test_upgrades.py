"""What earlier releases left in users' hands still works: runs in flight, data, and links."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest
from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer
from temporalio.workflow import NondeterminismError

from cli.temporal import CONVERTER
from cli.worker.work import EVERY_WORKFLOW
from shortlist.hiring.role_changes import editing
from shortlist.hiring.roles import role_file
from shortlist.hiring.threads.stages import Stage
from tests.support.site import ok
from tests.support.temporal import run
from tests.upgrades.record import OPENAPI, RECORDED, SECRET_KEY, openapi

RELEASES = sorted(RECORDED.iterdir())
HISTORIES = sorted(RECORDED.glob("*/histories/*.json.gz"))


def unpacked(path):
    return gzip.decompress(path.read_bytes()).decode()


def replay(text):
    replayer = Replayer(workflows=EVERY_WORKFLOW, data_converter=CONVERTER)
    return run(replayer.replay_workflow(WorkflowHistory.from_json("recorded", text)))


def holds(now, then):
    """A later release may add fields, but not lose or change one."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("path", HISTORIES, ids=lambda path: f"{path.parts[-3]}/{path.name}")
def test_a_recorded_history_replays(path):
    assert replay(unpacked(path)).replay_failure is None


def test_every_workflow_and_every_stage_has_a_recorded_history():
    recorded = {part for path in HISTORIES for part in path.name.split(".")[0].split("-")}
    workflows = {each.__module__.rpartition(".")[2] for each in EVERY_WORKFLOW}

    assert {*Stage, *workflows} <= recorded


def test_a_history_whose_steps_came_in_another_order_fails_to_replay():
    lapsed = unpacked(next(path for path in HISTORIES if "lapsed" in path.name))

    with pytest.raises(NondeterminismError):
        replay(lapsed.replace('"name": "remind"', '"name": "lapse"'))


@pytest.mark.sqlite
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_stored_database_opens_whole_and_its_threads_and_links_go_on(
    release, tmp_path, make_site
):
    expected = json.loads(unpacked(release / "expected.json.gz"))
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / "shortlist.db")) as database:
        database.executescript(unpacked(release / "database.sql.gz"))
        # So that the site can add its own reviewer.
        database.executescript("UPDATE reviewer SET email = 'earlier@example.com'")

    site = make_site(secret_key=SECRET_KEY)

    assert holds(site.everyone(), expected["applications"])
    for link in expected["links"]:
        assert site.outsider.get(link).status_code == 200
    for one in expected["applications"]:
        assert ok(site.api.get(f"/applications/{one['id']}/timeline"))["mails"][0]["text"]
    stored = role_file.from_toml((release / "role.toml").read_bytes())
    with site.database.read() as tx:
        assert editing.preview(tx, stored).changes == [
            "Drops the criterion “Security”.",
            "Changes timing.",
        ]


def test_the_openapi_document_is_the_pinned_one():
    assert openapi() == OPENAPI.read_text(), (
        "If it only adds: python -m tests.upgrades.record --openapi"
    )
