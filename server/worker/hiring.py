"""Wires the screen's real parts into Temporal's workers."""

import asyncio
from contextlib import AsyncExitStack

from temporalio.client import Client

from activities.engine.backup import BackupActivities
from activities.engine.conversation import AskActivities
from activities.engine.erasure import unless_gone
from activities.engine.mailbox import MailboxActivities
from activities.engine.outage import OutageActivities
from activities.hiring.application import ApplicationActivities
from activities.hiring.calendar import CalendarActivities
from activities.hiring.draft_job import DraftJobActivities
from activities.hiring.erasure import HiringErasureActivities
from activities.hiring.exam import ExamActivities
from activities.hiring.inbox import InboxActivities
from activities.hiring.mail import MailActivities
from activities.hiring.roles import RoleActivities
from activities.hiring.screening import ScreeningActivities
from server.worker.feed import keep_feeding
from server.worker.notifier import keep_telling
from server.worker.reloading import with_current_settings
from server.worker.workers import ActivitiesByQueue, activities_of, run_workers
from shortlist.cv.reader import MAX_CHILDREN, Reader
from shortlist.engine import installation
from shortlist.engine.inbox import polling
from shortlist.engine.model.providers import open_model
from shortlist.engine.store.database import Database, Tx
from shortlist.hiring.admin.news import news
from shortlist.hiring.admin.recovery import HiringWork
from shortlist.hiring.admin.subjects import SUBJECTS
from shortlist.hiring.asking.assistant import ASSISTANT
from shortlist.hiring.feed.publishing import delete_those_of_the_erased
from shortlist.hiring.mailbox import processing
from shortlist.hiring.privacy.purge import delete_expired
from workflows.engine.backup import BackupWorkflow
from workflows.engine.conversation import ConversationWorkflow
from workflows.engine.erasure import ErasureWorkflow
from workflows.engine.mailbox import MailboxWorkflow
from workflows.engine.names import TaskQueue
from workflows.engine.notice import NoticeWorkflow
from workflows.engine.outage import OutageWorkflow
from workflows.hiring.applicant import ApplicantWorkflow
from workflows.hiring.arrivals import ArrivalsWorkflow
from workflows.hiring.calendar import CalendarWorkflow
from workflows.hiring.digest import DigestWorkflow
from workflows.hiring.draft_job import DraftJobWorkflow
from workflows.hiring.exam import ExamWorkflow
from workflows.hiring.retention import RetentionWorkflow

EVERY_WORKFLOW = [
    BackupWorkflow,
    ApplicantWorkflow,
    DigestWorkflow,
    RetentionWorkflow,
    NoticeWorkflow,
    ErasureWorkflow,
    ConversationWorkflow,
    OutageWorkflow,
    DraftJobWorkflow,
    MailboxWorkflow,
    ArrivalsWorkflow,
    CalendarWorkflow,
    ExamWorkflow,
]


async def work(database: Database, client: Client) -> None:
    """Runs until it is cancelled, and then lets any mail that is leaving finish."""
    await with_current_settings(database, lambda: _work(database, client))


async def _work(database: Database, client: Client) -> None:
    settings = database.settings
    async with AsyncExitStack() as stack:
        reader = stack.enter_context(Reader(ocr=True))
        model = await stack.enter_async_context(open_model(settings))
        screening = ScreeningActivities(database, reader, model)
        exam = ExamActivities(database, model, screening.calls)
        drafting = DraftJobActivities(database, model, reader)
        calendars, inbox = CalendarActivities(database), InboxActivities(database, reader)
        mailbox = MailboxActivities(database, processing.taking_with(reader.read))
        short = activities_of(
            BackupActivities(database),
            ApplicationActivities(database),
            RoleActivities(database),
            HiringErasureActivities(database),
            OutageActivities(database, HiringWork()),
        )
        queues: ActivitiesByQueue = {
            TaskQueue.MAIN: (16, short),
            TaskQueue.CV: (2 * MAX_CHILDREN, [screening.check_application, inbox.read_arrivals]),
            # Each of these lasts for hours, nearly all of them asleep.
            TaskQueue.POLL: (10_000, [calendars.read_calendar, mailbox.read_mailbox]),
            # Twice the calls at once, so that the next step is at hand when a call ends.
            TaskQueue.MODEL: (
                2 * settings.model_concurrency,
                [screening.score_cv, exam.put_exam_cv],
            ),
            TaskQueue.MAIL: (settings.smtp_concurrency, activities_of(MailActivities(database))),
            TaskQueue.ASK: (8, activities_of(drafting, AskActivities(database, model, ASSISTANT))),
        }
        await _connect_mailbox(database, client)
        stack.callback(asyncio.create_task(keep_telling(database, news)).cancel)
        stack.callback(asyncio.create_task(keep_feeding(database)).cancel)
        await run_workers(database, client, EVERY_WORKFLOW, queues, SUBJECTS, _tidy_up)


def _tidy_up(tx: Tx) -> None:
    delete_expired(tx)
    delete_those_of_the_erased(tx)


async def _connect_mailbox(database: Database, client: Client) -> None:
    """A Schedule of that name would be left from an upgrade, and start runs that nothing takes."""
    if await database.do(polling.sign_on):
        name = (await database.ask(installation.row)).name
        with unless_gone():
            await client.get_schedule_handle(polling.run_of(name).workflow_id).delete()
