"""Whether each departure from a library's own behaviour pays."""

import gc
import statistics
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from temporalio.worker import Replayer
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner

import server.worker.hiring  # noqa: F401  What a worker has loaded is what a collection must walk.
from benchmarks.measures import BATCH, time_a_batch
from benchmarks.reading import two_page_cv
from benchmarks.rig import rig
from server.temporal import CONVERTER
from server.worker.workers import RUNNER
from shortlist.engine.store.sqlite import SqliteTx
from shortlist.engine.store.transaction import Tx
from tests.support import people, processes
from tests.support.desk import Desk
from tests.support.temporal import run
from workflows.hiring.applicant import ApplicantWorkflow

ROUNDS = 15
ONE_AT_A_TIME = """
from cli.main import main
from shortlist.engine.store import group_commit
group_commit._MOST_SECONDS_FOR_A_GROUP = group_commit._SECONDS_BETWEEN_GROUPS = 0
main()
"""
WITHOUT_PRIORITY = """
from cli.main import main
from shortlist.engine.store.database import Database
Database.do_first = Database.do
main()
"""


def milliseconds(work):
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def screen_one(desk):
    id = desk.apply(people.INVITE, settle=False)
    while desk.step(id):
        pass


def replays():
    """An invited applicant's history, replayed without the sandbox and in it, in turn."""
    with rig() as one:
        invited = one.site.at(one.site.apply(), "invited")
        handle = one.site.temporal.client.get_workflow_handle(invited["workflow_id"])
        history = run(handle.fetch_history())

    def replay(runner):
        options = {"workflow_runner": runner, "data_converter": CONVERTER, "build_id": "benchmark"}
        run(Replayer(workflows=[ApplicantWorkflow], **options).replay_workflow(history))

    each = [partial(replay, runner) for runner in (RUNNER, SandboxedWorkflowRunner())]
    return zip(*(list(map(milliseconds, each)) for _ in range(ROUNDS)), strict=True)


def bursts():
    """With group commit and without, in turn."""
    with rig() as grouped, rig(partial(processes.fresh, program=("-c", ONE_AT_A_TIME))) as single:

        def burst(one):
            taken = one.invite([people.cv(20)] * BATCH)
            one.wait_until_idle()
            return 1000 * taken / BATCH

        return zip(*((burst(grouped), burst(single)) for _ in range(5)), strict=True)


def report(what, with_it, without):
    with_it, without = statistics.median(with_it), statistics.median(without)
    print(f"{what}: {with_it:.1f} ms with it, {without:.1f} ms without, {with_it / without:.2f}")


def main():
    with TemporaryDirectory() as folder, closing(Desk(Path(folder))) as desk:
        own, plain, frozen, thawed = [], [], [], []
        for _ in range(ROUNDS):
            own.append(milliseconds(lambda: screen_one(desk)))
            with patch.object(SqliteTx, "get", Tx.get):
                plain.append(milliseconds(lambda: screen_one(desk)))
        for _ in range(ROUNDS):
            thawed.append(milliseconds(gc.collect))
            gc.freeze()
            frozen.append(milliseconds(gc.collect))
            gc.unfreeze()
    report("SqliteTx.get, for one applicant's activities", own, plain)
    report("gc.freeze, for one full collection", frozen, thawed)
    report("No sandbox, for one replay", *replays())
    report("Group commit, for each applicant of a burst", *bursts())
    launches = processes.fresh, partial(processes.fresh, program=("-c", WITHOUT_PRIORITY))
    first, in_turn = ([1000 * time_a_batch([two_page_cv()], one)[0]] for one in launches)
    report("do_first, for a batch", first, in_turn)


if __name__ == "__main__":
    main()
