"""A fresh installation for one measurement: the API and a worker as processes of their own."""

import json
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import httpx2
import psutil

from benchmarks.cpu import Cpu
from shortlist.hiring.admin.status import status
from tests.support import people, processes
from tests.support.mailbox import Mailbox
from tests.support.model import Model, criteria_of, message
from tests.support.ports import reserved_port
from tests.support.site import Site
from tests.support.temporal import Temporal
from tests.support.visitor import sign_in_link
from tests.support.waiting import until

PATIENCE = 3600
CLIENTS = 8


class Rig:
    def __init__(self, site: Site) -> None:
        self.site = site
        port = reserved_port()
        self.url = f"http://127.0.0.1:{port}"
        self.api = site.spawn("api", "--port", port)
        site.api.base_url = f"{self.url}/api/v1"
        site.spawn_worker()
        until(self._is_up)
        site.put_role()

    def score_everyone(self, level: int, seconds: float = 0) -> None:
        def answer(request: dict) -> object:
            time.sleep(seconds)
            found = {"lines": [1], "score": level}
            return message(json.dumps(dict.fromkeys(criteria_of(request), found)))

        self.site.model.answer = answer

    def warm_up(self) -> None:
        """So that starting processes is no part of any figure."""
        self.score_everyone(4)
        self.invite([people.cv(20)] * 4)

    def apply(self, cvs: Sequence[bytes]) -> list[str]:
        with ThreadPoolExecutor(CLIENTS) as pool:
            return list(pool.map(lambda cv: self.site.apply(cv=cv), cvs))

    def invite(self, cvs: Sequence[bytes]) -> float:
        """Seconds from the first request until the mail server has the last invite."""
        received = self.site.mailbox.received
        expected, began = len(received) + 2 * len(cvs), datetime.now(UTC)
        self.apply(cvs)
        until(lambda: len(received) >= expected, PATIENCE)
        return (received[-1].at - began).total_seconds()

    def wait_until_idle(self) -> None:
        def is_idle() -> bool:
            with self.site.database.read() as tx:
                now = status(tx)
            return not (now.undelivered_events or now.awaiting_send or "screening" in now.stages)

        until(is_idle, PATIENCE, pause=1)
        self.wait_until_quiet()

    def wait_until_quiet(self) -> None:
        busy = [*self.processes(), psutil.Process(self.site.temporal.process.pid)]
        until(lambda: max(process.cpu_percent(0.3) for process in busy) < 15, PATIENCE)

    @contextmanager
    def signed_in(self) -> Iterator[httpx2.Client]:
        link = sign_in_link(self.site.database, self.site.reviewer)
        with httpx2.Client(base_url=self.url, trust_env=False) as browser:
            browser.post(httpx2.URL(link).path)
            yield browser

    def processes(self) -> list[psutil.Process]:
        """The API, the worker, and the worker's CV readers."""
        worker = psutil.Process(self.site.worker_process.pid)
        return [psutil.Process(self.api.pid), worker, *worker.children()]

    def cpu(self) -> Cpu:
        api, worker, *_ = self.processes()
        return Cpu(Temporal=psutil.Process(self.site.temporal.process.pid), worker=worker, API=api)

    def _is_up(self) -> bool:
        with suppress(httpx2.TransportError):
            return self.site.api.get("/roles").is_success
        return False


@contextmanager
def rig(launch: Callable[..., object] = processes.fresh, **settings: object) -> Iterator[Rig]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="shortlist-bench-")))
        temporal = Temporal(folder)
        stack.callback(temporal.kill)
        mailbox, model = (stack.enter_context(closing(part())) for part in (Mailbox, Model))
        settings = {"model_concurrency": 8} | settings
        site = Site(folder, temporal, mailbox, model, launch, **settings)
        made = Rig(stack.enter_context(closing(site)))
        made.warm_up()
        yield made


def page_times(path: str, shows: str, *rigs: Rig) -> list[float]:
    """Median milliseconds. The rigs take turns, so that a busy machine slows them alike."""
    times: list[list[float]] = [[] for _ in rigs]
    with ExitStack() as stack:
        browsers = [stack.enter_context(one.signed_in()) for one in rigs]
        for _ in range(100):
            for browser, taken in zip(browsers, times, strict=True):
                began = time.perf_counter()
                page = browser.get(path)
                taken.append(1000 * (time.perf_counter() - began))
                assert shows in page.text
    return [statistics.median(taken) for taken in times]
