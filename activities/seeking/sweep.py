"""The steps of a sweep that touch only the database."""

from temporalio import activity

from activities.engine.base import Activities, minutes, slow
from shortlist.seeking.pursuits import proposing
from shortlist.seeking.search import choosing, sweeps
from shortlist.seeking.search.sweeps import Due, SearchState


class Sweeps(Activities):
    @activity.defn
    @slow(minutes(5))
    async def begin_sweep(self, search_id: str) -> SearchState:
        return await self._do(sweeps.begin, search_id)

    @activity.defn
    async def sources_due(self, search_id: str) -> Due:
        return await self._do(sweeps.sources_due, search_id)

    @activity.defn
    @slow(minutes(5))
    async def filter_postings(self, search_id: str) -> SearchState:
        return await self._do(sweeps.filter, search_id)

    @activity.defn
    @slow(minutes(5))
    async def rank_postings(self, search_id: str) -> SearchState:
        return await self._do(sweeps.choose, search_id, await self._database.ask(choosing.ranks))

    @activity.defn
    async def postings_due(self, search_id: str) -> Due:
        return await self._do(sweeps.postings_due, search_id)

    @activity.defn
    @slow(minutes(5))
    async def propose_postings(self, search_id: str) -> SearchState:
        return await self._do(proposing.propose_the_best, search_id)
