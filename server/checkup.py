"""`doctor`'s checks of Temporal. A server can answer every question and still do no work."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from temporalio.client import Client, WorkflowFailureError
from temporalio.service import RPCError
from temporalio.worker import Worker

from activities.engine.checkup import answer_checkup
from activities.engine.erasure import delete_run
from server import temporal
from shortlist.engine.errors import Refused
from shortlist.engine.settings import Settings
from shortlist.engine.store.columns import new_id
from shortlist.engine.text import counted
from workflows.engine.checkup import CheckupWorkflow
from workflows.engine.names import task_queue

PATIENCE = 20  # Seconds.


async def try_temporal(settings: Settings) -> str:
    """With a worker in this process, so that only Temporal can be at fault."""
    client, queue = await _connect(settings), "shortlist-checkup"
    where = f"the namespace “{client.namespace}” at {client.service_client.config.target_host}"
    async with Worker(
        client,
        task_queue=queue,
        build_id=queue,  # Left to itself, the SDK spends a second on making one.
        workflows=[CheckupWorkflow],
        activities=[answer_checkup],
        max_cached_workflows=0,
    ):
        has_completed = await _completes(client, queue)
    if not has_completed:
        raise Refused(
            f"A trial workflow did not complete in {where}. Check Temporal's disk and its log, "
            "which for the embedded one is temporal.log in the data folder."
        )
    return f"A trial workflow completed in {where}."


async def try_workers(settings: Settings, installation: str) -> str:
    polling = await temporal.workers_polling(settings, installation)
    if polling is None:
        raise Refused("No worker can be seen without Temporal. Mend that first.")
    if not polling:
        raise Refused("None is polling. Run `shortlist serve` or `shortlist worker`.")
    if not await _completes(await _connect(settings), task_queue(installation)):
        raise Refused(
            f"None completed a trial workflow in {PATIENCE} seconds. If Temporal is well, the "
            "worker has stopped, is far behind, or was not restarted after an upgrade."
        )
    return f"{counted(polling, 'worker')} polling, and a trial workflow completed."


async def _connect(settings: Settings) -> Client:
    try:
        return await temporal.connect_and_try(settings)
    except ConnectionError as error:
        raise Refused(str(error)) from None


async def _completes(client: Client, queue: str) -> bool:
    id, limit = f"checkup/{new_id()}", timedelta(seconds=PATIENCE)
    try:
        async with asyncio.timeout(PATIENCE):
            await client.execute_workflow(
                CheckupWorkflow.run, id=id, task_queue=queue, execution_timeout=limit
            )
    except (RPCError, TimeoutError, WorkflowFailureError):
        return False
    # Or a monitor that runs `doctor` each minute would fill the disk with histories.
    with suppress(RPCError):
        await delete_run(client, id)
    return True
