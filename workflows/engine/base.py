"""The base of every workflow, and the options with which it calls an activity.

The row in the database is the truth. A signal only says to read it again, so neither the order of
signals nor their repeats matter.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, TypeVar

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError
from temporalio.workflow import ActivityConfig

with workflow.unsafe.imports_passed_through():
    from activities.engine.base import is_slow
    from workflows.engine.names import TaskQueue

T = TypeVar("T")
Activity = Callable[[Any, str], Awaitable[T]]  # A method that takes the id of a row.

_A_DEAD_WORKER_IS_NOTICED_IN = timedelta(seconds=10)


def options_for(
    activity: Callable[..., Any], summary: str, queue: TaskQueue = TaskQueue.MAIN, attempts: int = 0
) -> ActivityConfig:
    """Temporal retries only our own failures, and without limit unless `attempts` is given.

    A provider's failure is a result: it says when to try again, and the workflow sleeps until then.
    Time in the queue has no limit, so a backlog never fails.
    """
    options = ActivityConfig(
        summary=summary,
        task_queue=workflow.info().task_queue + queue,
        start_to_close_timeout=_A_DEAD_WORKER_IS_NOTICED_IN,
        retry_policy=RetryPolicy(maximum_interval=timedelta(seconds=10), maximum_attempts=attempts),
    )
    if is_slow(activity):
        # Its real limit depends on the settings, which a workflow cannot read, so it keeps its own.
        options["start_to_close_timeout"] = timedelta(days=1)
        options["heartbeat_timeout"] = _A_DEAD_WORKER_IS_NOTICED_IN
    return options


class BaseWorkflow:
    """A run may end only while `signalled` is clear, or it could lose a fact."""

    signalled = False

    @workflow.signal
    def change(self, what: str) -> None:
        """A fact about this run's row has been stored."""
        self.signalled = True

    async def execute(
        self, activity: Activity[T], id: str, summary: str, queue: TaskQueue = TaskQueue.MAIN
    ) -> T:
        # The flag is cleared before the row is read, so a fact stored after the read sets it again.
        self.signalled = False
        workflow.set_current_details(f"{summary}.")
        options = options_for(activity, summary, queue)
        return await workflow.execute_activity_method(activity, id, **options)

    async def sleep_until(self, instant: datetime | None, summary: str) -> bool:
        """False if a signal came first. With no instant, only a signal ends it."""
        describe(summary, instant)
        return await wait_for_deadline(instant, summary, unless=lambda: self.signalled)


async def wait_for_deadline(
    instant: datetime | None, summary: str, *, unless: Callable[[], bool]
) -> bool:
    """A durable timer. True when the instant has come, and False if `unless` came true first."""
    if instant and instant <= workflow.now():
        return True
    try:
        timeout = instant - workflow.now() if instant else None
        await workflow.wait_condition(unless, timeout=timeout, timeout_summary=summary)
    except TimeoutError:
        return True
    # Python 3.11 drops a cancellation that comes just as a wait with a timeout ends.
    if (task := asyncio.current_task()) and task.cancelling():
        raise asyncio.CancelledError
    return False


def describe(what: str, until: datetime | None = None) -> None:
    """Says in the Temporal UI what the run is waiting for."""
    workflow.set_current_details(f"{what}: {until:%Y-%m-%d %H:%M:%S} UTC." if until else f"{what}.")


@contextmanager
def in_background(work: Coroutine[Any, Any, None]) -> Iterator[None]:
    """Runs `work` until the run ends. What it raises interrupts the block, and is raised there."""
    block, task = asyncio.current_task(), asyncio.create_task(work)
    task.add_done_callback(lambda _: block and block.cancel())
    try:
        yield
    except (asyncio.CancelledError, ActivityError):
        if task.done():
            task.result()
        raise
