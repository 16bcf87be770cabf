"""Checking, scoring and routing one applicant."""

import asyncio
from contextlib import AsyncExitStack
from datetime import timedelta

from temporalio import activity

from activities.engine.base import Activities, to_the_end, try_again
from shortlist.cv.reader import Reader
from shortlist.engine.faults import MODEL
from shortlist.engine.store.database import Database
from shortlist.hiring.scoring import scoring, screening
from shortlist.hiring.scoring.scorer import Scorer
from shortlist.hiring.threads.state import ThreadState, after_screening


class Screening(Activities):
    def __init__(self, database: Database, reader: Reader, scorer: Scorer) -> None:
        super().__init__(database)
        self._reader = reader
        self._scorer = scorer
        self._turns = asyncio.Semaphore(database.settings.model_concurrency)

    @activity.defn
    async def check_application(self, application_id: str) -> ThreadState:
        read = None
        if unread := await self._database.ask(screening.unread_cv, application_id):
            cv_id, data = unread
            read = cv_id, await asyncio.to_thread(self._reader.read, data)
        return await self._do(
            lambda tx: after_screening(tx, screening.check(tx, application_id, read))
        )

    @activity.defn
    async def score_cv(self, application_id: str) -> None:
        """One call. The row counts the provider's failures, and says whether to try again."""
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(self._turns)
            call = await self._begin(application_id)
            while call is None and await self._sat_out_a_hiccup(MODEL):
                call = await self._begin(application_id)
            pause = (
                await to_the_end(self._make(call, turn)) if isinstance(call, scoring.Call) else call
            )
        if pause is not None:
            raise try_again("No score yet.", pause)

    @activity.defn
    async def route(self, application_id: str) -> ThreadState:
        return await self._do(lambda tx: after_screening(tx, screening.route(tx, application_id)))

    async def _begin(self, application_id: str) -> scoring.Call | timedelta | None:
        # This write skips the queue, since one of the model's few places stands idle meanwhile.
        return await self._write(
            lambda tx: scoring.begin(tx, application_id, self._scorer.name), first=True
        )

    async def _make(self, call: scoring.Call, turn: AsyncExitStack) -> timedelta | None:
        outcome = await self._scorer.score(call.request)
        # After a success the next call can start at once. After a failure it waits until that is
        # stored, in case it is a fault that stops every call.
        if outcome.failure is None:
            await turn.aclose()
        return await self._do(scoring.finish, call, outcome)
