"""What a change to a role does to its undecided threads, and what that can cost."""

import math
from dataclasses import replace

from pydantic import BaseModel
from sqlmodel import col, select

from shortlist.cv.reading import MAX_CHARACTERS
from shortlist.engine import installation
from shortlist.engine.model.cost import MAX_TOKENS_AFTER_CUT_OFF
from shortlist.engine.outbox import Signal
from shortlist.engine.store.database import Tx
from shortlist.hiring.roles import rules
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.roles.tables import Role
from shortlist.hiring.scoring import scoring
from shortlist.hiring.scoring.request import Request
from shortlist.hiring.threads import events, moves
from shortlist.hiring.threads.flags import Flag
from shortlist.hiring.threads.stages import UNDECIDED, Stage
from shortlist.hiring.threads.tables import Cv, Thread

# Stand-ins for a CV that has not been read yet: the longest allowed, and an ordinary one.
_LONGEST_CV = ["x" * 8 * MAX_CHARACTERS]
_ORDINARY_CV = ["x" * 6_000]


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
    """The maximum allows each thread one call and one longer retry, both at their very dearest.

    Scoring reserves against it before each call, so it holds whatever fails or restarts.
    """
    found = Estimate(rescore_count=len(threads))
    scorer = installation.scorer(tx)
    price = scoring.price(tx.settings, scorer)
    for thread in threads:
        if not _gets_a_score(tx, thread, new):
            passes = all(result.passed for result in rules.check(new.rules, thread.answers))
            route = Route.REVIEW if passes else Route.DECLINE
        elif scored := scoring.complete_levels(tx, thread, new.rubric):
            route = new.rubric.route(sum(level.score for level in scored[1].values()))
        else:
            likely = dearest = scoring.request_for(tx, thread, new.rubric, scorer)
            if not tx.get_one(Cv, thread.cv_id).read:
                likely = Request(new.rubric.criteria, _ORDINARY_CV)
                dearest = Request(new.rubric.criteria, _LONGEST_CV)
            retry = replace(dearest, max_tokens=MAX_TOKENS_AFTER_CUT_OFF)
            found.model_calls += 1
            found.likely_cost_usd += likely.likely_cost(price)
            found.max_cost_usd += dearest.most_cost(price) + retry.most_cost(price)
            continue
        if thread.route and route != thread.route:
            change = RouteChange(id=thread.id, name=thread.name, before=thread.route, after=route)
            found.route_changes.append(change)
    found.likely_cost_usd = round(found.likely_cost_usd, 4)
    found.max_cost_usd = math.ceil(found.max_cost_usd * 100) / 100
    return found


def start(tx: Tx, thread: Thread, *, by: str, paid_by_version: int | None) -> None:
    _screen_again(thread, paid_by_version)
    events.record(tx, thread, "role_changed", "To be screened again.", by=by, signal=Signal.CHANGE)


def catch_up(tx: Tx, thread: Thread, role: Role) -> None:
    """For a thread that is undecided once more, and may have missed a change while it was not."""
    is_behind = thread.rubric_version not in (None, role.rubric_version)
    rules_differ = rules.check(role.file.rules, thread.answers) != thread.rules
    if is_behind or rules_differ or thread.route is None or thread.stage is Stage.SCREENING:
        _screen_again(thread, None)


def _screen_again(thread: Thread, paid_by_version: int | None) -> None:
    moves.begin_screening(thread, paid_by_version)
    if thread.stage is not Stage.SCREENING:
        moves.flag(thread, Flag.RESCORED)


def _gets_a_score(tx: Tx, thread: Thread, role: RoleFile) -> bool:
    passes = all(result.passed for result in rules.check(role.rules, thread.answers))
    problem = tx.exec(select(Cv.problem).where(Cv.id == thread.cv_id)).one()
    return passes and problem is None and Flag.PERSON_ONLY not in thread.flags
