"""What every run is built on: it sleeps until a fact or a deadline wakes it.

The row in the database is the truth. A signal only says to read it again, so neither the order of
signals nor their repeats matter.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from temporalio import workflow

from workflows.engine.names import Lane
from workflows.engine.options import activity_options

T = TypeVar("T")
Step = Callable[[Any, str], Awaitable[T]]  # An activity that takes its subject's id.


@dataclass(frozen=True)
class Deadline:
    """A step to take at an instant, or never if there is none."""

    at: datetime | None
    then: Step[Any]
    summary: str
    lane: Lane = Lane.MAIN


def overdue(deadlines: Sequence[Deadline], now: datetime) -> Deadline | None:
    return next((one for one in deadlines if one.at and one.at <= now), None)


class Woken:
    """A run may end only while `woken` is clear, or it could lose a fact that came just then."""

    woken = False

    @workflow.signal
    def change(self, what: str) -> None:
        """A fact about this run's subject has been stored."""
        self.woken = True

    def has_news(self) -> bool:
        return self.woken

    async def take(
        self, step: Step[T], id: str, summary: str, lane: Lane = Lane.MAIN, tries: int = 0
    ) -> T:
        # The mark is cleared before the row is read, so a fact stored after the read sets it again.
        self.woken = False
        workflow.set_current_details(f"{summary}.")
        options = activity_options(summary, lane, tries)
        return await workflow.execute_activity_method(step, id, **options)

    async def sleep_until(self, instant: datetime | None, summary: str) -> None:
        """Ends early if there is news. With no instant, only news ends it."""
        if instant is None or instant > workflow.now():
            workflow.set_current_details(summary + (f": {_utc(instant)}." if instant else "."))
            with suppress(TimeoutError):
                timeout = instant - workflow.now() if instant else None
                await workflow.wait_condition(
                    self.has_news, timeout=timeout, timeout_summary=summary
                )

    async def first_of(self, deadlines: Sequence[Deadline], waits_for: str) -> Deadline | None:
        """Sleeps on several timers. Returns the deadline that came, or None if news came first."""
        if (due := overdue(deadlines, workflow.now())) or self.has_news():
            return due
        coming = {one: one.at for one in deadlines if one.at}
        lines = [f"- {one.summary}: {_utc(at)}" for one, at in coming.items()]
        workflow.set_current_details("\n".join([f"Waits for {waits_for}.", *lines]))
        timers = {
            one: asyncio.create_task(workflow.sleep(at - workflow.now(), summary=one.summary))
            for one, at in coming.items()
        }
        await workflow.wait_condition(
            lambda: self.has_news() or any(timer.done() for timer in timers.values())
        )
        fired = next((one for one, timer in timers.items() if timer.done()), None)
        for timer in timers.values():
            timer.cancel()
        return fired


def _utc(instant: datetime) -> str:
    return f"{instant:%Y-%m-%d %H:%M:%S} UTC"
