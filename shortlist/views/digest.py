"""What a role's digest says."""

from dataclasses import dataclass, field

from sqlmodel import col, select

from shortlist.mail.message import when
from shortlist.screening.rubric import Route
from shortlist.screening.stages import AWAITING_VERDICT, Stage
from shortlist.screening.workdays import next_digest_time
from shortlist.store.database import Tx
from shortlist.store.tables import Fault, Role, Score, Thread
from shortlist.views.attention import attention
from shortlist.views.retention import idle_notice

_PROPOSALS = {Route.INVITE: "Proposed invite", Route.DECLINE: "Proposed decline"}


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


def digest(tx: Tx, role: Role) -> Digest:
    found = Digest()
    next_digest = next_digest_time(role.file, tx.now)
    undecided = (
        select(Thread, Score)
        .outerjoin(Score, col(Score.id) == Thread.score_id)
        .where(Thread.role == role.slug, col(Thread.stage).in_(AWAITING_VERDICT))
        .order_by(col(Thread.due_at).nulls_last(), col(Thread.id))
    )
    for thread, score in tx.exec(undecided):
        line = Line(thread.id, thread.name, _why(thread, score, role))
        if thread.due_at and next_digest and thread.due_at <= next_digest:
            found.at_risk.append(line)
        elif thread.stage is Stage.REVIEW:
            found.waiting.append(line)
    found.attention = [
        # Erasure could not find an unmatched booking's name in a mail, so none is given.
        Line(item.application_id, item.name if item.application_id else "Unmatched", item.why)
        for item in attention(tx, role.slug)
        if item.application_id or role.closed_at is None
    ]
    if idle := idle_notice(tx, role):
        found.notices.append(idle)
    if not found.is_empty:
        found.notices += [f"Work is held. {reason}" for reason in tx.exec(select(Fault.reason))]
    return found


def _why(thread: Thread, score: Score | None, role: Role) -> str:
    why = _PROPOSALS.get(thread.route or Route.REVIEW, "Your call")
    if thread.stage is Stage.SCREENING:
        why = "Not scored yet"
    if score:
        why += f", {score.total} of {score.out_of} under rubric version {score.rubric_version}"
        why += f", by {score.scorer}"
    if thread.due_at is None:
        return f"{why}. Imported, and not yet released."
    return f"{why}. Promised by {when(thread.due_at, role.file.zone)}."
