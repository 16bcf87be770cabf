"""Reads Personio's XML feed, which gives no addresses for its postings."""

from typing import Any
from urllib.parse import urljoin, urlsplit

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.companies import name_in
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import Format, Listing
from shortlist.seeking.postings.jsonld import job_postings, posting_from
from shortlist.seeking.postings.pay import pay_of
from shortlist.seeking.postings.posting import Posting, workplace_in

_HOST = r"([\w-]+)\.jobs\.personio\.(de|com)(?![\w.-])"


class Personio(Format):
    name = "personio"
    boards = (
        (rf"{_HOST}.*[?&]language=(\w+)", r"https://\1.jobs.personio.\2/xml?language=\3"),
        (_HOST, r"https://\1.jobs.personio.\2/xml"),
    )
    ids = (r"([\w-]+)\.jobs\.personio\.(?:de|com)/job/(\d+)",)

    def fits(self, document: Document) -> bool:
        return document.xml.tag == "workzag-jobs"

    def listing(self, document: Document) -> Listing:
        if not self.fits(document):
            raise ValueError
        jobs = [(job.findtext("id", "").strip(), job) for job in document.xml.findall("position")]
        return Listing([(id and urljoin(document.url, f"/job/{id}"), job) for id, job in jobs])

    def posting(self, item: Any, document: Document) -> Posting:
        url, job = item
        sections = job.findall("jobDescriptions/jobDescription")
        sections = [each for each in sections if each.findtext("value", "").strip()]
        salary = ("min", "max", "currencyCode", "type")
        text = text_of(*(each.findtext(key) for each in sections for key in ("name", "value")))
        return Posting(
            title=job.findtext("name"),
            company=job.findtext("subcompany")
            or name_in(text, urlsplit(url).netloc.partition(".")[0]),
            url=url,
            locations=[office.text for office in job.iter("office")],
            workplace=workplace_in(job.findtext("office")),
            posted_at=job.findtext("createdAt"),
            pay=pay_of(*(job.findtext(f"salaryInformation/{key}") for key in salary)),
            text=text,
        )

    def text_urls(self, posting: Posting, listing_url: str) -> list[str]:
        """The feed has no text for a posting that is not in the language asked for."""
        if posting.text:
            return []
        return [posting.url, f"{listing_url.partition('?')[0]}?language=en"]

    def text_in(self, posting: Posting, document: Document) -> str:
        if self.fits(document):
            found = [self.posting(item, document) for item in self.listing(document).items]
            return next((one.text for one in found if one.url == posting.url), "")
        return next((posting_from(job, posting.url).text for job in job_postings(document)), "")


FORMAT = Personio()
