"""Erasure's steps outside the database's rows: Temporal's histories, and SQLite's journal."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from temporalio import activity
from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import DeleteWorkflowExecutionRequest
from temporalio.client import Client
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError, RPCStatusCode

from activities.engine.base import Activities, minutes, slow, try_again
from shortlist.engine import erasures
from shortlist.engine.store.database import Database, Tx

_IDS_A_QUERY = 50


class ErasureActivities(Activities):
    def __init__(self, database: Database, sign_off: Callable[[Tx, str], bool]) -> None:
        """`sign_off` checks that the side's own tables hold nothing of those who were erased."""
        super().__init__(database)
        self._sign_off = sign_off

    def _rebuild_indexes(self) -> bool:
        """For a side with an index that keeps what was deleted. False if it must wait its turn."""
        return True

    @activity.defn
    @slow(minutes(30))
    async def empty_journal(self, _: str) -> None:
        if not await asyncio.to_thread(self._rebuild_indexes):
            raise try_again("Another erasure is rebuilding the search index.")
        if not await asyncio.to_thread(self._database.empty_journal):
            raise try_again("A reader is still using the journal.")

    @activity.defn
    @slow(minutes(30))
    async def delete_histories(self, erasure_id: str) -> int:
        """Asks for the deletion of every run that can be found. Returns how many were."""
        client = activity.client()
        runs = await _runs(client, await self._database.ask(erasures.workflow_ids, erasure_id))
        # Counted first: a crash in between must not leave the receipt short.
        await self._do(erasures.count_runs, erasure_id, len(runs))
        for workflow_id, run_id in sorted(runs):
            await delete_run(client, workflow_id, run_id)
        return len(runs)

    @activity.defn
    @slow(minutes(5))
    async def sign_receipt(self, erasure_id: str) -> None:
        if not await self._do(self._sign_off, erasure_id):
            raise ApplicationError("The database still holds rows of theirs.", type="NotErased")


@contextmanager
def unless_gone() -> Iterator[None]:
    try:
        yield
    except RPCError as error:
        if error.status is not RPCStatusCode.NOT_FOUND:
            raise


async def delete_run(client: Client, workflow_id: str, run_id: str = "") -> None:
    run = WorkflowExecution(workflow_id=workflow_id, run_id=run_id)
    request = DeleteWorkflowExecutionRequest(namespace=client.namespace, workflow_execution=run)
    with unless_gone():
        await client.workflow_service.delete_workflow_execution(request)


async def _runs(client: Client, workflow_ids: list[str]) -> set[tuple[str, str]]:
    """Search finds earlier runs but lags, so each id's latest run is also asked for by name."""
    runs = set()
    for at in range(0, len(workflow_ids), _IDS_A_QUERY):
        listed = ", ".join(f"'{one}'" for one in workflow_ids[at : at + _IDS_A_QUERY])
        runs |= {(r.id, r.run_id) async for r in client.list_workflows(f"WorkflowId IN ({listed})")}
    for workflow_id in workflow_ids:
        with unless_gone():
            runs.add(
                (workflow_id, (await client.get_workflow_handle(workflow_id).describe()).run_id)
            )
    return runs
