"""Ranks the postings that are within the limits, and chooses the few that a sweep scores."""

from collections import Counter

from sqlalchemy import ColumnElement, Select
from sqlmodel import col, select, update

from shortlist.engine import installation
from shortlist.engine.store.database import Tx
from shortlist.seeking.fit.ranking import rank
from shortlist.seeking.postings.companies import company_key
from shortlist.seeking.search import rows
from shortlist.seeking.search.tables import PostingText, Search, Stage, StoredPosting, Sweep

IS_FOUND = col(StoredPosting.stage) == Stage.FOUND
WAS_SCORED = col(StoredPosting.scored_at).is_not(None)
_FIRST_OF_A_COMPANY = 3
_LOOKED_AT = 20  # For each posting that is to be scored.


def ranks(tx: Tx) -> dict[str, float]:
    """By id. It only reads, since it takes seconds. Empty if the stored ranks still hold."""
    unranked = select(StoredPosting.id).where(IS_FOUND, col(StoredPosting.rank).is_(None))
    if tx.exec(unranked.limit(1)).first() is None:
        return {}
    title = col(StoredPosting.summary)["title"].as_string().label("title")
    found: Select[str, str, str] = select(
        col(StoredPosting.id).label("identity"), title, col(PostingText.text)
    )
    found = found.join(PostingText).where(IS_FOUND).execution_options(yield_per=rows.AT_ONCE)
    return rank(rows.search(tx).profile, tx.connection().execute(found))


def choose(tx: Tx, search: Search, sweep: Sweep, new_ranks: dict[str, float]) -> None:
    if ranked := [{"id": id, "rank": rank} for id, rank in new_ranks.items()]:
        tx.exec(update(StoredPosting), params=ranked)
    by_hand = col(StoredPosting.by_hand).is_(True)
    if sweep.whole:
        left = max(search.file.limits.score_a_sweep - sweep.chosen, 0)
        # Half is kept for the boards that are still to come.
        chosen = next_to_score(tx, search)[: (left + 1) // 2 if sweep.is_midway else left]
    elif not installation.has_a_model(tx):
        again = _best(tx, search, None, by_hand | WAS_SCORED)
        chosen = list(dict.fromkeys([*again, *next_to_score(tx, search)]))
    else:
        # A score that costs money is made again only in a whole sweep, once its cost was shown.
        chosen = _best(tx, search, None, by_hand & ~WAS_SCORED)
    for some in rows.in_batches(chosen):
        marking = update(StoredPosting).where(col(StoredPosting.id).in_(some))
        tx.exec(marking.values(chosen_in=sweep.id, failures=0))
    sweep.chosen += len(chosen)


def next_to_score(tx: Tx, search: Search) -> list[str]:
    """A company's first few come before any company's rest, since only one of each is proposed."""
    limit = search.file.limits.score_a_sweep
    ids, companies = _best(tx, search, limit * _LOOKED_AT), dict[str, str]()
    company = col(StoredPosting.summary)["company"].as_string()
    for some in rows.in_batches(ids):
        found = select(StoredPosting.id, company).where(col(StoredPosting.id).in_(some))
        companies.update(tx.exec(found.where(col(StoredPosting.by_hand).is_(False))).all())
    seen, is_extra = Counter[str](), {}
    for id in ids:
        seen[key := company_key(companies.get(id, "")) or id] += 1
        is_extra[id] = seen[key] > _FIRST_OF_A_COMPANY
    return sorted(ids, key=is_extra.__getitem__)[:limit]


def _best(tx: Tx, search: Search, limit: int | None, *which: ColumnElement[bool]) -> list[str]:
    hopeless = col(StoredPosting.version) + search.profile.cv_version
    may_pass = col(StoredPosting.unscorable_for).is_distinct_from(hopeless)
    order = (
        col(StoredPosting.by_hand).desc(),
        col(StoredPosting.unknown_limits),
        col(StoredPosting.rank).desc().nulls_last(),
    )
    best = select(StoredPosting.id).where(IS_FOUND, may_pass, *which)
    return list(tx.exec(best.order_by(*order, col(StoredPosting.id)).limit(limit)))
