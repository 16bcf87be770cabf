"""The engine's activities for erasure, set up for hiring."""

from activities.engine.erasure import ErasureActivities
from shortlist.engine.store.database import Database
from shortlist.hiring.privacy.erasure import sign_off
from shortlist.hiring.search import index


class HiringErasureActivities(ErasureActivities):
    def __init__(self, database: Database) -> None:
        super().__init__(database, sign_off)

    def _rebuild_indexes(self) -> bool:
        return index.rebuild(self._database)
