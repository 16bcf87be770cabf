"""The route that code proposes for a total."""

from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.hiring.roles.rubric import Route, Rubric


def route_for(
    rubric: Rubric, scorer: str, total: int, *, has_outdated_answer: bool, is_partly_read: bool
) -> Route:
    """Keywords find lines but cannot judge them, so their total proposes nothing.

    An outdated answer may have been a No to what a new rule asks, so it stops an invite.
    Pages that were not read may hold what the score lacks, so they stop a decline.
    """
    route = rubric.route(total)
    if scorer == KEYWORD_SCORER or (has_outdated_answer and route is Route.INVITE):
        return Route.REVIEW
    return Route.REVIEW if is_partly_read and route is Route.DECLINE else route
