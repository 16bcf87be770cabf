"""When a role's people will be erased, who is held past that, and the receipts."""

from datetime import datetime, timedelta

from pydantic import BaseModel, Field
from sqlmodel import col, func, select

from shortlist.errors import NotFound
from shortlist.screening.stages import OWED_AN_ANSWER
from shortlist.store.database import Tx
from shortlist.store.tables import Erasure, Role, Thread

WARNING_LEAD = timedelta(days=7)
IDLE_AFTER = timedelta(days=60)


class Retention(BaseModel):
    erase_at: datetime | None = Field(default=None, description="Null while the role is open.")
    warn_at: datetime | None = Field(default=None, description="Null once reviewers were warned.")
    to_erase: int = 0
    owed_an_answer: int = 0


class Hold(BaseModel):
    id: str
    role: str
    name: str
    by: str
    at: datetime
    reason: str


class Receipt(BaseModel):
    id: str
    by: str
    requested_at: datetime
    rows: dict[str, int] = Field(description="Rows erased from the database, by table.")
    runs: int = Field(description="Workflow runs deleted from Temporal.")
    checked_at: datetime | None = Field(
        description="When a second look found nothing in either store. Null until then."
    )


def erase_time(role: Role) -> datetime | None:
    if role.closed_at is None:
        return None
    return role.file.timing.keep_for.after(role.closed_at, role.file.zone)


def retention_of(tx: Tx, role: Role) -> Retention:
    if (erase_at := erase_time(role)) is None:
        return Retention()
    unheld = select(func.count()).where(Thread.role == role.slug, col(Thread.held_at).is_(None))
    return Retention(
        erase_at=erase_at,
        warn_at=None if role.warned_of == erase_at else erase_at - WARNING_LEAD,
        to_erase=tx.exec(unheld).one(),
        owed_an_answer=tx.exec(unheld.where(col(Thread.stage).in_(OWED_AN_ANSWER))).one(),
    )


def idle_notice(tx: Tx, role: Role) -> str | None:
    """An open role's clock never starts, so one that was forgotten keeps its people for ever."""
    latest = tx.exec(select(func.max(Thread.applied_at)).where(Thread.role == role.slug)).one()
    if role.closed_at or latest is None or tx.now - max(latest, role.created_at) < IDLE_AFTER:
        return None
    return (
        f"Nobody has applied for {role.file.title} in {(tx.now - latest).days} days. Close the "
        "role if it is over: its applications are erased only after it closes."
    )


def holds(tx: Tx) -> list[Hold]:
    held = select(Thread).where(col(Thread.held_at).is_not(None)).order_by(col(Thread.held_at))
    return [hold for thread in tx.exec(held) if (hold := hold_on(thread))]


def hold_on(thread: Thread) -> Hold | None:
    if thread.held_at is None:
        return None
    return Hold(
        id=thread.id,
        role=thread.role,
        name=thread.name,
        by=thread.held_by or "",
        at=thread.held_at,
        reason=thread.hold_reason or "",
    )


def receipt(tx: Tx, erasure_id: str) -> Receipt:
    if (erasure := tx.get(Erasure, erasure_id)) is None:
        raise NotFound("There is no such receipt.")
    return Receipt.model_validate(erasure, from_attributes=True)


def receipts(tx: Tx, limit: int = 200) -> list[Receipt]:
    newest = select(Erasure).order_by(col(Erasure.requested_at).desc()).limit(limit)
    return [Receipt.model_validate(erasure, from_attributes=True) for erasure in tx.exec(newest)]
