"""Checking, scoring and routing one applicant."""

import asyncio
from contextlib import AsyncExitStack

from temporalio import activity

from activities.engine.base import Activities, a_model_call, minutes, on_time, slow, to_the_end
from shortlist.cv.reader import Reader
from shortlist.engine.model.interface import Model
from shortlist.engine.store.database import Database, Tx
from shortlist.hiring.applications.state import ApplicationState, after_screening
from shortlist.hiring.scoring import scorer, scoring, screening


class ScreeningActivities(Activities):
    def __init__(self, database: Database, reader: Reader, model: Model | None) -> None:
        super().__init__(database)
        self._reader, self._model, self._scorer = reader, model, scorer.name_of(model)
        self.calls = asyncio.Semaphore(database.settings.model_concurrency)

    @activity.defn
    @slow(minutes(3))
    async def check_application(self, application_id: str) -> ApplicationState:
        read = None
        if unread := await self._database.ask(screening.unread_cv, application_id):
            cv_id, data, language = unread
            read = cv_id, await asyncio.to_thread(self._reader.read, data, language)
        return await self._do(
            lambda tx: after_screening(tx, screening.check(tx, application_id, read))
        )

    @activity.defn
    @slow(a_model_call)
    async def score_cv(self, application_id: str) -> ApplicationState:
        """One call. A score is routed as it is stored, and a failure sets the next try's time."""
        cv = await self._database.ask(scoring.masked_cv, application_id)

        def begin(tx: Tx) -> scoring.PendingScore | ApplicationState:
            call = scoring.begin(tx, application_id, cv, self._scorer)
            return call or _routed(tx, application_id)

        async with AsyncExitStack() as slot:
            await slot.enter_async_context(self.calls)
            # The model's slot is idle until this is written, so it goes ahead of other writes.
            call = await self._database.do_first(on_time(begin))
            return (
                call
                if isinstance(call, ApplicationState)
                else await to_the_end(self._make(call, slot))
            )

    async def _make(self, call: scoring.PendingScore, slot: AsyncExitStack) -> ApplicationState:
        reply = await scorer.score(self._model, call.request)
        # After a success the next call can start at once. After a failure it waits until that is
        # stored, in case it is a fault that stops every call.
        if reply.failure is None:
            await slot.aclose()

        def finish(tx: Tx) -> ApplicationState:
            scoring.finish(tx, call, reply)
            return _routed(tx, call.application_id)

        return await self._record(finish)


def _routed(tx: Tx, application_id: str) -> ApplicationState:
    return after_screening(tx, screening.route(tx, application_id))
