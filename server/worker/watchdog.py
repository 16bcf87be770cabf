"""Notices workflows and schedules that were terminated or lost, and has them started again."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy.exc import OperationalError
from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.service import RPCError

from activities.engine.erasure import unless_gone
from server import embedded, temporal
from server.worker import schedules
from server.worker.relay import Relay
from shortlist.backup_folder import expire_those_before_upgrades
from shortlist.engine import backup_plan, logs, outbox
from shortlist.engine.installation import note_round
from shortlist.engine.settings import Settings
from shortlist.engine.store.database import Database, Tx
from shortlist.engine.subjects import SubjectKind
from workflows.engine import names

log = logging.getLogger(__name__)


async def watch(
    database: Database,
    client: Client,
    installation: str,
    subjects: Sequence[SubjectKind],
    relay: Relay,
    tidy_up: Callable[[Tx], None],
) -> None:
    settings = database.settings
    set_up = None  # The embedded server whose namespace is known to be set up.
    backups_have_changed = None  # Not known until the database has been asked.
    while True:
        try:
            # One that has started again may be on a new file, with nothing in it.
            if (server := embedded.running(settings)) not in (None, set_up):
                await temporal.connect_when_up(settings)
                await temporal.keep_histories(client)
            if await relay.set_up_search():
                set_up = server
            for kind in subjects:
                await _restart_lost_runs(database, client, installation, kind)
                await _restore_lost_schedules(database, client, installation, kind)
            if backups_have_changed is None:
                backups_have_changed = await database.do(backup_plan.sign_on)
            if backups_have_changed or await _has_lost_backups(client, installation, settings):
                await schedules.keep_backups(client, installation, settings)
                backups_have_changed = False
            await asyncio.to_thread(expire_those_before_upgrades, settings, database.clock())
            await database.do(tidy_up)
            await database.do(note_round)
        except (RPCError, OperationalError):
            log.warning("The watchdog could not finish its round.")
        await _until_next_round(settings, set_up)


async def _until_next_round(settings: Settings, set_up: embedded.Server | None) -> None:
    """It comes early when the embedded server has started again."""
    with suppress(TimeoutError):
        async with asyncio.timeout(settings.watch_every.span.total_seconds()):
            await asyncio.sleep(1)
            while embedded.running(settings) in (None, set_up):
                await asyncio.sleep(1)


async def _restart_lost_runs(
    database: Database, client: Client, installation: str, kind: SubjectKind
) -> None:
    def expected_runs(tx: Tx) -> dict[str, str]:
        # The relay is about to start these, and in a flood there are thousands.
        on_their_way = outbox.undelivered_subjects(tx)
        runs = kind.runs(tx, installation).items()
        return {run.workflow_id: id for id, run in runs if id not in on_their_way}

    if not (expected := await database.ask(expected_runs)):
        return
    query = (
        f"TaskQueue = '{names.task_queue(installation)}' AND WorkflowType = '{kind.workflow}' "
        "AND ExecutionStatus = 'Running'"
    )
    # In small pages, since the memory that a large one takes is not given back.
    async for running in client.list_workflows(query, page_size=200):
        expected.pop(running.id, None)
    for workflow_id, id in expected.items():
        # Search lags behind, so a run that it does not list is asked for by name.
        if not await _is_running(client, workflow_id) and await database.do(kind.restart, id):
            log.warning("Starting a lost workflow.", extra=logs.fields(workflow_id=workflow_id))


async def _is_running(client: Client, workflow_id: str) -> bool:
    with unless_gone():
        run = await client.get_workflow_handle(workflow_id).describe()
        return run.status is WorkflowExecutionStatus.RUNNING
    return False


async def _restore_lost_schedules(
    database: Database, client: Client, installation: str, kind: SubjectKind
) -> None:
    for daily_schedule in (await database.ask(kind.daily_schedules, installation)).values():
        if not await _has_schedule(client, daily_schedule.run.workflow_id):
            await schedules.keep(client, installation, daily_schedule)


async def _has_lost_backups(client: Client, installation: str, settings: Settings) -> bool:
    schedule_id = backup_plan.run_of(installation).workflow_id
    return settings.backup_dir is not None and not await _has_schedule(client, schedule_id)


async def _has_schedule(client: Client, schedule_id: str) -> bool:
    with unless_gone():
        await client.get_schedule_handle(schedule_id).describe()
        return True
    return False
