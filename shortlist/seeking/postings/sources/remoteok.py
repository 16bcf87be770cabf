"""Reads Remote OK's feed of its latest postings, which starts with its terms."""

from datetime import timedelta
from typing import Any

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import Format, Listing
from shortlist.seeking.postings.pay import pay_of
from shortlist.seeking.postings.posting import Apply, Credit, Posting
from shortlist.seeking.web.fetcher import Terms

_HOST = r"(?:www\.)?remoteok\.(?:com|io)(?![\w.-])"


class RemoteOK(Format):
    name = "remoteok"
    aggregator = "Remote OK"
    terms = Terms(pace=2, at_once=1, rest=timedelta(hours=1))
    boards = ((rf"{_HOST}(?:/api(\?[^#]*))?", r"https://remoteok.com/api\1"),)
    ids = (rf"{_HOST}/(?:remote-jobs|l)/(?:[^/?#]*-)?(\d+)",)
    latest_only = True

    def fits(self, document: Document) -> bool:
        return "legal" in document.json[0] or "position" in document.json[0]

    def listing(self, document: Document) -> Listing:
        return Listing(document.json)

    def posting(self, item: Any, document: Document) -> Posting | None:
        if "legal" in item:
            return None
        return Posting(
            title=_mended(item["position"]),
            company=_mended(item.get("company")),
            url=item["url"],
            locations=_mended(item.get("location")),
            workplace="remote",
            pay=pay_of(item.get("salary_min"), item.get("salary_max"), "USD"),
            posted_at=item.get("date") or item.get("epoch"),
            text=text_of(_mended(item.get("description"))),
            apply=Apply(to=item.get("apply_url")),
            credit=Credit(name=self.aggregator, url=item["url"]),
        )


def _mended(text: str | None) -> str | None:
    """Some of its text is UTF-8 that was once read as Latin-1."""
    try:
        return text and text.encode("latin-1").decode()
    except UnicodeError:
        return text


FORMAT = RemoteOK()
