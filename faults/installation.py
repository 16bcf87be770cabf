"""API processes and workers on one database and one Temporal, each of which can die."""

import itertools
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import httpx2

from server import embedded
from shortlist.engine import reviewers
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database
from tests.support import people
from tests.support.model import KEY
from tests.support.ports import reserved_port
from tests.support.site import WEBHOOK_SECRET, clean_environment
from tests.support.waiting import until

PATIENCE = 900  # Seconds. It only ends a run that has gone wrong.


class Part:
    """A `shortlist` process. Start it from the main thread: it dies with the one that did."""

    def __init__(self, command, environment, log, is_up):
        self._command, self._environment, self.log, self._is_up = command, environment, log, is_up
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self._log_from = log.tell()
            self.process = subprocess.Popen(
                [*embedded.TETHER, sys.executable, "-m", *self._command],
                env=self._environment,
                cwd=self.log.parent,
                stdout=log,
                stderr=log,
            )

    def kill(self):
        self.process.kill()
        self.process.wait()

    def wait_until_up(self):
        def is_up():
            said = self.log.read_bytes()[self._log_from :].decode()
            assert self.process.poll() is None, f"{self.log.name} ended by itself: {said[-2000:]}"
            return self._is_up(said)

        until(is_up, PATIENCE)


class Installation:
    """With a `database_url`, each process has a data folder of its own, as on separate hosts."""

    def __init__(self, folder, temporal, mailbox, model, database_url, copies, worker, **settings):
        self.folder = folder
        self._urls = [f"http://127.0.0.1:{reserved_port()}" for _ in range(copies)]
        self._turns = itertools.count()
        self._shares_a_folder = database_url is None
        settings |= {
            "database_url": database_url or "",
            "secret_key": "one key for every process",
            "public_url": self._urls[0],
            "smtp_url": mailbox.url,
            "mail_from": "jobs@example.com",
            "webhook_secret": WEBHOOK_SECRET,
        }
        self._environment = clean_environment() | {
            **{f"SHORTLIST_{name.upper()}": str(value) for name, value in settings.items()},
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": model.url,
            "TEMPORAL_ADDRESS": temporal.address,
            "PYTHONPATH": str(Path(__file__).parents[1]),
        }
        self._client = httpx2.Client(timeout=60, trust_env=False, verify=False)
        self.apis = [
            self._part(f"api{n}", ["cli", "api", "--port", url.rpartition(":")[2]], self._at(url))
            for n, url in enumerate(self._urls)
        ]
        self.workers = [
            self._part(f"worker{n}", [worker, "worker"], lambda said: "worker is running" in said)
            for n in range(copies)
        ]
        for part in self.parts:
            part.wait_until_up()
        self._own = Settings(data_dir=folder / "data", database_url=database_url)
        with closing(self.open_database()) as database, database.write() as tx:
            _, token = reviewers.add(tx, *people.REVIEWER)
        self._client.headers["Authorization"] = f"Bearer {token}"

    @property
    def parts(self):
        return [*self.apis, *self.workers]

    def open_database(self):
        return Database(self._own)

    def is_refusing(self):
        return all(self._client.get(f"{url}/readyz").status_code == 503 for url in self._urls)

    def ask(self, method, path, **request):
        """Asks each API in turn, as a load balancer would, until one has an answer."""
        give_up = time.monotonic() + PATIENCE
        while time.monotonic() < give_up:
            url = self._urls[next(self._turns) % len(self._urls)]
            with suppress(httpx2.TransportError):
                answer = self._client.request(method, url + path, **request)
                if answer.status_code != 503:
                    return answer
            time.sleep(0.3)
        raise AssertionError(f"No answer to {method} {path}.")

    def close(self):
        for part in self.parts:
            part.kill()
        self._client.close()

    def _part(self, name, command, is_up):
        return Part(command, self._of(name), self.folder / f"{name}.log", is_up)

    def _of(self, name):
        data = self.folder / ("data" if self._shares_a_folder else name)
        return self._environment | {"SHORTLIST_DATA_DIR": str(data)}

    def _at(self, url):
        def answers(_):
            with suppress(httpx2.TransportError):
                return self._client.get(f"{url}/readyz").is_success
            return False

        return answers
