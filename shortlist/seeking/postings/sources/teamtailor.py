"""Reads Teamtailor's feeds: RSS, and a JSON Feed whose items hold a JobPosting."""

import re
from typing import Any

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import TENANT, Format, Listing
from shortlist.seeking.postings.jsonld import posting_from
from shortlist.seeking.postings.posting import Posting, place

_TT = "{https://teamtailor.com/locations}"
_JOB = r"/(?:[\w-]+/)?jobs/(\d+)(?:-[^/?#]*)?"
_WORKPLACES = {"fully": "remote", "hybrid": "hybrid", "onsite": "onsite"}


class Teamtailor(Format):
    name = "teamtailor"
    boards = (
        (rf"{TENANT}(\.na)?\.teamtailor\.com(?![\w.-])", r"https://\1\2.teamtailor.com/jobs.rss"),
    )
    ids = (rf"[\w.-]+\.teamtailor\.com{_JOB}",)
    usual_path = "/jobs.rss"
    paging = ("offset", "per_page")

    def fits(self, document: Document) -> bool:
        if document.json:
            return "_jobposting" in document.json["items"][0]
        return document.xml.tag == "rss" and b"teamtailor" in document.body

    def listing(self, document: Document) -> Listing:
        if document.json:
            return Listing(document.json["items"])
        [channel] = document.xml.findall("channel")
        return Listing(channel.findall("item"))

    def posting(self, item: Any, document: Document) -> Posting:
        posting = _from_json(item, document) if document.json else _from_rss(item, document)
        # On an employer's own domain the address alone does not show that this is an id.
        if found := re.match(rf"https://[^/]+{_JOB}", posting.url):
            return posting.model_copy(update={"identity": f"{self.name}:{found[1]}"})
        return posting


def _from_json(item: Any, document: Document) -> Posting:
    around = {
        "title": item.get("title"),
        "description": item.get("content_html"),
        "datePosted": item.get("date_published"),
        "hiringOrganization": document.json.get("title"),
    }
    return posting_from(around | (item.get("_jobposting") or {}), item["url"])


def _from_rss(item: Any, document: Document) -> Posting:
    return Posting(
        title=item.findtext("title"),
        company=document.xml.findtext("channel/title"),
        url=item.findtext("link"),
        locations=[
            place(
                spot.findtext(f"{_TT}city") or spot.findtext(f"{_TT}name"),
                spot.findtext(f"{_TT}country"),
            )
            for spot in item.iter(f"{_TT}location")
        ],
        workplace=_WORKPLACES.get(item.findtext("remoteStatus")),
        posted_at=item.findtext("pubDate"),
        text=text_of(item.findtext("description")),
    )


FORMAT = Teamtailor()
