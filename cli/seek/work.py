"""Wires the job search's real parts into Temporal's workers."""

from collections.abc import Callable
from contextlib import AsyncExitStack

from temporalio.client import Client

from activities.engine.erasure import Sweeping
from activities.engine.mail import Sending
from activities.engine.outage import Tending
from activities.seeking.fetching import Fetching
from activities.seeking.scoring import Scoring
from activities.seeking.sweep import Sweeps
from cli.worker.lanes import Lanes, activities_of, run_lanes
from shortlist.engine.model import claude
from shortlist.engine.store.database import Database
from shortlist.seeking.search import privacy, sweeps
from shortlist.seeking.search.digest import SearchPost
from shortlist.seeking.search.operating import SUBJECTS, SearchWork
from shortlist.seeking.web.fetcher import Fetcher
from workflows.engine.erasure import ErasureWorkflow
from workflows.engine.names import Lane
from workflows.engine.notice import NoticeWorkflow
from workflows.engine.outage import OutageWorkflow
from workflows.seeking.search import SOURCES_AT_ONCE, SearchWorkflow

EVERY_WORKFLOW = [SearchWorkflow, NoticeWorkflow, ErasureWorkflow, OutageWorkflow]


async def work(
    database: Database, client: Client, open_fetcher: Callable[[], Fetcher] = Fetcher
) -> None:
    """Runs until it is cancelled."""
    settings = database.settings
    async with AsyncExitStack() as stack:
        fetcher = await stack.enter_async_context(open_fetcher())
        if model := claude.client(settings):
            await stack.enter_async_context(model)
        erasing, tending = Sweeping(database, privacy.sign_off), Tending(database, SearchWork())
        lanes: Lanes = {
            Lane.MAIN: (8, activities_of(Sweeps(database), erasing, tending)),
            Lane.WEB: (SOURCES_AT_ONCE, activities_of(Fetching(database, fetcher))),
            Lane.MODEL: (settings.model_concurrency, activities_of(Scoring(database, model))),
            Lane.MAIL: (settings.smtp_concurrency, activities_of(Sending(database, SearchPost()))),
        }
        await run_lanes(database, client, EVERY_WORKFLOW, lanes, SUBJECTS, sweeps.tidy_up)
