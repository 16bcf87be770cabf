"""Functions of 0.1.0 whose successors take other arguments. `shortlist/moved.txt` leads here."""

from dataclasses import dataclass

from temporalio.client import Client, ScheduleSpec

from cli.worker import schedules
from cli.worker.work import EVERY_WORKFLOW
from shortlist.engine import outbox
from shortlist.engine.store.database import Tx
from shortlist.hiring.operating.subjects import SUBJECTS, digest_times
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.threads.events import Subject
from shortlist.hiring.threads.stages import Stage
from shortlist.hiring.threads.tables import Thread

Owner = tuple[Subject, str, str | None]
_KINDS = {Subject(kind.name): kind for kind in SUBJECTS if kind.name in tuple(Subject)}
_BY_NAME = {one.__module__.rpartition(".")[2]: one for one in EVERY_WORKFLOW}
WORKFLOWS = {subject: _BY_NAME[kind.workflow] for subject, kind in _KINDS.items()}


@dataclass(frozen=True)
class Delivery:
    event_id: int
    subject: Subject
    subject_id: str
    signal: str
    kind: str
    role: str | None
    stage: Stage | None


def take_due(tx: Tx, limit: int) -> list[Delivery]:
    return [
        Delivery(
            e.id or 0,
            Subject(e.subject),
            e.subject_id,
            e.signal or "",
            e.kind,
            *_of(tx, e.subject_id),
        )
        for e in outbox.lease_due(tx, limit)
        if e.subject in _KINDS
    ]


def expected_runs(tx: Tx) -> list[Owner]:
    return [(name, id, _of(tx, id)[0]) for name, kind in _KINDS.items() for id in kind.runs(tx, "")]


def restart(tx: Tx, subject: Subject, subject_id: str) -> bool:
    return _KINDS[subject].restart(tx, subject_id)


def id_of(installation: str, subject: Subject, subject_id: str, role: str | None = None) -> str:
    row = (role or "", Stage.SCREENING) if subject is Subject.THREAD else ()
    return _KINDS[subject].run(installation, subject_id, *row).workflow_id


def review_times(role: RoleFile) -> ScheduleSpec:
    return schedules.spec_of(digest_times("", role))


async def set_digest_times(client: Client, installation: str, role: RoleFile) -> None:
    await schedules.keep(client, installation, digest_times(installation, role))


def _of(tx: Tx, id: str) -> tuple[str | None, Stage | None]:
    thread = tx.get(Thread, id)
    return (thread.role, thread.stage) if thread else (None, None)
