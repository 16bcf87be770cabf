"""Wires the job search's real parts into Temporal's workers."""

from collections.abc import Callable
from contextlib import AsyncExitStack

from temporalio.client import Client

from activities.engine.conversation import Conversing
from activities.engine.erasure import Sweeping
from activities.engine.mail import Sending
from activities.engine.outage import Tending
from activities.seeking.fetching import Fetching
from activities.seeking.pursuit import Pursuing
from activities.seeking.scoring import Scoring
from activities.seeking.sweep import Sweeps
from cli.worker.lanes import Lanes, activities_of, run_lanes
from shortlist.cv.reader import Reader
from shortlist.engine.model.providers import open_model
from shortlist.engine.store.database import Database
from shortlist.seeking import privacy
from shortlist.seeking.asking.turns import CONVERSATIONS
from shortlist.seeking.operating import SUBJECTS, SearchWork
from shortlist.seeking.search import sweeps
from shortlist.seeking.search.digest import SearchPost
from shortlist.seeking.web.fetcher import Fetcher
from workflows.engine.conversation import ConversationWorkflow
from workflows.engine.erasure import ErasureWorkflow
from workflows.engine.names import Lane
from workflows.engine.notice import NoticeWorkflow
from workflows.engine.outage import OutageWorkflow
from workflows.seeking.pursuit import PursuitWorkflow
from workflows.seeking.search import SOURCES_AT_ONCE, SearchWorkflow

EVERY_WORKFLOW = [
    *(SearchWorkflow, PursuitWorkflow, ConversationWorkflow),
    *(NoticeWorkflow, ErasureWorkflow, OutageWorkflow),
]


async def work(
    database: Database, client: Client, open_fetcher: Callable[[], Fetcher] = Fetcher
) -> None:
    """Runs until it is cancelled."""
    settings = database.settings
    async with AsyncExitStack() as stack:
        fetcher = await stack.enter_async_context(open_fetcher())
        model = await stack.enter_async_context(open_model(settings))
        erasing, tending = Sweeping(database, privacy.sign_off), Tending(database, SearchWork())
        pursuing = Pursuing(database, fetcher, model, stack.enter_context(Reader()))
        short = [pursuing.load_pursuit, pursuing.expire_approval, pursuing.remind_to_follow_up]
        web = [Fetching(database, fetcher).fetch_source, pursuing.fetch_posting]
        paid = [Scoring(database, model).score_posting, pursuing.make_documents]
        leaving = [Sending(database, SearchPost()).send_notice, pursuing.submit_application]
        lanes: Lanes = {
            Lane.MAIN: (8, [*activities_of(Sweeps(database), erasing, tending), *short]),
            Lane.WEB: (SOURCES_AT_ONCE, web),
            Lane.MODEL: (settings.model_concurrency, paid),
            Lane.MAIL: (settings.smtp_concurrency, leaving),
            Lane.ASK: (2, activities_of(Conversing(database, model, CONVERSATIONS))),
        }
        await run_lanes(database, client, EVERY_WORKFLOW, lanes, SUBJECTS, sweeps.tidy_up)
