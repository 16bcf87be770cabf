"""The embedded Temporal server: a child process on loopback, with its data in the data folder."""

import asyncio
import logging
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

import platformdirs
import psutil
from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel

from server import embedded_files, ports
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings

log = logging.getLogger(__name__)

VERSION = "1.7.0"
_LONGEST_LINE = 2**24
_TUNING = {
    # One partition and eager polling: a lone step starts at once.
    "matching.numTaskqueueReadPartitions": "1",
    "matching.numTaskqueueWritePartitions": "1",
    "history.transferProcessorMaxPollRPS": "1000",
    # A deletion waits for these, and an erasure's receipt waits for the deletion.
    "history.transferProcessorUpdateAckInterval": '"1s"',
    "history.visibilityProcessorUpdateAckInterval": '"1s"',
}


class Server(BaseModel):
    port: int
    ui_port: int
    pid: int = 0
    started_at: float = 0  # With the pid, this tells our server from a process that got its number.

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

    @property
    def ui_url(self) -> str:
        return f"http://127.0.0.1:{self.ui_port}"

    @property
    def process(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            is_ours = abs(process.create_time() - self.started_at) < 2
            if is_ours and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


def running(settings: Settings) -> Server | None:
    """The server of this data folder, if one is up."""
    with suppress(FileNotFoundError, ValueError):
        server = Server.model_validate_json(_record(settings).read_text())
        return server if server.process else None
    return None


def is_provided(settings: Settings) -> bool:
    """Whether some process is keeping a server up, or trying to."""
    with suppress(Timeout), _lock(settings).acquire(blocking=False):
        return False
    return True


@asynccontextmanager
async def provided(settings: Settings) -> AsyncIterator[Server]:
    """Keeps a server up while the block runs, or shares another process's until that one ends."""
    lock, server = _lock(settings), None
    while not _holds(lock) and (server := running(settings)) is None:
        await asyncio.sleep(0.1)
    with ExitStack() as held:
        held.callback(lock.release)
        if server is None:
            # Whoever started this one does not hold the lock, so was killed.
            await _stop(running(settings))
            port, ui_port = (held.enter_context(ports.reserved(usual)) for usual in (7233, 8233))
            server = Server(port=port, ui_port=ui_port)
        keeper = asyncio.create_task(_keep_up(settings, await program(), server, lock, held))
        try:
            yield server
        finally:
            keeper.cancel()
            await asyncio.wait([keeper])


def _lock(settings: Settings) -> BaseFileLock:
    return FileLock(settings.folder / "temporal.lock", thread_local=False)


def _holds(lock: BaseFileLock) -> bool:
    """Takes the lock if it is free."""
    if not lock.is_locked:
        with suppress(Timeout):
            lock.acquire(blocking=False)
    return lock.is_locked


def command(program: str, database: Path, server: Server) -> list[str]:
    return [
        *(program, "server", "start-dev", "--ip", "127.0.0.1", "--log-level", "error"),
        *("--port", str(server.port), "--ui-port", str(server.ui_port)),
        *("--db-filename", str(database)),
        *("--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=FULL"),
        *(f"--dynamic-config-value={key}={value}" for key, value in _TUNING.items()),
    ]


async def program() -> str:
    """`temporal` from PATH, or else conda-forge's build, fetched once into the user's cache."""
    if found := shutil.which("temporal"):
        return found
    folder = platformdirs.user_cache_path("shortlist", ensure_exists=True) / f"temporal-{VERSION}"
    with FileLock(f"{folder}.lock"):
        if not (folder / "complete").exists():
            await _fetch(folder)
            (folder / "complete").touch()
    return str(folder / "bin" / "temporal")


async def _fetch(folder: Path) -> None:
    import rattler

    print("Fetching the Temporal server from conda-forge (once)…", file=sys.stderr)
    try:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"temporalio-cli =={VERSION}"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, folder, show_progress=False)
    except Exception as error:
        raise Refused(
            f"Could not fetch the Temporal server from conda-forge ({error}). Put the `temporal` "
            "command on PATH, or set TEMPORAL_ADDRESS."
        ) from None


async def _keep_up(
    settings: Settings, program: str, server: Server, lock: BaseFileLock, held: ExitStack
) -> None:
    if not lock.is_locked:
        while not _holds(lock):
            await asyncio.sleep(0.5)
        await _stop(running(settings))
        # The process that held the ports has gone.
        for port in (server.port, server.ui_port):
            held.enter_context(ports.reserved(port))
    database = settings.folder / "temporal.db"
    while True:
        try:
            # Before the check for room, since a log that was once unbounded may have taken it.
            _log(settings, b"")
            flaw = await asyncio.to_thread(embedded_files.flaw_found_in, database)
            if flaw := flaw or await _run_once(settings, program, database, server):
                log.warning(
                    "temporal.db %s, so it is set aside as %s. A new one is made, and every run "
                    "starts again from its row. Only Temporal's histories are lost.",
                    flaw,
                    embedded_files.set_aside(database).name,
                )
            else:
                log.error(
                    "The embedded Temporal server stopped. See temporal.log in the data folder."
                )
        except OSError:
            log.exception(
                "The embedded Temporal server cannot start. Check the data folder's disk."
            )
        await asyncio.sleep(1)


async def _run_once(settings: Settings, program: str, database: Path, server: Server) -> str | None:
    """Runs the server until it ends, or until it tells of a flaw in its database."""
    if not database.exists():
        embedded_files.require_room(settings.folder)
    child = await asyncio.create_subprocess_exec(
        *TETHER,
        *command(program, database, server),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        limit=_LONGEST_LINE,
        # Out of reach of Ctrl-C, since the worker needs it in order to stop cleanly.
        start_new_session=True,
    )
    with suppress(psutil.NoSuchProcess):
        server.pid, server.started_at = child.pid, psutil.Process(child.pid).create_time()
    recording = asyncio.create_task(_write_record(settings, server))
    try:
        assert child.stdout
        async for line in child.stdout:
            _log(settings, line)
            if flaw := embedded_files.flaw_told_by(line):
                return flaw
        return None
    finally:
        recording.cancel()
        await asyncio.gather(_stop(server), child.communicate())


async def _write_record(settings: Settings, server: Server) -> None:
    """The server is running, so a full disk must not lead to the start of a second one."""
    while True:
        try:
            _record(settings).write_text(server.model_dump_json())
            return
        except OSError:
            log.exception("Cannot write temporal.json. Check that the data folder has room.")
        await asyncio.sleep(0.5)


def _log(settings: Settings, line: bytes) -> None:
    try:
        embedded_files.append_to_log(settings.folder / "temporal.log", line)
    except OSError:
        log.exception("Cannot write temporal.log. Check that the data folder has room.")


# On Linux the server dies with its parent. Elsewhere, the next start finds it and ends it.
TETHER = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []


async def _stop(server: Server | None) -> None:
    if server and (process := server.process):
        with suppress(psutil.NoSuchProcess):
            process.terminate()
            for _ in range(30):
                if server.process is None:
                    return
                await asyncio.sleep(0.1)
            # It writes through before it answers, so nothing is lost.
            process.kill()
            while server.process:
                await asyncio.sleep(0.05)


def _record(settings: Settings) -> Path:
    return settings.folder / "temporal.json"
