"""What can go wrong with a database that is one file."""

import json
import sqlite3
from contextlib import closing

import pytest

from cli import wiring
from shortlist.errors import Refused
from shortlist.settings import Settings
from shortlist.store import sqlite
from shortlist.store.database import Database
from tests.support import people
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


def test_a_damaged_file_is_named_with_the_way_back(tmp_path):
    (tmp_path / "shortlist.db").write_bytes(b"not a database" * 100)

    with pytest.raises(Refused, match=r"shortlist\.db is damaged.*shortlist restore"):
        wiring.prepare(Database(Settings(data_dir=tmp_path)))
