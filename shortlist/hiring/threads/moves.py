"""Changing a locked thread's stage, screening step and flags. No other module assigns them."""

from typing import Protocol

from shortlist.engine.errors import Conflict, Stale
from shortlist.engine.store.database import Tx
from shortlist.hiring.threads import ledger
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.stages import MOVES, UNDECIDED, Move, ScreeningStep, Stage
from shortlist.hiring.threads.tables import Thread


class Given(Protocol):
    """A verdict, as far as moving a thread needs to know one."""

    stage_before: Stage


def allows(thread: Thread, move: Move) -> bool:
    return thread.stage in MOVES[move]


def make(tx: Tx, thread: Thread, move: Move) -> None:
    if not allows(thread, move):
        raise Conflict(
            f"That cannot be done while the application is at “{thread.stage}”.",
            application_id=thread.id,
        )
    _arrive(tx, thread, MOVES[move][thread.stage])


def take_back(tx: Tx, thread: Thread, verdict: Given) -> None:
    _arrive(tx, thread, verdict.stage_before)


def begin_screening(thread: Thread, paid_by_version: int | None = None) -> None:
    """Screening goes check, then score, then ends. It can begin again at any undecided stage."""
    thread.step, thread.scoring_failures = ScreeningStep.CHECK, 0
    thread.paid_by_version, thread.retry_score_at = paid_by_version, None


def await_score(thread: Thread) -> None:
    thread.step = ScreeningStep.SCORE


def end_screening(thread: Thread) -> None:
    thread.step = thread.paid_by_version = None


def require_revision(thread: Thread, revision: int) -> None:
    if revision != thread.revision:
        raise Stale(
            "This application has changed since you looked. Nothing was done.",
            application_id=thread.id,
        )


def flag(thread: Thread, which: Flag, raised: bool = True) -> None:
    if raised != (which in thread.flags):
        thread.flags = [f for f in Flag if (raised if f is which else f in thread.flags)]


def _arrive(tx: Tx, thread: Thread, stage: Stage) -> None:
    thread.stage = stage
    thread.revision += 1
    if stage not in UNDECIDED:
        end_screening(thread)
    if stage is not Stage.INVITED:
        flag(thread, Flag.NO_FREE_SLOT, False)
    # In this same transaction, so that no attempt can claim a mail that has become untrue.
    ledger.cancel_what_is_no_longer_true(tx, thread)
