"""How postings read on a page."""

from shortlist.seeking.postings.source import KINDS
from shortlist.seeking.search.filtering import NO_SOURCE, UNLISTED
from shortlist.seeking.search.tables import Stage
from shortlist.seeking.search.views import pay_in_words

STAGES = {
    Stage.SCORED: ("Scored", "accent"),
    Stage.FOUND: ("Not scored yet", "plain"),
    Stage.PASSED_OVER: ("Passed over", "warn"),
    Stage.CLOSED: ("Closed", "plain"),
}
LIMITS = {
    "titles": "Title words",
    "not_titles": "Words to avoid",
    "places": "Place",
    "workplace": "Workplace",
    "pay_at_least": "Pay",
    "not_companies": "Company",
    "posted_within": "Age",
    NO_SOURCE: "Source removed",
    UNLISTED: "No longer listed",
}
# For a requirement or a limit: its icon, its class, and its words.
ANSWERS = {
    "yes": ("done", "met", "Met"),
    "partly": ("partly", "partly", "Partly met"),
    "unknown": ("partly", "partly", "Unknown"),
    "no": ("missed", "missed", "Not met"),
}
FILTERS = {"pay": pay_in_words}
NAMES = {"STAGES": STAGES, "LIMITS": LIMITS, "ANSWERS": ANSWERS, "KINDS": KINDS}


def with_unreached(said: str, count: int) -> str:
    """It names no address, since it travels in a cookie."""
    if not count:
        return said
    which, them = ("One address", "it") if count == 1 else (f"{count} addresses", "them")
    return f"{said} {which} could not be reached, as Sources shows. Each sweep will try {them}."
