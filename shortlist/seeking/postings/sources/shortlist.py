"""Reads another Shortlist's open roles, to which an application can go with no form."""

from typing import Any
from urllib.parse import quote, urljoin

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import Format, Listing, at, many
from shortlist.seeking.postings.pay import pay_of
from shortlist.seeking.postings.posting import Apply, Posting, Question, place, workplace_in


class Shortlist(Format):
    name = "shortlist"
    usual_path = "/jobs.json"

    def fits(self, document: Document) -> bool:
        items = document.json["items"]
        return "slug" in items[0] if items else document.json == {"items": []}

    def listing(self, document: Document) -> Listing:
        return Listing(document.json["items"])

    def posting(self, item: Any, document: Document) -> Posting:
        # This is built on the listing's own address, so that no item can say where a CV goes.
        role = f"api/v1/roles/{quote(item['slug'], safe='')}/applications"
        return Posting(
            title=item["title"],
            company=item.get("employer"),
            url=item["url"],
            locations=place(item.get("location"), item.get("country")),
            countries=item.get("country"),
            workplace=workplace_in(item.get("workplace"), item.get("location")),
            pay=pay_of(*(at(item, "pay", key) for key in ("min", "max", "currency", "period"))),
            posted_at=item.get("posted_at"),
            text=text_of(item.get("description_html")) or item.get("description"),
            apply=Apply(channel="shortlist", to=urljoin(document.url, role)),
            questions=[
                Question(
                    key=each["key"],
                    label=each["question"],
                    kind=each["kind"],
                    required=each.get("required", True),
                    options=each.get("options"),
                    max_length=each.get("max_length"),
                )
                for each in many(item.get("questions"))
            ],
        )


FORMAT = Shortlist()
