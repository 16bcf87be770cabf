"""What a workflow is told about its row: ids, stages and instants, and nothing personal."""

from datetime import datetime

from pydantic import BaseModel

from shortlist.mail import ledger
from shortlist.mail.kinds import UNSETTLED, MailKind, MailStatus
from shortlist.operations import faults
from shortlist.screening.stages import AWAITING_VERDICT, IN_UNDO_WINDOW, OPEN, Stage, Step
from shortlist.store import rows
from shortlist.store.database import Tx
from shortlist.store.tables import Mail


class NextMail(BaseModel):
    id: str
    kind: MailKind
    due_at: datetime


class ThreadState(BaseModel):
    """Work that a fault holds is left out. Resuming signals the thread, which then sees it."""

    stage: Stage
    step: Step | None = None
    mail: NextMail | None = None
    delay_note_at: datetime | None = None
    expires_at: datetime | None = None
    undo_until: datetime | None = None
    remind_at: datetime | None = None
    lapse_at: datetime | None = None

    @property
    def needs_a_run(self) -> bool:
        return self.stage in OPEN or self.step is not None or self.mail is not None


def thread_state(tx: Tx, application_id: str) -> ThreadState:
    thread = rows.thread(tx, application_id)
    state = ThreadState(stage=thread.stage)
    if thread.step is Step.CHECK or (thread.step and not faults.hold_scoring(tx, thread)):
        state.step = thread.step
    if unsettled := ledger.unsettled(tx, thread):
        state.mail = _unless_held(tx, unsettled[0])

    if thread.stage in AWAITING_VERDICT:
        note_at, expires_at = thread.delay_note_at, thread.expires_at
        if note_at and expires_at and note_at < expires_at:
            state.delay_note_at = note_at
        else:
            state.expires_at = expires_at
    elif thread.stage in IN_UNDO_WINDOW:
        state.undo_until = thread.undo_until
    elif thread.stage is Stage.INVITED and not unsettled:
        # Nobody is reminded of a mail that has not left, or lapses while one is waiting to.
        state.remind_at, state.lapse_at = thread.remind_at, thread.lapse_at
    return state


def notice_state(tx: Tx, mail_id: str) -> NextMail | None:
    mail = tx.get(Mail, mail_id)
    return _unless_held(tx, mail) if mail and mail.status in UNSETTLED else None


def _unless_held(tx: Tx, mail: Mail) -> NextMail | None:
    if mail.status is MailStatus.PENDING and faults.hold_mail(tx):
        return None
    return NextMail(id=mail.id, kind=mail.kind, due_at=mail.due_at)
