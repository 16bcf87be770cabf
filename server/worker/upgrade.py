"""Ends the runs that an earlier version of the workflows began, which this one cannot replay.

Their rows hold all that they knew, so the watchdog's first round starts them again.
"""

import asyncio
import logging

from temporalio.client import Client
from temporalio.service import RPCError

from activities.engine.erasure import unless_gone
from shortlist.engine import installation
from shortlist.engine.store.database import Database, Tx
from workflows.engine.names import task_queue

log = logging.getLogger(__name__)

# Raise this when a change to a workflow cannot replay the runs that are in flight.
WORKFLOW_VERSION = 2


async def end_outdated_runs(database: Database, client: Client) -> None:
    """Call it before any worker polls, or that would be handed their tasks."""
    row = await database.ask(installation.row)
    while row.workflow_version != WORKFLOW_VERSION:
        try:
            ended = await _end_every_run(client, task_queue(row.name))
        except RPCError:
            log.warning("Temporal did not answer, so the upgrade of its runs waits.")
            await asyncio.sleep(1)
            continue
        if ended:
            log.warning("Ended %d runs for an upgrade. They start again from their rows.", ended)
        row = await database.do(_note_upgrade)


async def _end_every_run(client: Client, queue: str) -> int:
    query, ended = f"TaskQueue = '{queue}' AND ExecutionStatus = 'Running'", 0
    async for run in client.list_workflows(query, page_size=200):
        with unless_gone():
            handle = client.get_workflow_handle(run.id, run_id=run.run_id)
            await handle.terminate(reason="An upgrade starts it again from its row.")
            ended += 1
    return ended


def _note_upgrade(tx: Tx) -> installation.Installation:
    row = installation.row(tx)
    row.workflow_version = WORKFLOW_VERSION
    return row
