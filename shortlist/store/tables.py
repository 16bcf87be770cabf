"""Every table. `operations/erasure.py` must account for each one."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from shortlist.booking.facts import BookingStatus, Source
from shortlist.mail.kinds import MailKind, MailStatus
from shortlist.scoring.request import CriterionScore, Level
from shortlist.screening.flags import Flag
from shortlist.screening.role_file import RoleFile
from shortlist.screening.rubric import Route, Rubric
from shortlist.screening.rules import Answer, RuleResult
from shortlist.screening.stages import Decision, Stage, Step
from shortlist.store import conversations  # noqa: F401 (its tables are part of the schema)
from shortlist.store.columns import document, index_where, new_id, of_thread, random_id, word

HAS_FLAG_TO_SEE_TO = text(
    "(CAST(flags AS TEXT) LIKE '%booking%' OR CAST(flags AS TEXT) LIKE '%no_free_slot%'"
    " OR CAST(flags AS TEXT) LIKE '%erasure%')"
)


class Installation(SQLModel, table=True):
    """One row, about this installation as a whole."""

    id: int = Field(default=1, primary_key=True)
    # Random. It names the task queues, so that two installations can share a Temporal namespace.
    name: str
    # A worker says how it is set up, since other processes may lack its keys.
    scorer: str | None = None
    sends_mail: bool | None = None
    worker_seen_at: datetime | None = None
    # A hash of the secret key, so that a host with another key is noticed.
    key_check: str | None = None


class Reviewer(SQLModel, table=True):
    id: str = random_id()
    name: str
    email: str = Field(unique=True)
    token_hash: str = Field(unique=True)
    # Each is signed into cookies or sign-in links, so replacing it ends all those in use.
    session_nonce: str = Field(default_factory=new_id)
    sign_in_nonce: str = Field(default_factory=new_id)
    added_at: datetime
    removed_at: datetime | None = None


class Role(SQLModel, table=True):
    slug: str = Field(primary_key=True)
    file: RoleFile = document(RoleFile)
    rubric_version: int = 1
    created_at: datetime
    closed_at: datetime | None = None
    filled_at: datetime | None = None
    warned_of: datetime | None = None  # The erasure date of which reviewers were warned.
    erased_count: int = 0
    erased_cost_usd: float = 0
    asking_cost_usd: float = 0


class RubricVersion(SQLModel, table=True):
    __tablename__ = "rubric_version"

    role: str = Field(foreign_key="role.slug", primary_key=True)
    version: int = Field(primary_key=True)
    rubric: Rubric = document(Rubric)
    at: datetime
    by: str
    rescore_count: int = 0
    max_cost_usd: float = 0
    erased_cost_usd: float = 0  # What its re-score cost for people who have since been erased.


class Thread(SQLModel, table=True):
    """One application to one role."""

    __table_args__ = (
        UniqueConstraint("role", "email_key"),
        Index("ix_thread_listing", "role", "applied_at", "id"),
        Index("ix_thread_queue", "stage", "due_at", "id"),
        Index("ix_thread_role_queue", "role", "stage", "due_at", "id"),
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
    cv_id: str
    applied_at: datetime
    link_round: int = 1  # Raised to end the links that were mailed so far.

    stage: Stage = word(Stage, default=Stage.SCREENING)
    revision: int = 1
    step: Step | None = word(Step, default=Step.CHECK)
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
    booking_id: str | None = None
    calendar_sequence: int = 0
    # Mail that may have gone after a backup was taken, and so waits for a person once restored.
    maybe_sent: list[MailKind] = document(list[MailKind], default_factory=list)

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
    application_id: str = of_thread()
    filename: str
    digest: str
    read: bool = False
    lines: list[str] = document(list[str], default_factory=list)
    hidden: str = ""
    problem: str | None = None


class CvFile(SQLModel, table=True):
    """Apart from `cv`, so that nothing loads or rewrites megabytes by accident."""

    __tablename__ = "cv_file"

    id: str = Field(primary_key=True)
    application_id: str = of_thread()
    data: bytes


class Submission(SQLModel, table=True):
    """Answers and a CV that are kept but not in force: a repeat, or what an amendment replaced."""

    id: int | None = Field(default=None, primary_key=True)
    application_id: str = of_thread()
    is_repeat: bool
    name: str
    answers: dict[str, Answer] = document(dict[str, Answer])
    cv_id: str
    at: datetime


class Recall(SQLModel, table=True):
    """Finds a person's other applications, and through them their outcomes and overrides."""

    application_id: str = Field(foreign_key="thread.id", ondelete="CASCADE", primary_key=True)
    address_key: str = Field(index=True)
    cv_key: str = Field(index=True)


class ScoringCall(SQLModel, table=True):
    """One request to a scorer. Written before it leaves, so that its cost is never missed."""

    __tablename__ = "scoring_call"

    id: str = random_id()
    application_id: str = of_thread()
    role: str = Field(index=True)
    cv_id: str
    scorer: str
    paid_by_version: int | None = None
    at: datetime
    finished: bool = False
    unaccounted_usd: float = 0  # The most that it can have cost, until the service says.
    cost_usd: float = 0
    tokens_in: int = 0
    tokens_out: int = 0
    cut_off: bool = False
    levels: dict[str, Level] = document(dict[str, Level], default_factory=dict)  # By fingerprint.


class Score(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    application_id: str = of_thread()
    cv_id: str
    rubric_version: int
    scorer: str
    criteria: list[CriterionScore] = document(list[CriterionScore])
    total: int
    out_of: int
    route: Route = word(Route)
    at: datetime


class Verdict(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    application_id: str = of_thread()
    decision: Decision = word(Decision)
    reviewer_id: str = Field(foreign_key="reviewer.id")
    by: str
    at: datetime
    note: str = ""
    total: int | None = None  # The reviewer's override.
    role_filled: bool = False  # A decline that filling the role gave, or an invite that it undid.
    # What the reviewer was looking at.
    stage_before: Stage = word(Stage)
    route: Route | None = word(Route, default=None)
    rubric_version: int | None = None
    scored_total: int | None = None
    mail_id: str | None = None
    undone_by: str | None = None
    undone_at: datetime | None = None


class Mail(SQLModel, table=True):
    """The mail ledger."""

    __table_args__ = (Index("ix_mail_status", "status", "dealt_with", "reviewer_id"),)

    id: str = random_id()
    key: str = Field(unique=True)
    application_id: str | None = of_thread(default=None)
    reviewer_id: str | None = Field(default=None, foreign_key="reviewer.id")  # Its recipient.
    role: str | None = None
    kind: MailKind = word(MailKind)
    position: int = 0  # A thread's mail goes in order.
    details: dict[str, Any] = document(dict[str, Any], default_factory=dict)
    status: MailStatus = word(MailStatus, default=MailStatus.PENDING)
    problem: str | None = None
    dealt_with: bool = False  # A person has resent it, or said that there is no need.

    recipient: str | None = None
    message: bytes | None = None

    queued_at: datetime
    due_at: datetime  # The next try or, while `sending`, the end of the claim's lease.
    claim: str | None = None
    in_doubt_since: datetime | None = None
    failures: int = 0
    settled_at: datetime | None = None


class MailMention(SQLModel, table=True):
    """Whom a mail to a reviewer names, so that erasure can find it."""

    __tablename__ = "mail_mention"

    mail_id: str = Field(foreign_key="mail.id", ondelete="CASCADE", primary_key=True)
    application_id: str = of_thread(primary_key=True)


class Booking(SQLModel, table=True):
    """A booking with no application is one that matched nobody."""

    id: str = random_id()
    application_id: str | None = of_thread(default=None)
    source: Source = word(Source)
    reference: str = Field(index=True)
    replaces: str | None = Field(default=None, index=True)
    status: BookingStatus = word(BookingStatus)
    start: datetime | None = Field(default=None, index=True)
    end: datetime | None = None
    timezone: str | None = None  # The applicant's, when we know it.
    name: str = ""
    email: str = ""
    at: datetime


class Subject(StrEnum):
    """Which kind of workflow an event wakes."""

    THREAD = "thread"
    ROLE = "role"
    NOTICE = "notice"
    ERASURE = "erasure"
    CONVERSATION = "conversation"


class Event(SQLModel, table=True):
    """A fact: a line of the timeline and, until it is delivered, a signal that Temporal is owed."""

    id: int | None = Field(default=None, primary_key=True)
    subject: Subject = word(Subject)
    subject_id: str = Field(index=True)
    application_id: str | None = of_thread(default=None)
    kind: str
    detail: str = ""
    by: str | None = None
    at: datetime
    signal: str | None = None
    # Cleared row by row: PostgreSQL's ids can commit out of order, so no high-water mark is safe.
    deliver_at: datetime | None = Field(default=None, index=True)


class Fault(SQLModel, table=True):
    """A fault of the installation. The work that it would fail is held while the row exists."""

    scope: str = Field(primary_key=True)
    reason: str
    since: datetime


class Erasure(SQLModel, table=True):
    """The receipt for an erasure. It holds no personal data."""

    id: str = random_id()
    by: str
    requested_at: datetime
    rows: dict[str, int] = document(dict[str, int], default_factory=dict)
    runs: int = 0
    checked_at: datetime | None = None


class Tombstone(SQLModel, table=True):
    """The id of an erased workflow, or the hash of an erased booking's, and nothing else."""

    key: str = Field(primary_key=True)
    erasure_id: str = Field(foreign_key="erasure.id", index=True)
