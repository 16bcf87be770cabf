"""Notices workflows and schedules that were terminated or lost, and has them started again."""

import asyncio
import logging

from sqlalchemy.exc import OperationalError
from sqlmodel import select
from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.service import RPCError

from activities.erasure import unless_gone
from cli.worker import schedules
from shortlist import logs
from shortlist.operations import retention, upkeep
from shortlist.store import events
from shortlist.store.database import Database
from shortlist.store.tables import Role
from workflows import names

log = logging.getLogger(__name__)


async def watch(database: Database, client: Client, installation: str) -> None:
    while True:
        try:
            await _restart_lost_runs(database, client, installation)
            await _restore_lost_schedules(database, client, installation)
            await database.do(retention.forget_old_unmatched_bookings)
            await database.do(upkeep.note_round)
        except (RPCError, OperationalError):
            log.warning("The watchdog could not finish its round.")
        await asyncio.sleep(database.settings.watch_every.span.total_seconds())


async def _restart_lost_runs(database: Database, client: Client, installation: str) -> None:
    expected = await database.ask(upkeep.expected_runs)
    # The relay is about to start these, and in a flood there are thousands.
    on_their_way = await database.ask(events.undelivered_subjects)
    expected = [owner for owner in expected if owner[1] not in on_their_way]
    query = f"TaskQueue = '{names.task_queue(installation)}' AND ExecutionStatus = 'Running'"
    # In small pages, since the memory that a large one takes is not given back.
    running = {run.id async for run in client.list_workflows(query, page_size=200)}
    for subject, subject_id, role in expected:
        workflow_id = names.id_of(installation, subject, subject_id, role)
        # Search lags behind, so a run that it does not list is asked for by name.
        if workflow_id in running or await _is_running(client, workflow_id):
            continue
        if await database.do(upkeep.restart, subject, subject_id):
            log.warning("Starting a lost workflow.", extra=logs.fields(workflow_id=workflow_id))


async def _is_running(client: Client, workflow_id: str) -> bool:
    with unless_gone():
        run = await client.get_workflow_handle(workflow_id).describe()
        return run.status is WorkflowExecutionStatus.RUNNING
    return False


async def _restore_lost_schedules(database: Database, client: Client, installation: str) -> None:
    for role in await database.ask(lambda tx: tx.exec(select(Role)).all()):
        with unless_gone():
            await client.get_schedule_handle(names.schedule_id(installation, role.slug)).describe()
            continue
        await schedules.set_digest_times(client, installation, role.file)
