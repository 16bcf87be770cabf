"""Finds twins: postings of one job at one company, which differ in their places.

Twins are shown as one and proposed once. They are never merged, since each has its own form.
"""

from collections.abc import Iterable

from sqlmodel import col, select

from shortlist.engine.store.database import Tx
from shortlist.seeking.fit.tokens import words
from shortlist.seeking.postings.companies import company_key
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.search.tables import Stage, StoredPosting

_OPEN = (Stage.FOUND, Stage.SCORED, Stage.PREPARING, Stage.PROPOSED)


def are_twins(one: Posting, other: Posting) -> bool:
    """Two of one title in one place are two jobs, as for two teams."""
    company = company_key(one.company)
    if not company or company != company_key(other.company) or one.locations == other.locations:
        return False
    return _job(one) == _job(other)


def twins_of(tx: Tx, posting: StoredPosting) -> list[StoredPosting]:
    """Those that are within the limits, and still to be decided on."""
    has_words = [col(StoredPosting.words).contains(word) for word in _job(posting.summary)]
    company = col(StoredPosting.summary)["company"].as_string() == posting.summary.company
    similar = select(StoredPosting).where(col(StoredPosting.stage).in_(_OPEN), *has_words, company)
    found = tx.exec(similar.order_by(col(StoredPosting.id)))
    return [one for one in found if are_twins(posting.summary, one.summary)]


def grouped(postings: Iterable[StoredPosting]) -> list[list[StoredPosting]]:
    """Each posting with the twins that come after it. One that is pursued always stands first."""
    groups: list[list[StoredPosting]] = []
    for one in postings:
        group = next((each for each in groups if are_twins(each[0].summary, one.summary)), None)
        if group and one.stage is Stage.SCORED:
            group.append(one)
        else:
            groups.append([one])
    return groups


def _job(posting: Posting) -> list[str]:
    """Its title, without the place that many titles end with."""
    places = {*words(" ".join([*posting.locations, *posting.countries])), "remote", "hybrid"}
    return [word for word in words(posting.title) if word not in places]
