"""What finding employers costs: python -m benchmarks.directory [--boards N] [--sources N]"""

import argparse
import asyncio
import json
import os
import resource
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from benchmarks.seeking import WANTS, far_boards, own_boards, own_sources, running_seeker, texts
from server.worker.workers import tune_the_collector
from shortlist.seeking import operating
from shortlist.seeking.postings.paging import fetch_summaries
from shortlist.seeking.postings.source import source_at
from shortlist.seeking.search import directory, discovery, rows
from shortlist.seeking.search.tables import Step
from tests.seeking.boards import Job
from tests.seeking.formats import ADDRESSES, LISTINGS, WRITERS
from tests.support.temporal import Temporal, run
from tests.support.waiting import until

EACH, ONE_IN, LISTED, RUNS = 20, 11, 12_000, 3
_TITLE = "developer"
_NOISE = 1.05


def looking(temporal, boards, count):
    """This process is the worker, and the boards have a process of their own."""
    chosen = {"find_employers": True, "boards_a_sweep": count}
    with running_seeker(temporal, boards, directory_url=f"{boards.url}/directory") as seeker:
        _start_paused(seeker, [], wants=WANTS | {"titles": [_TITLE]}, directory=chosen)
        began, first_fit, state = time.monotonic(), None, 0
        seeker.do(operating.resume)
        while not (sweep := seeker.ask(rows.latest_sweep)) or not sweep.ended_at:
            if sweep and sweep.scored:
                first_fit = first_fit or time.monotonic() - began
            state = max(state, len(json.dumps(seeker.state())))
            time.sleep(1)
        seconds = (sweep.ended_at - sweep.began_at).total_seconds()
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        assert (sweep.looked, sweep.followed) == (count, len(range(0, count, ONE_IN)))
    bare = asyncio.run(_fetch_and_parse(boards, count))
    detail = f"{seconds:.1f} s, {bare:.1f} s"
    yield Figure(f"Looking at {count:,} boards, against bare fetching", seconds / bare, 1.5, detail)
    yield Figure("The worker's peak memory, MB", megabytes, 400, "with the test rig's imports")
    yield Figure("The workflow's largest state, bytes", state, 2048, "asked for each second")
    yield Figure("Seconds until the first fit", first_fit or seconds, 60, "with the download")


def own_sweep(temporal, boards, count):
    times = {False: [], True: []}
    for finds in islice(cycle(times), 2 * RUNS):
        times[finds].append(_until_proposed(temporal, boards, count, finds))
    without, with_it = map(median, times.values())
    name = f"{count} own sources, with a directory against without"
    yield Figure(name, with_it / without, _NOISE, f"{with_it:.1f} s, {without:.1f} s")


def _until_proposed(temporal, boards, count, finds):
    """The seconds until the user's own sources have been read, scored and proposed."""
    url = f"{boards.url}/long" if finds else "off"
    with running_seeker(temporal, boards, directory_url=url) as seeker:
        if finds:
            assert run(directory.look_up(seeker.database, "firm", seeker.fetcher))
        _start_paused(seeker, own_sources(count), wants=WANTS, directory={"find_employers": finds})
        began = time.monotonic()
        seeker.do(operating.resume)
        while not (sweep := seeker.ask(rows.latest_sweep)) or sweep.step not in (
            Step.LOOK,
            Step.DONE,
        ):
            time.sleep(0.1)
        seconds = time.monotonic() - began
        seeker.do(operating.pause)
        assert sweep.scored == 30
    return seconds


def _start_paused(seeker, sources, **tables):
    seeker.stop_worker()
    seeker.start(*sources, **tables)
    seeker.do(operating.pause)
    seeker.start_worker()
    until(lambda: seeker.temporal.describe(f"search/{seeker.ask(rows.search).id}"))


async def _fetch_and_parse(boards, count):
    async def read(url):
        source = source_at(url)
        url = source.format.narrowed(source.url, _TITLE) or source.url
        await fetch_summaries(fetcher, source.model_copy(update={"url": url}), None)

    began = time.monotonic()
    async with boards.fetcher() as fetcher:
        await asyncio.gather(*(read(url) for _, _, url in _rows(count)))
    return time.monotonic() - began


def _rows(count):
    kinds = zip(range(count), cycle(discovery.KINDS))
    return [(f"firm{n}", kind, ADDRESSES[kind].format(f"firm{n}")) for n, kind in kinds]


def _put_up(count, sources, boards):
    """One board in eleven has a posting within the limits."""
    own_boards(boards, sources)
    boards.directory(*_rows(LISTED), folder="long")
    boards.directory(*_rows(count))
    about = list(islice(texts(), EACH))
    for number, (name, kind, _) in enumerate(_rows(count)):
        listed = [
            Job(10**6 + number * EACH + n, "Account Manager", about=about[n]) for n in range(EACH)
        ]
        listed[0].title = "Office Assistant" if number % ONE_IN else "Python Developer"
        if kind == "workday":
            boards.publish(kind, name, listed)
        else:
            boards.serve(LISTINGS[kind].format(name), partial(WRITERS[kind], name, listed))


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.directory")
    parser.add_argument("--boards", type=int, default=2000)
    parser.add_argument("--sources", type=int, default=200)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f} before the run")
    tune_the_collector()
    put_up = partial(_put_up, options.boards, options.sources)
    with TemporaryDirectory() as folder, far_boards(put_up) as boards:
        temporal = Temporal(Path(folder))
        try:
            for measure, count in ((looking, options.boards), (own_sweep, options.sources)):
                for figure in measure(temporal, boards, count) if count else ():
                    print(figure.line, flush=True)
        finally:
            temporal.kill()


if __name__ == "__main__":
    main()
