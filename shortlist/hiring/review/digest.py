"""Builds and queues a role's digest mail."""

from collections.abc import Callable
from dataclasses import dataclass, field

from sqlmodel import col, select

from shortlist.engine.faults import Fault
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.language.formats import when
from shortlist.engine.mail.notices import notify
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model import exams
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import faults, rows
from shortlist.hiring.applications.labels import ROLE_IS_FILLED, ROUTE_LABELS, total_in_words
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import AWAITING_VERDICT, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.retention.dates import idle_notice
from shortlist.hiring.review.attention import Action, attention
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.roles.workdays import is_working_day, last_review_time, next_digest_time
from shortlist.hiring.scoring.tables import Score
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right


@dataclass(frozen=True)
class Line:
    application_id: str | None
    name: str
    why: str


@dataclass
class Digest:
    at_risk: list[Line] = field(default_factory=list)
    waiting: list[Line] = field(default_factory=list)
    attention: list[Line] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    most_lines: int = 40

    @property
    def is_empty(self) -> bool:
        return not (self.at_risk or self.waiting or self.attention or self.notices)

    @property
    def headline(self) -> str:
        counts = {
            "waiting": len(self.at_risk) + len(self.waiting),
            "urgent": len(self.at_risk),
            "to see to": len(self.attention),
        }
        return ", ".join(f"{n} {what}" for what, n in counts.items() if n) or "is it still open?"

    @property
    def mentions(self) -> list[str]:
        sections = (self.at_risk, self.waiting, self.attention)
        shown = (line for section in sections for line in section[: self.most_lines])
        return sorted({line.application_id for line in shown if line.application_id})


def digest(tx: Tx, role: Role, to: Reviewer | None = None) -> Digest:
    """The digest for `to`, or with no `to` for an owner. Only owners hear of what is unmatched."""

    def may(right: Right, slug: str | None = role.slug) -> bool:
        return to is None or access.may(to, right, slug)

    found = Digest()
    if not may(Right.DECIDE):
        return found
    next_digest = next_digest_time(role.file, tx.now)
    undecided = (
        select(ApplicationRow, Score)
        .outerjoin(Score, col(Score.id) == ApplicationRow.score_id)
        .where(ApplicationRow.role == role.slug, col(ApplicationRow.stage).in_(AWAITING_VERDICT))
        .order_by(col(ApplicationRow.due_at).nulls_last(), col(ApplicationRow.id))
        .execution_options(yield_per=200)  # Or a crowd takes memory that is not given back.
    )
    standings = exams.standings(tx)
    for application, score in tx.exec(undecided):
        line = Line(application.id, application.name, _why(application, score, standings, role))
        if application.due_at and next_digest and application.due_at <= next_digest:
            found.at_risk.append(line)
        elif application.stage is Stage.REVIEW:
            found.waiting.append(line)
    items = [item for item in attention(tx, role.slug) if item.application_id or may(Right.MANAGE)]
    found.attention = [
        # Erasure could not find an unmatched booking's name in a mail, so none is given.
        Line(item.application_id, item.name if item.application_id else "Unmatched", item.why)
        for item in items
        if item.application_id or (item.booking_id and role.closed_at is None)
    ]
    found.attention += [
        Line(None, item.name, item.why)
        for item in items
        if item.action in (Action.CONFIRM_CVS, Action.READ_IN_MAILBOX) and role.closed_at is None
    ]
    if may(Right.MANAGE) and (idle := idle_notice(tx, role)):
        found.notices.append(idle)
    if not found.is_empty:
        found.notices += [
            f"Work is paused. {fault.reason}"
            for fault in tx.exec(select(Fault))
            if may(Right.READ, faults.role_of(fault.scope))
        ]
    return found


def _why(
    application: ApplicationRow,
    score: Score | None,
    standings: Callable[[str], exams.Standing],
    role: Role,
) -> str:
    why = ROLE_IS_FILLED if role.filled_at else ROUTE_LABELS[application.route or Route.REVIEW]
    if application.stage is Stage.SCREENING:
        why = "Not scored yet"
    if score:
        scorer = standings(score.scorer).label(score.scorer)
        why += f". {total_in_words(scorer, score.total, score.out_of, score.rubric_version)}"
    if application.due_at is None:
        return f"{why}. Imported, and not yet released."
    return f"{why}. Promised by {when(application.due_at, role.file.zone)}."


def queue_digest(tx: Tx, slug: str) -> int:
    """Keyed by the latest review time, so an outage or a repeated hour gives one digest."""
    role = rows.lock_role(tx, slug)
    review_time = last_review_time(role.file, tx.now)
    today = tx.now.astimezone(role.file.zone).date()
    if review_time is None or not is_working_day(role.file, today):
        return 0
    if (summary := digest(tx, role)).is_empty:
        return 0
    # While mail is paused, digests must not pile up behind the fault.
    waiting = select(Mail).filter_by(role=slug, kind=MailKind.DIGEST, status=SendStatus.PENDING)
    if tx.exec(waiting).first():
        return 0
    # A role that only stands idle is worth one mail a month.
    has_news = summary.mentions or summary.attention
    occasion = review_time.isoformat() if has_news else f"{today:%Y-%m}"
    return sum(
        notify(tx, MailKind.DIGEST, f"{slug}/{occasion}", role=slug, to=person)
        for person in access.those_who_may(tx, Right.DECIDE, slug)
        if summary.mentions or access.may(person, Right.MANAGE)
    )
