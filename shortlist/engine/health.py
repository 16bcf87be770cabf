"""Whether the installation can take facts in, and whether it is acting on them."""

from datetime import timedelta

from sqlalchemy import text
from sqlmodel import col, func, select

from shortlist.engine import installation
from shortlist.engine.faults import scopes
from shortlist.engine.outbox import Event
from shortlist.engine.store import schema
from shortlist.engine.store.database import Tx

LONGEST_LAG = timedelta(minutes=2)


def can_store(tx: Tx) -> bool:
    """False on a standby, and once a newer release has migrated the database."""
    connection = tx.connection()
    is_postgresql = connection.dialect.name == "postgresql"
    if is_postgresql and connection.scalar(text("SHOW transaction_read_only")) == "on":
        return False
    return schema.is_latest(connection)


def has_a_worker(tx: Tx) -> bool:
    seen_at = installation.row(tx).worker_seen_at
    return seen_at is not None and tx.now - seen_at <= tx.settings.watch_every.span + LONGEST_LAG


def is_working(tx: Tx) -> bool:
    if not has_a_worker(tx):
        return False
    oldest = tx.exec(select(func.min(Event.at)).where(col(Event.deliver_at).is_not(None))).one()
    return not scopes(tx) and (oldest is None or tx.now - oldest <= LONGEST_LAG)
