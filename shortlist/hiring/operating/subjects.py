"""Everything in the screen that has a workflow: its name, its id, its start, and when it runs."""

from sqlalchemy import true
from sqlmodel import col, select

from shortlist.engine import erasures, outages
from shortlist.engine.mail import notices
from shortlist.engine.store.database import Tx
from shortlist.engine.subjects import Run, SubjectKind, Timetable
from shortlist.hiring.asking.tables import Conversation
from shortlist.hiring.calendars import copies
from shortlist.hiring.draft_jobs.tables import DraftJob
from shortlist.hiring.intake import arrivals
from shortlist.hiring.mailbox import polling
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.threads import state
from shortlist.hiring.threads.events import Subject
from shortlist.hiring.threads.stages import Stage
from shortlist.hiring.threads.tables import Thread, workflow_id


def schedule_id(installation: str, slug: str) -> str:
    return f"digest/{slug}/{installation}"


def digest_times(installation: str, role: RoleFile) -> Timetable:
    run = Run(schedule_id(installation, role.slug), role.slug)
    return Timetable("digest", run, role.timing.review_times, role.timezone)


def _applicant_run(installation: str, id: str, role: str, stage: Stage) -> Run:
    return Run(workflow_id(role, id), state.Start(id, stage), {"Role": role, "Stage": stage.value})


def _digests(tx: Tx, installation: str) -> dict[str, Timetable]:
    return {role.slug: digest_times(installation, role.file) for role in tx.exec(select(Role))}


_TO_ERASE = select(Thread.id).where(Thread.role == Role.slug, col(Thread.held_at).is_(None))

SUBJECTS = (
    SubjectKind(
        Subject.THREAD,
        "applicant",
        Thread.id,
        state.NEEDS_A_RUN,
        _applicant_run,
        columns=(Thread.role, Thread.stage),
        is_application=True,
    ),
    SubjectKind(
        Subject.ROLE,
        "retention",
        Role.slug,
        col(Role.closed_at).is_not(None) & _TO_ERASE.exists(),
        lambda installation, slug: Run(f"retention/{slug}/{installation}", slug),
        timetables=_digests,
    ),
    SubjectKind(Subject.CONVERSATION, "conversation", Conversation.id, true()),
    SubjectKind(Subject.DRAFT_JOB, "errand", DraftJob.id, col(DraftJob.kept_until).is_not(None)),
    notices.SUBJECT,
    erasures.SUBJECT,
    outages.SUBJECT,
    arrivals.SUBJECT,
    polling.SUBJECT,
    copies.SUBJECT,
)
