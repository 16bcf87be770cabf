"""Group commit for SQLite: the writes that are waiting together share one transaction.

Each has a savepoint, so one that is refused leaves the others whole. No caller has its result
until the commit is on the disk.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from functools import partial
from queue import PriorityQueue
from typing import Any, TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from shortlist.engine.store import sqlite

T = TypeVar("T")

_MOST_SECONDS_FOR_A_GROUP = 0.05
# Another process that waits for the lock tries at least this often, and so gets a turn.
_SECONDS_BETWEEN_GROUPS = 0.005


@dataclass
class _Write:
    work: Callable[[Connection], Any]
    is_urgent: bool
    queued_at: float = field(default_factory=time.monotonic)
    context: Context = field(default_factory=copy_context)
    future: Future[Any] = field(default_factory=Future)

    def __lt__(self, other: "_Write") -> bool:
        return (not self.is_urgent, self.queued_at) < (not other.is_urgent, other.queued_at)


class GroupCommit:
    def __init__(
        self,
        transaction: Callable[[], AbstractContextManager[Connection]],
        another_thread_waits: Callable[[], bool],
    ) -> None:
        self._transaction, self._another_thread_waits = transaction, another_thread_waits
        self._waiting: PriorityQueue[_Write] = PriorityQueue()
        self._thread = ThreadPoolExecutor(1, "sqlite-writer")

    async def write(self, work: Callable[[Connection], T], *, is_urgent: bool) -> T:
        """An urgent write goes ahead of those that wait, and is the last of its group."""
        self._waiting.put(write := _Write(work, is_urgent))
        self._thread.submit(self._commit_a_group)
        # It may record a send that has happened, so it is written even if its caller is cancelled.
        result: T = await asyncio.shield(asyncio.wrap_future(write.future))
        return result

    def _commit_a_group(self) -> None:
        if self._waiting.empty():
            return  # An earlier group took the write for which this was called.
        group = [self._waiting.get()]
        try:
            if time.monotonic() > group[0].queued_at + sqlite.PATIENCE:
                raise OperationalError(None, None, TimeoutError())
            with self._transaction() as connection:
                full_at = time.monotonic() + _MOST_SECONDS_FOR_A_GROUP
                answers = [_run(group[0], connection)]
                while not self._waiting.empty() and time.monotonic() < full_at:
                    if group[-1].is_urgent or self._another_thread_waits():
                        break
                    group.append(self._waiting.get())
                    answers.append(_run(group[-1], connection))
        except BaseException as error:
            answers = [partial(write.future.set_exception, error) for write in group]
        for answer in answers:
            answer()
        if not self._waiting.empty():
            time.sleep(_SECONDS_BETWEEN_GROUPS)


def _run(write: _Write, connection: Connection) -> Callable[[], None]:
    """Returns what tells its caller. A failure of the database itself fails the whole group."""
    try:
        answer = partial(write.future.set_result, write.context.run(write.work, connection))
    except OperationalError:
        raise
    except Exception as error:
        answer = partial(write.future.set_exception, error)
    # On such an error as a full disk SQLite rolls everything back, even if the write caught it.
    if not sqlite.is_in_a_transaction(connection):
        raise OperationalError(None, None, ConnectionError())
    return answer
