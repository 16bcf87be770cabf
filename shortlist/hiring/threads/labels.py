"""What a reviewer reads for each stage and route, on a page or in a conversation."""

from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.threads.stages import Stage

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
