"""Passes checks from the Set-up page to a worker, and their results back.

A worker runs them since it is what must reach the model and the mail server.
"""

from collections.abc import Collection
from datetime import timedelta

from sqlmodel import col, delete, select, update

from shortlist.engine import installation
from shortlist.engine.errors import Refused
from shortlist.engine.setup import stored
from shortlist.engine.setup.tables import CheckResult, Outcome
from shortlist.engine.store.transaction import Tx

TEST_MAIL = "test-mail"
UNDER_WAY = (Outcome.WANTED, Outcome.RUNNING)

_LONGEST_RUN = timedelta(minutes=2)
_WANTED = select(CheckResult).filter_by(outcome=Outcome.WANTED).order_by(col(CheckResult.at))


class ToDo(Refused):
    """Something is left to set up, but Shortlist can run without it."""


def outcome_of(refusal: Refused) -> Outcome:
    return Outcome.TO_DO if isinstance(refusal, ToDo) else Outcome.FAILED


def results(tx: Tx) -> dict[str, CheckResult]:
    """Without any whose worker has died over it."""
    return {
        one.name: one
        for one in tx.exec(select(CheckResult))
        if one.outcome is not Outcome.RUNNING or tx.now - one.at < _LONGEST_RUN
    }


def ask(tx: Tx, names: Collection[str], send_to: str | None = None) -> None:
    """One that is under way is left alone, so a second tap sends no second mail."""
    installation.lock(tx)
    under_way = {name for name, one in results(tx).items() if one.outcome in UNDER_WAY}
    for name in set(names) - under_way:
        tx.merge(CheckResult(name=name, at=tx.now, send_to=send_to))


def any_wanted(tx: Tx) -> bool:
    return tx.exec(_WANTED).first() is not None


def claim(tx: Tx) -> CheckResult | None:
    """None is given to a worker that has yet to take up a change of the settings."""
    installation.lock(tx)
    if stored.current(tx) is not tx.settings or (wanted := tx.exec(_WANTED).first()) is None:
        return None
    wanted.outcome, wanted.at = Outcome.RUNNING, tx.now
    return wanted


def record(tx: Tx, claimed: CheckResult, outcome: Outcome, detail: str) -> None:
    same_run = update(CheckResult).filter_by(name=claimed.name, run=claimed.run)
    tx.exec(same_run.values(outcome=outcome, detail=detail, at=tx.now))


def sign_on(tx: Tx) -> None:
    """A worker that starts may have another environment, so what was found no longer holds."""
    installation.lock(tx)
    installation.row(tx).fixed_settings = sorted(stored.fixed_here(tx.settings))
    tx.exec(delete(CheckResult).where(col(CheckResult.outcome) != Outcome.WANTED))
