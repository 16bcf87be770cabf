"""Faults of the installation. While one lasts, the work that it would fail waits."""

import logging
from datetime import datetime

from pydantic import BaseModel
from sqlmodel import Field, SQLModel, col, select

from shortlist.engine import logs
from shortlist.engine.store.database import Tx
from shortlist.engine.store.transaction import add_if_new

log = logging.getLogger(__name__)


class Fault(SQLModel, table=True):
    """A fault of the installation. The work that it would fail is held while the row exists."""

    scope: str = Field(primary_key=True)
    reason: str
    since: datetime


MODEL = "model"
MAIL = "mail"
RESTORE = "restore"
_SCOPES = select(Fault.scope)


def begin(tx: Tx, scope: str, reason: str) -> bool:
    """False if the fault is already known. It is logged once, however many steps run into it."""
    if is_new := add_if_new(tx, Fault(scope=scope, reason=reason, since=tx.now)):
        fields = logs.fields(scope=scope)
        log.error("Work is held. %s Then run `shortlist resume`.", reason, extra=fields)
    return is_new


def scopes(tx: Tx) -> set[str]:
    return set(tx.exec(_SCOPES))


def mail_must_wait(tx: Tx) -> bool:
    return bool({MAIL, RESTORE} & scopes(tx))


def stop_mail_after_restore(tx: Tx, taken_at: datetime) -> None:
    reason = (
        f"Mail is held, since the database was restored to {taken_at:%Y-%m-%d %H:%M} UTC. Enter "
        "again each verdict, booking and withdrawal since then: those will not be mailed again."
    )
    tx.merge(Fault(scope=RESTORE, reason=reason, since=tx.now))


class FaultSeen(BaseModel, from_attributes=True):
    scope: str
    reason: str
    since: datetime


def current(tx: Tx) -> list[FaultSeen]:
    return [FaultSeen.model_validate(f) for f in tx.exec(select(Fault).order_by(col(Fault.since)))]
