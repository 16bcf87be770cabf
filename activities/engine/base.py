"""What every step shares: the database, a heartbeat, and errors with no personal data in them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy.exc import OperationalError
from temporalio import activity
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.worker import ActivityInboundInterceptor, ExecuteActivityInput, Interceptor

from shortlist.engine import erasures, logs, outages
from shortlist.engine.errors import NotFound
from shortlist.engine.store.database import Database, Tx

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)

_BEAT = timedelta(seconds=2)
_LOOK_AGAIN = timedelta(milliseconds=500)
_LONGEST_AFTER_CANCEL = timedelta(minutes=5)


class Activities:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def _do(
        self, operation: Callable[Concatenate[Tx, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """One transaction, tried until the database takes it, so that no result is lost."""
        return await self._write(lambda tx: operation(tx, *args, **kwargs))

    async def _sat_out_a_hiccup(self, provider: str) -> bool:
        """Waits a moment, if the provider has only just begun to fail. True if it waited.

        The step keeps its place in the lane meanwhile, so the backlog behind it is not disturbed.
        """
        if activity.is_worker_shutdown():
            return False
        if is_a_hiccup := await self._database.ask(outages.is_a_hiccup, provider):
            await asyncio.sleep(_LOOK_AGAIN.total_seconds())
        return is_a_hiccup

    async def _write(self, operation: Callable[[Tx], T], *, first: bool = False) -> T:
        scheduled_at = activity.info().scheduled_time

        def on_time(tx: Tx) -> T:
            # When a timer has fired its time has come, even if this host's clock is behind.
            tx.now = max(tx.now, scheduled_at)
            return operation(tx)

        while True:
            try:
                return await (self._database.do_first if first else self._database.do)(on_time)
            except OperationalError:
                log.warning("The database did not take a write. Trying again.")
                await asyncio.sleep(1)


def try_again(why: str, pause: timedelta | None = None) -> ApplicationError:
    """An expected retry, which is no cause for a warning in the log."""
    benign = ApplicationErrorCategory.BENIGN
    return ApplicationError(why, type="TryAgain", next_retry_delay=pause, category=benign)


async def to_the_end(work: Awaitable[T]) -> T:
    """For a call or a send that has left: its outcome is recorded even if the step is cancelled."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        # A worker that is stopping has already waited out its grace.
        if not activity.is_worker_shutdown():
            await asyncio.wait([task], timeout=_LONGEST_AFTER_CANCEL.total_seconds())
        task.cancel()
        raise


class Guard(Interceptor):
    """Heartbeats for every step, and keeps the text of unexpected errors out of the history."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def intercept_activity(self, next: ActivityInboundInterceptor) -> ActivityInboundInterceptor:
        return _Guarded(next, self._database)


class _Guarded(ActivityInboundInterceptor):
    def __init__(self, next: ActivityInboundInterceptor, database: Database) -> None:
        super().__init__(next)
        self._database = database

    async def execute_activity(self, input: ExecuteActivityInput) -> Any:
        beating = asyncio.create_task(_beat())
        try:
            return await super().execute_activity(input)
        except ApplicationError:
            raise
        except Exception as error:
            failure = await self._cleaned(error)
        finally:
            beating.cancel()
        # Raised out here, since Temporal records every chained cause in clear.
        raise failure

    async def _cleaned(self, error: Exception) -> ApplicationError:
        info = activity.info()
        if isinstance(error, NotFound):
            try:
                await self._database.do(erasures.sweep_again, info.workflow_id or "")
            except OperationalError as outage:
                error = outage
            else:
                return ApplicationError("Its row is gone.", type="Erased", non_retryable=True)
        fields = logs.fields(step=info.activity_type, workflow_id=info.workflow_id)
        log.error("A step failed, and will be tried again.", exc_info=error, extra=fields)
        return ApplicationError("The worker's log says where.", type=type(error).__name__)


async def _beat() -> None:
    while True:
        await asyncio.sleep(_BEAT.total_seconds())
        activity.heartbeat()
