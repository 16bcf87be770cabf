"""Everything in the screen that has a workflow: its name, its id, its start, and when it runs."""

from sqlalchemy import true
from sqlmodel import col, select

from shortlist.engine import backup_plan, erasures, outages
from shortlist.engine.inbox import polling
from shortlist.engine.mail import notices
from shortlist.engine.model import exams
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import DailySchedule, Run, SubjectKind
from shortlist.hiring.applications import state
from shortlist.hiring.applications.events import Subject
from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.applications.tables import ApplicationRow, workflow_id
from shortlist.hiring.asking.tables import Conversation
from shortlist.hiring.calendars import busy_cache
from shortlist.hiring.intake import arrivals
from shortlist.hiring.role_drafts.tables import DraftJob
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.tables import Role


def schedule_id(installation: str, slug: str) -> str:
    return f"digest/{slug}/{installation}"


def digest_times(installation: str, role: RoleFile) -> DailySchedule:
    run = Run(schedule_id(installation, role.slug), role.slug)
    return DailySchedule("digest", run, role.timing.review_times, role.timezone)


def _applicant_run(installation: str, id: str, role: str, stage: Stage) -> Run:
    return Run(workflow_id(role, id), state.Start(id, stage), {"Role": role, "Stage": stage.value})


def _digests(tx: Tx, installation: str) -> dict[str, DailySchedule]:
    return {role.slug: digest_times(installation, role.file) for role in tx.exec(select(Role))}


_TO_ERASE = select(ApplicationRow.id).where(
    ApplicationRow.role == Role.slug, col(ApplicationRow.held_at).is_(None)
)

SUBJECTS = (
    backup_plan.SUBJECT,
    SubjectKind(
        Subject.APPLICATION,
        "applicant",
        ApplicationRow.id,
        state.NEEDS_A_RUN,
        _applicant_run,
        columns=(ApplicationRow.role, ApplicationRow.stage),
        is_application=True,
    ),
    SubjectKind(
        Subject.ROLE,
        "retention",
        Role.slug,
        col(Role.closed_at).is_not(None) & _TO_ERASE.exists(),
        lambda installation, slug: Run(f"retention/{slug}/{installation}", slug),
        daily_schedules=_digests,
    ),
    SubjectKind(Subject.CONVERSATION, "conversation", Conversation.id, true()),
    SubjectKind(Subject.DRAFT_JOB, "errand", DraftJob.id, col(DraftJob.kept_until).is_not(None)),
    notices.SUBJECT,
    erasures.SUBJECT,
    outages.SUBJECT,
    exams.SUBJECT,
    arrivals.SUBJECT,
    polling.SUBJECT,
    busy_cache.SUBJECT,
)
