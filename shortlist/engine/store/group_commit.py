"""Group commit for SQLite: the writes that are waiting together share one transaction.

Each has a savepoint, so one that is refused leaves the others whole. No caller has its result
until the commit is on the disk.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import Context, copy_context
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError, IntegrityError, OperationalError

from shortlist.engine.store import sqlite

T = TypeVar("T")
log = logging.getLogger(__name__)

_LONGEST_GROUP = 0.05  # Seconds.
_ROOM_FOR_ANOTHER_PROCESS = 0.005  # One that waits for the lock tries at least this often.


class _Write(NamedTuple):
    work: Callable[[Connection], Any]
    context: Context
    future: Future[Any]
    give_up_at: float
    is_urgent: bool


class GroupCommit:
    def __init__(
        self,
        transaction: Callable[[], AbstractContextManager[Connection]],
        is_awaited: Callable[[], bool],
    ) -> None:
        """`is_awaited` says whether another thread wants to write, which ends a group early."""
        self._transaction, self._is_awaited = transaction, is_awaited
        self._waiting: deque[_Write] = deque()
        self._thread = ThreadPoolExecutor(1, "sqlite-writer")

    async def write(self, work: Callable[[Connection], T], *, is_urgent: bool) -> T:
        """An urgent write goes ahead of those that wait, and is the last of its group."""
        future: Future[T] = Future()
        give_up_at = time.monotonic() + sqlite.PATIENCE
        join = self._waiting.appendleft if is_urgent else self._waiting.append
        join(_Write(work, copy_context(), future, give_up_at, is_urgent))
        self._thread.submit(self._commit_a_group)
        # It may record a send that has happened, so it is written even if its caller is cancelled.
        return await asyncio.shield(asyncio.wrap_future(future))

    def _commit_a_group(self) -> None:
        if not self._waiting:
            return  # An earlier group took the write for which this was called.
        group = [self._waiting.popleft()]
        try:
            if time.monotonic() > group[0].give_up_at:
                log.error("A write gave up after it had queued for %d seconds.", sqlite.PATIENCE)
                raise OperationalError(None, None, TimeoutError())
            with self._transaction() as connection:
                full_at = time.monotonic() + _LONGEST_GROUP
                answers = [_answer(group[0], connection)]
                while self._waiting and time.monotonic() < full_at:
                    if group[-1].is_urgent or self._is_awaited():
                        break
                    group.append(self._waiting.popleft())
                    answers.append(_answer(group[-1], connection))
        except BaseException as error:
            answers = [partial(write.future.set_exception, error) for write in group]
        for answer in answers:
            answer()
        if self._waiting:
            time.sleep(_ROOM_FOR_ANOTHER_PROCESS)


def _answer(write: _Write, connection: Connection) -> Callable[[], None]:
    """Does the write, and returns what tells its caller."""
    try:
        return partial(write.future.set_result, write.context.run(write.work, connection))
    except Exception as error:
        if isinstance(error, DatabaseError) and not isinstance(error, IntegrityError):
            raise  # After such an error as a full disk, SQLite may have rolled back the group.
        return partial(write.future.set_exception, error)
