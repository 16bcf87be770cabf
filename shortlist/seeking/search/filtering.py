"""Works out an open posting's stage, from the user's limits and its fit."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from sqlmodel import col, select

from shortlist.engine import installation
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.store.database import Tx
from shortlist.seeking.fit import limits
from shortlist.seeking.postings.posting import digest
from shortlist.seeking.profile.search_file import Wants
from shortlist.seeking.search import rows
from shortlist.seeking.search.tables import Search, Stage, StoredPosting

FILTERED = (Stage.PASSED_OVER, Stage.FOUND, Stage.SCORED)
NO_SOURCE, UNLISTED, UNREAD = "source", "unlisted", "unread"  # In the place of a limit's key.
_RULES = "2"  # Raise it when a stored stage would now be worked out differently.
TEXT_IS_KEPT = timedelta(days=30)
_DROPPED = (
    f"None of your sources has listed it for {TEXT_IS_KEPT.days} days, so its text was dropped. "
    "If it is still open, add it again."
)


@dataclass(frozen=True)
class Filter:
    wants: Wants
    cv_version: str
    propose_from: int
    has_a_model: bool
    version: str
    now: datetime

    @classmethod
    def of(cls, tx: Tx, search: Search) -> Self:
        profile, least = search.profile, search.file.limits.propose_from
        has_a_model = installation.has_a_model(tx)
        version = digest(search.profile_version, str(least), str(has_a_model), _RULES)
        return cls(profile.wants, profile.cv_version, least, has_a_model, version, tx.now)

    def apply(self, stored: StoredPosting) -> None:
        if stored.stage not in (*FILTERED, Stage.CLOSED):
            # It is being pursued, or has been. It keeps its stage, and the latest fit that it had.
            stored.total = stored.fit.total if stored.fit else None
            return
        before, stored.filtered_for = stored.stage, self.version
        stored.total = stored.fit.total if stored.fit and self._fit_holds(stored) else None
        # The limits are for what the sources bring. What the user added is wanted scored.
        checks = [] if stored.by_hand else limits.check(stored.summary, self.wants, self.now)
        stored.ruled_out_by, stored.reason = _ruled_out(stored, checks)
        stored.unknown_limits = sum(check.answer == "unknown" for check in checks)
        if stored.ruled_out_by:
            stored.stage = Stage.PASSED_OVER
        elif stored.fit and stored.total is not None:
            stored.stage, stored.reason = Stage.SCORED, stored.fit.shortfall(self.propose_from)
        else:
            stored.stage, stored.rank = Stage.FOUND, None
        if stored.stage is not Stage.FOUND:
            stored.chosen_in = None
        if stored.stage is not before:
            stored.revision += 1

    def _fit_holds(self, stored: StoredPosting) -> bool:
        """Keywords only stand in for a model. One model's fit is never replaced by another's."""
        assert stored.fit
        if stored.fit.scorer == KEYWORD_SCORER and (self.has_a_model or not stored.fit.by_terms):
            return False
        made_for = stored.fit.posting_version, stored.fit.cv_version
        return made_for == (stored.version, self.cv_version)


def _ruled_out(stored: StoredPosting, checks: list[limits.Check]) -> tuple[str | None, str | None]:
    if not stored.version:
        return UNLISTED, _DROPPED
    if stored.source_id is None and not stored.by_hand:
        return NO_SOURCE, "Its source is no longer one of yours."
    first = next((check.limit for check in checks if check.answer == "no"), None)
    if stored.summary.is_unread and not first:
        return UNREAD, "Your earlier limits ruled it out. The next sweep reads its text."
    return first, limits.passed_over(checks)


def catch_up(tx: Tx, search: Search) -> int:
    """Looks again at what the user's changes, or the days, may have moved. Returns how many."""
    filter = Filter.of(tx, search)
    is_behind = col(StoredPosting.filtered_for) != filter.version
    if within := filter.wants.posted_within:
        is_old = col(StoredPosting.posted_at) < tx.now - within.span
        is_in = col(StoredPosting.ruled_out_by).is_(None) & col(StoredPosting.by_hand).is_(False)
        is_behind |= is_old & is_in
    behind = select(StoredPosting.id).where(col(StoredPosting.stage).in_(FILTERED), is_behind)
    ids = tx.exec(behind).all()
    for some in rows.in_batches(ids):
        for stored in rows.postings(tx, some):
            filter.apply(stored)
        tx.flush()
    return len(ids)
