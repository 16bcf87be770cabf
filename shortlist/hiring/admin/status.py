"""The installation at a glance, for its operator."""

from datetime import datetime, timedelta

from pydantic import BaseModel, Field
from sqlmodel import col, func, select

from shortlist.engine import installation
from shortlist.engine.faults import FaultSeen, current
from shortlist.engine.idempotent import UNSETTLED, SendStatus
from shortlist.engine.mail.notices import NEEDS_ATTENTION
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model import ledger
from shortlist.engine.model.ledger import ModelCall, Purpose
from shortlist.engine.outbox import Event
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.stages import AWAITING_VERDICT, ScreeningStep, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.feed import posting
from shortlist.hiring.retention.dates import idle_notice
from shortlist.hiring.roles.tables import Role

AT_RISK_WITHIN = timedelta(hours=24)


class Status(BaseModel):
    scorer: str
    sends_mail: bool
    stages: dict[Stage, int]
    awaiting_score: int
    awaiting_send: int
    promises_at_risk: int = Field(description="Undecided, and due within 24 hours.")
    unknown_mail: int
    failed_mail: int
    bounced_mail: int = 0
    events_to_post: int = Field(default=0, description="Those that the receiver has not taken.")
    undelivered_events: int
    oldest_undelivered_at: datetime | None
    worker_seen_at: datetime | None
    faults: list[FaultSeen]
    notices: list[str]
    cost_usd: float


def status(tx: Tx) -> Status:
    def count(*conditions: object) -> int:
        return tx.exec(select(func.count()).where(*conditions)).one()  # type: ignore[arg-type]

    roles, soon = tx.exec(select(Role)).all(), tx.now + AT_RISK_WITHIN
    stages = select(ApplicationRow.stage, func.count()).group_by(ApplicationRow.stage)
    at_risk = count(rows.at_stage(AWAITING_VERDICT), col(ApplicationRow.due_at) < soon)
    at_risk += count(ApplicationRow.stage == Stage.BOOKED, col(ApplicationRow.outcome_by) < soon)
    undelivered = col(Event.deliver_at).is_not(None)
    open_question = col(Mail.dealt_with).is_(False) & col(Mail.application_id).is_not(None)
    open_question |= NEEDS_ATTENTION
    # A question that went unanswered is shown at the most that it can have cost.
    asked = ledger.totals(tx, ModelCall.purpose == Purpose.QUESTION)
    return Status(
        scorer=installation.scorer(tx),
        sends_mail=installation.sends_mail(tx),
        stages=dict(tx.exec(stages).all()),
        awaiting_score=count(ApplicationRow.step == ScreeningStep.SCORE),
        awaiting_send=count(col(Mail.status).in_(UNSETTLED)),
        promises_at_risk=at_risk,
        unknown_mail=count(Mail.status == SendStatus.UNKNOWN, open_question),
        failed_mail=count(Mail.status == SendStatus.FAILED, open_question),
        bounced_mail=count(Mail.status == SendStatus.BOUNCED, open_question),
        events_to_post=posting.owed(tx),
        undelivered_events=count(undelivered),
        oldest_undelivered_at=tx.exec(select(func.min(Event.at)).where(undelivered)).one(),
        worker_seen_at=installation.row(tx).worker_seen_at,
        faults=current(tx),
        notices=[notice for role in roles if (notice := idle_notice(tx, role))],
        cost_usd=round(ledger.totals(tx).cost_usd + asked.unaccounted_usd, 6),
    )
