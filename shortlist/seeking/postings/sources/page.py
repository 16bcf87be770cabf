"""Reads any page with a schema.org JobPosting, or one that links to such pages."""

import re
import zlib
from collections import Counter
from contextlib import suppress
from typing import Any
from urllib.parse import urldefrag, urljoin, urlsplit

from shortlist.engine.web.addresses import origin
from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.format import TENANT, Format, Listing
from shortlist.seeking.postings.jsonld import has_expired, job_postings, posting_from
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.web.addresses import canonical
from shortlist.seeking.web.fetcher import PAGES

MAX_LINKS = 200
_JOB_PATH = re.compile(
    r"/(?:o|jobs?|careers?|positions?|openings?|offers?|roles?|vacanc(?:y|ies))/[^/.][^.]{0,300}"
    r"(?:\.html?)?$",
    re.IGNORECASE,
)
_NO_JOBS = re.compile(
    r"\bno (?:(?:current|open|job) )*(?:vacancies|openings|jobs|positions|roles)\b", re.IGNORECASE
)


class Page(Format):
    name = "page"
    terms = PAGES
    boards = ((rf"{TENANT}\.recruitee\.com(?![\w.-])", r"https://\1.recruitee.com/"),)
    ids = (r"([\w-]+\.recruitee\.com)/(?:l/\w+/)?o/([\w-]+)",)
    text_in_detail = True

    def fits(self, document: Document) -> bool:
        return bool(job_postings(document) or links_in(document))

    def listing(self, document: Document) -> Listing:
        more = document.html.css_first('[rel~="next"]') is not None
        if jobs := job_postings(document):
            items = list(zip(_addresses(jobs, document.url), jobs, strict=True))
            return Listing(items, partial=more and len(jobs) > 1)
        # A page that is merely blank may be a bot check, or down for repair.
        if not (links := links_in(document)) and not _NO_JOBS.search(document.text):
            raise ValueError
        unread = [(link, None) for link in links[:MAX_LINKS]]
        return Listing(unread, partial=more or len(links) > MAX_LINKS)

    def posting(self, item: Any, document: Document) -> Posting | None:
        url, job = item
        if job is None:
            return Posting(title="Unread", url=url, detail_id="link")
        if has_expired(job):
            return None
        posting = posting_from(job, url)
        if job.get("url") or not document.url or self.id_in(url):
            return posting
        # It is the same posting whether or not others share its page.
        return posting.model_copy(update={"identity": f"web:{canonical(_marked(url, job))}"})

    def detail_url(self, posting: Posting, listing_url: str) -> str | None:
        return posting.url if posting.detail_id else None

    def with_detail(self, posting: Posting, document: Document) -> Posting | None:
        jobs = job_postings(document)
        if len(jobs) != 1:
            return None
        return self.posting((_addresses(jobs, document.url)[0], jobs[0]), document)


def _addresses(jobs: list[dict[str, Any]], page_url: str) -> list[str]:
    """Postings that share an address are told apart by a fragment, or they would be merged."""
    urls = [urljoin(page_url, str(job.get("url") or "")) for job in jobs]
    uses = Counter(urls)
    pairs = zip(urls, jobs, strict=True)
    return [_marked(url, job) if uses[url] > 1 else url for url, job in pairs]


def _marked(url: str, job: dict[str, Any]) -> str:
    mark = str(job.get("identifier") or (job.get("title"), job.get("jobLocation")))
    return f"{urldefrag(url).url or '/'}#job-{zlib.crc32(ascii(mark).encode())}"


def links_in(document: Document) -> list[str]:
    links: dict[str, str] = {}
    for anchor in document.html.css("a[href]") if document.url else []:
        with suppress(ValueError):
            url = urldefrag(urljoin(document.url, anchor.attributes["href"])).url
            if origin(url) == origin(document.url) and _JOB_PATH.search(urlsplit(url).path):
                links.setdefault(canonical(url), url)
    links.pop(canonical(document.url), None)
    return list(links.values())


FORMAT = Page()
