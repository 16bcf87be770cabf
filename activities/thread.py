"""Reading a thread, and what its timers set off. Each step answers with the row as it then is."""

from collections.abc import Callable
from typing import Concatenate

from temporalio import activity

from activities.base import P, Steps
from shortlist.operations import deadlines, verdicts
from shortlist.store.database import Tx
from shortlist.views.state import ThreadState, thread_state


class ThreadSteps(Steps):
    async def _change(
        self,
        application_id: str,
        operation: Callable[Concatenate[Tx, str, P], object],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> ThreadState:
        def change_and_look(tx: Tx) -> ThreadState:
            operation(tx, application_id, *args, **kwargs)
            return thread_state(tx, application_id)

        return await self._do(change_and_look)


class Threads(ThreadSteps):
    @activity.defn
    async def load_thread(self, application_id: str) -> ThreadState:
        return await self._database.ask(thread_state, application_id)

    @activity.defn
    async def note_delay(self, application_id: str) -> ThreadState:
        return await self._change(application_id, deadlines.note_delay)

    @activity.defn
    async def expire(self, application_id: str) -> ThreadState:
        return await self._change(application_id, deadlines.expire)

    @activity.defn
    async def release_verdict(self, application_id: str) -> ThreadState:
        return await self._change(application_id, verdicts.release)

    @activity.defn
    async def remind(self, application_id: str) -> ThreadState:
        return await self._change(application_id, deadlines.remind)

    @activity.defn
    async def lapse(self, application_id: str) -> ThreadState:
        return await self._change(application_id, deadlines.lapse)
