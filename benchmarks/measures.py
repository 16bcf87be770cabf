"""One function for each measurement. Each yields its figures as it gets them."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import bare
from benchmarks.commands import commands, serve, sheet, start
from benchmarks.copies import copy_application
from benchmarks.cpu import Cpu
from benchmarks.figure import Figure
from benchmarks.rig import PATIENCE, Rig, page_times, rig
from server.temporal import CONVERTER
from shortlist.hiring.review.interventions import add_note
from shortlist.hiring.role_changes import ending
from tests.support import people, processes
from tests.support.desk import Desk
from tests.support.site import is_settled
from tests.support.temporal import run
from tests.support.waiting import until

BATCH = 150
CROWD = 10_000
_HOLLOW = partial(processes.fresh, program=("-m", "benchmarks.hollow"))
# A word that matches no name has every name read, so the last two are the hard cases for a crowd.
_SEARCHES = (
    ("a name", "ada", "Ada Number"),
    ("a word in every CV", "python", "<mark>python</mark>"),
    ("a word in one note", "meetup", "<mark>meetup</mark>"),
)


def batch(pdfs: Sequence[bytes]) -> Iterator[Figure]:
    floor = BATCH * 2 / 8
    for what, launch in [
        (f"150 PDFs ({len(pdfs)} different) and a 2 s model, times the floor", processes.fresh),
        ("The same with no logic in the activities", _HOLLOW),
    ]:
        taken, busy = time_a_batch(pdfs, launch)
        detail = f"{taken:.1f} s against {floor} s; cores {busy:.0f}% busy"
        yield Figure(what, taken / floor, 1.06, detail)


def throughput(_: Sequence[bytes]) -> Iterator[Figure]:
    """Three rounds in turn: Shortlist, a bare workflow, and the limit. Each one's median counts."""
    with rig() as ours, rig(_HOLLOW) as hollow, ExitStack() as stack:
        temporal = ours.site.temporal
        worker = subprocess.Popen([sys.executable, "-m", "benchmarks.bare", temporal.address])
        stack.callback(worker.wait)
        stack.callback(worker.kill)
        steps = 5  # Fixed, so that the figure stays comparable when our own count changes.
        run(bare.runs_a_second(temporal.client, 4, steps))
        our_cpu, hollow_cpu = ours.cpu(), hollow.cpu()
        bare_cpu = Cpu(
            Temporal=psutil.Process(temporal.process.pid), worker=psutil.Process(worker.pid)
        )
        rates, floors, limits = [], [], []
        for _ in range(3):
            with our_cpu.spent_on(BATCH):
                rates.append(BATCH / ours.invite([people.cv(20)] * BATCH))
            ours.wait_until_idle()
            with bare_cpu.spent_on(BATCH):
                floors.append(run(bare.runs_a_second(temporal.client, BATCH, steps)))
            with hollow_cpu.spent_on(BATCH):
                limits.append(BATCH / hollow.invite([people.cv(20)] * BATCH))
            hollow.wait_until_quiet()
    floor = statistics.median(floors)
    for what, each, cpu in [
        ("Applicants a second, share of bare Temporal", rates, our_cpu),
        ("The same with no logic in the activities", limits, hollow_cpu),
    ]:
        rate = statistics.median(each)
        detail = f"{rate:.1f} against {floor:.1f} a second; CPU ms: {cpu} against {bare_cpu}"
        yield Figure(what, rate / floor, 0.65, detail, at_least=True)


def growth(_: Sequence[bytes]) -> Iterator[Figure]:
    with rig() as small, rig() as large:
        few, many = _fill_queue(small, BATCH), _fill_queue(large, 10 * BATCH)
        detail = f"{many * 1000:.0f} against {few * 1000:.0f} ms"
        yield Figure("1,500 against 150: time for each", many / few, 1.2, detail)
        yield _pages("1,500 against 150: the queue page", small, large, 1.2)
    with rig(_HOLLOW) as small, rig(_HOLLOW) as large:
        few = small.invite([people.cv(20)] * BATCH) / BATCH
        small.wait_until_quiet()
        many = large.invite([people.cv(20)] * 10 * BATCH) / (10 * BATCH)
        detail = f"{many * 1000:.0f} against {few * 1000:.0f} ms"
        yield Figure("Time for each, with no logic in the activities", many / few, 1.2, detail)


def crowd(_: Sequence[bytes]) -> Iterator[Figure]:
    """Each application is a copy of one that was screened for real, with a workflow of its own."""
    with rig() as small, rig() as large:
        for one, waiting in ((small, BATCH), (large, CROWD)):
            one.score_everyone(3)
            first = one.site.at(one.site.apply(), "review")["id"]
            with one.site.database.write() as tx:
                copy_application(tx, first, waiting - 1)
                add_note(tx, first, "We met at a meetup.", by=people.REVIEWER[0])
            until(partial(_have_started, one, waiting), PATIENCE, pause=5)
            one.wait_until_idle()
        yield _pages("10,000 against 150: the queue page", small, large, 1.5)
        for what, typed, shows in _SEARCHES:
            what, path = f"10,000 against 150: search for {what}", f"/app/search?q={typed}"
            yield _pages(what, small, large, 1.5, path, shows)
        api, worker, *readers = (p.memory_info().rss / 1e6 for p in large.processes())
        detail = f"resident: API {api:.0f}, worker {worker:.0f}, CV readers {sum(readers):.0f}"
        yield Figure("10,000 waiting: MB", api + worker + sum(readers), 400, detail)


def board(_: Sequence[bytes]) -> Iterator[Figure]:
    """A third each are copies of someone who waits, is invited, and has booked. No worker runs."""
    with rig() as small, rig() as large:
        for one, everyone in ((small, BATCH), (large, CROWD)):
            site = one.site
            invited, booked = (site.at(site.apply(), "invited")["id"] for _ in range(2))
            site.book(booked)
            one.score_everyone(3)
            firsts = site.at(site.apply(), "review")["id"], invited, site.at(booked, "booked")["id"]
            site.kill_worker()
            with site.database.write() as tx:
                for first in firsts:
                    copy_application(tx, first, everyone // 3)
        yield _pages("10,000 against 150: the board", small, large, 1.5, "/app/roles/developer")


def fill(_: Sequence[bytes]) -> Iterator[Figure]:
    """Everyone who waits is declined in one transaction. No worker runs."""

    def seconds(waiting: int) -> float:
        with TemporaryDirectory() as folder, closing(Desk(Path(folder))) as desk:
            desk.do(copy_application, desk.apply(), waiting - 1)
            seen = {one.id: one.revision for one in desk.ask(ending.owed_an_answer, "developer")}
            began = time.process_time()
            filled = desk.do(ending.fill, "developer", seen, by=desk.reviewer)
            assert len(filled.decided) == waiting
            return time.process_time() - began

    _, few, many = map(seconds, (10, 200, 2000))
    detail = f"{many / few:.1f} times that of 200"
    yield Figure("Filling a role of 2,000: processor seconds", many, 2.5, detail)


def size(_: Sequence[bytes]) -> Iterator[Figure]:
    with rig() as one:
        site = one.site
        invited = site.at(site.apply(), "invited")
        handle = site.temporal.client.get_workflow_handle(invited["workflow_id"])
        (state,) = run(CONVERTER.encode([run(handle.query("state"))]))
        site.book(invited["id"])
        site.at(invited["id"], "booked")
        info = site.temporal.describe(invited["workflow_id"]).raw_info
    yield Figure("Workflow state, bytes", state.ByteSize(), 2048)
    detail = f"{info.history_length} events"
    yield Figure(
        "History from application to booking, bytes", info.history_size_bytes, 16_384, detail
    )


def recovery(_: Sequence[bytes]) -> Iterator[Figure]:
    """The worst moment: just after the mail server took an invite, and before it answered."""
    with rig() as one:
        site, killed = one.site, []
        kill_at = len(site.mailbox.of(kind="invite")) + 10

        def kill(mail: object) -> None:
            if (
                not killed
                and mail.kind == "invite"
                and len(site.mailbox.of(kind="invite")) == kill_at
            ):
                site.kill_worker()
                killed.append(mail)

        site.mailbox.on_data = kill
        one.apply([people.cv(20)] * 30)
        until(lambda: killed, PATIENCE)
        began = time.monotonic()
        site.spawn_worker()
        until(
            lambda: all(a["stage"] == "invited" and is_settled(a) for a in site.everyone()),
            PATIENCE,
            pause=0.25,
        )
        taken = time.monotonic() - began
    yield Figure("Seconds from a restart until every invite settles", taken, 30)


def time_a_batch(
    pdfs: Sequence[bytes], launch: Callable[..., object] = processes.fresh
) -> tuple[float, float]:
    """The seconds that it took, and how busy the machine's cores were meanwhile, in percent."""
    with rig(launch) as one:
        one.score_everyone(4, seconds=2)
        psutil.cpu_percent()
        return one.invite(list(islice(cycle(pdfs), BATCH))), psutil.cpu_percent()


def _have_started(one: Rig, waiting: int) -> bool:
    query = "Stage = 'review' AND ExecutionStatus = 'Running'"
    return run(one.site.temporal.client.count_workflows(query)).count == waiting


def _fill_queue(one: Rig, applicants: int) -> float:
    """Seconds for each applicant, from the first request until all wait for a verdict."""
    one.score_everyone(3)
    calls, received, began = one.site.model.requests, one.site.mailbox.received, time.monotonic()
    expected = len(calls) + applicants, len(received) + applicants
    one.apply([people.cv(15)] * applicants)
    until(lambda: len(calls) >= expected[0] and len(received) >= expected[1], PATIENCE)
    until(
        lambda: "screening" not in one.site.api.get("/roles/developer").json()["stages"],
        PATIENCE,
        pause=0.2,
    )
    taken = time.monotonic() - began
    one.wait_until_idle()
    return taken / applicants


def _pages(
    what: str, small: Rig, large: Rig, target: float, path: str = "/app", shows: str = "Ada Number"
) -> Figure:
    few, many = page_times(path, shows, small, large)
    return Figure(what, many / few, target, f"{many:.1f} against {few:.1f} ms")


MEASURES = {
    each.__name__: each
    for each in (
        start,
        commands,
        serve,
        sheet,
        fill,
        batch,
        throughput,
        size,
        recovery,
        growth,
        crowd,
        board,
    )
}
