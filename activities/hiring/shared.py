"""The engine's activities for conversations and erasure, set up for hiring."""

from activities.engine.conversation import Conversing
from activities.engine.erasure import ErasureActivities
from shortlist.engine.model.interface import Model
from shortlist.engine.store.database import Database
from shortlist.hiring.asking.turns import CONVERSATIONS
from shortlist.hiring.privacy.erasure import sign_off
from shortlist.hiring.search import index


class Asking(Conversing):
    def __init__(self, database: Database, model: Model | None) -> None:
        super().__init__(database, model, CONVERSATIONS)


class Erasing(ErasureActivities):
    def __init__(self, database: Database) -> None:
        super().__init__(database, sign_off)

    def _rebuild_indexes(self) -> bool:
        return index.rebuild(self._database)
