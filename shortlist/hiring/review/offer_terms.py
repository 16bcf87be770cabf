"""Keeps an offer's terms from interviewers.

Whatever is written to or by an applicant from their first offer on may hold its terms, so
interviewers get none of it. They do read the timeline, whose lines therefore name no term.
"""

from collections.abc import Collection

from sqlmodel import col, select

from shortlist.engine.store.database import Tx
from shortlist.hiring.applications.stages import Decision
from shortlist.hiring.review.tables import Verdict
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right


def hidden_from(tx: Tx, application_ids: Collection[str | None]) -> dict[str | None, Verdict]:
    """The first offer to each application whose terms the viewer may not see."""
    if access.viewer_may(tx, Right.DECIDE):
        return {}
    offers = select(Verdict).where(
        col(Verdict.application_id).in_(application_ids), Verdict.decision == Decision.OFFER
    )
    return {one.application_id: one for one in tx.exec(offers.order_by(col(Verdict.id).desc()))}
