"""`serve`, `api` and `worker`: the long-running processes."""

import asyncio
import ctypes
import errno
import logging
import os
import signal
import socket
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer
import uvloop

from cli import collect_as_a_server, wiring
from cli.output import say
from shortlist.engine import reviewers
from shortlist.engine.errors import Refused
from shortlist.engine.installation import KEYWORD_SCORER, scorer_name
from shortlist.engine.settings import MODEL_SETTINGS, Settings
from shortlist.engine.store.database import Database

if TYPE_CHECKING:
    from temporalio.client import Client

log = logging.getLogger(__name__)

_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8

Port = Annotated[int, typer.Option(min=1, max=65535)]
Host = Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 is every interface.")]


def serve(port: Port = 8000, host: Host = "127.0.0.1") -> None:
    """Run the API and a worker, with an embedded Temporal unless TEMPORAL_ADDRESS is set."""
    # The lock comes first, since starting records the port that links in mail lead to.
    with wiring.serving(), listen(host, port) as listener, _database(port) as database:
        _greet(database)
        until_stopped(run_api(database, listener), run_worker(database))


def api(port: Port = 8000, host: Host = "127.0.0.1") -> None:
    """Run the API and the pages alone. They need only the database."""
    with listen(host, port) as listener, _database(port) as database:
        _greet(database)
        until_stopped(run_api(database, listener))


def worker() -> None:
    """Run a worker alone, with an embedded Temporal unless TEMPORAL_ADDRESS is set."""
    with _database() as database:
        until_stopped(run_worker(database))


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        fix = "Try --port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "Check --host"
        raise Refused(f"Cannot listen on port {port}: {error.strerror}. {fix}.") from None
    # Connections inherit this. Without it, each answer can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def until_stopped(*parts: Coroutine[Any, Any, None]) -> None:
    """SIGTERM and Ctrl-C cancel the parts, each of which finishes what it must."""

    async def run() -> None:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(part) for part in parts]

            def stop() -> None:
                log.info("Shortlist is stopping. A mail that is leaving may finish first.")
                while tasks:
                    tasks.pop().cancel()

            for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
                asyncio.get_running_loop().add_signal_handler(number, stop)

    collect_as_a_server()
    # These threads look up names. With the usual four, two names that hang would stop all others.
    os.environ.setdefault("UV_THREADPOOL_SIZE", "16")
    # glibc would give each thread a heap of its own, whose free space the others cannot use.
    _set_malloc_option(_M_ARENA_MAX, 2)
    try:
        uvloop.run(run())
    except ExceptionGroup as failures:
        first: Exception = failures
        while isinstance(first, ExceptionGroup):
            first = first.exceptions[0]
        # The command's advice is for one error, and the first is what stopped the other parts.
        raise first from None


async def run_api(database: Database, listener: socket.socket) -> None:
    # Imported here and below, so that the short commands start without them.
    from api.app import create_app

    # Left to itself, glibc keeps the memory of an upload for each thread that has handled one.
    _set_malloc_option(_M_MMAP_THRESHOLD, 2**20)
    await serve_app(create_app(database), database.settings, listener)


def _set_malloc_option(option: int, value: int) -> None:
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(option, value)


async def serve_app(app: Callable[..., Any], settings: Settings, listener: socket.socket) -> None:
    import uvicorn

    from server import connections

    connections.allow_many()

    class Server(uvicorn.Server):
        @contextmanager
        def capture_signals(self) -> Iterator[None]:
            yield

    server = Server(
        uvicorn.Config(
            app,
            http=connections.Impatient,
            log_config=None,
            access_log=False,
            server_header=False,
            forwarded_allow_ips=settings.trusted_proxies,
            timeout_graceful_shutdown=10,
        )
    )
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await serving


@asynccontextmanager
async def temporal_client(settings: Settings, *, quiet: bool = False) -> AsyncIterator["Client"]:
    """Starts the embedded Temporal first, unless another is named, and says where it is."""
    from server import embedded, temporal

    async with AsyncExitStack() as stack:
        if temporal.is_embedded():
            server = await stack.enter_async_context(embedded.provided(settings))
            client = await temporal.connect_when_up(settings)
            if not quiet:
                say(f"Temporal UI:  {server.ui_url}")
        else:
            if not quiet:
                say(f"Temporal:     {temporal.own_config()['target_host']}")
            client = await temporal.connect_when_up(settings)
        yield client


async def run_worker(database: Database) -> None:
    from server.worker.hiring import work
    from server.worker.workers import tune_the_collector

    tune_the_collector()
    settings = database.settings
    async with temporal_client(settings) as client:
        if scorer_name(settings) == KEYWORD_SCORER:
            say(f"No {MODEL_SETTINGS} is set, so keywords order the CVs and propose nothing.")
        if settings.smtp_url is None:
            say("No SHORTLIST_SMTP_URL is set, so mail is captured and nothing is sent.")
        if settings.smtp_url is None or not settings.has_a_model:
            say("An owner can connect mail and a model on the Set-up page.")
        await work(database, client)


@contextmanager
def _database(port: int | None = None) -> Iterator[Database]:
    settings = wiring.settings(port)
    with wiring.in_use(settings), wiring.database(settings) as database:
        yield database


def _greet(database: Database) -> None:
    say(f"Shortlist:    {database.settings.public_url}/app   (API: /docs)")
    with database.read() as tx:
        if not reviewers.present(tx):
            say('Nobody can sign in yet. Run: shortlist reviewer add "Your Name" you@example.com')
