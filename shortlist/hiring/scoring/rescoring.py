"""What a change to a role does to its undecided threads, and what that can cost."""

import math
from dataclasses import replace

from pydantic import BaseModel
from sqlmodel import col, func, select

from shortlist.engine import installation
from shortlist.engine.model.cost import MAX_TOKENS_AFTER_CUT_OFF
from shortlist.engine.outbox import Signal
from shortlist.engine.prices import Price
from shortlist.engine.store.database import Tx
from shortlist.hiring.roles import rules
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.scoring import scoring
from shortlist.hiring.scoring.request import Request
from shortlist.hiring.scoring.tables import ScoringCall
from shortlist.hiring.threads import events, moves
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.stages import UNDECIDED, Stage
from shortlist.hiring.threads.tables import Cv, Thread

# Stands in for a CV that has not been read yet.
_ORDINARY_CV = ["x" * 6_000]
_TIMES_THE_LIKELY_COST = 3


class RouteChange(BaseModel):
    id: str
    name: str
    before: Route
    after: Route


class Estimate(BaseModel):
    rescore_count: int = 0
    model_calls: int = 0
    likely_cost_usd: float = 0
    max_cost_usd: float = 0
    route_changes: list[RouteChange] = []


def touched_by(tx: Tx, role: Role, new: RoleFile, *, lock: bool = False) -> list[Thread]:
    undecided = select(Thread).where(Thread.role == role.slug, col(Thread.stage).in_(UNDECIDED))
    undecided = undecided.order_by(col(Thread.id))
    rubric_changes = new.rubric != role.file.rubric
    if not rubric_changes and new.rules == role.file.rules:
        return []
    return [
        thread
        for thread in tx.exec(undecided.with_for_update() if lock else undecided).all()
        if rules.check(new.rules, thread.answers) != rules.check(role.file.rules, thread.answers)
        or (rubric_changes and _gets_a_score(tx, thread, new))
    ]


def estimate(tx: Tx, threads: list[Thread], new: RoleFile) -> Estimate:
    """The maximum is a ceiling: scoring reserves against it, and stops rather than pass it."""
    found = Estimate(rescore_count=len(threads))
    scorer = installation.scorer(tx)
    requests = []
    for thread in threads:
        if not _gets_a_score(tx, thread, new):
            passes = all(result.passed for result in rules.check(new.rules, thread.answers))
            route = Route.REVIEW if passes else Route.DECLINE
        elif scored := scoring.complete_levels(tx, thread, new.rubric):
            route = new.rubric.route(sum(level.score for level in scored[1].values()))
        else:
            request = scoring.request_for(tx, thread, new.rubric, scorer)
            is_read = tx.get_one(Cv, thread.cv_id).read
            requests.append(request if is_read else Request(new.rubric.criteria, _ORDINARY_CV))
            continue
        if thread.route and route != thread.route:
            change = RouteChange(id=thread.id, name=thread.name, before=thread.route, after=route)
            found.route_changes.append(change)
    if requests:
        price = scoring.price(tx.settings, scorer)
        # Only real calls show how much this model thinks about this role's CVs.
        usual = price.of(*_usual_tokens(tx, new.slug, scorer))
        likely = sum(max(request.likely_cost(price), usual) for request in requests)
        in_flight = _room_for_calls(requests, price, tx.settings.model_concurrency)
        found.model_calls, found.likely_cost_usd = len(requests), round(likely, 4)
        found.max_cost_usd = math.ceil((_TIMES_THE_LIKELY_COST * likely + in_flight) * 100) / 100
    return found


def stopped_at_ceiling(tx: Tx, role: Role, *, lock: bool = False) -> list[Thread]:
    """Those for whom another call could have cost more than the change's preview allowed."""
    stopped = select(Thread).where(
        Thread.role == role.slug,
        col(Thread.stage).in_(UNDECIDED),
        col(Thread.step).is_(None),
        Thread.problem == scoring.AT_THE_CEILING,
    )
    stopped = stopped.order_by(col(Thread.id))
    return list(tx.exec(stopped.with_for_update() if lock else stopped))


def start(tx: Tx, thread: Thread, *, by: str, paid_by_version: int | None) -> None:
    _screen_again(thread, paid_by_version)
    events.record(tx, thread, "role_changed", "To be screened again.", by=by, signal=Signal.CHANGE)


def catch_up(tx: Tx, thread: Thread, role: Role) -> None:
    """For a thread that is undecided once more, and may have missed a change while it was not."""
    is_behind = thread.rubric_version not in (None, role.rubric_version)
    rules_differ = rules.check(role.file.rules, thread.answers) != thread.rules
    if is_behind or rules_differ or thread.route is None or thread.stage is Stage.SCREENING:
        _screen_again(thread, None)


def _usual_tokens(tx: Tx, slug: str, scorer: str) -> tuple[int, int]:
    means = select(func.avg(ScoringCall.tokens_in), func.avg(ScoringCall.tokens_out))
    answered = ScoringCall.role == slug, ScoringCall.scorer == scorer, ScoringCall.tokens_in > 0
    tokens_in, tokens_out = tx.exec(means.where(*answered)).one()
    return round(tokens_in or 0), round(tokens_out or 0)


def _room_for_calls(requests: list[Request], price: Price, at_once: int) -> float:
    """Each call reserves the most that it can cost. One that is cut off needs a longer retry."""
    dearest = sorted(requests, key=lambda request: request.most_cost(price))[-at_once:]
    most = [request.most_cost(price) for request in dearest]
    retry = replace(dearest[-1], max_tokens=MAX_TOKENS_AFTER_CUT_OFF).most_cost(price)
    return max(sum(most), most[-1] + retry)


def _screen_again(thread: Thread, paid_by_version: int | None) -> None:
    moves.begin_screening(thread, paid_by_version)
    if thread.stage is not Stage.SCREENING:
        moves.flag(thread, Flag.RESCORED)


def _gets_a_score(tx: Tx, thread: Thread, role: RoleFile) -> bool:
    passes = all(result.passed for result in rules.check(role.rules, thread.answers))
    problem = tx.exec(select(Cv.problem).where(Cv.id == thread.cv_id)).one()
    return passes and problem is None and Flag.PERSON_ONLY not in thread.flags
