"""Reads Workable's widget API, one request at a time, since its rate limit can last for hours."""

from typing import Any

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import TENANT, Format, Listing, at, many
from shortlist.seeking.postings.posting import Apply, Posting, place, workplace_in
from shortlist.seeking.web.fetcher import Terms

_LISTING = r"https://apply.workable.com/api/v1/widget/accounts/\1?details=true"


class Workable(Format):
    name = "workable"
    terms = Terms(pace=1, at_once=1)
    boards = (
        (r"(?:apply|www)\.workable\.com/api/(?:v1/widget/)?accounts/([\w-]+)", _LISTING),
        (r"apply\.workable\.com/(?!j/|api/)([\w-]+)", _LISTING),
        (rf"{TENANT}\.workable\.com(?![\w.-])", _LISTING),
    )
    ids = (r"[\w-]+\.workable\.com/(?:[\w-]+/)?j/(\w+)",)

    def fits(self, document: Document) -> bool:
        return "name" in document.json and "jobs" in document.json

    def listing(self, document: Document) -> Listing:
        return Listing(document.json["jobs"])

    def posting(self, item: Any, document: Document) -> Posting:
        shown = [spot for spot in many(item.get("locations")) if not at(spot, "hidden")]
        locations = [place(at(s, "city"), at(s, "region"), at(s, "country")) for s in shown]
        # A job that is not remote may be hybrid or on site, and this does not say which.
        remote = "remote" if item.get("telecommuting") else None
        return Posting(
            title=item["title"],
            company=document.json.get("name"),
            url=item.get("url") or f"https://apply.workable.com/j/{item['shortcode']}",
            locations=locations or place(item.get("city"), item.get("state"), item.get("country")),
            workplace=workplace_in(item.get("workplace_type"), remote),
            posted_at=item.get("published_on"),
            text=text_of(item.get("description"), item.get("requirements"), item.get("benefits")),
            apply=Apply(to=item.get("application_url")),
        )


FORMAT = Workable()
