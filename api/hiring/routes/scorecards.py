"""Routes for reading and leaving interview scorecards."""

from fastapi import APIRouter
from pydantic import BaseModel, Field, StrictInt

from api.engine.access import REVIEWERS_ONLY, ByReviewer, Store
from api.hiring.rights import needs
from shortlist.engine.text import Line, Prose
from shortlist.hiring.interviews import scorecards
from shortlist.hiring.interviews.scorecards import Scorecards
from shortlist.hiring.interviews.tables import Recommendation
from shortlist.hiring.team.access import Right

router = APIRouter(prefix="/api/v1", tags=["Scorecards"], dependencies=REVIEWERS_ONLY)


class NewScorecard(BaseModel, extra="forbid"):
    interview: Line = Field(description="Its `id` in the application's `interviews`.")
    levels: dict[str, StrictInt | None] = Field(
        default={},
        description="0 to 5 for each criterion's key, or null if it was not covered.",
        examples=[{"python": 4, "web": None}],
    )
    recommendation: Recommendation | None = Field(description="Null says “I was not there”.")
    notes: Prose = ""


@router.get("/applications/{id}/scorecards")
@needs(Right.READ)
def list_scorecards(store: Store, reviewer: ByReviewer, id: str) -> Scorecards:
    """Colleagues' scorecards are left out while the reader's own is still to come."""
    with store.read() as tx:
        return scorecards.seen_by(tx, id, reviewer)


@router.post("/applications/{id}/scorecards", status_code=202)
@needs(Right.NOTE)
def leave_scorecard(store: Store, reviewer: ByReviewer, id: str, card: NewScorecard) -> Scorecards:
    """One for each person and interview, once that has begun. It cannot be changed afterwards."""
    with store.write() as tx:
        scorecards.leave(tx, id, by=reviewer, **dict(card))
        return scorecards.seen_by(tx, id, reviewer)
