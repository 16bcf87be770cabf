"""Reads SmartRecruiters' API. An unknown company looks just like one with no postings."""

from typing import Any

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import Format, Listing, at, beneath
from shortlist.seeking.postings.posting import Apply, Posting, Workplace, place

_HOST = r"(?:jobs|careers)\.smartrecruiters\.com"
_API = r"api\.smartrecruiters\.com/v1/companies"


class SmartRecruiters(Format):
    name = "smartrecruiters"
    boards = (
        (
            rf"(?:{_HOST}|{_API})/(?!oneclick-ui)([\w-]+)",
            r"https://api.smartrecruiters.com/v1/companies/\1/postings",
        ),
    )
    ids = (rf"{_HOST}/[\w-]+/(\d+)(?:-[^/?#]*)?", rf"{_API}/[\w-]+/postings/(\d+)")
    paging = ("offset", "limit")
    text_in_detail = True

    def fits(self, document: Document) -> bool:
        return "totalFound" in document.json or "jobAd" in document.json

    def listing(self, document: Document) -> Listing:
        if "jobAd" in document.json and not document.url:
            # A saved detail is worth reading for its text, even if that is all that it has.
            return Listing([{"name": "Untitled"} | document.json])
        return Listing(document.json["content"], document.json["totalFound"])

    def posting(self, item: Any, document: Document) -> Posting:
        spot, company = item.get("location") or {}, at(item, "company", "identifier")
        country = (spot.get("country") or "").upper()
        return Posting(
            title=item["name"],
            company=at(item, "company", "name") or company,
            url=item.get("id")
            and f"https://jobs.smartrecruiters.com/{company or '-'}/{item['id']}",
            locations=spot.get("fullLocation")
            or place(spot.get("city"), spot.get("region"), country),
            countries=country,
            workplace=_workplace(spot),
            posted_at=item.get("releasedDate"),
            text=_text(item) if "jobAd" in item else "",
            detail_id=str(item.get("id", "")),
        )

    def detail_url(self, posting: Posting, listing_url: str) -> str:
        return beneath(listing_url, posting)

    def with_detail(self, posting: Posting, document: Document) -> Posting | None:
        job = document.json
        if job.get("active") is False:
            return None
        return Posting(
            **dict(posting) | {"text": _text(job), "apply": Apply(to=job.get("applyUrl"))}
        )


def _workplace(spot: Any) -> Workplace | None:
    if spot.get("hybrid") or spot.get("remote"):
        return "hybrid" if spot.get("hybrid") else "remote"
    return "onsite" if spot.get("hybrid") is False and spot.get("remote") is False else None


def _text(job: Any) -> str:
    sections = [each for each in job["jobAd"]["sections"].values() if at(each, "text")]
    return text_of(*(each.get(key) for each in sections for key in ("title", "text")))


FORMAT = SmartRecruiters()
