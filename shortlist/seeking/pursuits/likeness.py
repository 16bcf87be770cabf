"""Tells whether the user has applied for a job before.

A second application for the same posting is refused. One for a similar title only gets a warning.
"""

from collections.abc import Sequence

from shortlist.seeking.fit.tokens import words
from shortlist.seeking.postings.companies import company_key
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.search.tables import StoredPosting

_LEVELS = {"senior", "sr", "junior", "jr", "staff", "lead", "principal", "i", "ii", "iii"}


def has_applied(posting: StoredPosting, earlier: Sequence[StoredPosting]) -> bool:
    """Two rows can turn out to be one posting, when a feed's entry later gains its link."""
    own = _identities(posting.summary)
    return any(own & _identities(one.summary) for one in earlier if one.id != posting.id)


def like(posting: StoredPosting, earlier: Sequence[StoredPosting]) -> list[StoredPosting]:
    """Those at the same company whose titles share at least half of their words with its own."""
    title = _title(posting.summary)
    return [
        one
        for one in earlier
        if one.id != posting.id and _is_one_company(posting.summary, one.summary)
        if 2 * len(title & _title(one.summary)) >= len(title | _title(one.summary))
    ]


def is_recorded(posting: StoredPosting, earlier: Sequence[StoredPosting]) -> bool:
    """Whether the user has recorded this company and title with no address that a source knows."""
    title = words(posting.summary.title)
    return any(
        one.origin is None and words(one.summary.title) == title for one in like(posting, earlier)
    )


def _identities(posting: Posting) -> set[str]:
    return {posting.identity, *posting.aliases}


def _title(posting: Posting) -> set[str]:
    return set(words(posting.title)) - _LEVELS


def _is_one_company(*postings: Posting) -> bool:
    """Pasted text may not name the company at all, but one recipient is one reader."""
    recipients = {one.apply.to.lower() if one.apply.channel == "mail" else "" for one in postings}
    names = {company_key(one.company) for one in postings}
    return any(len(said) == 1 and said != {""} for said in (names, recipients))
