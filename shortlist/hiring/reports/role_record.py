"""How one role was screened, for an applicant, a works council or an authority that asks.

It names reviewers, and no applicant.
"""

from collections import Counter
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlmodel import col, func, select

from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.mail.tables import Mail
from shortlist.engine.model.ledger import ModelCall, Purpose
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.mail_kinds import MailKind
from shortlist.hiring.applications.stages import UNDECIDED, Decision, Stage
from shortlist.hiring.applications.tables import ApplicationRow
from shortlist.hiring.careers import company
from shortlist.hiring.careers.privacy_notice import cv_reader
from shortlist.hiring.exam import results
from shortlist.hiring.reports.role import Agreement, agreement
from shortlist.hiring.retention.dates import erase_time
from shortlist.hiring.review.tables import Verdict
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.roles.rules import Rule


class ModelUse(BaseModel):
    purpose: Purpose
    scorer: str
    calls: int
    first_at: datetime | None = Field(description="Null if every such call's subject is erased.")
    last_at: datetime | None


class Version(Agreement):
    until: datetime | None = Field(description="Null for the one in force.")


class Decided(BaseModel):
    by: str
    decision: Decision
    count: int
    first_at: datetime
    last_at: datetime


class Proposals(BaseModel):
    """First verdicts on one kind of proposal."""

    route: Route
    by_a_rule: bool = Field(description="It came from a missed rule, and not from a total.")
    verdicts: int
    went_against: int


class RoleRecord(BaseModel):
    slug: str
    title: str
    employer: str
    made_at: datetime
    opened_at: datetime
    closed_at: datetime | None
    applications: int = Field(description="Those that are kept. No figure counts the erased.")
    erased: int
    person_only: int = Field(description="Those who asked that only a person assess their CV.")
    told_on_the_form: str
    privacy_notice_url: str | None
    model_uses: list[ModelUse]
    models: list[results.ModelStanding] = Field(description="Each that scored, or would now.")
    rules: list[Rule]
    rubric_versions: list[Version]
    invites_wait_for_a_person: bool
    decisions: list[Decided]
    invited_automatically: int
    expired: int = Field(description="Closed with no verdict, since nobody decided in time.")
    proposals: list[Proposals]
    keep_for: str
    erase_at: datetime | None = Field(description="Null while the role is open.")
    held: int = Field(description="Those that are kept past that date.")


def role_record(tx: Tx, slug: str) -> RoleRecord:
    role, reader, look = rows.role(tx, slug), cv_reader(tx), company.look(tx)
    uses, versions = _model_uses(tx, slug), agreement(tx, slug)
    scorers = [use.scorer for use in uses if use.purpose is Purpose.SCORE]
    scorers += [reader.scorer] if role.file.rubric else []
    flags = tx.exec(select(ApplicationRow.flags).where(ApplicationRow.role == slug)).all()
    ends = [*(version.at for version in versions[1:]), None]

    def count(*which: Any) -> int:
        return tx.exec(select(func.count()).where(ApplicationRow.role == slug, *which)).one()

    return RoleRecord(
        slug=slug,
        title=role.file.title,
        employer=role.file.employer,
        made_at=tx.now,
        opened_at=role.created_at,
        closed_at=role.closed_at,
        applications=len(flags),
        erased=role.erased_count,
        person_only=sum(Flag.PERSON_ONLY in own for own in flags),
        told_on_the_form=reader.in_words(role.file),
        privacy_notice_url=look.notice_url(tx.settings.public_url) or None,
        model_uses=uses,
        models=[
            results.of_model(tx, one) for one in dict.fromkeys(scorers) if one != KEYWORD_SCORER
        ],
        rules=role.file.rules,
        rubric_versions=[
            Version(**dict(v), until=end) for v, end in zip(versions, ends, strict=True)
        ],
        invites_wait_for_a_person=role.file.confirm_invites or not role.file.rubric,
        decisions=_decisions(tx, slug),
        invited_automatically=count(ApplicationRow.route == Route.INVITE, _INVITED, ~_SCREENED),
        expired=count(ApplicationRow.stage == Stage.EXPIRED),
        proposals=_proposals(tx, slug),
        keep_for=role.file.timing.keep_for.in_words,
        erase_at=erase_time(role),
        held=count(col(ApplicationRow.held_at).is_not(None)),
    )


_STANDS = col(Verdict.undone_at).is_(None)
_IS_FIRST = _STANDS & col(Verdict.stage_before).in_(UNDECIDED)
_SCREENED = select(Verdict.id).where(Verdict.application_id == rows.ID, _IS_FIRST).exists()
_INVITED = (
    select(Mail.id).where(Mail.application_id == rows.ID, Mail.kind == MailKind.INVITE).exists()
)


def _model_uses(tx: Tx, slug: str) -> list[ModelUse]:
    # An erasure overwrites the time of each call that it leaves.
    is_dated, keys = col(ModelCall.subject_id).is_not(None), (ModelCall.purpose, ModelCall.scorer)
    first, last = (end(ModelCall.at).filter(is_dated) for end in (func.min, func.max))
    uses: Any = select(*keys, func.count(), first, last)  # type: ignore[call-overload]
    uses = uses.where(ModelCall.role == slug).group_by(*keys).order_by(*keys)
    return [ModelUse(**dict(zip(ModelUse.model_fields, row, strict=True))) for row in tx.exec(uses)]


def _decisions(tx: Tx, slug: str) -> list[Decided]:
    keys, at = (Verdict.by, Verdict.decision), col(Verdict.at)
    given: Any = select(*keys, func.count(), func.min(at), func.max(at))  # type: ignore[call-overload]
    given = given.join(ApplicationRow).where(ApplicationRow.role == slug, _STANDS)
    given = given.group_by(col(Verdict.reviewer_id), *keys).order_by(*keys)
    return [Decided(**dict(zip(Decided.model_fields, row, strict=True))) for row in tx.exec(given)]


def _proposals(tx: Tx, slug: str) -> list[Proposals]:
    """A decline because the role is filled is no judgement of a proposal."""
    given = select(Verdict.route, col(Verdict.scored_total).is_(None), Verdict.decision)
    given = given.join(ApplicationRow).where(ApplicationRow.role == slug, _IS_FIRST)
    counts = Counter(
        (route, unscored, decision is Decision.DECLINE)
        for route, unscored, decision in tx.exec(given.where(col(Verdict.role_filled).is_(False)))
    )
    return [
        Proposals(
            route=route,
            by_a_rule=by_a_rule,
            verdicts=counts[route, by_a_rule, True] + counts[route, by_a_rule, False],
            went_against=counts[route, by_a_rule, route is Route.INVITE],
        )
        for route, by_a_rule in (
            (Route.INVITE, False),
            (Route.DECLINE, False),
            (Route.DECLINE, True),
        )
    ]
