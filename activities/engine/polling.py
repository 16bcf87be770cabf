"""Polling as a loop inside one step, so that readings which find nothing add to no history."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from temporalio import activity

from shortlist.engine.settings import Settings
from shortlist.engine.subjects import Polled

T = TypeVar("T", bound=Polled)

_LONGEST_LOOP = timedelta(hours=12)


def polling_limit(_: Settings) -> timedelta:
    return _LONGEST_LOOP + timedelta(minutes=30)


async def until_news(read: Callable[[], Awaitable[T]]) -> T:
    """Returns the last reading. It also ends with its worker, and well within its time limit."""
    give_up_at = datetime.now(UTC) + _LONGEST_LOOP
    while True:
        reading = await read()
        again_at = reading.read_again_at
        if reading.is_news or again_at is None or again_at > give_up_at:
            return reading
        with suppress(TimeoutError):
            pause = (again_at - datetime.now(UTC)).total_seconds()
            await asyncio.wait_for(activity.wait_for_worker_shutdown(), pause)
        if activity.is_worker_shutdown():
            return reading
