"""Defines the base class of a kind of source. Each file in `sources` has one subclass."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx2

from shortlist.seeking.postings.document import Document
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.postings.wanted import Wanted
from shortlist.seeking.web.fetcher import Terms

# What reading raises when someone else's data is not in the shape that it should have.
MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# A customer's part of a vendor's domain, which is any but the vendor's own.
TENANT = r"(?!(?:www|app|api|apply|jobs|cdn|assets|scripts|static|support|help|docs)\.)([\w-]+)"


@dataclass(frozen=True)
class Listing:
    items: Sequence[Any]
    total: int | None = None  # On all pages together, if the source says.
    partial: bool = False  # There is more, which cannot be reached.
    more: bool | None = None  # Whether another page follows, if the source says.


class Format:
    """Its methods may assume the right shape: whatever they raise is counted as malformed."""

    name: str
    terms = Terms()
    # Patterns for a board's addresses from the host on, each with its listing's address.
    boards: Sequence[tuple[str, str]] = ()
    # Patterns whose groups are a posting's id. It must be unique among all boards of the kind.
    ids: Sequence[str] = ()
    # Where the listing is, on a site that runs this software under its own name.
    usual_path: str | None = None
    # The parameters for a page's offset and size, if the listing has pages.
    paging: tuple[str, str] | None = None
    page_size = 100
    most_pages: int | None = None  # It is not read beyond these, so a longer listing is not whole.
    if_cut = ""  # What the user should know about a listing of that length.
    if_denied = ""  # What the user should check when it refuses a request.
    aggregator = ""  # The name to credit, if it lists many employers' postings.
    latest_only = False  # A posting that it omits may still be open.
    text_in_detail = False  # A posting's text costs a request of its own.

    def __init__(self) -> None:
        self._boards = [(re.compile(rf"(?:https?:)?//{p}", re.I), to) for p, to in self.boards]
        self._ids = [re.compile(rf"https?://{pattern}(?![\w-])", re.I) for pattern in self.ids]

    def listing_url(self, url: str) -> str | None:
        for pattern, listing in self._boards:
            if found := pattern.match(url):
                return found.expand(listing)
        return None

    def is_on_a_board(self, url: str) -> bool:
        return any(pattern.match(url) for pattern, _ in self._boards)

    def id_in(self, url: str) -> str | None:
        for pattern in self._ids:
            if found := pattern.match(url):
                return "/".join(found.groups()).lower()
        return None

    @property
    def has_pages(self) -> bool:
        return bool(self.paging or self.most_pages)

    def page_request(self, url: str, page: int, offset: int) -> tuple[str, object]:
        """A page's address, and the JSON to post to it if it is asked for in that way."""
        if not self.paging:
            return url, None
        return with_query(url, dict(zip(self.paging, (offset, self.page_size), strict=True))), None

    def searches(self, url: str, wanted: Wanted) -> list[str]:
        """For a feed that is too large to read: the addresses that take the place of its pages."""
        return []

    def narrowed(self, url: str, title: str) -> str | None:
        """The address of only this title's postings, if the board can be searched."""
        return None

    def posting_at(self, url: str, listing_url: str) -> Posting | None:
        """As much as its address tells, if that is enough to ask for its detail."""
        return None

    def fits(self, document: Document) -> bool:
        """Whether a document of no stated kind is of this one."""
        raise NotImplementedError

    def listing(self, document: Document) -> Listing:
        raise NotImplementedError

    def posting(self, item: Any, document: Document) -> Posting | None:
        """None for an item that is not meant to be read as a posting."""
        raise NotImplementedError

    def text_urls(self, posting: Posting, listing_url: str) -> list[str]:
        """Where to look, in turn, for a text that the listing left out."""
        return []

    def text_in(self, posting: Posting, document: Document) -> str:
        raise NotImplementedError

    def detail_url(self, posting: Posting, listing_url: str) -> str | None:
        return None

    def with_detail(self, posting: Posting, document: Document) -> Posting | None:
        """None if the detail shows that there is no open posting."""
        raise NotImplementedError


def at(value: Any, *keys: str) -> Any:
    """What is under these keys, or None if any of them is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def with_query(url: str, parameters: Mapping[str, str | int]) -> str:
    return str(httpx2.URL(url).copy_merge_params(parameters))


def first_folder(url: str) -> str:
    """A board's name in a posting's address, for the sources that name no company."""
    return unquote(urlsplit(url).path.strip("/").partition("/")[0])


def beneath(listing_url: str, posting: Posting) -> str:
    """The address at which most interfaces give one posting."""
    return f"{listing_url.partition('?')[0].rstrip('/')}/{posting.detail_id}"
