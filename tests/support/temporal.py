"""A real Temporal server, and an event loop on which plain tests can use its client."""

import asyncio
import os
import sqlite3
import subprocess
import threading
from contextlib import closing, suppress
from pathlib import Path

import uvloop
from temporalio.client import Client
from temporalio.service import RPCError

from server import embedded, temporal
from tests.support.ports import reserved_port
from tests.support.waiting import until

LOOP = uvloop.new_event_loop()  # The kind that the servers run on.
threading.Thread(target=LOOP.run_forever, daemon=True).start()


def run(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, LOOP).result(120)


class Temporal:
    """A `thrifty` server spends memory to save processor time, so it is no use to a benchmark."""

    def __init__(self, folder, thrifty=False, **dynamic_config):
        self._thrifty = thrifty
        self._options = [f"--dynamic-config-value={k}={v}" for k, v in dynamic_config.items()]
        self.database = folder / "temporal.db"
        self._server = embedded.Server(port=reserved_port(), ui_port=reserved_port())
        self.address = self._server.address
        self.start()

    def start(self, search_attributes=True):
        command = embedded.command(run(embedded.program()), self.database, self._server)
        environment = None
        if self._thrifty:
            # What a killed process wrote is still in the kernel, and no test cuts the power.
            command[command.index("synchronous=FULL")] = "synchronous=OFF"
            environment = os.environ | {"GOGC": "400", "GOMAXPROCS": "1"}
        self.process = subprocess.Popen(
            [*embedded.TETHER, *command, *self._options, "--headless"],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.client = until(lambda: run(self._connect()))
        if search_attributes:
            run(temporal.add_search_attributes(self.client))

    def kill(self):
        self.process.kill()
        self.process.wait()

    def lose_its_file(self):
        """Starts again with nothing. The file is put aside, so that it can still be searched."""
        self.kill()
        aside = f"{self.database.name}.lost-{self.process.pid}"
        for ending in ("", "-wal", "-shm"):
            with suppress(FileNotFoundError):
                Path(f"{self.database}{ending}").rename(self.database.with_name(aside + ending))
        self.start(search_attributes=False)

    def stored_bytes(self):
        """Of the pages in use, whether they are in the file or still in its journal."""
        with closing(sqlite3.connect(self.database)) as connection:
            pages, free, size = (
                connection.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
        return (pages - free) * size

    def runs(self, workflow_id):
        """Every run that search lists for this id, newest first."""

        async def listed():
            return [r async for r in self.client.list_workflows(f"WorkflowId = '{workflow_id}'")]

        return run(listed())

    def describe(self, workflow_id):
        """The latest run, or None."""
        try:
            return run(self.client.get_workflow_handle(workflow_id).describe())
        except RPCError:
            return None

    def has_ended(self, workflow_id):
        found = self.describe(workflow_id)
        return found is not None and found.close_time is not None

    def history(self, workflow_id, run_id=None):
        return run(self.client.get_workflow_handle(workflow_id, run_id=run_id).fetch_history())

    async def _connect(self):
        try:
            client = await Client.connect(self.address, data_converter=temporal.CONVERTER)
            await client.count_workflows()
        except (RuntimeError, RPCError):
            return None
        return client
