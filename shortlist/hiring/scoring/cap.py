"""What counts under a role's spending cap: its scoring, and the drafts and trials of its rubric."""

from shortlist.engine.model.cost import Room, room_for, spending
from shortlist.engine.store.database import Tx
from shortlist.hiring.errands.tables import Errand
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.scoring.tables import ScoringCall


def room_under_cap(tx: Tx, role: Role, most: float) -> Room:
    """For a locked role, or calls that are made together could pass the cap together."""
    if (cap := role.file.spend_cap_usd) is None:
        return Room.NOW
    scored, scoring = spending(tx, ScoringCall, ScoringCall.role == role.slug)
    drafted, drafting = spending(tx, Errand, Errand.role == role.slug)
    return room_for(most, cap, role.erased_cost_usd + scored + drafted, scoring + drafting)
