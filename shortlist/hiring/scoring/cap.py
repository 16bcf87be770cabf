"""What counts under a role's spending cap: its scoring, and the drafts and trials of its rubric."""

from shortlist.engine.model import ledger
from shortlist.engine.model.ledger import Purpose, Room
from shortlist.engine.store.database import Tx
from shortlist.hiring.roles.tables import Role


def room_under_cap(tx: Tx, role: Role, most: float) -> Room:
    if (cap := role.file.spend_cap_usd) is None:
        return Room.NOW
    return ledger.room(tx, most, cap, ledger.of_role(role.slug, Purpose.SCORE, Purpose.DRAFT_JOB))
