"""Reads Personio's XML feed, which gives no addresses for its postings."""

from typing import Any
from urllib.parse import urljoin, urlsplit

from shortlist.engine.markup import text_of
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import Format, Listing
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
        return Posting(
            title=job.findtext("name"),
            company=job.findtext("subcompany") or urlsplit(url).netloc.partition(".")[0],
            url=url,
            locations=[office.text for office in job.iter("office")],
            workplace=workplace_in(job.findtext("office")),
            posted_at=job.findtext("createdAt"),
            text=text_of(*(each.findtext(key) for each in sections for key in ("name", "value"))),
        )


FORMAT = Personio()
