"""The job search's speed and size: python -m benchmarks.seeking [sweep] [days]"""

import asyncio
import json
import multiprocessing
import os
import random
import resource
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import closing, contextmanager
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from google.protobuf.message import Message
from sqlalchemy import event
from temporalio.api.common.v1 import Payload

from benchmarks.figure import Figure
from server.worker.workers import tune_the_collector
from shortlist.seeking import operating
from shortlist.seeking.postings.paging import fetch_pages
from shortlist.seeking.postings.source import source_at
from shortlist.seeking.search import rows
from shortlist.seeking.search.tables import Step
from shortlist.seeking.web.fetcher import Fetcher
from tests.seeking.boards import Boards, Job, _Routed, jobs
from tests.seeking.formats import LISTINGS, WRITERS
from tests.seeking.seeker import Seeker
from tests.support.model import Model
from tests.support.temporal import Temporal
from tests.support.waiting import until

SOURCES, EACH, REPLY_SECONDS, DAYS = 200, 50, 0.3, 60
_BOARDS = {
    "greenhouse": "https://boards.greenhouse.io/{}",
    "lever": "https://jobs.lever.co/{}",
    "ashby": "https://jobs.ashbyhq.com/{}",
}
_TITLES = ("Python Developer", "Account Manager", "Data Engineer", "Office Assistant")
WANTS = {"titles": ["developer", "engineer"], "places": ["London"], "workplace": ["remote"]}


def sweep(temporal):
    """This process is the worker, and the boards have a process of their own."""
    with far_boards(own_boards) as boards:
        with running_seeker(temporal, boards) as seeker:
            seeker.start(*own_sources(3), wants=WANTS)  # So that neither size pays for a first use.
        with running_seeker(temporal, boards) as seeker:
            _, small_cpu = _first_sweep(seeker, SOURCES // 10)
        with running_seeker(temporal, boards) as seeker:
            written = _count_writes(seeker.database)
            seconds, cpu = _first_sweep(seeker, SOURCES)
            megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            first_rows, first_calls = sum(written), len(seeker.model.requests)
            seeker.sweep()
            scored, calls = seeker.stages()["scored"], len(seeker.model.requests)
            second_rows = sum(written) - first_rows
        bare = asyncio.run(_fetch_and_parse(boards))
    yield Figure(
        "A sweep, against bare fetching", seconds / bare, 1.5, f"{seconds:.1f} s, {bare:.1f} s"
    )
    yield Figure("The worker's peak memory, MB", megabytes, 400, "with the test rig's imports")
    detail = f"{cpu / (SOURCES * EACH) * 1000:.2f} ms of CPU each, up to the scoring"
    yield Figure("Cost of a posting, 10,000 against 1,000", cpu / small_cpu / 10, 1.2, detail)
    detail = f"{calls - first_calls} calls, for postings that waited"
    yield Figure("Second sweep: calls for what had a fit", calls - scored, 0, detail)
    detail = f"{second_rows} rows, against {first_rows}"
    yield Figure(
        "Second sweep: rows written, % of the first's", 100 * second_rows / first_rows, 2, detail
    )


def days(temporal):
    """Each day one posting opens and one closes. The clock is moved, and the search is woken."""
    with closing(Boards()) as boards, running_seeker(temporal, boards) as seeker:
        seeker.start(seeker.source("acme", jobs(1)))
        sizes = []
        for day in range(1, DAYS + 1):
            seeker.source("acme", jobs(1, first=1 + day))
            workflow_id = seeker.wake_after(days=1).workflow_id
            if day in (1, DAYS):
                until(lambda: seeker.state()["step"] == "done")
                events = temporal.history(workflow_id).events
                sizes.append((len(events), sum(one.ByteSize() for one in events), _own(events)))
        assert seeker.stages() == {"scored": 1, "closed": DAYS}
        state = len(json.dumps(seeker.state()))
    (first, first_bytes, first_own), (last, last_bytes, last_own) = sizes
    yield Figure(f"The state after {DAYS} days, bytes", state, 2048, "")
    detail = f"{last_bytes:,} bytes, against {first_bytes:,}"
    yield Figure(f"Events in day {DAYS}'s history, against day 1's", last, first, detail)
    detail = "Temporal's own times and counters vary by a few bytes either way"
    yield Figure("Bytes of arguments and results in it", last_own, first_own, detail)


def _own(messages):
    """The size of all that Shortlist puts in a history."""
    size = 0
    for message in messages:
        if isinstance(message, Payload):
            size += message.ByteSize()
        elif isinstance(message, Message):
            size += _own(value for _, value in message.ListFields())
        elif isinstance(message, Iterable) and not isinstance(message, str | bytes):
            size += _own(message.values() if isinstance(message, Mapping) else message)
    return size


def _first_sweep(seeker, count):
    """Its seconds, and the CPU seconds until the scoring, which is the same for any size."""
    seeker.stop_worker()
    seeker.start(*own_sources(count), wants=WANTS)
    seeker.do(operating.pause)
    seeker.start_worker()
    until(lambda: seeker.temporal.describe(f"search/{seeker.ask(rows.search).id}"))
    cpu = time.process_time()
    seeker.do(operating.resume)
    while (at := seeker.ask(rows.latest_sweep)) is None or at.step not in (Step.SCORE, Step.DONE):
        time.sleep(0.3)
    cpu = time.process_time() - cpu
    done = seeker.rest().sweep
    assert sum(seeker.stages().values()) == count * EACH and seeker.stages()["scored"] == 30
    return (done.ended_at - done.began_at).total_seconds(), cpu


async def _fetch_and_parse(boards):
    async def read(url):
        return sum([len(page.postings) async for page in fetch_pages(fetcher, source_at(url))])

    began = time.monotonic()
    async with boards.fetcher() as fetcher:
        counts = await asyncio.gather(*(read(one["url"]) for one in own_sources(SOURCES)))
    assert sum(counts) == SOURCES * EACH
    return time.monotonic() - began


def own_sources(count):
    kinds = zip(range(count), cycle(_BOARDS))
    return [{"url": _BOARDS[kind].format(f"company{number}")} for number, kind in kinds]


def _count_writes(database):
    counts = []

    @event.listens_for(database.engine, "after_cursor_execute")
    def count(connection, cursor, statement, *_):
        if not statement.startswith("SELECT"):
            counts.append(max(cursor.rowcount, 0))

    return counts


@contextmanager
def running_seeker(temporal, boards, **settings):
    with (
        TemporaryDirectory() as folder,
        closing(Model()) as model,
        closing(Seeker(Path(folder), temporal, boards, model, **settings)) as seeker,
    ):
        yield seeker.start_worker()


class _FarBoards:
    def __init__(self, url):
        self.url = url
        self.fetcher = lambda: Fetcher(lambda: _Routed(url))


@contextmanager
def far_boards(put_up):
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    process = processes.Process(target=_serve_boards, args=[theirs, put_up], daemon=True)
    process.start()
    theirs.close()  # So that a failure over there ends the wait for its address.
    try:
        yield _FarBoards(ours.recv())
    finally:
        process.kill()


def _serve_boards(line, put_up):
    put_up(boards := Boards(delay=REPLY_SECONDS))
    line.send(boards.url)
    line.recv()


def texts():
    """Of about 4 KB, as real ones are."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(5000)]
    words += ["Python", "Docker", "services", "incidents"] * 20
    while True:
        yield " ".join(chance.choices(words, k=550))


def own_boards(boards, count=SOURCES):
    """Half of the postings are within the limits."""
    about = texts()
    for number, kind in zip(range(count), cycle(_BOARDS)):
        ids, name = range(number * EACH + 1, (number + 1) * EACH + 1), f"company{number}"
        listed = [Job(id, _TITLES[id % 4], about=next(about)) for id in ids]
        boards.serve(LISTINGS[kind].format(name), json.dumps(WRITERS[kind](name, listed, {})))


def main():
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} before the run")
    tune_the_collector()
    with TemporaryDirectory() as folder:
        temporal = Temporal(Path(folder))
        try:
            for name in sys.argv[1:] or ("sweep", "days"):
                for figure in {"sweep": sweep, "days": days}[name](temporal):
                    print(figure.line, flush=True)
        finally:
            temporal.kill()


if __name__ == "__main__":
    main()
