"""Reads Lever's API. Requirements are in `lists`, which the plain description leaves out."""

from typing import Any

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.companies import name_in
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import UUID, Format, Listing, at, first_folder, many
from shortlist.seeking.postings.pay import pay_of
from shortlist.seeking.postings.posting import Apply, Posting, workplace_in


class Lever(Format):
    name = "lever"
    boards = (
        (
            r"(?:jobs|api)(\.eu)?\.lever\.co/(?:v0/postings/)?([\w.-]+)",
            r"https://api\1.lever.co/v0/postings/\2?mode=json",
        ),
    )
    ids = (rf"jobs(?:\.eu)?\.lever\.co/[^/]+/({UUID})",)
    paging = ("skip", "limit")

    def fits(self, document: Document) -> bool:
        return "hostedUrl" in str(document.json[:3])

    def listing(self, document: Document) -> Listing:
        return Listing(document.json)

    def posting(self, item: Any, document: Document) -> Posting:
        location = at(item, "categories", "location")
        locations = many(at(item, "categories", "allLocations") or location)
        lists = [at(each, key) for each in many(item.get("lists")) for key in ("text", "content")]
        salary = [at(item, "salaryRange", key) for key in ("min", "max", "currency", "interval")]
        # Lever does not define its other intervals, such as "bi-month-salary".
        is_plain = str(salary[-1] or "per-").startswith("per-")
        ending = [item.get("salaryDescription"), item.get("additional")]
        created = item.get("createdAt")
        text = text_of(item.get("description") or item.get("descriptionPlain"), *lists, *ending)
        return Posting(
            title=item["text"],
            company=name_in(text, first_folder(item["hostedUrl"])),
            url=item["hostedUrl"],
            locations=locations,
            # It is the country of the first place only.
            countries=item.get("country") if len(locations) < 2 else [],
            workplace=workplace_in(item.get("workplaceType"), location),
            pay=pay_of(*salary) if is_plain else None,
            posted_at=created / 1000 if isinstance(created, int | float) else None,
            text=text,
            apply=Apply(to=item.get("applyUrl")),
        )


FORMAT = Lever()
