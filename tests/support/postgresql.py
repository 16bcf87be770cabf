"""A real PostgreSQL server of the tests' own, for root or an ordinary user."""

import asyncio
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs
import psutil
import psycopg
from filelock import FileLock

from server import embedded
from tests.support.ports import reserved_port
from tests.support.waiting import until

IS_ROOT = os.geteuid() == 0
# PostgreSQL refuses to run as root.
_OWNER = {"user": 65534, "group": 65534, "extra_groups": []} if IS_ROOT else {}
_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    # What a killed process wrote is still in the kernel, and no test cuts the power.
    "fsync": "off",
    "shared_buffers": "32MB",
    "dynamic_shared_memory_type": "mmap",
    # Far from UTC, so that an instant in the server's own zone would show.
    "timezone": "Pacific/Chatham",
}


class PostgreSQL:
    def __init__(self):
        # Not pytest's folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="shortlist-postgresql-"))
        if IS_ROOT:
            os.chown(self.folder, _OWNER["user"], _OWNER["group"])
        self.log = self.folder / "server.log"
        self.port = reserved_port()
        self._programs = programs()
        options = ["--auth=trust", "--username=shortlist", "--encoding=UTF8", "--no-locale"]
        if self._run("initdb", *options, "--no-sync").wait():
            raise RuntimeError(self.log.read_text())
        self.start()

    def start(self):
        options = [f"--{name}={value}" for name, value in _SETTINGS.items()]
        self.process = self._run("postgres", f"--port={self.port}", *options)
        until(self._answers, 120, self.log.read_text)

    def kill(self):
        """As `kill -9` of the server and all its connections."""
        server = psutil.Process(self.process.pid)
        server.suspend()
        children = server.children()
        for process in (*children, server):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        until(lambda: all(map(_has_ended, children)))

    def close(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        shutil.rmtree(self.folder)

    def url(self, name):
        return f"postgresql://shortlist@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        """Returns its URL."""
        name = f"test_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        with suppress(psycopg.OperationalError):
            return self.execute("SELECT 1")
        return None

    def _run(self, program, *options):
        command = [*embedded.TETHER, self._programs / program, "-D", self.folder / "data", *options]
        with self.log.open("a") as log:
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, **_OWNER)


def programs():
    """The folder of an installed server, or else of conda-forge's."""
    installed = [*Path("/usr/lib/postgresql").glob("*/bin/postgres"), shutil.which("postgres")]
    return next((Path(found).resolve().parent for found in installed if found), None) or fetched()


def fetched():
    import rattler

    # The server's owner could not reach root's own cache.
    cache = platformdirs.site_cache_path if IS_ROOT else platformdirs.user_cache_path
    folder = cache("shortlist", ensure_exists=True) / "postgresql"

    async def fetch():
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], ["postgresql"], virtual_packages=machine)
        await rattler.install(packages, folder, show_progress=False)

    with FileLock(f"{folder}.lock"):
        if not (folder / "complete").exists():
            asyncio.run(fetch())
            (folder / "complete").touch()
    return folder / "bin"


def _has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
