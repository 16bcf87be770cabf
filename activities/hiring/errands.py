"""The role editor's errands. The advert and the CVs stay in the database."""

import asyncio
from datetime import datetime

from anthropic import AsyncAnthropic
from temporalio import activity

from activities.engine.base import Activities, to_the_end
from shortlist.cv.reader import Reader
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Refused
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model import claude
from shortlist.engine.model.reply import Reply
from shortlist.engine.store.database import Database
from shortlist.hiring.drafting import errands
from shortlist.hiring.drafting.request import SCHEMA, SYSTEM, Request
from shortlist.hiring.drafting.tables import Errand, Purpose
from shortlist.hiring.roles import role_file
from shortlist.hiring.scoring.scorer import Scorer
from shortlist.hiring.scoring.trial import Trials


class Errands(Activities):
    def __init__(
        self, database: Database, model: AsyncAnthropic | None, reader: Reader, scorer: Scorer
    ) -> None:
        super().__init__(database)
        self._model, self._reader, self._scorer = model, reader, scorer

    @activity.defn
    async def run_errand(self, errand_id: str) -> datetime | None:
        """Answers with the time at which to forget it."""
        if begun := await self._do(errands.begin, errand_id):
            errand, cvs = begun
            is_a_draft = errand.purpose is Purpose.DRAFT
            await to_the_end(self._draft(errand) if is_a_draft else self._try(errand, cvs))
        return await self._database.ask(errands.kept_until, errand_id)

    @activity.defn
    async def forget_errand(self, errand_id: str) -> None:
        await self._do(errands.forget, errand_id)

    async def _draft(self, errand: Errand) -> None:
        request = Request(errand.given["advert"])
        reply = Reply(failure=Failure(Kind.PERMANENT, errands.NEEDS_A_KEY))
        if self._model:
            reply = await claude.call(
                self._model,
                self._database.settings,
                schema=SCHEMA,
                max_tokens=request.max_tokens,
                system=SYSTEM,
                messages=[{"role": "user", "content": request.message}],
            )
        await self._do(errands.finish_draft, errand.id, reply)

    async def _try(self, errand: Errand, cvs: list[Upload]) -> None:
        trials = Trials(self._database.settings, self._scorer, role_file.as_stored(errand.given))
        readings = [await asyncio.to_thread(self._reader.read, cv.data) for cv in cvs]
        each = (trials.of(cv.filename, read, 1) for cv, read in zip(cvs, readings, strict=True))
        try:
            tried = await asyncio.gather(*each)
        except Refused as refusal:
            await self._do(errands.fail, errand.id, str(refusal))
        else:
            await self._do(errands.finish_trial, errand.id, self._scorer.name, tried)
