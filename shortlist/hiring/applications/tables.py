"""The tables of applications and their CVs. `privacy/erasure.py` must account for every table."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKeyConstraint, Index, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from shortlist.engine.durations import Duration
from shortlist.engine.mail.tables import Mail
from shortlist.engine.outbox import Event
from shortlist.engine.store.columns import document, index_where, random_id, word
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import ScreeningStep, Stage
from shortlist.hiring.roles.questions import QuestionAnswer
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.roles.rules import Answer, RuleResult

HAS_FLAG_TO_SEE_TO = text(
    "(CAST(flags AS TEXT) LIKE '%booking%' OR CAST(flags AS TEXT) LIKE '%no_free_slot%'"
    " OR CAST(flags AS TEXT) LIKE '%erasure%')"
)


def of_application(**options: Any) -> Any:
    """The foreign key stops a late activity from writing about someone who has been erased."""
    return Field(foreign_key="thread.id", ondelete="CASCADE", index=True, **options)


# The engine's rows about an application get the same foreign key.
for shared in (Event, Mail):
    SQLModel.metadata.tables[str(shared.__tablename__)].append_constraint(
        ForeignKeyConstraint(["application_id"], ["thread.id"], ondelete="CASCADE")
    )


class ApplicationRow(SQLModel, table=True):
    """One application to one role."""

    __tablename__ = "thread"
    __table_args__ = (
        UniqueConstraint("role", "email_key"),
        Index("ix_thread_listing", "role", "applied_at", "id"),
        Index("ix_thread_queue", "stage", "due_at", "id"),
        Index("ix_thread_role_queue", "role", "stage", "due_at", "id"),
        # A search for part of a name reads all of this, and none of the much larger rows.
        Index("ix_thread_names", "applied_at", "name_key", "email_key", "role"),
        Index("ix_thread_board", "role", "stage", "round"),
        index_where("ix_thread_erase_at", text("erase_at IS NOT NULL"), "erase_at"),
        Index("ix_thread_route", "stage", "route", "role"),
        index_where(
            "ix_thread_problem", text("problem IS NOT NULL"), "stage", "step", "applied_at"
        ),
        index_where("ix_thread_to_see_to", HAS_FLAG_TO_SEE_TO, "applied_at"),
    )

    id: str = random_id()
    role: str = Field(foreign_key="role.slug")
    name: str
    name_key: str  # Folded, for search.
    email: str
    email_key: str = Field(index=True)  # In small letters.
    answers: dict[str, Answer] = document(dict[str, Answer])
    # The question that each answer was given to, since a rule can be reworded or dropped.
    asked: dict[str, str] = document(dict[str, str], default_factory=dict)
    # Apart from the rules' answers, so that nothing that judges or asks the model can reach them.
    question_answers: list[QuestionAnswer] = document(list[QuestionAnswer], default_factory=list)
    cv_id: str
    applied_at: datetime
    source: str | None = None  # What `?source=` said in the link that they followed.
    link_round: int = 1  # Raised to end the links that were mailed so far.

    stage: Stage = word(Stage, default=Stage.SCREENING)
    revision: int = 1
    states_read: int = 0  # By its workflow, which tells the later of two states by this.
    step: ScreeningStep | None = word(ScreeningStep, default=ScreeningStep.CHECK)
    flags: list[Flag] = document(list[Flag], default_factory=list)
    problem: str | None = None
    rules: list[RuleResult] = document(list[RuleResult], default_factory=list)
    earlier: list[str] = document(list[str], default_factory=list)  # What recall found.
    route: Route | None = word(Route, default=None)
    score_id: int | None = None
    rubric_version: int | None = None
    total: int | None = None

    # The provider's failures. Temporal's attempt number would count our own restarts too.
    scoring_failures: int = 0
    failures: int = 0
    retry_score_at: datetime | None = None
    # The rubric version whose previewed price bounds the scoring that is still to do.
    paid_by_version: int | None = None

    promised_at: datetime | None = None
    due_at: datetime | None = None  # The latest date that the applicant was given.
    delay_note_at: datetime | None = None
    expires_at: datetime | None = None
    answered_at: datetime | None = None
    undo_until: datetime | None = None
    invited_at: datetime | None = None
    remind_at: datetime | None = None
    reminded: bool = False
    lapse_at: datetime | None = None
    round: int = 1
    booking_id: str | None = None  # Of this round's interview.
    interview_reminder_at: datetime | None = None
    interview_ends_at: datetime | None = None
    outcome_by: datetime | None = None  # The promise, once this round's interview has ended.
    outcome_note_at: datetime | None = None
    offer_remind_at: datetime | None = None
    calendar_sequence: int = 0
    # Mail that may have gone after a backup was taken, and so waits for a person once restored.
    maybe_sent: list[MailKind] = document(list[MailKind], default_factory=list)

    # Set if they were told that it is erased this long after it ends, even if the role stays open.
    keep_for: Duration | None = document(Duration | None, default=None)
    erase_at: datetime | None = None
    held_by: str | None = None
    held_at: datetime | None = None
    hold_reason: str | None = None

    @property
    def workflow_id(self) -> str:
        return workflow_id(self.role, self.id)


def workflow_id(role: str, application_id: str) -> str:
    return f"applicant/{role}/{application_id}"


class Cv(SQLModel, table=True):
    id: str = random_id()
    application_id: str = of_application()
    filename: str
    digest: str = Field(index=True)
    read: bool = False
    lines: list[str] = document(list[str], default_factory=list)
    hidden: str = ""
    problem: str | None = None
    by_ocr: bool | None = None
    unread_pages: list[int] = document(list[int], default_factory=list)


class CvFile(SQLModel, table=True):
    """Apart from `cv`, so that nothing loads or rewrites megabytes by accident."""

    __tablename__ = "cv_file"

    id: str = Field(primary_key=True)
    application_id: str = of_application()
    data: bytes


class Attachment(SQLModel, table=True):
    """The bytes of a file. The answer, offer or mail that it goes with has its name and its id."""

    application_id: str = of_application(primary_key=True)
    id: str = Field(primary_key=True)
    data: bytes


class Submission(SQLModel, table=True):
    """Answers and a CV that are kept but not in force: a repeat, or what an amendment replaced."""

    id: int | None = Field(default=None, primary_key=True)
    application_id: str = of_application()
    is_repeat: bool
    name: str
    answers: dict[str, Answer] = document(dict[str, Answer])
    asked: dict[str, str] = document(dict[str, str], default_factory=dict)
    question_answers: list[QuestionAnswer] = document(list[QuestionAnswer], default_factory=list)
    cv_id: str
    at: datetime


class MailMention(SQLModel, table=True):
    """Whom a mail to a reviewer names, so that erasure can find it."""

    __tablename__ = "mail_mention"

    mail_id: str = Field(foreign_key="mail.id", ondelete="CASCADE", primary_key=True)
    application_id: str = of_application(primary_key=True)


# An import looks among the corrected addresses once for each of its rows.
Event.__table__.append_constraint(  # type: ignore[attr-defined]
    index_where("ix_event_corrections", text("kind = 'address_corrected'"), "kind")
)

# A role's page looks for those whom a change has sent to be screened again.
IS_A_ROLE_CHANGE = text("kind = 'role_changed'")
Event.__table__.append_constraint(  # type: ignore[attr-defined]
    index_where("ix_event_role_changes", IS_A_ROLE_CHANGE, "at")
)
