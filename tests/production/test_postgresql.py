"""What is particular to PostgreSQL: migrating, frozen clients, time zones and odd values."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, timedelta

import pytest
from sqlalchemy.exc import OperationalError
from sqlmodel import select

from shortlist import migrations
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Invalid
from shortlist.engine.installation import Installation
from shortlist.engine.settings import Settings
from shortlist.engine.store import database
from shortlist.engine.store.database import Database
from shortlist.hiring.admin.status import status
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.review import interventions
from tests.production.racing import BY
from tests.support import people

pytestmark = pytest.mark.postgresql


def test_processes_that_start_together_migrate_once(tmp_path, database_url):
    together = threading.Barrier(4)

    def start(host):
        settings = Settings(data_dir=tmp_path / str(host), database_url=database_url)
        with closing(Database(settings)) as opened:
            together.wait()
            migrations.migrate(opened)
            with opened.read() as tx:
                return tx.exec(select(Installation.name)).one()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, range(4)))) == 1


def test_a_process_that_freezes_loses_its_locks_and_sees_an_outage(make_desk, monkeypatch):
    desk = make_desk()
    id = desk.apply()
    monkeypatch.setattr(database, "LONGEST_FREEZE", "1s")

    with closing(Database(desk.database.settings)) as frozen:
        with pytest.raises(OperationalError), frozen.write() as tx:
            rows.lock_application(tx, id)
            desk.decide(id, "invite")
            interventions.withdraw(tx, id, by=BY)
        with frozen.read() as tx:
            assert rows.application(tx, id).stage == "inviting"


def test_instants_come_back_in_utc_whatever_the_servers_zone(desk):
    id = desk.apply()

    instants = [desk.get(id).applied_at, desk.ask(status).oldest_undelivered_at]

    assert [(at, at.tzinfo) for at in instants] == [(desk.now, UTC)] * 2
    assert desk.get(id).promised_at == desk.now + timedelta(days=3)


def test_a_value_that_postgresql_cannot_hold_is_refused_as_bad_input(desk):
    with pytest.raises(Invalid):
        desk.ask(rows.application, "a\0b")
    with pytest.raises(Invalid):
        desk.ask(lambda tx: tx.exec(select(ApplicationRow).offset(10**30)).all())
    for years in ("nan", float("inf"), "1\0"):
        with pytest.raises(Invalid, match="years"):
            desk.apply(answers={"years": years})
    cv = Upload("c\0v.txt", people.cv(15) + b"\nA NUL \0 in a line of a CV")
    assert desk.get(desk.apply(cv=cv, answers={"salary": 10**12})).stage == "review"
