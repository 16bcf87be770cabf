"""A database's disk: what its files hold, and no room left."""

import resource
import secrets
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
from sqlalchemy import text

from shortlist.engine.installation import Installation
from shortlist.tables import every_table

_ROOM_FOR_LOGS = 2 * 2**20
# The error quotes the row, to show that we never log its text. A real one does not, so it is kept
# out of the server's own log.
_REFUSE = """
CREATE OR REPLACE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
SET log_min_messages = panic AS $$ BEGIN
    IF octet_length(NEW::text) > TG_ARGV[0]::int THEN
        RAISE disk_full USING MESSAGE = 'No space left on device for ' || left(NEW::text, 500);
    END IF;
    RETURN NEW;
END $$
"""


def bytes_on_disk(paths):
    """What these files hold, as read by another process.

    A process that closes a file loses all its locks on that file, including SQLite's. The next
    process to open the database would then reset the memory that they share, and crash this one.
    """
    files = [path for path in paths if path.is_file()]
    assert files
    return subprocess.check_output(["cat", *files])


def full_disk(database, pids, room=0):
    """While the block runs, writes of more than `room` bytes fail. `database` must be open.

    On SQLite the kernel stops the processes in `pids` from growing a file past the journal's size,
    which leaves their logs 2 MB. A process that starts meanwhile is not held. On PostgreSQL, which
    would crash under such a limit, triggers raise the server's own error for a full disk.
    """
    return _limit_files(database, pids, room) if database.is_sqlite else _refuse(database, room)


@contextmanager
def _limit_files(database, pids, room):
    # The limit is on every file of a process, so the journal is made longer than any log.
    while not database.empty_journal():
        pass
    with database.write() as tx:
        tx.add(filler := Installation(id=0, name=secrets.token_hex(_ROOM_FOR_LOGS // 2)))
        tx.flush()
        tx.delete(filler)
    size = Path(f"{database.url.database}-wal").stat().st_size
    try:
        _set_limit(pids, size + room)
        yield
    finally:
        _set_limit(pids, resource.RLIM_INFINITY)


def _set_limit(pids, size):
    for pid in filter(psutil.pid_exists, pids):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@contextmanager
def _refuse(database, room):
    def on_each_table(statement):
        # One at a time, since holding several tables' locks could deadlock with a worker.
        for table in every_table():
            with database.engine.begin() as connection:
                connection.execute(text(statement.format(f'"{table.name}"')))

    with database.engine.begin() as connection:
        connection.execute(text(_REFUSE))
    try:
        on_each_table(
            "CREATE TRIGGER no_room BEFORE INSERT OR UPDATE ON {} "
            f"FOR EACH ROW EXECUTE FUNCTION no_room({room})"
        )
        yield
    finally:
        on_each_table("DROP TRIGGER IF EXISTS no_room ON {}")
