"""Starts the demo's throwaway installation: a folder, Temporal, the API and a worker."""

import asyncio
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2

from cli import running, wiring
from server import embedded, ports
from shortlist.engine import reviewers
from shortlist.engine.store.database import Database

REVIEWER = ("Demo Reviewer", "reviewer@example.com")


class Worker:
    """A process of its own, so that it can really be killed."""

    def __init__(
        self, folder: Path, command: Sequence[str] = ("worker",), settings: Mapping[str, str] = {}
    ) -> None:
        self._folder, self._command, self._settings = folder, command, settings
        self.start()

    @property
    def log(self) -> str:
        return (self._folder / "worker.log").read_text()

    def start(self) -> None:
        with (self._folder / "worker.log").open("a") as log:
            self._process = subprocess.Popen(
                [*embedded.TETHER, sys.executable, "-m", "cli", *self._command],
                env={**os.environ, **self._settings},
                cwd=self._folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


@dataclass(frozen=True)
class Stage:
    database: Database
    api: httpx2.AsyncClient
    worker: Worker
    temporal_ui: str
    temporal_address: str


@asynccontextmanager
async def set_up(port: int, *, with_model: bool) -> AsyncIterator[Stage]:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="shortlist-demo-")))
        port = stack.enter_context(ports.reserved(port))
        listener = stack.enter_context(running.listen("127.0.0.1", port))
        _isolate(folder, with_model)
        database = stack.enter_context(wiring.database(wiring.settings(port)))
        _, token = await database.do(reviewers.add, *REVIEWER)
        temporal = await stack.enter_async_context(embedded.provided(database.settings))
        worker = Worker(folder)
        stack.callback(worker.kill)
        in_the_background(stack, running.run_api(database, listener))
        api = httpx2.AsyncClient(
            base_url=f"http://127.0.0.1:{port}",
            headers={"Authorization": f"Bearer {token}"},
            timeout=30,
            trust_env=False,
        )
        await stack.enter_async_context(api)
        yield Stage(database, api, worker, temporal.ui_url, temporal.address)


def in_the_background(stack: AsyncExitStack, server: Coroutine[Any, Any, None]) -> None:
    serving = asyncio.create_task(server)
    stack.push_async_callback(asyncio.wait, [serving])
    stack.callback(serving.cancel)


def _isolate(folder: Path, with_model: bool) -> None:
    """A demo must not reach a real database, mail server or Temporal, or spend money unasked."""
    kept = ("ANTHROPIC_", "SHORTLIST_MODEL") if with_model else ()
    for name in list(os.environ):
        if name.startswith(("SHORTLIST_", "TEMPORAL_", "ANTHROPIC_")) and not name.startswith(kept):
            del os.environ[name]
    os.environ["SHORTLIST_DATA_DIR"] = str(folder)
    os.environ["SHORTLIST_WEBHOOK_SECRET"] = secrets.token_hex(16)
    os.environ["SHORTLIST_LOG_LEVEL"] = "error"
