"""A circuit breaker for each provider: the model, the mail server, the mailbox, and so on.

It opens when an error blames the provider, or when three different items fail alike in a row.
While it is open, one item at a time goes ahead as the probe, and no item is charged for a failure.
For the first half minute the other items sleep on their own timers. After that a `Fault` pauses
them, and the outage's workflow wakes one for each probe, and all of them when a probe passes.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import col, delete

from shortlist.engine import logs, outbox
from shortlist.engine.failures import Blame, Failure, Kind
from shortlist.engine.faults import EVENTS, MAIL, MAILBOX, MODEL, Fault, Provider, scopes
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import ActivityResult, Run, SubjectKind

log = logging.getLogger(__name__)

# An unclear failure is the provider's once this many different items have had it in a row.
FAILURES_TO_OPEN = 3
PROBE_EVERY = timedelta(minutes=1)
SHOWN_AFTER = timedelta(minutes=5)
PROBE = "probe"  # The kind of the event that wakes an item to probe.
_SHORT_OUTAGE = timedelta(seconds=30)
_PROBE_EVERY_AT_FIRST = timedelta(seconds=8)
_UNTIL_ANOTHER_IS_WOKEN = timedelta(seconds=10)
_MOST_REMEMBERED = 100
_NAMES = {
    MODEL: "The model's service",
    MAIL: "The mail server",
    MAILBOX: "The mailbox",
    EVENTS: "The receiver of events",
}
Tell = Callable[[Tx, Fault], None]

SUBJECT = SubjectKind(
    "outage",
    "outage",
    Provider.name,
    col(Provider.owes_waking).is_(True),
    lambda installation, name: Run(f"outage/{name}/{installation}", name),
)


@dataclass(frozen=True)
class Waiting:
    """An item that waits for a provider, and the run that would try it."""

    item: str
    subject: str
    subject_id: str
    application_id: str | None = None


class Work(ABC):
    """A side's work that depends on providers."""

    @abstractmethod
    def lock(self, tx: Tx) -> None:
        """Waits for the steps that are under way, so that none starts to wait unseen."""

    @abstractmethod
    def waiting(self, tx: Tx, provider: str) -> Sequence[Waiting]:
        """Oldest first."""

    @abstractmethod
    def forgive(self, tx: Tx, provider: Provider) -> None:
        """Puts back the items of the streak that gave up before it was known as an outage."""


class NextProbe(ActivityResult):
    at: datetime | None = None  # None once the outage's workflow has no more to do.


def take_turn(tx: Tx, name: str) -> bool:
    """Whether an item may try the provider now. If it is down, that try is the probe."""
    if not is_down(tx, name):
        return True
    provider = _lock(tx, name)
    if provider.probe_at:
        if provider.probe_at > tx.now:
            return False
        # The next one is due even if this one is never heard of again, because its worker died.
        provider.probe_at = tx.now + _longest_pause(tx, provider)
        provider.probes += 1
    return True


def is_down(tx: Tx, name: str) -> bool:
    return _look_at(tx, name).down_since is not None


def next_try(tx: Tx, name: str) -> datetime | None:
    """When an item should ask for its turn, if not now.

    A probe may pass sooner, so the wait is no longer than the outage has lasted.
    """
    provider = _look_at(tx, name)
    if not (provider.down_since and provider.probe_at and provider.probe_at > tx.now):
        return None
    wait = max(tx.now - provider.down_since, tx.settings.first_retry_after.span)
    return min(provider.probe_at, tx.now + wait)


def succeeded(tx: Tx, name: str, item: str) -> None:
    provider = _look_at(tx, name)
    if not (provider.down_since or provider.streak or item in provider.suspects):
        return
    provider = _lock(tx, name)
    provider.suspects = [one for one in provider.suspects if one != item]
    # A call that left before the outage began says nothing of its end.
    if provider.probes or not provider.down_since:
        provider.streak = []
        end(tx, name)


def failed(tx: Tx, name: str, item: str, failure: Failure, tell: Tell | None = None) -> bool:
    """Notes a failure. True if it is the provider's, so that the item must not be charged.

    `tell` is called once for a fault that may need a person.
    """
    if failure.blame is Blame.ITEM:
        # If this was a probe, it has not shown whether the provider is back, so another follows.
        if is_down(tx, name) and (provider := _lock(tx, name)).probes:
            provider.probe_at = tx.now
            _tell_its_workflow(tx, provider, "failed")
        return False

    provider = _lock(tx, name)
    if failure.code != provider.code:
        if provider.probes and failure.kind is Kind.PERMANENT:
            end(tx, name)  # It answers again, and this refusal must make a streak of its own.
        if not provider.down_since:
            provider.streak = []
    provider.streak = _with_last(provider.streak, item)
    provider.code, provider.request_id = failure.code, failure.request_id
    provider.reason = failure.reason
    if not provider.down_since:
        if not (openers := _items_that_open_it(provider, item, failure.blame)):
            return False
        provider.down_since = tx.now
        provider.suspects = [*provider.suspects, *openers][-_MOST_REMEMBERED:]
        if failure.kind is not Kind.FAULT:
            told = "%s is failing, so its work waits. %s"
            log.warning(told, _NAMES[name], failure.reason, extra=_for_the_log(provider))

    provider.probe_at = tx.now + _until_next_probe(tx, provider, failure)
    is_long = provider.probe_at > provider.down_since + _SHORT_OUTAGE
    # Only the outage's workflow can put back the items that were blamed for an unclear failure.
    if is_long or provider.owes_waking or failure.blame is Blame.UNCLEAR:
        fault = _pause_work(tx, provider)
        if failure.kind is Kind.FAULT and fault.shown_from:
            fault.shown_from = None
            log.error("Work is paused. %s", fault.reason, extra=_for_the_log(provider))
            if tell:
                tell(tx, fault)
    return True


def _items_that_open_it(provider: Provider, item: str, blame: Blame) -> list[str]:
    """The items whose failures show that the provider is down, or none if they do not show it.

    An item that began an earlier outage, and has not passed since, may itself be the cause.
    """
    if blame is Blame.PROVIDER:
        return [item] if provider.suspects.count(item) < FAILURES_TO_OPEN else []
    believed = [one for one in provider.streak if one not in provider.suspects]
    return believed if len(believed) >= FAILURES_TO_OPEN else []


def probe_now(tx: Tx, name: str) -> None:
    """For a caller that ends the fault and wakes the work itself. One item then probes."""
    if (provider := _lock(tx, name)).down_since:
        provider.probe_at, provider.owes_waking = tx.now, False


def end(tx: Tx, name: str, why: str = "is back") -> None:
    if (provider := _lock(tx, name)).down_since is None:
        return
    told = "%s %s after %d seconds, so its work is no longer paused."
    seconds = (tx.now - provider.down_since).total_seconds()
    log.warning(told, _NAMES[name], why, seconds, extra=_for_the_log(provider))
    provider.down_since, provider.probe_at, provider.probes = None, None, 0
    tx.exec(delete(Fault).where(col(Fault.scope) == name))
    _tell_its_workflow(tx, provider, "ended")


def wake_waiting_work(tx: Tx, name: str, work: Work) -> NextProbe:
    """The step of the outage's workflow: wakes one item to probe or, at the end, all of them."""
    work.lock(tx)
    if not (provider := _lock(tx, name)).owes_waking:
        return NextProbe(found="A person has resumed the work.")
    work.forgive(tx, provider)
    waiting = work.waiting(tx, name)
    # With nothing to probe with, we could never learn of its end. The next item will find out.
    if not waiting and (fault := tx.get(Fault, name)) and fault.shown_from:
        end(tx, name, "has no work waiting")
    if name not in scopes(tx):
        provider.owes_waking = False
        for one in {one.subject_id: one for one in waiting}.values():
            _wake(tx, one, "resumed")
        return NextProbe(found=f"Work is no longer paused. Items woken: {len(waiting)}.")
    if provider.probe_at and provider.probe_at > tx.now:
        found = f"{provider.reason} Code: {provider.code}. Items waiting: {len(waiting)}."
        return NextProbe(at=provider.probe_at, found=found)
    if not waiting:
        return NextProbe(at=tx.now + PROBE_EVERY, found="Nothing waits. The next item will probe.")
    by_item = {one.item: one for one in waiting}
    _wake(tx, by_item[choose_probe(provider, by_item)], PROBE)
    return NextProbe(at=tx.now + _UNTIL_ANOTHER_IS_WOKEN, found="Woke one item to probe.")


def choose_probe(provider: Provider, items: Iterable[str]) -> str:
    """Those that have not failed go first, so that a bad item cannot stop the rest."""
    failed = {item: position for position, item in enumerate(provider.streak)}
    chosen = min(items, key=lambda item: failed.get(item, -1))
    provider.streak = _with_last(provider.streak, chosen)
    return chosen


def _until_next_probe(tx: Tx, provider: Provider, failure: Failure) -> timedelta:
    doubled = tx.settings.first_retry_after.span * int(2 ** min(provider.probes, 20))
    usual = (
        PROBE_EVERY if failure.kind is Kind.FAULT else min(doubled, _longest_pause(tx, provider))
    )
    return max(usual, failure.retry_after or usual)


def _longest_pause(tx: Tx, provider: Provider) -> timedelta:
    """It grows with the outage, so that the wait for a probe adds little to a short one."""
    assert provider.down_since
    return min(max((tx.now - provider.down_since) / 6, _PROBE_EVERY_AT_FIRST), PROBE_EVERY)


def _pause_work(tx: Tx, provider: Provider) -> Fault:
    assert provider.down_since
    name, since = provider.name, provider.down_since
    fault = tx.get(Fault, name, populate_existing=True)
    if fault is None:
        fault = Fault(scope=name, reason="", since=since, shown_from=since + SHOWN_AFTER)
        tx.add(fault)
    # Events are posted by a loop that asks for its turn, so no run waits to be woken for them.
    fault.reason, provider.owes_waking = provider.reason, name != EVENTS
    _tell_its_workflow(tx, provider, "failed")
    return fault


def _tell_its_workflow(tx: Tx, provider: Provider, what: str) -> None:
    if provider.owes_waking:
        SUBJECT.wake(tx, provider.name, what)


def _with_last(items: list[str], item: str) -> list[str]:
    return [*(one for one in items if one != item), item][-_MOST_REMEMBERED:]


def _wake(tx: Tx, one: Waiting, why: str) -> None:
    outbox.announce(tx, one.subject, one.subject_id, why, application_id=one.application_id)


def _look_at(tx: Tx, name: str) -> Provider:
    """Its row is always there, so the changes so far need not be written first."""
    with tx.no_autoflush:
        return tx.get_one(Provider, name)


def _lock(tx: Tx, name: str) -> Provider:
    """Take it after any other lock."""
    return tx.get_one(Provider, name, with_for_update=True, populate_existing=True)


def _for_the_log(provider: Provider) -> dict[str, object]:
    return logs.fields(scope=provider.name, code=provider.code, request_id=provider.request_id)
