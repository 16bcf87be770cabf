"""An application's timeline, and the names under which the screen's workflows are signalled."""

from enum import StrEnum

from shortlist.engine import outbox
from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications.tables import ApplicationRow


class Subject(StrEnum):
    """Each is described in `admin/subjects.py`."""

    APPLICATION = "thread"
    ROLE = "role"
    NOTICE = "notice"
    ERASURE = "erasure"
    CONVERSATION = "conversation"
    OUTAGE = "outage"
    DRAFT_JOB = "errand"
    MAILBOX = "mailbox"
    ARRIVALS = "arrivals"
    CALENDAR = "calendar"
    EXAM = "exam"


outbox.SUBJECT_NAMES.learn(Subject)


def record(
    tx: Tx,
    application: ApplicationRow,
    kind: str,
    detail: str = "",
    *,
    by: str | None = None,
    signal: Signal | None = None,
) -> None:
    """Adds a line to the timeline. With `signal`, it also wakes the application's run."""
    id = application.id
    outbox.announce(tx, Subject.APPLICATION, id, kind, detail, by, signal=signal, application_id=id)
