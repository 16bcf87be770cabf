"""Changing a locked thread's stage and flags. No other module assigns a stage."""

from shortlist.errors import Conflict, Stale
from shortlist.mail import ledger
from shortlist.screening.flags import Flag
from shortlist.screening.stages import MOVES, UNDECIDED, Move, Stage
from shortlist.store.database import Tx
from shortlist.store.tables import Thread, Verdict


def allows(thread: Thread, move: Move) -> bool:
    return thread.stage in MOVES[move]


def make(tx: Tx, thread: Thread, move: Move) -> None:
    if not allows(thread, move):
        raise Conflict(
            f"That cannot be done while the application is at “{thread.stage}”.",
            application_id=thread.id,
        )
    _arrive(tx, thread, MOVES[move][thread.stage])


def take_back(tx: Tx, thread: Thread, verdict: Verdict) -> None:
    _arrive(tx, thread, verdict.stage_before)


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
        thread.step = None
        flag(thread, Flag.UNTICKED, False)
    if stage is not Stage.INVITED:
        flag(thread, Flag.NO_FREE_SLOT, False)
    # In this same transaction, so that no attempt can claim a mail that has become untrue.
    ledger.cancel_what_is_no_longer_true(tx, thread)
