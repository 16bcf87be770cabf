"""Steps that concern a whole role: its digest, and the end of its retention period."""

from temporalio import activity

from activities.base import Steps
from shortlist.operations import digests, retention
from shortlist.store import rows
from shortlist.views.retention import Retention, retention_of


class Roles(Steps):
    @activity.defn
    async def queue_digest(self, slug: str) -> int:
        return await self._do(digests.queue_digest, slug)

    @activity.defn
    async def load_retention(self, slug: str) -> Retention:
        return await self._database.ask(lambda tx: retention_of(tx, rows.role(tx, slug)))

    @activity.defn
    async def warn_of_erasure(self, slug: str) -> None:
        await self._do(retention.warn, slug)

    @activity.defn
    async def erase_applications(self, slug: str) -> None:
        await self._do(retention.erase_some, slug)
