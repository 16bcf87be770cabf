"""One try at one posting's fit."""

from datetime import timedelta

from temporalio import activity

from activities.engine.base import Activities, a_model_call, slow, to_the_end
from shortlist.engine.installation import scorer_name
from shortlist.engine.model.interface import Model
from shortlist.engine.store.database import Database
from shortlist.engine.subjects import Attempt
from shortlist.seeking.search import scoring


class Scoring(Activities):
    def __init__(self, database: Database, model: Model | None) -> None:
        super().__init__(database)
        self._model, self._scorer = model, scorer_name(database.settings)

    @activity.defn
    @slow(a_model_call)
    async def score_posting(self, posting_id: str) -> Attempt:
        """One call. The row counts the failures, and says whether to try again."""
        call = await self._do(scoring.begin, posting_id, self._scorer)
        pause = await to_the_end(self._make(call)) if isinstance(call, scoring.PendingFit) else call
        return Attempt(retry_after=pause)

    async def _make(self, call: scoring.PendingFit) -> timedelta | None:
        assert self._model
        reply = await self._model.call(call.request.prompt)
        return await self._record(scoring.finish, call, reply)
