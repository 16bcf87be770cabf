"""What can go wrong with a database that is one file."""

import asyncio
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy.exc import OperationalError

from cli.main import main
from server import startup
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.engine.store import sqlite
from shortlist.engine.store.database import Database
from tests.support import people
from tests.support.disk import bytes_on_disk
from tests.support.visitor import Visitor

pytestmark = pytest.mark.sqlite


def test_a_write_lock_that_another_process_keeps_is_an_outage_that_passes(desk, monkeypatch):
    monkeypatch.setattr(sqlite, "PATIENCE", 0.05)

    def apply():
        form = {"name": "Ada", "email": "ada@example.org", "answers": json.dumps(people.ANSWERS)}
        path = "/api/v1/roles/developer/applications"
        return Visitor(desk.database).http.post(path, data=form, files={"cv": people.cv(15)})

    with closing(sqlite3.connect(desk.database.url.database)) as frozen:
        frozen.execute("BEGIN IMMEDIATE")
        assert apply().status_code == 503
    assert apply().status_code == 202


def test_a_writer_does_not_queue_for_ever_behind_one_that_is_stuck(desk, monkeypatch):
    monkeypatch.setattr(sqlite, "PATIENCE", 0.05)

    with desk.database.write(), pytest.raises(OperationalError):
        desk.apply()
    assert desk.get(desk.apply()).stage == "review"


def test_writes_that_queue_behind_a_stuck_one_give_up_together(desk, monkeypatch):
    monkeypatch.setattr(sqlite, "PATIENCE", 0.05)
    turn, tries = sqlite.Writers.turn, []
    monkeypatch.setattr(sqlite.Writers, "turn", lambda *a, **k: tries.append(1) or turn(*a, **k))

    async def write_twenty():
        writes = [desk.database.do(lambda tx: "written") for _ in range(20)]
        return await asyncio.gather(*writes, return_exceptions=True)

    with desk.database.write():
        assert {type(one) for one in asyncio.run(write_twenty())} == {OperationalError}
    assert len(tries) < 20
    monkeypatch.undo()
    assert asyncio.run(write_twenty()) == ["written"] * 20


async def test_a_queued_write_is_made_though_its_caller_is_cancelled(desk):
    database, made = desk.database, []
    with database.write():
        ahead = asyncio.create_task(database.do(lambda tx: None))
        cancelled = asyncio.create_task(database.do(lambda tx: made.append("it")))
        await asyncio.sleep(0)
        cancelled.cancel()
        await asyncio.wait([cancelled])

    await asyncio.gather(ahead, database.do(lambda tx: made.append("the next")))

    assert made == ["it", "the next"]


def test_a_damaged_page_that_a_command_meets_gets_a_message(desk, tmp_path, monkeypatch):
    desk.apply()
    desk.close()
    with closing(sqlite3.connect(file := tmp_path / "shortlist.db")) as connection:
        (page,) = connection.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'cv'"
        ).fetchone()
        (size,) = connection.execute("PRAGMA page_size").fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(b"\xff" * size)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHORTLIST_DATA_DIR", ".")
    monkeypatch.setattr("sys.argv", ["shortlist", "backup", "backup.db"])

    with pytest.raises(SystemExit, match="damaged"):
        main()
    assert not (tmp_path / "backup.db").exists()


def test_a_damaged_file_is_named_with_the_way_back(tmp_path):
    (tmp_path / "shortlist.db").write_bytes(b"not a database" * 100)

    with pytest.raises(Refused, match=r"shortlist\.db is damaged.*shortlist restore"):
        startup.prepare(Database(Settings(data_dir=tmp_path)))


def test_searching_the_files_leaves_this_process_its_locks(desk, tmp_path):
    desk.apply(name="Zq7name")

    assert b"Zq7name" in bytes_on_disk(tmp_path.iterdir())

    # A process that finds no other's lock deletes the journal as it closes the database.
    visit = "import sqlite3; c = sqlite3.connect('shortlist.db'); c.execute('SELECT 1 FROM cv')"
    subprocess.run([sys.executable, "-c", f"{visit}.close(); c.close()"], cwd=tmp_path, check=True)
    assert (tmp_path / "shortlist.db-wal").exists()
