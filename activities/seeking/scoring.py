"""One try at one posting's fit."""

from datetime import timedelta

from temporalio import activity

from activities.engine.base import Activities, to_the_end, try_again
from shortlist.engine.faults import MODEL
from shortlist.engine.installation import scorer_name
from shortlist.engine.model.interface import Model
from shortlist.engine.store.database import Database
from shortlist.seeking.search import scoring


class Scoring(Activities):
    def __init__(self, database: Database, model: Model | None) -> None:
        super().__init__(database)
        self._model, self._scorer = model, scorer_name(database.settings)

    @activity.defn
    async def score_posting(self, posting_id: str) -> None:
        """One call. The row counts the failures, and says whether to try again."""
        call = await self._do(scoring.begin, posting_id, self._scorer)
        while call is None and self._model and await self._sat_out_a_hiccup(MODEL):
            call = await self._do(scoring.begin, posting_id, self._scorer)
        pause = await to_the_end(self._make(call)) if isinstance(call, scoring.Call) else call
        if pause is not None:
            raise try_again("No fit yet.", pause)

    async def _make(self, call: scoring.Call) -> timedelta | None:
        assert self._model
        reply = await self._model.call(call.request.prompt)
        return await self._do(scoring.finish, call, reply)
