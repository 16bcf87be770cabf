"""A draft job's activities. The advert and the CVs stay in the database."""

import asyncio
from datetime import datetime

from temporalio import activity

from activities.engine.base import Activities, a_model_call, minutes, slow, to_the_end
from shortlist.cv.reader import Reader
from shortlist.engine.model.interface import Model
from shortlist.engine.store.database import Database
from shortlist.hiring.role_drafts import calls, jobs
from shortlist.hiring.role_drafts.calls import JobCall, PendingAnswer, Plan
from shortlist.hiring.role_drafts.request import Request
from shortlist.hiring.scoring import scorer


class DraftJobActivities(Activities):
    def __init__(self, database: Database, model: Model | None, reader: Reader) -> None:
        super().__init__(database)
        self._model, self._reader, self._scorer = model, reader, scorer.name_of(model)

    @activity.defn
    @slow(minutes(3 * jobs.MOST_CVS))
    async def begin_draft_job(self, job_id: str) -> Plan:
        files = await self._database.ask(calls.unread_cvs, job_id)
        readings = [await asyncio.to_thread(self._reader.read, *file) for file in files]
        return await self._do(calls.begin, job_id, self._scorer, readings)

    @activity.defn
    @slow(a_model_call)
    async def make_draft_call(self, call: JobCall) -> datetime | None:
        """One paid call. Returns when to try again, if it failed and may yet pass."""
        if pending := await self._do(calls.begin_call, call, self._scorer):
            await to_the_end(self._make(pending))
        return await self._database.ask(calls.next_try, call)

    @activity.defn
    async def forget_draft_job(self, job_id: str) -> None:
        await self._do(jobs.forget, job_id)

    async def _make(self, pending: PendingAnswer) -> None:
        if not isinstance(request := pending.request, Request):
            await self._record(calls.finish_call, pending, await scorer.score(self._model, request))
        elif self._model:
            await self._record(calls.finish_call, pending, await self._model.call(request.prompt))
