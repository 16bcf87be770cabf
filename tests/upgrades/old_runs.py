"""Leaves runs open in Temporal as an earlier release would: with histories that do not replay."""

import asyncio
from collections.abc import Sequence

from temporalio import workflow
from temporalio.common import RawValue
from temporalio.worker import Worker

from shortlist.engine import installation
from tests.support.temporal import run
from tests.support.waiting import until
from workflows.engine.names import task_queue


@workflow.defn(dynamic=True, sandboxed=False)
class AnyOldWorkflow:
    @workflow.run
    async def run(self, _: Sequence[RawValue]) -> None:
        await workflow.sleep(86_400)


def start_old_runs(database, temporal, subjects):
    """One for each row that needs a run. Returns each one's run id, by its workflow id."""
    with database.read() as tx:
        name = installation.row(tx).name
        wanted = [(kind, one) for kind in subjects for one in kind.runs(tx, name).values()]
    client, queue = temporal.client, task_queue(name)

    async def start(kind, one):
        handle = await client.start_workflow(
            kind.workflow, one.argument, id=one.workflow_id, task_queue=queue
        )
        async for event in handle.fetch_history_events(wait_new_event=True):
            if event.HasField("timer_started_event_attributes"):
                break
        return handle.id, handle.result_run_id

    async def start_all():
        options = {"workflows": [AnyOldWorkflow], "max_cached_workflows": 0, "build_id": "old"}
        async with Worker(client, task_queue=queue, **options):
            return dict(await asyncio.gather(*(start(*pair) for pair in wanted)))

    started = run(start_all())
    until(lambda: run(client.count_workflows(f"TaskQueue = '{queue}'")).count == len(started))
    return started


def wait_until_replaced(temporal, old_runs):
    for id, run_id in old_runs.items():
        until(lambda: temporal.describe(id).run_id != run_id, what=lambda: id)  # noqa: B023
