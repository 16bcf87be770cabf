"""The one activity of an outage's workflow."""

from temporalio import activity

from activities.engine.base import Activities, minutes, slow
from shortlist.engine import outages
from shortlist.engine.outages import NextProbe, Work
from shortlist.engine.store.database import Database


class OutageActivities(Activities):
    def __init__(self, database: Database, work: Work) -> None:
        super().__init__(database)
        self._work = work

    @activity.defn
    @slow(minutes(5))
    async def wake_waiting_work(self, provider: str) -> NextProbe:
        return await self._do(outages.wake_waiting_work, provider, self._work)
