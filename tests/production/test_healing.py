"""The embedded Temporal heals itself in mid-role, and gives up no file that is whole."""

import asyncio
import os
import resource
import signal
import socket
import sqlite3
import stat
import subprocess
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest

from server import embedded, embedded_files, temporal
from shortlist.engine.settings import Settings
from shortlist.hiring.applications.tables import ApplicationRow
from tests.support import people
from tests.support.ports import reserved_port
from tests.support.temporal import run
from tests.support.waiting import until

SET_ASIDE = "is set aside as temporal.db.unusable"


def change(file, script):
    """It also moves the journal's content into the file."""
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(f"{script}; PRAGMA wal_checkpoint(TRUNCATE)")


def leave_unfinished(file):
    """Kills the real server as soon as it has made the file."""
    server = embedded.Server(port=reserved_port(), ui_port=reserved_port())
    for each in file.parent.glob("temporal.db*"):
        each.unlink()
    with subprocess.Popen(embedded.command(run(embedded.program()), file, server)) as process:
        while not file.exists():
            assert process.poll() is None
        process.kill()


def cut_short(file):
    change(file, "SELECT 1")
    os.truncate(file, file.stat().st_size // 3)


def zero_a_page(file):
    change(file, "SELECT 1")
    with closing(sqlite3.connect(file)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'history_node'"
        (page,) = connection.execute(query).fetchone()
    with file.open("r+b") as opened:
        opened.seek(4096 * (page - 1))
        opened.write(bytes(4096))


def garble_the_rows(file):
    """As a zeroed page does that holds the end of a long row. SQLite sees nothing wrong."""
    change(file, "UPDATE executions SET data = zeroblob(length(data))")


def make_older(file):
    """The server starts on such a file, and fails only when it is given work."""
    change(file, "ALTER TABLE executions DROP COLUMN db_record_version")


class Role:
    """One applicant is invited and one is in review, on a worker with its own Temporal."""

    def __init__(self, site):
        self.site, self.settings = site, site.database.settings
        self.file = self.settings.folder / "temporal.db"
        site.put_role()
        site.spawn_worker()
        self.invited, self.waiting = site.apply(people.INVITE), site.apply(people.REVIEW)
        site.at(self.invited, "invited"), site.at(self.waiting, "review")

    def thaw_the_worker(self):
        os.kill(self.site.worker_process.pid, signal.SIGCONT)

    def freeze_the_worker_and_kill_the_server(self):
        """The worker would otherwise start it again at once."""
        os.kill(self.site.worker_process.pid, signal.SIGSTOP)
        server = embedded.running(self.settings)
        server.process.kill()
        until(lambda: server.process is None, pause=0.01)

    def go_on(self):
        self.site.decide(self.waiting, "decline")
        newcomer = self.site.apply(people.INVITE)
        self.site.at(self.waiting, "declined"), self.site.at(newcomer, "invited")
        assert self.site.kinds(self.waiting) == ["receipt", "decline"]
        assert self.site.kinds(newcomer) == ["receipt", "invite"]

    def make_the_reminder_due(self):
        """No run is told of this, so only one that starts again from the row sends it."""
        with self.site.database.write() as tx:
            tx.get_one(ApplicationRow, self.invited).remind_at = tx.now

    def has_healed(self):
        self.go_on()
        self.site.mail(self.invited, "reminder")
        assert self.site.kinds(self.invited) == ["receipt", "invite", "reminder"]
        assert self.site.log.read_text().count(SET_ASIDE) == 1

        client = run(temporal.connect(self.settings))
        request = DescribeNamespaceRequest(namespace=client.namespace)
        config = run(client.workflow_service.describe_namespace(request)).config
        assert config.workflow_execution_retention_ttl.ToTimedelta() == temporal.HISTORIES_LAST
        until(lambda: run(client.count_workflows("Stage = 'invited'")).count == 2)
        files = list(self.settings.folder.glob("temporal.*"))
        assert self.file.with_name("temporal.db.unusable") in files
        assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


@pytest.fixture
def role(make_site):
    # The watchdog's usual round must not be what heals.
    return Role(make_site(SimpleNamespace(address=""), watch_every="1h"))


@pytest.mark.long
@pytest.mark.parametrize("harm", [leave_unfinished, cut_short, zero_a_page, make_older])
def test_a_file_that_cannot_be_used_is_replaced_at_the_next_start(role, harm):
    role.freeze_the_worker_and_kill_the_server()
    role.site.kill_worker()
    harm(role.file)
    role.make_the_reminder_due()

    role.site.spawn_worker()

    role.has_healed()


@pytest.mark.long
def test_damage_that_only_the_server_can_see_heals_under_a_running_worker(role):
    role.freeze_the_worker_and_kill_the_server()
    garble_the_rows(role.file)
    role.make_the_reminder_due()

    role.thaw_the_worker()

    role.has_healed()


@pytest.mark.long
def test_neither_a_busy_port_nor_a_full_disk_costs_the_file(role):
    def failed_with(words):
        return (role.settings.folder / "temporal.log").read_text().count(words) >= 2

    def limit_files_to(size):
        limits = (size, resource.RLIM_INFINITY)
        resource.prlimit(role.site.worker_process.pid, resource.RLIMIT_FSIZE, limits)

    def take_the_port():
        with suppress(OSError):
            return socket.create_server(("127.0.0.1", port))

    port, number = embedded.running(role.settings).port, role.file.stat().st_ino
    role.freeze_the_worker_and_kill_the_server()
    with until(take_the_port):
        role.thaw_the_worker()
        until(lambda: failed_with("address already in use"))
        # The server inherits this. It leaves room for the logs, and none for SQLite's index.
        limit_files_to(30_000)
    until(lambda: failed_with("disk I/O error"))
    limit_files_to(resource.RLIM_INFINITY)

    role.go_on()
    assert role.file.stat().st_ino == number and SET_ASIDE not in role.site.log.read_text()


async def test_with_no_room_nothing_is_begun_or_set_aside(tmp_path, caplog):
    (damaged := tmp_path / "old.db").write_bytes(b"Not a database")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    await embedded.program()
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**22, usual[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            embedded_files.set_aside(damaged)
        async with embedded.provided(settings := Settings(data_dir=tmp_path)):
            await asyncio.to_thread(until, lambda: "cannot start" in caplog.text)
            with pytest.raises(ConnectionError, match=r"See temporal\.log"):
                await temporal.connect(settings)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    assert damaged.exists() and not (tmp_path / "temporal.db").exists()


@pytest.mark.parametrize(
    "said",
    [
        "UpdateWorkflowExecution failed. Error: database or disk is full (13)",
        "unable to create SQLite admin DB: disk I/O error (4874)",
        "unable to create SQLite admin DB: unable to open database file (14)",
        "attempt to write a readonly database (8)",
        "database is locked (5) (SQLITE_BUSY)",
        "SQL logic error: cannot start a transaction within a transaction (1)",
        "can't set frontend port 7233: listen tcp 127.0.0.1:7233: bind: address already in use",
    ],
)
def test_trouble_that_passes_is_no_flaw(said):
    assert embedded_files.flaw_told_by(said.encode()) is None


def test_a_file_that_lacks_only_its_last_bytes_is_damaged_unless_its_journal_has_them(tmp_path):
    file = tmp_path / "temporal.db"
    change(file, "PRAGMA journal_mode=WAL; CREATE TABLE t AS SELECT zeroblob(8000) AS data")
    assert embedded_files.flaw_found_in(file) is None
    os.truncate(file, file.stat().st_size - 100)
    assert embedded_files.flaw_found_in(file) == embedded_files.DAMAGED

    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("UPDATE t SET data = randomblob(8000)")
        assert embedded_files.flaw_found_in(file) is None


def test_the_log_keeps_its_latest_lines_within_its_limit(tmp_path):
    (log := tmp_path / "temporal.log").write_bytes(b"From before\n" * 300_000)

    for number in range(400):
        embedded_files.append_to_log(log, b"%d %s\n" % (number, b"x" * 9000))
        assert log.stat().st_size <= embedded_files.LONGEST_LOG
    numbers = [int(line.split()[0]) for line in log.read_bytes().splitlines()]
    assert len(numbers) > 50 and numbers == list(range(numbers[0], 400))

    embedded_files.append_to_log(log, b"x" * 3 * embedded_files.LONGEST_LOG)
    assert log.stat().st_size <= embedded_files.LONGEST_LOG


@pytest.mark.long
def test_runs_start_again_on_a_server_of_your_own_that_has_lost_everything(make_site, own_temporal):
    site = make_site(own_temporal, watch_every="1s")
    site.put_role(), site.start_worker()
    earlier = site.at(site.apply(), "review")["workflow_id"]

    own_temporal.lose_its_file()

    site.at(site.apply(), "review")
    assert until(lambda: own_temporal.describe(earlier)).search_attributes["Stage"] == ["review"]
