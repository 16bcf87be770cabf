"""Checks that the database takes writes, and that workers are acting on them."""

import logging
import secrets
import shutil

from sqlalchemy import text
from sqlmodel import col, func, select

from shortlist.engine import installation
from shortlist.engine.faults import current
from shortlist.engine.installation import LONGEST_LAG, has_a_worker
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Database, Tx
from shortlist.engine.store.transaction import is_postgresql

log = logging.getLogger(__name__)

_LARGEST_WRITE = 10 * 2**20  # An application with the largest CV.


def can_store(tx: Tx) -> bool:
    """False on a standby."""
    return not is_postgresql(tx) or tx.scalar(text("SHOW transaction_read_only")) != "on"


def try_a_write(database: Database, *, large: bool = False) -> None:
    """Raises the database's error if it fails. Nothing is left behind.

    On a full disk a small write can still fit into a file's spare room. So a large one is tried
    whenever there is a reason for doubt.
    """
    had_failed = database.has_failed
    if large or had_failed or _is_short_of_room(database):
        with database.write() as tx:
            installation.lock(tx)  # Large writes take turns, to spare memory and the last room.
            _add_filler(tx, _LARGEST_WRITE)
            tx.rollback()
    with database.write() as tx:
        tx.delete(_add_filler(tx, 2))
    if had_failed:
        database.has_failed = False
        log.info("The database takes writes again.")


def _add_filler(tx: Tx, size: int) -> installation.Installation:
    """With a random id no host waits for another's row, and random text cannot be compressed."""
    row = installation.Installation(id=-secrets.randbits(30), name=secrets.token_hex(size // 2))
    tx.add(row)
    tx.flush()
    return row


def _is_short_of_room(database: Database) -> bool:
    file = database.url.database or "."
    return database.is_sqlite and shutil.disk_usage(file).free < _LARGEST_WRITE


def is_working(tx: Tx) -> bool:
    if not has_a_worker(tx):
        return False
    oldest = tx.exec(select(func.min(Event.at)).where(col(Event.deliver_at).is_not(None))).one()
    return not current(tx) and (oldest is None or tx.now - oldest <= LONGEST_LAG)
