"""The labels for stages, routes and totals, which pages, mail and Ask share."""

from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.roles.rubric import Route

STAGE_LABELS = {stage: stage.capitalize() for stage in Stage} | {
    Stage.REVIEW: "To review",
    Stage.LAPSED: "Invite lapsed",
    Stage.EXPIRED: "Wait expired",
}
ROUTE_LABELS = {
    Route.INVITE: "Proposed invite",
    Route.REVIEW: "Your call",
    Route.DECLINE: "Proposed decline",
}
# In the place of any route, for someone who is still undecided.
ROLE_IS_FILLED = "Role is filled"


def total_in_words(scorer: str, total: int, out_of: int, rubric_version: int) -> str:
    figure = f"{total} of {out_of} under rubric version {rubric_version}"
    return f"Keyword matches: {figure}" if scorer == KEYWORD_SCORER else f"{figure}, by {scorer}"
