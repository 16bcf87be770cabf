"""Runs the steps of a sweep. Each is safe to repeat, and returns where the sweep stands."""

from datetime import UTC, datetime, time, timedelta

from pydantic import Field
from sqlmodel import col, delete, select

from shortlist.engine import installation, outages
from shortlist.engine.faults import MODEL, Provider, must_wait
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import ActivityResult
from shortlist.seeking.profile.search_file import Timing
from shortlist.seeking.search import (
    choosing,
    digest,
    discovery,
    fetching,
    filtering,
    keeping,
    rows,
    scoring,
)
from shortlist.seeking.search.tables import Search, Step, StoredPosting, StoredSource, Sweep

_SWEEPS_ARE_KEPT = timedelta(days=30)
_SCORED_AT_ONCE = 50
_LATE = timedelta(seconds=30)


class SearchState(ActivityResult):
    """All that the workflow knows. It holds nothing personal."""

    profile_version: str = ""
    step: Step = Step.DONE
    retries_left: int = 0
    next_sweep_at: datetime | None = None  # None while the search is paused.
    pages: dict[str, int] = Field(default={}, description="Of each source that is being read.")

    @property
    def sweep(self) -> bool:
        """Whether one is under way. Its number is left out, since that grows with the days."""
        return self.step is not Step.DONE


class Due(ActivityResult):
    """The sources or postings that the present step has yet to deal with."""

    state: SearchState
    ids: list[str] = Field(default=[])


def next_morning(timing: Timing, now: datetime) -> datetime:
    """Counted from now, so that any number of missed days make one sweep."""
    today, at = now.astimezone(timing.zone).date(), time.fromisoformat(timing.sweep_at)
    days = (datetime.combine(today + timedelta(days=n), at, timing.zone) for n in (0, 1))
    return next(instant for day in days if (instant := day.astimezone(UTC)) > now)


def begin(tx: Tx, search_id: str) -> SearchState:
    """Opens a sweep on the present profile if one is due, or finds the one that is open."""
    search = rows.lock_search(tx, search_id)
    is_due = search.due_at <= tx.now
    if rows.open_sweep(tx) or search.paused or not (is_due or search.has_changed):
        return state(tx, search)
    sweep = Sweep(
        whole=is_due,
        profile_version=search.profile_version,
        began_at=tx.now,
        retries_left=tx.settings.retry_budget,
        boards_left=discovery.boards_for(tx, search) if is_due else 0,
    )
    tx.add(sweep)
    tx.flush()
    tx.exec(delete(Sweep).where(col(Sweep.began_at) < tx.now - _SWEEPS_ARE_KEPT))
    search.has_changed = False
    if is_due:
        search.due_at = next_morning(search.file.timing, tx.now)
        discovery.let_go(tx)
    for stored in tx.exec(select(StoredSource).where(fetching.unfinished(sweep))):
        fetching.start_afresh(stored)
        if stored.not_before and stored.not_before > tx.now:
            fetching.finish(stored, sweep)
    return state(tx, search)


def end_round(tx: Tx, search_id: str, round: discovery.Round, put_off: int) -> SearchState:
    search = rows.lock_search(tx, search_id)
    discovery.end_round(tx, round, put_off)
    return state(tx, search, f"Boards: {len(round.boards)}. Put off: {put_off}.")


def sources_due(tx: Tx, search_id: str) -> Due:
    search, sweep = rows.at_step(tx, search_id, Step.FETCH)
    ids = fetching.due(tx, sweep) if sweep else []
    if sweep and not ids:
        sweep.step, sweep.waits_for = Step.FILTER, None
    return Due(state=state(tx, search), ids=ids)


def filter(tx: Tx, search_id: str) -> SearchState:
    """Checks older postings against the limits. New ones were checked as they were stored."""
    search, sweep = rows.at_step(tx, search_id, Step.FILTER)
    if sweep is None:
        return state(tx, search)
    count, sweep.step = filtering.catch_up(tx, search), Step.RANK
    return state(tx, search, f"New: {sweep.new}. Closed: {sweep.closed}. Checked again: {count}.")


def choose(tx: Tx, search_id: str, ranks: dict[str, float]) -> SearchState:
    search, sweep = rows.at_step(tx, search_id, Step.RANK)
    if sweep is None:
        return state(tx, search)
    choosing.choose(tx, search, sweep, ranks)
    sweep.step = Step.SCORE
    return state(tx, search, f"Ranked: {len(ranks)}. Chosen: {sweep.chosen}.")


def postings_due(tx: Tx, search_id: str) -> Due:
    """With no ids, and the step still at `score`, the sweep waits for the model."""
    search, sweep = rows.at_step(tx, search_id, Step.SCORE)
    if sweep is None:
        return Due(state=state(tx, search))
    provider, sweep.waits_for = tx.get_one(Provider, MODEL), None
    if not installation.has_a_model(tx):
        outages.end(tx, MODEL, "has been given up for keywords")
    if sweep.profile_version != search.profile_version:
        stop_scoring(tx)
    elif (ids := chosen(tx)) and must_wait(tx, MODEL):
        if search.due_at > tx.now:
            sweep.waits_for = f"{provider.reason} Scoring goes on by itself once it answers."
            return Due(state=state(tx, search), found=provider.reason)
        scoring.stop(tx, sweep, provider.reason)
    if not (ids := chosen(tx)):
        sweep.step = Step.PROPOSE
    elif provider.down_since and provider.owes_waking:
        ids = [outages.choose_probe(provider, ids)]
    return Due(state=state(tx, search), ids=ids[:_SCORED_AT_ONCE])


def chosen(tx: Tx) -> list[str]:
    waiting = select(StoredPosting.id).where(col(StoredPosting.chosen_in).is_not(None))
    order = col(StoredPosting.by_hand).desc(), col(StoredPosting.rank).desc()
    return list(tx.exec(waiting.order_by(*order)))


def stop_scoring(tx: Tx) -> None:
    """A sweep spends nothing on a profile whose cost the user has not been shown."""
    if sweep := rows.open_sweep(tx):
        scoring.stop(tx, sweep, "You changed your CV or your wants, so scoring was stopped.")


def abandon(tx: Tx, reason: str) -> None:
    if sweep := rows.open_sweep(tx):
        scoring.stop(tx, sweep, reason)
        sweep.step, sweep.ended_at, sweep.stopped, sweep.waits_for = Step.DONE, tx.now, reason, None


def tidy_up(tx: Tx) -> None:
    """For each round of the watchdog."""
    if rows.search_if_any(tx) is None:
        return
    search = rows.lock_search(tx)
    keeping.drop_old_text(tx, search)
    # A timer may not count the time for which a laptop slept.
    if not search.paused and search.due_at < tx.now - _LATE and not rows.open_sweep(tx):
        rows.SUBJECT.wake(tx, search.id, "overdue")


def end(tx: Tx, search: Search, sweep: Sweep) -> None:
    """Ends the sweep, unless it has more boards to look at."""
    if sweep.boards_left:
        sweep.step = Step.LOOK
        return
    sweep.step, sweep.ended_at = Step.DONE, tx.now
    if sweep.whole:
        digest.queue(tx, search, sweep.stopped)


def state(tx: Tx, search: Search, found: str = "") -> SearchState:
    sweep = rows.open_sweep(tx)
    at = tx.now if search.has_changed and not sweep else search.due_at
    return SearchState(
        profile_version=search.profile_version,
        step=sweep.step if sweep else Step.DONE,
        retries_left=sweep.retries_left if sweep else 0,
        next_sweep_at=None if search.paused else at,
        found=found,
    )
