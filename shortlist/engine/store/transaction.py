"""`Tx`, the transaction that every operation and view is given."""

from datetime import datetime
from importlib import import_module

from sqlalchemy.orm import make_transient_to_detached
from sqlmodel import Session, SQLModel

from shortlist.engine.settings import Settings


class Tx(Session):
    """One transaction, and the one instant at which everything in it happens."""

    now: datetime
    settings: Settings
    writes = False
    owes_signals = False
    erased: tuple[str, ...] = ()  # The keys of new tombstones.


def add_if_new(tx: Tx, row: SQLModel) -> bool:
    """False if a row has its unique key, even one that is being added at this same moment.

    Catching the violation would not do: PostgreSQL writes the key, such as an address, to its log.
    """
    tx.flush()
    table = SQLModel.metadata.tables[str(row.__tablename__)]
    insert = import_module(f"sqlalchemy.dialects.{tx.connection().dialect.name}").insert(table)
    values = {name: getattr(row, name) for name in type(row).model_fields}
    unless_there = insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
    if not tx.connection().execute(unless_there, values).rowcount:
        return False
    make_transient_to_detached(row)
    tx.add(row)
    return True


def is_postgresql(tx: Tx) -> bool:
    return tx.connection().dialect.name == "postgresql"
