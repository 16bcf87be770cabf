"""An applicant's replies. A sender can be forged, so none of them changes a stage."""

from collections.abc import Collection, Sequence
from datetime import datetime

from pydantic import BaseModel, Field
from sqlmodel import col, select

from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.hiring.received.tables import Note, Reply
from shortlist.hiring.threads import clocks, events, moves, rows
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.stages import UNDECIDED
from shortlist.hiring.threads.tables import Thread

REPLIED = "replied"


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


def keep(tx: Tx, thread: Thread, note: Note, files: dict[str, str]) -> None:
    """For a locked thread."""
    tx.add(Reply(application_id=thread.id, at=tx.now, note=note, files=files))
    moves.flag(thread, Flag.UNREAD_REPLY)
    # A card that was opened before the reply came must not decide without showing it.
    if thread.stage in UNDECIDED:
        thread.revision += 1
    events.record(tx, thread, REPLIED, signal=Signal.CHANGE)


def mark_read(tx: Tx, application_id: str, seen: Collection[str], *, by: str) -> list[str]:
    """Only the replies that the reviewer was shown. Returns those that had been unread."""
    thread = rows.lock_thread(tx, application_id)
    unread = [reply for reply in of(tx, thread.id) if reply.read_at is None]
    if not (read := [reply for reply in unread if reply.id in seen]):
        return []
    for reply in read:
        reply.read_at, reply.read_by = tx.now, by
    moves.flag(thread, Flag.UNREAD_REPLY, len(read) < len(unread))
    clocks.leave_time_to_book(thread, rows.role(tx, thread.role).file, tx.now)
    events.record(tx, thread, "reply_read", by=by, signal=Signal.CHANGE)
    return [reply.id for reply in read]


def mark_unread(tx: Tx, thread: Thread, ids: Collection[str]) -> None:
    """For a locked thread."""
    for reply in of(tx, thread.id):
        if reply.id in ids:
            reply.read_at = reply.read_by = None
            moves.flag(thread, Flag.UNREAD_REPLY)


def of(tx: Tx, application_id: str) -> Sequence[Reply]:
    theirs = select(Reply).where(Reply.application_id == application_id)
    return tx.exec(theirs.order_by(col(Reply.at))).all()


def as_seen(reply: Reply) -> ReplySeen:
    return ReplySeen(**reply.model_dump(exclude={"note"}), **dict(reply.note))
