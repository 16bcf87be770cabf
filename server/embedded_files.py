"""The embedded Temporal server's database and log: telling damage, and making way for a new file.

A database is given up only on evidence about its content. That the server stopped, or does not
answer, is no evidence: a full disk or a busy port has the same effect, and passes.
"""

import os
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryFile

from shortlist.engine import private

LONGEST_LOG = 2**20
_ROOM_TO_START = 8 * 2**20  # A new database and its journal take about 5 MB.

DAMAGED = "is damaged"
UNFIT = "is unfinished, or is from another version of Temporal"
# SQLite's words, and the server's own for a row that SQLite reads but that makes no sense.
_SIGNS = {
    DAMAGED: re.compile(
        rb"database disk image is malformed|file is not a database|malformed database schema"
        rb"|error deserializing|unsupported encoding type"
    ),
    UNFIT: re.compile(rb"SQL logic error: (no such (table|column)|table \w+ has no column)"),
}


def flaw_told_by(line: bytes) -> str | None:
    """What a line of the server's output says is wrong with its database, if anything."""
    return next((flaw for flaw, sign in _SIGNS.items() if sign.search(line)), None)


def flaw_found_in(database: Path) -> str | None:
    """Reads every page, since the server meets a bad one only when some run needs it."""
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection,
    ):
        # A file that does not even open is for the server to judge, whose SQLite may be newer.
        connection.execute("SELECT count(*) FROM sqlite_master")
        try:
            is_whole = connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
        except sqlite3.DatabaseError as error:
            is_whole = not error.sqlite_errorname.startswith("SQLITE_CORRUPT")
        return None if is_whole and not _ends_in_mid_page(database, connection) else DAMAGED
    return None


def _ends_in_mid_page(database: Path, connection: sqlite3.Connection) -> bool:
    """SQLite would fill the page up with zeros, and say nothing."""
    (page_size,) = connection.execute("PRAGMA page_size").fetchone()
    journal = Path(f"{database}-wal")
    # A full disk leaves part of a page too, but the journal then still has all of it.
    has_a_journal = journal.exists() and journal.stat().st_size > 0
    return bool(database.stat().st_size % page_size) and not has_a_journal


def require_room(folder: Path) -> None:
    """Raises OSError unless a new database fits. One that was begun in vain would look damaged."""
    with TemporaryFile(dir=folder) as trial:
        trial.write(os.urandom(_ROOM_TO_START))  # Zeros take no room on a disk that compresses.


def set_aside(database: Path) -> Path:
    """Only the latest is kept. Returns its new path."""
    require_room(database.parent)
    aside = database.with_name(f"{database.name}.unusable")
    # The database goes first. After a crash here, SQLite ignores a journal that has none.
    for ending in ("", "-wal", "-shm"):
        Path(f"{aside}{ending}").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            Path(f"{database}{ending}").rename(f"{aside}{ending}")
    return aside


def append_to_log(log: Path, line: bytes) -> None:
    """A log that would pass its limit first loses all but its latest lines."""
    line = line[-LONGEST_LOG // 2 :]
    with open(log, "a+b", opener=private.opener) as file:
        if file.tell() + len(line) > LONGEST_LOG:
            file.seek(-LONGEST_LOG // 2, os.SEEK_END)
            line = file.read().partition(b"\n")[2] + line
            file.truncate(0)
        file.write(line)
