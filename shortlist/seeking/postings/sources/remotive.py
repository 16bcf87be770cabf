"""Reads Remotive's API, which blocks more than two calls a minute and advises four a day."""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from shortlist.engine.markup import text_of
from shortlist.engine.text import fold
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
    latest_only = True  # The free feed is a sample of a few dozen postings.

    def fits(self, document: Document) -> bool:
        first = str(document.json["jobs"][:3])
        return "candidate_required_location" in first or "job-count" in document.json

    def listing(self, document: Document) -> Listing:
        return Listing(document.json["jobs"])

    def posting(self, item: Any, document: Document) -> Posting | None:
        if not _is_asked_for(item, dict(parse_qsl(urlsplit(document.url).query))):
            return None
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


def _is_asked_for(item: Any, filters: dict[str, str]) -> bool:
    """Remotive ignores the filters in an address, so they are applied here."""
    searched = {
        "category": f"{item.get('category')} {item['url']}",
        "company_name": str(item.get("company_name")),
        "search": f"{item['title']} {item.get('tags')} {item.get('description')}",
    }
    return all(
        word in fold(text)
        for key, text in searched.items()
        for word in re.split(r"[\s-]+", fold(filters.get(key, "")))
    )


FORMAT = Remotive()
