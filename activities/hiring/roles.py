"""The activities of a whole role: its digest, and the end of its retention period."""

from temporalio import activity

from activities.engine.base import Activities, minutes, slow
from shortlist.hiring.applications import rows
from shortlist.hiring.privacy import purge
from shortlist.hiring.retention.dates import Retention, retention_of
from shortlist.hiring.review import digest


class RoleActivities(Activities):
    @activity.defn
    @slow(minutes(5))
    async def queue_digest(self, slug: str) -> int:
        return await self._do(digest.queue_digest, slug)

    @activity.defn
    async def load_retention(self, slug: str) -> Retention:
        return await self._database.ask(lambda tx: retention_of(tx, rows.role(tx, slug)))

    @activity.defn
    async def warn_of_erasure(self, slug: str) -> None:
        await self._do(purge.warn, slug)

    @activity.defn
    @slow(minutes(5))
    async def erase_applications(self, slug: str) -> None:
        await self._do(purge.erase_some, slug)
