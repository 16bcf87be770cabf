"""Backups that Shortlist makes by itself: on a schedule, and before a migration."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from temporalio.service import RPCError

from server import startup
from shortlist import backup_folder, backups, migrations
from shortlist.engine import backup_plan, installation
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from shortlist.tables import every_table
from tests.setup.owner import Owner
from tests.support.site import ok
from tests.support.temporal import run
from tests.support.visitor import Visitor
from tests.support.waiting import until
from tests.upgrades.record import RECORDED
from tests.upgrades.test_upgrades import restore


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "back ups?"


def made(folder):
    return sorted(folder.glob("shortlist-*.db"))


def next_day(desk):
    desk.now += timedelta(days=1)
    backup_folder.make_scheduled(desk.database)


@pytest.mark.long
def test_only_the_oldest_of_its_own_files_are_deleted(make_desk, folder):
    desk = make_desk(backup_dir=folder, backups_kept=2)
    next_day(desk)
    [first] = made(folder)
    theirs = [first.with_stem(first.stem + "-keep"), first.with_stem(first.stem[:-15] + "1")]
    shutil.copy(first, theirs[0])
    theirs[1].write_text("Not a database.")
    backups.take(desk.database, by_hand := first.with_stem(first.stem[:-15] + "20200101-000000"))
    (left_by_a_kill := folder / f".{first.stem[:-16]}").mkdir()

    next_day(desk)
    next_day(desk)

    assert not first.exists() and not left_by_a_kill.exists()
    assert {*theirs, by_hand} < set(made(folder)) and len(made(folder)) == 5
    assert folder.stat().st_mode & 0o077 == made(folder)[-1].stat().st_mode & 0o077 == 0


@pytest.mark.long
def test_one_that_does_not_open_is_not_kept_and_costs_no_older_one(make_desk, folder, monkeypatch):
    desk, take = make_desk(backup_dir=folder, backups_kept=1), backups.take
    next_day(desk)
    before = list(folder.iterdir())

    def take_onto_a_bad_disk(database, file):
        label = take(database, file)
        with closing(sqlite3.connect(file)) as copy:
            [page] = copy.execute(
                "SELECT rootpage FROM sqlite_master WHERE name = 'role'"
            ).fetchone()
        with file.open("r+b") as damaged:
            damaged.seek((page - 1) * 4096)
            damaged.write(bytes(4096))
        return label

    monkeypatch.setattr(backups, "take", take_onto_a_bad_disk)
    with pytest.raises(Refused, match="damaged"):
        next_day(desk)

    assert list(folder.iterdir()) == before


@pytest.mark.long
@pytest.mark.ci
def test_the_schedule_makes_them_and_a_failure_shows_until_one_is_made(make_site, folder):
    folder.write_text("A file is in the folder's place.")
    site = make_site(backup_dir=folder, backup_every="3s", backups_kept=1, watch_every="1s")
    site.put_role()
    site.start_worker()
    owner = Owner(site)

    [told] = until(lambda: site.mailbox.of(site.reviewer.email))
    assert told.message["Subject"] == "Shortlist could not make a backup"
    ok(site.api.post("/resume"))
    queue = owner.open("/app").text
    assert "The latest backup failed" in queue and "Work is paused" not in queue
    assert site.outsider.get("/readyz?work=true").status_code == 503
    site.mail(site.apply(), "receipt")

    folder.unlink()
    until(lambda: ok(site.api.get("/status"))["faults"] == [])
    first = made(folder)
    until(lambda: (now := made(folder)) != first and len(now) == 1)
    assert len(site.mailbox.of(site.reviewer.email)) == 1

    with site.database.read() as tx:
        schedule_id = backup_plan.run_of(installation.row(tx).name).workflow_id
    schedule = site.temporal.client.get_schedule_handle(schedule_id)

    def exists():
        try:
            return bool(run(schedule.describe()))
        except RPCError:
            return False

    run(schedule.delete())
    until(exists)
    site.change_settings(backup_dir=None)
    until(lambda: not exists())
    assert owner.items()["Backups"].startswith("To do")


def test_a_worker_that_starts_makes_one_only_if_it_is_overdue_as_after_a_restore(make_desk, folder):
    desk = make_desk(backup_dir=folder)
    desk.do(backup_plan.sign_on)
    desk.do(backup_plan.note_success, desk.now)

    for hours, is_wanted in [(20, False), (7, True)]:
        desk.now += timedelta(hours=hours)
        desk.do(backup_plan.sign_on)
        assert desk.ask(backup_plan.scheduled).wanted == is_wanted


def test_backups_that_have_stopped_fail_the_check(make_desk, folder):
    desk = make_desk(backup_dir=folder)
    desk.do(backup_plan.sign_on)
    desk.do(backup_plan.note_success, desk.now)
    assert "every day" in desk.ask(backup_plan.check)

    desk.now += timedelta(hours=27)

    with pytest.raises(Refused, match="None has been made since"):
        desk.ask(backup_plan.check)


@pytest.mark.parametrize(
    ("every", "kept", "words"), [("1d", 14, "for about 14 "), ("6h", 5, "for about 2 ")]
)
def test_the_pages_say_how_long_someone_stays_in_them(make_desk, folder, every, kept, words):
    desk = make_desk(backup_dir=folder, backup_every=every, backups_kept=kept)
    desk.apply()
    owner = Visitor(desk.database).sign_in(desk.reviewer)
    owner.open("/app/company").press("Save", privacy_notice="We keep little.")
    paths = ["/app/privacy", "/privacy-notice", desk.sent[0].link("status") + "/erase"]
    assert not any(words in owner.open(path).text for path in paths)

    desk.do(backup_plan.sign_on)

    assert all(words in owner.open(path).text for path in paths)


@pytest.fixture
def earlier(tmp_path, folder):
    """A database of the release before this one."""
    with closing(Database(Settings(data_dir=tmp_path / "data", backup_dir=folder))) as database:
        migrations.create(database, "0022")
        yield database


@pytest.mark.long
def test_nothing_is_migrated_without_a_backup_and_that_backup_expires(earlier, folder):
    folder.write_text("A file is in the folder's place.")
    with pytest.raises(Refused, match="was not migrated"):
        startup.prepare(earlier)
    with earlier.engine.connect() as connection:
        assert migrations.revision_of(connection) == "0022"

    folder.unlink()
    startup.prepare(earlier)
    startup.prepare(earlier)

    for days, left in ((13, 1), (15, 0)):
        then = earlier.clock() + timedelta(days=days)
        backup_folder.expire_those_before_upgrades(earlier.settings, then)
        assert len(made(folder)) == left


@pytest.mark.long
@pytest.mark.ci
@pytest.mark.both_engines
def test_the_backup_before_an_upgrade_has_the_old_schema_and_every_row(tmp_path, database_url):
    restore(RECORDED / "0.1.0", tmp_path, database_url)
    settings = Settings(data_dir=tmp_path / "data", database_url=database_url)

    def rows_of(database):
        with database.engine.connect() as connection:
            found = {one.name: connection.execute(one.select()).all() for one in every_table()}
        # Migrations add rows to these two, with random ids and the time of day.
        counts = {name: len(found.pop(name)) for name in ("model_call", "event")}
        return counts | {name: sorted(map(repr, map(as_utc, rows))) for name, rows in found.items()}

    def as_utc(row):
        return [value.timestamp() if hasattr(value, "timestamp") else value for value in row]

    with closing(Database(settings)) as database:
        startup.migrate(database)
        migrated = rows_of(database)

    [file] = made(tmp_path / "data")
    with closing(sqlite3.connect(file)) as copy:
        assert copy.execute("SELECT * FROM alembic_version").fetchone()[0] < "0022"
    with backups.opened(settings, file) as (restored, _):
        assert rows_of(restored) == migrated
    assert len(migrated["thread"]) > 5
