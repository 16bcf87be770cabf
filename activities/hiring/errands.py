"""The role editor's errands. The advert and the CVs stay in the database."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TypeVar

from temporalio import activity

from activities.engine.base import Activities, minutes, slow, to_the_end
from shortlist.cv.contact import contact_in
from shortlist.cv.reader import Reader
from shortlist.cv.upload import Upload
from shortlist.engine.errors import Refused
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model.interface import Model, Reply
from shortlist.engine.store.database import Database
from shortlist.hiring.drafting import errands
from shortlist.hiring.drafting.request import Request
from shortlist.hiring.errands.tables import Errand, Purpose
from shortlist.hiring.roles import role_file
from shortlist.hiring.scoring import request as scoring_request
from shortlist.hiring.scoring import scoring
from shortlist.hiring.scoring.scorer import Outcome, Scorer
from shortlist.hiring.scoring.trial import Trials

Answer = TypeVar("Answer", Reply, Outcome)


@dataclass
class _Scorer:
    name: str
    _score: Callable[[scoring_request.Request], Awaitable[Outcome]]

    async def score(self, request: scoring_request.Request) -> Outcome:
        return await self._score(request)


class Errands(Activities):
    def __init__(
        self, database: Database, model: Model | None, reader: Reader, scorer: Scorer
    ) -> None:
        super().__init__(database)
        self._model, self._reader, self._scorer = model, reader, scorer

    @activity.defn
    @slow(minutes(30))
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
            call = partial(self._model.call, request.prompt)
            most = request.prompt.most_cost(errands.price(self._database.settings))
            reply = await self._under_the_cap(errand.id, most, call, Reply)
        await self._do(errands.finish_draft, errand.id, reply)

    async def _try(self, errand: Errand, cvs: list[Upload]) -> None:
        price = scoring.price(self._database.settings, self._scorer.name)

        async def score(request: scoring_request.Request) -> Outcome:
            call = partial(self._scorer.score, request)
            return await self._under_the_cap(errand.id, request.most_cost(price), call, Outcome)

        scorer = _Scorer(self._scorer.name, score)
        trials = Trials(self._database.settings, scorer, role_file.as_stored(errand.given))
        readings = [await asyncio.to_thread(self._reader.read, cv.data) for cv in cvs]
        addresses = [contact_in(reading.lines)[1] for reading in readings]
        await self._do(errands.note_whose, errand.id, addresses)
        each = (trials.of(cv.filename, read, 1) for cv, read in zip(cvs, readings, strict=True))
        try:
            tried = await asyncio.gather(*each)
        except Refused as refusal:
            await self._do(errands.fail, errand.id, str(refusal))
        else:
            await self._do(errands.finish_trial, errand.id, self._scorer.name, tried)

    async def _under_the_cap(
        self, errand_id: str, most: float, call: Callable[[], Awaitable[Answer]], kind: type[Answer]
    ) -> Answer:
        """A call for which the cap has no room is not made, and fails as any other can."""
        if failure := await self._do(errands.reserve, errand_id, most):
            return kind(failure=failure)
        answer = await call()
        await self._do(errands.settle, errand_id, most, answer)
        return answer
