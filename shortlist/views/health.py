"""Whether the installation can take facts in, and whether it is acting on them."""

from datetime import timedelta

from sqlalchemy import text
from sqlmodel import col, func, select

from shortlist.operations import faults
from shortlist.store import rows, schema
from shortlist.store.database import Tx
from shortlist.store.tables import Event

LONGEST_LAG = timedelta(minutes=2)


def can_store(tx: Tx) -> bool:
    """False on a standby, and once a newer release has migrated the database."""
    connection = tx.connection()
    is_postgresql = connection.dialect.name == "postgresql"
    if is_postgresql and connection.scalar(text("SHOW transaction_read_only")) == "on":
        return False
    return schema.is_latest(connection)


def has_a_worker(tx: Tx) -> bool:
    seen_at = rows.installation(tx).worker_seen_at
    return seen_at is not None and tx.now - seen_at <= tx.settings.watch_every.span + LONGEST_LAG


def is_working(tx: Tx) -> bool:
    if not has_a_worker(tx):
        return False
    oldest = tx.exec(select(func.min(Event.at)).where(col(Event.deliver_at).is_not(None))).one()
    return not faults.standing(tx) and (oldest is None or tx.now - oldest <= LONGEST_LAG)
