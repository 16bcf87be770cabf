"""Sets up SQLite, and queues this process's writers."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Select,
    bindparam,
    create_engine,
    event,
    inspect,
    select,
)
from sqlalchemy.exc import OperationalError

from shortlist.engine import private
from shortlist.engine.store.transaction import Tx

PATIENCE = 30  # Seconds that a statement waits for another process.
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    # Each connection has a cache of its own, and another's write empties it.
    "cache_size=-500",
)


class SqliteTx(Tx):
    """Nothing can change under a transaction on SQLite, so it needs no lock and no second look."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._seen: list[object] = []  # A session forgets a row as soon as nothing else holds it.

    def get(self, entity: Any, ident: Any, **options: Any) -> Any:
        key = self.identity_key(entity, ident)
        if key in self.identity_map:
            row = super().get(entity, ident)
        else:
            values = {f"key{place}": value for place, value in enumerate(key[1])}
            row = self.scalar(_by_key(entity), values)
        self._seen.append(row)
        return row


class Writers:
    """This process's queue for the one writer. It is faster than SQLite's own sleep-and-retry."""

    def __init__(self) -> None:
        self._queue, self._next, self._turn = threading.Lock(), threading.Lock(), threading.Lock()

    @contextmanager
    def turn(self, *, first: bool = False) -> Iterator[None]:
        """`first` passes all but the head of the queue.

        Whoever waits holds `_next`, so the one who has just had a turn cannot take another.
        """
        with ExitStack() as turn:
            with nullcontext() if first else _held(self._queue), _held(self._next):
                turn.enter_context(_held(self._turn))
            yield

    def has_a_waiter(self) -> bool:
        return self._next.locked()


def engine_for(url: URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, pool_size=8, max_overflow=-1)
    files = [Path(f"{url.database}{ending}") for ending in ("", "-wal", "-shm")]

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        connection.isolation_level = None  # `begin`, below, takes over from the driver.
        # Before the first write. SQLite gives a new journal the mode of its database.
        private.restrict(files)
        _wait_up_to(connection, PATIENCE)
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def begin(connection: Connection, *, writes: bool) -> None:
    """Every transaction must call this. A listener could, but would slow every statement."""
    # A transaction that reads and then writes fails at once if another committed in between.
    if writes:
        _take_the_write_lock(connection.connection.cursor())
    else:
        connection.connection.cursor().execute("BEGIN")


def is_in_a_transaction(connection: Connection) -> bool:
    return bool(connection.connection.in_transaction)


def empty_journal(connection: Connection) -> bool:
    cursor = connection.connection.cursor()
    # Writers wait while this does, so a long reader is tried again later, not waited for.
    _wait_up_to(cursor, 1)
    cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    (busy, *_), *_ = cursor.fetchall()
    _wait_up_to(cursor, PATIENCE)
    return not busy


def _take_the_write_lock(cursor: Any) -> None:
    """In short tries. SQLite's own pauses grow so long that a busy process takes every turn."""
    give_up = time.monotonic() + PATIENCE
    _wait_up_to(cursor, 0.008)
    try:
        while True:
            try:
                cursor.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorname.startswith("SQLITE_BUSY")
                if not is_busy or time.monotonic() > give_up:
                    raise OperationalError(None, None, error) from None
    finally:
        _wait_up_to(cursor, PATIENCE)


@contextmanager
def _held(lock: threading.Lock) -> Iterator[None]:
    # Or, behind a frozen process, each writer would wait out the patience of all before it.
    if not lock.acquire(timeout=PATIENCE):
        raise OperationalError(None, None, TimeoutError())
    try:
        yield
    finally:
        lock.release()


def _wait_up_to(cursor: Any, seconds: float) -> None:
    cursor.execute(f"PRAGMA busy_timeout={round(1000 * seconds)}")


@cache
def _by_key(entity: Any) -> Select[Any]:
    """Building a query costs more than SQLite takes to answer it, so busy ones are built once."""
    key = inspect(entity).primary_key
    return select(entity).where(*(one == bindparam(f"key{place}") for place, one in enumerate(key)))
