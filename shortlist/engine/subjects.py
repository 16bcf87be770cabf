"""A subject is a row that has a workflow of its own. Each kind is described once, as below."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ColumnElement
from sqlmodel import col, select

from shortlist.engine import outbox
from shortlist.engine.outbox import Event
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Tx


class ActivityResult(BaseModel):
    """The base of what a step returns, so that a history gives reasons as well as an order."""

    found: str = ""


class Attempt(ActivityResult):
    """One try at something that a provider can fail."""

    retry_after: timedelta | None = None  # None if there is to be no other.


class Polled(ActivityResult):
    """One reading of something that is read again and again."""

    read_again_at: datetime | None = None  # None once there is nothing to read any more.
    is_news: bool = False  # Only such a reading needs a place in the history.


@dataclass(frozen=True)
class Run:
    """How one subject's workflow is started. Nothing in it may be personal."""

    workflow_id: str
    argument: object
    search_attributes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class DailySchedule:
    """A workflow that Temporal starts for a subject at the same times each day."""

    workflow: str
    run: Run
    times: Sequence[str]
    zone: str


@dataclass(frozen=True, eq=False)
class SubjectKind:
    name: str
    workflow: str
    id: Any  # The column that holds a subject's id.
    needs_a_run: ColumnElement[bool]
    # `start` is given the installation's name, the id, and then these columns of the row.
    start: Callable[..., Run] | None = None
    columns: Sequence[Any] = ()
    is_application: bool = False  # If so, its events show on its timeline and are erased with it.
    daily_schedules: Callable[[Tx, str], Mapping[str, DailySchedule]] = lambda tx, installation: {}
    is_set_up: Callable[[Settings], bool] = lambda settings: True  # If not, none needs a run.

    def runs(self, tx: Tx, installation: str, ids: Sequence[str] | None = None) -> dict[str, Run]:
        """The run of each of these subjects or, with no `ids`, of each that needs one."""
        if ids is None and not self.is_set_up(tx.settings):
            return {}
        which = self.needs_a_run if ids is None else self.id.in_(ids)
        rows: Sequence[Sequence[Any]] = [(id,) for id in ids or ()]
        # A row that has been deleted still has a run, which must be told so.
        if ids is None or self.columns:
            rows = tx.connection().execute(select(self.id, *self.columns).where(which)).all()
        return {row[0]: self.run(installation, *row) for row in rows}

    def run(self, installation: str, id: str, *row: Any) -> Run:
        return self.start(installation, id, *row) if self.start else Run(f"{self.name}/{id}", id)

    def wake(self, tx: Tx, id: str, kind: str, detail: str = "", by: str | None = None) -> None:
        owner = id if self.is_application else None
        outbox.announce(tx, self.name, id, kind, detail, by, application_id=owner)

    def restart(self, tx: Tx, id: str) -> bool:
        """Starts a lost workflow again. False if it needs no run, or a fact will start one."""
        on_its_way = select(Event.id).where(
            Event.subject_id == id, col(Event.deliver_at).is_not(None)
        )
        in_need = select(self.id).where(self.id == id, self.needs_a_run).with_for_update()
        if tx.exec(on_its_way).first() or not tx.exec(in_need).first():
            return False
        detail = "Its workflow was not running, so it was started again from this stage."
        self.wake(tx, id, "restarted", detail)
        return True


@dataclass(frozen=True)
class Fact:
    """An event on its way to Temporal."""

    event: Event
    workflow: str
    run: Run
    daily_schedule: DailySchedule | None


def take_facts(tx: Tx, kinds: Sequence[SubjectKind], installation: str, limit: int) -> list[Fact]:
    facts, due = [], outbox.lease_due(tx, limit)
    for kind in kinds:
        if events := [event for event in due if event.subject == kind.name]:
            runs = kind.runs(tx, installation, [event.subject_id for event in events])
            daily_schedules = kind.daily_schedules(tx, installation)
            facts += [
                Fact(
                    event,
                    kind.workflow,
                    runs[event.subject_id],
                    daily_schedules.get(event.subject_id),
                )
                for event in events
            ]
    return facts


def restart_all(tx: Tx, kinds: Sequence[SubjectKind], why: str, detail: str) -> None:
    """Wakes every run that should be open, and every subject that has a daily schedule."""
    for kind in kinds:
        for id in {**kind.runs(tx, ""), **kind.daily_schedules(tx, "")}:
            kind.wake(tx, id, why, detail)
