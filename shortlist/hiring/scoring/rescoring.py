"""Previews and starts the re-screening that a change to a role calls for."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, Field
from sqlmodel import col, select

from shortlist.engine import installation
from shortlist.engine.model import exams, ledger
from shortlist.engine.model.interface import MAX_TOKENS_AFTER_CUT_OFF
from shortlist.engine.model.ledger import Purpose
from shortlist.engine.outbox import Signal
from shortlist.engine.prices import Price
from shortlist.engine.store.database import Tx
from shortlist.hiring.applications import events, moves, rows
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.stages import UNDECIDED, Stage
from shortlist.hiring.applications.tables import ApplicationRow, Cv
from shortlist.hiring.roles import rules
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.scoring import scoring, screening
from shortlist.hiring.scoring.request import Request
from shortlist.hiring.scoring.scorer import route_for

# Stands in for a CV that has not been read yet.
_ORDINARY_CV = ["x" * 6_000]
_TIMES_THE_LIKELY_COST = 3


class RouteChange(BaseModel):
    id: str
    name: str
    before: Route
    after: Route | None = Field(description="Null if it depends on a score that is still to come.")


class Estimate(BaseModel):
    rescore_count: int = 0
    model_calls: int = 0
    likely_cost_usd: float = 0
    max_cost_usd: float = 0
    route_changes: list[RouteChange] = []
    may_change: list[RouteChange] = Field(
        default=[], description="Those whose proposal rests on a score that is to be replaced."
    )


def touched_by(tx: Tx, role: Role, new: RoleFile, *, lock: bool = False) -> list[ApplicationRow]:
    undecided = rows.of_role(role.slug, rows.at_stage(UNDECIDED)).order_by(rows.ID)
    rubric_changes = new.rubric != role.file.rubric
    if not rubric_changes and new.rules == role.file.rules:
        return []
    applications = tx.exec(undecided.with_for_update() if lock else undecided).all()
    scored = _who_gets_a_score(tx, applications, new if new.rubric else role.file)
    return [
        application
        for application in applications
        if _against_rules(new, application) != _against_rules(role.file, application)
        or (rubric_changes and application.id in scored)
    ]


def estimate(tx: Tx, applications: list[ApplicationRow], new: RoleFile) -> Estimate:
    """The maximum is a ceiling: scoring reserves against it, and stops rather than pass it."""
    found = Estimate(rescore_count=len(applications))
    if not applications:
        return found
    scorer, standings = installation.scorer(tx), exams.standings(tx)
    to_score, calls = _who_gets_a_score(tx, applications, new), scoring.calls_of(tx, applications)
    to_ask = []
    for application in applications:
        route: Route | None
        if not (new.rubric and application.id in to_score):
            route = Route.REVIEW if _misses_no_rule(new, application) else Route.DECLINE
        elif scored := scoring.complete(calls[application.cv_id], new.rubric):
            total = sum(level.score for level in scored[1].values())
            is_outdated = rules.has_outdated_answer(new.rules, application.answers)
            in_part = Flag.PAGES_NOT_READ in application.flags
            route = route_for(
                new.rubric,
                standings(scored[0]),
                total,
                has_outdated_answer=is_outdated,
                is_partly_read=in_part,
            )
        else:
            to_ask.append(application.cv_id)
            route = None if standings(scorer).may_propose else Route.REVIEW
        if application.route and route != application.route:
            change = RouteChange(
                id=application.id, name=application.name, before=application.route, after=route
            )
            is_open = route is None and application.total is not None
            (found.may_change if is_open else found.route_changes).append(change)
    if new.rubric and to_ask:
        # These are never sent. Masking is slow, and changes the size of a CV very little.
        read = dict(tx.exec(select(Cv.id, Cv.lines).where(col(Cv.id).in_(to_ask), Cv.read)).all())
        requests = [
            scoring.request_for(calls[id], new.rubric, scorer, read.get(id, _ORDINARY_CV))
            for id in to_ask
        ]
        price = ledger.price(tx.settings, scorer)
        usual = ledger.usual_tokens(tx, scorer, ledger.of_role(new.slug, Purpose.SCORE)) or (0, 0)
        likely = sum(max(r.prompt.likely_cost(price, usual[1]), price.of(*usual)) for r in requests)
        in_flight = _room_for_calls(requests, price, tx.settings.model_concurrency)
        found.model_calls, found.likely_cost_usd = len(requests), round(likely, 4)
        found.max_cost_usd = math.ceil((_TIMES_THE_LIKELY_COST * likely + in_flight) * 100) / 100
    return found


def stopped_at_ceiling(tx: Tx, role: Role, *, lock: bool = False) -> list[ApplicationRow]:
    """Those for whom another call could have cost more than the change's preview allowed."""
    at_ceiling = ApplicationRow.problem == scoring.AT_THE_CEILING
    stopped = rows.of_role(role.slug, rows.at_stage(UNDECIDED), at_ceiling).order_by(rows.ID)
    stopped = stopped.where(col(ApplicationRow.step).is_(None))
    return list(tx.exec(stopped.with_for_update() if lock else stopped))


def start(tx: Tx, application: ApplicationRow, *, by: str, paid_by_version: int | None) -> None:
    """It flags even a first score that is pending, so that an edit never sends an invite."""
    moves.begin_screening(application, paid_by_version)
    moves.flag(application, Flag.RESCORED)
    detail = "To be screened again."
    events.record(tx, application, "role_changed", detail, by=by, signal=Signal.CHANGE)


def catch_up(tx: Tx, application: ApplicationRow, role: Role) -> None:
    """For one that is undecided once more, and may have missed a change while it was not."""
    is_behind = application.rubric_version not in (None, role.rubric_version)
    as_screened = application.rules, Flag.OUTDATED_ANSWER in application.flags
    is_behind |= _against_rules(role.file, application) != as_screened
    if application.total is None and Flag.SCORING_FAILED not in application.flags:
        is_behind |= bool(_who_gets_a_score(tx, [application], role.file))
    # A decided application keeps the route that it had, which keywords could once propose.
    is_behind |= Flag.KEYWORD_SCORER in application.flags and application.route is not Route.REVIEW
    if application.stage is Stage.SCREENING:
        moves.begin_screening(application)
    elif is_behind or application.route is None:
        moves.begin_screening(application)
        moves.flag(application, Flag.RESCORED)
    screening.follow_exam(tx, application, role, exams.standings(tx))


def _room_for_calls(requests: list[Request], price: Price, at_once: int) -> float:
    """Each call reserves the most that it can cost. One that is cut off needs a longer retry."""
    dearest = sorted(requests, key=lambda request: request.prompt.most_cost(price))[-at_once:]
    most = [request.prompt.most_cost(price) for request in dearest]
    retry = replace(dearest[-1], max_tokens=MAX_TOKENS_AFTER_CUT_OFF).prompt.most_cost(price)
    return max(sum(most), most[-1] + retry)


def _against_rules(
    role: RoleFile, application: ApplicationRow
) -> tuple[list[rules.RuleResult], bool]:
    results = rules.check(role.rules, application.answers, application.asked)
    return results, rules.has_outdated_answer(role.rules, application.answers)


def _misses_no_rule(role: RoleFile, application: ApplicationRow) -> bool:
    results = rules.check(role.rules, application.answers, application.asked)
    return all(result.passed for result in results)


def _who_gets_a_score(tx: Tx, applications: Sequence[ApplicationRow], role: RoleFile) -> set[str]:
    able = {
        one.cv_id: one.id
        for one in applications
        if role.rubric and Flag.PERSON_ONLY not in one.flags and _misses_no_rule(role, one)
    }
    readable = select(Cv.id).where(col(Cv.id).in_(able), col(Cv.problem).is_(None))
    return {able[cv_id] for cv_id in tx.exec(readable)} if able else set()
