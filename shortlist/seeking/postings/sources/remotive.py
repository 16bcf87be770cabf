"""Reads Remotive's API, which blocks more than two calls a minute and advises four a day."""

from datetime import timedelta
from typing import Any

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import Format, Listing
from shortlist.seeking.postings.pay import pay_in
from shortlist.seeking.postings.posting import Credit, Posting
from shortlist.seeking.web.fetcher import Terms

_HOST = r"(?:www\.)?remotive\.(?:com|io)(?![\w.-])"
_LISTING = "https://remotive.com/api/remote-jobs"


class Remotive(Format):
    name = "remotive"
    aggregator = "Remotive"
    terms = Terms(pace=31, at_once=1, rest=timedelta(hours=6))
    boards = (
        (rf"{_HOST}/api/remote-jobs(\?[^#]*)", rf"{_LISTING}\1"),
        (rf"{_HOST}/remote-jobs/([\w-]+)", rf"{_LISTING}?category=\1"),
        (_HOST, _LISTING),
    )
    ids = (rf"{_HOST}/remote[-/]jobs/[\w-]+/(?:[^/?#]*-)?(\d+)",)

    def fits(self, document: Document) -> bool:
        first = str(document.json["jobs"][:3])
        return "candidate_required_location" in first or "job-count" in document.json

    def listing(self, document: Document) -> Listing:
        return Listing(document.json["jobs"])

    def posting(self, item: Any, document: Document) -> Posting:
        return Posting(
            title=item["title"],
            company=item.get("company_name"),
            url=item["url"],
            locations=item.get("candidate_required_location"),
            workplace="remote",
            pay=pay_in(str(item.get("salary"))[:200]),
            posted_at=item.get("publication_date"),
            text=text_of(item.get("description")),
            credit=Credit(name=self.aggregator, url=item["url"]),
        )


FORMAT = Remotive()
