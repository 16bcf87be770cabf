"""The one step of an outage's workflow."""

from temporalio import activity

from activities.engine.base import Activities
from shortlist.engine import outages
from shortlist.engine.outages import NextProbe, Work
from shortlist.engine.store.database import Database


class Tending(Activities):
    def __init__(self, database: Database, work: Work) -> None:
        super().__init__(database)
        self._work = work

    @activity.defn
    async def tend_outage(self, provider: str) -> NextProbe:
        return await self._do(outages.tend, provider, self._work)
