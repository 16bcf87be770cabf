"""Labels and template filters for stages, routes and a role file's keys."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from itertools import groupby
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from api.engine.pages import formatting
from api.engine.pages.formatting import label
from shortlist.cv.reading import MAX_DRAWN_PAGES
from shortlist.cv.upload import MAX_ATTACHMENT_BYTES
from shortlist.engine.durations import Duration
from shortlist.engine.language import languages
from shortlist.hiring.applications.flags import CAN_BE_CLEARED, Flag
from shortlist.hiring.applications.labels import ROLE_IS_FILLED, ROUTE_LABELS, STAGE_LABELS
from shortlist.hiring.applications.stages import (
    INTERVIEWING,
    MOVES,
    UNDECIDED,
    WITH_AN_OFFER,
    Stage,
    decisions_at,
)
from shortlist.hiring.careers import feeds, markdown
from shortlist.hiring.interviews import scorecards
from shortlist.hiring.interviews.tables import Recommendation
from shortlist.hiring.replies_and_cvs.replies import REPLIED
from shortlist.hiring.review.schemas import Application
from shortlist.hiring.role_drafts.jobs import MOST_CVS
from shortlist.hiring.roles import questions, role_file, rules, terms
from shortlist.hiring.roles.role_file import WEEKDAYS, RoleFile
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.search.words import fitting
from shortlist.hiring.search.words import terms as search_terms
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

_STAGE_TONES = {
    Stage.REVIEW: "accent",
    Stage.DECLINING: "bad",
    **dict.fromkeys(
        (Stage.INVITING, Stage.INVITED, Stage.BOOKED, *WITH_AN_OFFER, Stage.HIRED), "good"
    ),
    **dict.fromkeys((Stage.LAPSED, Stage.EXPIRED), "warn"),
}
_ROUTE_TONES = {Route.INVITE: "good", Route.REVIEW: "accent", Route.DECLINE: "bad"}
# Each with the tone of its badge.
STAGES = {stage: (text, _STAGE_TONES.get(stage, "plain")) for stage, text in STAGE_LABELS.items()}
ROUTES = {route: (text, _ROUTE_TONES[route]) for route, text in ROUTE_LABELS.items()}
RECOMMENDATIONS = {
    Recommendation.STRONG_NO: ("Strong no", "bad"),
    Recommendation.NO: ("No", "bad"),
    Recommendation.YES: ("Yes", "good"),
    Recommendation.STRONG_YES: ("Strong yes", "good"),
}
EVENTS = {
    "advance": "Verdict: advance",
    "scorecard": "Scorecard handed in",
    "no_scorecard": "Not in the interview",
    "invite": "Verdict: invite",
    "decline": "Verdict: decline",
    "hire": "Verdict: hire",
    "offer": "Verdict: offer",
    "undo": "Verdict undone",
    "cv_added": "CV added, with its name and address confirmed",
    "wrote": "Message written",
    "considered": "Considered",
    "untagged": "Tag taken off",
    "held": "Hold placed",
    "released": "Import released",
    "resumed": "Work resumed",
    "flag_cleared": "Seen to",
    "status_link_asked_for": "Applied again, so the status link goes again",
}
_PIECES_SHOWN = 90  # Words, and what stands between them.
# The operations speak of a role file's keys, where the pages have labels.
_PLAIN_WORDS = {
    r"starts must be .*": "Interviews must start earlier in the day than they end.",
    r", with a key of its own| For months, write \S+": "",
    r"\binvite_at\b": "“Invite from”",
    r"\breview_at\b": "“Review from”",
    r"\banswer_within\b": "“Everyone hears within”",
    r"\breview_expires_after\b": "“An undecided wait ends after”",
    r"\bundo_window\b": "“A verdict can be undone for”",
    r"\bremind_after\b": "“Remind after”",
    r"\blapse_after\b": "“Close the invite after”",
    r"\bat_least\b": "“At least”",
    r"\bat_most\b": "“At most”",
    r"\bkeep_for\b": "retention period",
    r"\bspend_cap_usd\b": "the spending cap",
    r"\bconfirm_(invites|within)\b": "which invites wait for you",
    r"\bemployment_type\b": "the employment type",
    r"\breply_to\b": "the address for replies",
    r"\bbooking_url\b": "the booking link",
    r"\b(working|away)_(days|dates)\b": r"\1 \2",
    r"(\d+ of \d+ under rubric version \d+), by keywords\b": r"Keyword matches: \1",
    **{rf"\bRoute: {route}\.": f"{text}." for route, text in ROUTE_LABELS.items()},
}


def plain(message: str) -> str:
    return formatting.plain(message, _PLAIN_WORDS)


def field_name(path: str, shown: str | None = None) -> str:
    """How a summary of errors names a field: by its row, if it has one, and the label `shown`.

    “rubric.criteria[2].title” is “Criterion 2, What you look for:”.
    """
    path = re.sub(r"^(rubric|answers|timing)\.|^whose-.*|\.[0-9a-f]{20}$", "", path)
    path = path.replace("criteria[", "criterion[").replace("rules[", "rule[")
    path = path.replace("questions[", "question[")
    # The first interview is round 1, so the list begins with round 2.
    path = re.sub(r"^rounds\[(\d+)\]", lambda row: f"round[{int(row[1]) + 1}]", path)
    if shown is None:
        parts = plain(path.replace("[", " ").replace("]", "").replace(".", ", "))
        name = label(parts.replace("“", "").replace("”", "")).replace("Cv", "CV")
    elif row := re.match(r"(\w+)\[(\d+)\]", path):
        name = f"{label(row[1])} {row[2]}, {shown}"
    else:
        name = shown
    return formatting.field_name(path, name)


def marked(line: str, searched: str) -> Markup:
    """The line with the words that were searched for marked. A long one is cut around the first."""
    wanted, pieces = search_terms(searched), re.split(r"([^\W_]+(?:\+\+|#)?)", line)
    hits = {at for at, piece in enumerate(pieces) if fitting(piece, wanted)}
    is_long = len(pieces) > _PIECES_SHOWN
    start = max(0, min(hits, default=0) - _PIECES_SHOWN // 3) if is_long else 0
    shown = Markup().join(
        Markup("<mark>{}</mark>").format(piece) if at in hits else piece
        for at, piece in enumerate(pieces[start : start + _PIECES_SHOWN], start)
    )
    return ("… " if start else "") + shown + (" …" if start + _PIECES_SHOWN < len(pieces) else "")


def by_basis(ranked: list[Application]) -> list[tuple[object, list[Application]]]:
    """Groups neighbours that share a rubric version and a scorer, so their totals compare."""
    runs = groupby(ranked, lambda one: (one.scorer and one.rubric_version, one.scorer))
    return [(basis, list(alike)) for basis, alike in runs]


def answers_to_filter_by(role: RoleFile) -> list[tuple[str, str]]:
    """Each answer that comes from a list, as `listing.Filter` takes it and in words."""
    asked = [
        (rule.key, rule.question, ["Yes", "No"]) for rule in role.rules if rule.kind == "yes_no"
    ]
    asked += [(one.key, one.question, one.options) for one in role.questions]
    return [(f"{key}:{one}", f"{text} {one}") for key, text, options in asked for one in options]


@pass_context
def may(context: Context, right: str) -> bool:
    """For hiding a button. A page shows only roles that its reader sees, so none is named."""
    return access.may(context["me"], Right(right))


@pass_context
def proposal(context: Context, one: Application) -> tuple[str, str]:
    """The badge of an undecided application. No invite is proposed to a role that is filled."""
    if context["frame"].roles[one.role].filled_at:
        return ROLE_IS_FILLED, "warn"
    return ROUTES[one.route or Route.REVIEW]


FILTERS: dict[str, Callable[..., Any]] = {
    "plain": plain,
    "marked": marked,
    "by_basis": by_basis,
    "answers_to_filter_by": answers_to_filter_by,
    "without_bullet": lambda line: line.removeprefix("- ").removeprefix("* ").lstrip("•·▪◦ "),
    "field_name": field_name,
    "markdown": lambda text: Markup(markdown.as_html(text)),
    "summary": markdown.summary,
    "from_source": feeds.from_source,
    "zip": lambda *lists: list(zip(*lists, strict=True)),
}
NAMES: dict[str, Any] = {
    "may": may,
    "proposal": proposal,
    "in_force": rules.in_force,
    "STAGES": STAGES,
    "ROUTES": ROUTES,
    "EVENTS": EVENTS,
    "CAN_BE_CLEARED": CAN_BE_CLEARED,
    "ROUTINE_FLAGS": (Flag.KEYWORD_SCORER, Flag.RESCORED, Flag.IMPORTED),
    # The timeline shows the mail itself in their place.
    "MAIL_EVENTS": [f"mail_{status}" for status in formatting.MAIL_STATUSES] + [REPLIED],
    "WEEKDAYS": WEEKDAYS,
    "A_WEEK": timedelta(days=7),
    "EXTENSIONS": [(text, Duration(text).in_words) for text in ("1d", "2d", "3d", "7d", "14d")],
    "WORKPLACES": terms.WORKPLACES,
    "EMPLOYMENT_TYPES": terms.EMPLOYMENT_TYPES,
    "languages": languages.choices,
    "templates": role_file.templates,
    "MOST_CVS": MOST_CVS,
    "MAX_DRAWN_PAGES": MAX_DRAWN_PAGES,
    "PERIODS": terms.PERIODS,
    "countries": cache(terms.countries),
    "LONGEST_ANSWER": questions.LONGEST,
    "MAX_ATTACHMENT_BYTES": MAX_ATTACHMENT_BYTES,
    "INTERVIEWING": INTERVIEWING,
    "RECOMMENDATIONS": RECOMMENDATIONS,
    "to_ask_about": scorecards.to_ask_about,
    "MOVES": MOVES,
    "UNDECIDED": UNDECIDED,
    "decisions_at": decisions_at,
}
