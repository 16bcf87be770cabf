"""Opening the database, and the transactions that operations run in."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from copy import copy
from datetime import UTC, datetime
from typing import Any, Concatenate, ParamSpec, TypeVar

from anyio import to_thread
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DatabaseError, DataError, IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from shortlist.engine.errors import Invalid
from shortlist.engine.settings import Settings
from shortlist.engine.store import erasure_list, errors, sqlite
from shortlist.engine.store.group_commit import GroupCommit
from shortlist.engine.store.transaction import Tx as Tx

P = ParamSpec("P")
T = TypeVar("T")
log = logging.getLogger(__name__)

# A view makes several queries, and they must all see the same moment.
_SNAPSHOT = {"isolation_level": "REPEATABLE READ"}


class Database:
    def __init__(
        self, settings: Settings, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.url = database_url(settings)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = sqlite.engine_for(self.url) if self.is_sqlite else _postgresql(self.url)
        self._writers = sqlite.Writers()
        self._group_commit = GroupCommit(self._transaction_of_a_group, self._writers.has_a_waiter)
        # True from a failure until readiness has seen a large write pass.
        self.has_failed = False
        # Lets a relay in this process deliver a fact without waiting for its next poll.
        self.on_new_facts: Callable[[], object] = lambda: None
        self._whole = self
        self._narrow: Callable[[Tx], None] = lambda tx: None

    def narrowed(self, narrow: Callable[[Tx], None]) -> "Database":
        """The same database for one person. Each transaction is first handed to `narrow`."""
        theirs = copy(self)
        theirs._narrow = narrow
        return theirs

    def with_settings(self, settings: Settings) -> "Database":
        """The same database, for a request. A worker in this process keeps its own settings."""
        theirs = copy(self)
        theirs.settings = settings
        return theirs

    @contextmanager
    def read(self) -> Iterator[Tx]:
        with self._noting_failure(), self._begin(self.engine, writes=False) as tx:
            yield tx

    @contextmanager
    def write(self) -> Iterator[Tx]:
        """Commits when the block ends, and rolls back if it raises. Do no other I/O inside."""
        turn = self._writers.turn() if self.is_sqlite else nullcontext()
        with self._noting_failure(), turn, self._writing(self.engine) as tx:
            yield tx
        if tx.owes_signals:
            self.on_new_facts()

    async def ask(self, view: Callable[Concatenate[Tx, P], T], *args: P.args, **kw: P.kwargs) -> T:
        """Reads from async code, off the loop that heartbeats."""
        return await to_thread.run_sync(_within, self.read, lambda tx: view(tx, *args, **kw))

    async def do(
        self, operation: Callable[Concatenate[Tx, P], T], *args: P.args, **kw: P.kwargs
    ) -> T:
        """Writes from async code, off the loop that heartbeats."""
        return await self._do(lambda tx: operation(tx, *args, **kw), is_urgent=False)

    async def do_first(self, operation: Callable[[Tx], T]) -> T:
        """As `do`, ahead of the writes that are waiting."""
        return await self._do(operation, is_urgent=True)

    def empty_journal(self) -> bool:
        """Deleted bytes stay in SQLite's journal until it is truncated. False if it was in use."""
        if not self.is_sqlite:
            return True
        with self._writers.turn(), self.engine.connect() as connection:
            return sqlite.empty_journal(connection)

    def close(self) -> None:
        self.engine.dispose()

    async def _do(self, operation: Callable[[Tx], T], *, is_urgent: bool) -> T:
        if not self.is_sqlite:
            return await to_thread.run_sync(_within, self.write, operation)

        def in_a_savepoint(connection: Connection) -> tuple[T, bool]:
            with self._writing(connection) as tx:
                result = operation(tx)
            return result, tx.owes_signals

        with self._noting_failure():
            result, owes = await self._group_commit.write(in_a_savepoint, is_urgent=is_urgent)
        if owes:
            self.on_new_facts()
        return result

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        """The cause is logged here, so that whoever waits the failure out need not know it."""
        try:
            yield
        except DatabaseError as error:
            if not isinstance(error, IntegrityError):
                self._whole.has_failed = True
                log.error("%s", errors.advice(error))
            raise

    @contextmanager
    def _transaction_of_a_group(self) -> Iterator[Connection]:
        # The groups have a queue of their own, whose head takes turns with that of the requests.
        with self._writers.turn(first=True), self.engine.begin() as connection:
            sqlite.begin(connection, writes=True)
            yield connection

    @contextmanager
    def _writing(self, bind: Engine | Connection) -> Iterator[Tx]:
        with self._begin(bind, writes=True) as tx:
            yield tx
            if tx.erased:
                erasure_list.append(self.settings, tx.erased)
            if tx.in_transaction():  # Not if the block has rolled it back itself.
                tx.commit()

    @contextmanager
    def _begin(self, bind: Engine | Connection, *, writes: bool) -> Iterator[Tx]:
        """On a group's connection, which is in a transaction already, this is a savepoint."""
        kind = sqlite.SqliteTx if self.is_sqlite else Tx
        with kind(
            bind, autobegin=False, expire_on_commit=False, join_transaction_mode="create_savepoint"
        ) as tx:
            try:
                tx.begin()  # Only once: after a rollback, SQLite would commit each statement.
                if not self.is_sqlite:
                    tx.connection(execution_options=None if writes else _SNAPSHOT)
                elif bind is self.engine:
                    sqlite.begin(tx.connection(), writes=writes)
                tx.now, tx.settings, tx.writes = self.clock(), self.settings, writes
                self._narrow(tx)
                yield tx
            except PoolTimeout as error:
                raise OperationalError(None, None, error) from None
            except DataError as error:
                # PostgreSQL takes no NUL in text and no huge number, even to look for one.
                raise Invalid({"request": "This holds a value that cannot be stored."}) from error


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.folder / "shortlist.db"))
    with suppress(ArgumentError, ValueError):
        url = make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite":
            return url.set(drivername="sqlite")
    how = "Write it like postgresql://user:password@host/name, or leave it out to use SQLite."
    raise Invalid({"SHORTLIST_DATABASE_URL": how})


def _within(begin: Callable[[], AbstractContextManager[Tx]], work: Callable[[Tx], T]) -> T:
    with begin() as tx:
        return work(tx)


LONGEST_FREEZE = "30s"
_NOTICE_A_LOST_HOST = {"keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 30_000}


def _postgresql(url: URL) -> Engine:
    engine = create_engine(
        url,
        hide_parameters=True,
        pool_pre_ping=True,
        # Six processes fit in the server's default of 100 connections. A busy one queues.
        pool_size=15,
        max_overflow=0,
        connect_args={"connect_timeout": 5, "client_encoding": "utf8", **_NOTICE_A_LOST_HOST},
    )

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _: object) -> None:
        # Or a process that froze would keep its locks, and stop all the others.
        connection.execute(f"SET idle_in_transaction_session_timeout = '{LONGEST_FREEZE}'")
        connection.commit()

    @event.listens_for(engine, "handle_error")
    def as_outage(context: ExceptionContext) -> Exception | None:
        """A lost connection has several names. Whatever waits out an outage knows one."""
        if context.is_disconnect and not context.is_pre_ping:
            return OperationalError(None, None, context.original_exception)
        return None

    return engine
