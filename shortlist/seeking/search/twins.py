"""Finds twins: postings of one job at one company, which differ in their places.

Twins are shown as one and proposed once. They are never merged, since each has its own form.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sqlmodel import col, select

from shortlist.engine.store.database import Tx
from shortlist.seeking.fit.tokens import words
from shortlist.seeking.postings.companies import company_key
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.search import rows
from shortlist.seeking.search.tables import Stage, StoredPosting

_OPEN = (Stage.FOUND, Stage.SCORED, Stage.PREPARING, Stage.PROPOSED)


def are_twins(one: Posting, other: Posting) -> bool:
    """Two of one title in one place are two jobs, as for two teams."""
    company = company_key(one.company)
    if not company or company != company_key(other.company) or one.locations == other.locations:
        return False
    return _job(one) == _job(other)


def twins_of(tx: Tx, postings: Sequence[StoredPosting]) -> Iterator[list[StoredPosting]]:
    """For each posting, those that are within the limits and still to be decided on."""
    company = col(StoredPosting.summary)["company"].as_string()
    for some in rows.in_batches(postings):
        shared = set.intersection(*(set(_job(one.summary)) for one in some))
        similar = select(StoredPosting).where(
            col(StoredPosting.stage).in_(_OPEN),
            *(col(StoredPosting.words).contains(word) for word in shared),
            company.in_({one.summary.company for one in some}),
        )
        by_job = defaultdict(list)
        for found in tx.exec(similar.order_by(col(StoredPosting.id))):
            by_job[found.summary.company, *_job(found.summary)].append(found)
        for own in (one.summary for one in some):
            yield [one for one in by_job[own.company, *_job(own)] if are_twins(own, one.summary)]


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
