"""Adding CVs and notes to the database's full-text index, asking it, and clearing it out."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, column, table, text
from sqlmodel import col, delete, select

from shortlist.engine.store.database import Database, Tx
from shortlist.engine.store.transaction import is_postgresql
from shortlist.hiring.applications.tables import Cv
from shortlist.hiring.search import words
from shortlist.hiring.search.tables import INDEX, Passage
from shortlist.hiring.search.words import Term

_AT_ONCE = 100
_FTS5 = table(INDEX, column("rowid"))
# In the same words as the index, or PostgreSQL would not use it.
_VECTOR = "array_to_tsvector(string_to_array(words, ' '))"
_REBUILD_LOCK = 0x574F5244  # Any number, as long as every process uses the same.
_KEPT_CV = select(Passage.cv_id).where(
    Passage.application_id == bindparam("application"), col(Passage.cv_id).is_not(None)
)


def keep_cv(tx: Tx, cv: Cv) -> None:
    """Takes the place of any earlier CV of the application. Hidden text is left out."""
    kept = tx.exec(_KEPT_CV, params={"application": cv.application_id}).first()
    if kept == cv.id:
        return
    if kept:
        tx.exec(delete(Passage).filter_by(application_id=cv.application_id, cv_id=kept))
    tx.add(Passage(application_id=cv.application_id, words=words.indexed(cv.lines), cv_id=cv.id))


def keep_note(tx: Tx, application_id: str, note: str, *, by: str) -> None:
    if found := words.indexed([note]):
        tx.add(Passage(application_id=application_id, words=found, note=note, by=by))


def passages_with(tx: Tx, terms: Sequence[Term]) -> Iterator[Passage]:
    """Those that have every term, newest first. The index is read only as far as is asked for."""
    place: Any
    if is_postgresql(tx):
        query = " & ".join(f"'{word}':*" if is_prefix else f"'{word}'" for word, is_prefix in terms)
        fits, place = text(f"{_VECTOR} @@ CAST(:query AS tsquery)"), col(Passage.id)
        found = select(Passage)
    else:
        query = " ".join(f'"{word}"*' if is_prefix else f'"{word}"' for word, is_prefix in terms)
        fits, place = text(f"{INDEX} MATCH :query"), _FTS5.c.rowid
        found = select(Passage).join(_FTS5, place == Passage.id)
    rest = found = found.where(fits.bindparams(query=query)).order_by(place.desc()).limit(_AT_ONCE)
    while True:
        some = tx.exec(rest).all()
        yield from some
        if len(some) < _AT_ONCE:
            return
        rest = found.where(place < some[-1].id)


def rebuild(database: Database) -> bool:
    """Both indexes keep the words of a deleted row until they are written anew.

    False if another process is doing that just now, since it may have begun before the deletion.
    """
    if database.is_sqlite:
        with database.write() as tx:
            tx.connection().execute(text(f"INSERT INTO {INDEX} ({INDEX}) VALUES ('optimize')"))
        return True
    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        if not connection.scalar(text(f"SELECT pg_try_advisory_lock({_REBUILD_LOCK})")):
            return False
        try:
            _reindex(connection)
        finally:
            connection.execute(text(f"SELECT pg_advisory_unlock({_REBUILD_LOCK})"))
    return True


def _reindex(connection: Connection) -> None:
    """Concurrently, so that nobody waits. One that was cut short leaves a copy behind."""
    for leftover in ("ccnew", "ccold"):
        connection.execute(text(f"DROP INDEX CONCURRENTLY IF EXISTS {INDEX}_{leftover}"))
    connection.execute(text(f"REINDEX INDEX CONCURRENTLY {INDEX}"))
