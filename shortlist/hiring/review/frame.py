"""Loads the counts and banners around a reviewer's page, in queries of a fixed cost."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel import col, func, select

from shortlist.engine import installation
from shortlist.engine.faults import MAIL, RESTORE, FaultSeen, current
from shortlist.engine.idempotent import SendStatus
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model import exams
from shortlist.engine.model.exams import Standing
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import faults, rows
from shortlist.hiring.applications.stages import AWAITING_VERDICT, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.retention.dates import idle_notice
from shortlist.hiring.review import undo_rule
from shortlist.hiring.review.attention import attention
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.team import access
from shortlist.hiring.team.access import Right

NEVER_SENT = (
    Mail.status == SendStatus.CAPTURED,
    col(Mail.dealt_with).is_(False),
    col(Mail.reviewer_id).is_(None),
)


@dataclass(frozen=True)
class Capped:
    """A count that stopped early."""

    found: int
    cap: int

    def __bool__(self) -> bool:
        return self.found > 0

    def __str__(self) -> str:
        return f"{self.cap}+" if self.found > self.cap else str(self.found)


@dataclass(frozen=True)
class Frame:
    roles: dict[str, Role]
    zone: ZoneInfo
    waiting: Capped
    attention: Capped
    faults: list[FaultSeen]
    scorer: str
    standing: Callable[[str], Standing]  # Of any scorer.
    sends_mail: bool
    mail_waits: bool
    has_captured_mail: bool
    just_changed: ApplicationRow | None
    can_undo: bool
    role_names: dict[str, str]


def frame(tx: Tx, just_changed: str | None) -> Frame:
    application = tx.get(ApplicationRow, just_changed) if just_changed else None
    roles = tx.exec(select(Role).order_by(col(Role.created_at).desc())).all()
    to_see_to = attention(tx, limit=10) if access.viewer_may(tx, Right.DECIDE) else []
    shown = current(tx)
    return Frame(
        roles={role.slug: role for role in roles},
        role_names=rows.role_names(tx),
        zone=roles[0].file.zone if roles else ZoneInfo("UTC"),
        waiting=count(tx, ApplicationRow.stage == Stage.REVIEW),
        attention=Capped(len(to_see_to), 9),
        faults=[f for f in shown if access.viewer_may(tx, Right.READ, faults.role_of(f.scope))],
        scorer=installation.scorer(tx),
        standing=exams.standings(tx),
        sends_mail=installation.sends_mail(tx),
        mail_waits=any(fault.scope in (MAIL, RESTORE) for fault in shown),
        has_captured_mail=bool(tx.exec(select(Mail.id).where(*NEVER_SENT).limit(1)).first()),
        just_changed=application,
        can_undo=bool(application and undo_rule.undoable(tx, application)),
    )


def notices(tx: Tx) -> list[tuple[str, str]]:
    """Roles that need a word from an owner, each with the reason."""
    found: list[tuple[str, str]] = []
    if not access.viewer_may(tx, Right.MANAGE):
        return found
    for role in tx.exec(select(Role).order_by(Role.slug)).all():
        if idle := idle_notice(tx, role):
            found.append((role.slug, idle))
        if not role.filled_at and (waiting := unreleased(tx, role.slug)):
            why = f"Imported applicants for {role.file.title} wait to be released: {waiting}."
            found.append((role.slug, why))
    return found


def unreleased(tx: Tx, slug: str) -> Capped:
    undated = col(ApplicationRow.stage).in_(AWAITING_VERDICT), col(ApplicationRow.due_at).is_(None)
    return count(tx, ApplicationRow.role == slug, *undated)


def count(tx: Tx, *conditions: Any, cap: int = 999) -> Capped:
    some = select(ApplicationRow.id).where(*conditions).limit(cap + 1).subquery()
    return Capped(tx.exec(select(func.count()).select_from(some)).one(), cap)
