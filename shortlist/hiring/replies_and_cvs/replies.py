"""An applicant's replies. A sender can be forged, so none of them changes a stage."""

from collections.abc import Collection, Sequence
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import bindparam
from sqlmodel import col, select

from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import deadlines, events, moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import UNDECIDED
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.replies_and_cvs.tables import Note, Reply

REPLIED = "replied"
_OF_APPLICATION = (
    select(Reply).where(Reply.application_id == bindparam("application")).order_by(col(Reply.at))
)


class ReplySeen(BaseModel):
    id: str
    at: datetime
    sender: str = Field(description="As the mail gives it. It can be forged.")
    subject: str
    text: str = Field(description="Without the history that ends it.")
    history: str = Field(description="What it quotes at its end. Answers can stand in it.")
    files: dict[str, str] = Field(description="The name of each file that was kept, by its cv_id.")
    other_files: list[str] = Field(description="These are only in the mailbox.")
    read_by: str | None


def keep(tx: Tx, application: ApplicationRow, note: Note, files: dict[str, str]) -> None:
    """For a locked application."""
    tx.add(Reply(application_id=application.id, at=tx.now, note=note, files=files))
    moves.flag(application, Flag.UNREAD_REPLY)
    # A card that was opened before the reply came must not decide without showing it.
    if application.stage in UNDECIDED:
        application.revision += 1
    events.record(tx, application, REPLIED, signal=Signal.CHANGE)


def mark_read(tx: Tx, application_id: str, seen: Collection[str], *, by: str) -> list[str]:
    """Only the replies that the reviewer was shown. Returns those that had been unread."""
    application = rows.lock_application(tx, application_id)
    unread = [reply for reply in of(tx, application.id) if reply.read_at is None]
    if not (read := [reply for reply in unread if reply.id in seen]):
        return []
    for reply in read:
        reply.read_at, reply.read_by = tx.now, by
    moves.flag(application, Flag.UNREAD_REPLY, len(read) < len(unread))
    deadlines.leave_time_to_book(application, rows.role(tx, application.role).file, tx.now)
    events.record(tx, application, "reply_read", by=by, signal=Signal.CHANGE)
    return [reply.id for reply in read]


def mark_unread(tx: Tx, application: ApplicationRow, ids: Collection[str]) -> None:
    """For a locked application."""
    for reply in of(tx, application.id):
        if reply.id in ids:
            reply.read_at = reply.read_by = None
            moves.flag(application, Flag.UNREAD_REPLY)


def of(tx: Tx, application_id: str) -> Sequence[Reply]:
    return tx.exec(_OF_APPLICATION, params={"application": application_id}).all()


def as_seen(reply: Reply) -> ReplySeen:
    return ReplySeen(**reply.model_dump(exclude={"note"}), **dict(reply.note))
