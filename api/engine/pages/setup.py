"""The Set-up page: what is left before going live, each with its fix."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, render
from shortlist.engine import backup_plan, faults, installation
from shortlist.engine.errors import Conflict, Refused
from shortlist.engine.mail import delivery
from shortlist.engine.model import exams
from shortlist.engine.setup import changing, checks, summary
from shortlist.engine.setup.checks import ToDo
from shortlist.engine.setup.tables import Outcome
from shortlist.engine.store.database import Tx
from shortlist.engine.text import Address

router = session.reviewer_router()

HOME = "/app/setup"

_PROVIDERS = {"model": faults.MODEL, "mail": faults.MAIL, "mailbox": faults.MAILBOX}
_REMOVED = {
    "model": "The model’s settings are deleted.",
    "sending": "The login for sending is deleted.",
    "mailbox": "The mailbox’s login is deleted.",
}


@dataclass(frozen=True)
class Step:
    """A side's own check, which reads only the database and so needs no worker."""

    title: str
    check: Callable[[Tx], str]
    button: str
    path: str


@dataclass(frozen=True)
class Found:
    outcome: Outcome
    detail: str = ""


@router.get(HOME)
def setup_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        parts = summary.of(tx)
        found = _from_the_worker(tx, parts)
        backups, plan = _run(tx, backup_plan.check), backup_plan.scheduled(tx)
        steps = [(step, _run(tx, step.check)) for step in request.app.state.site.setup_steps]
        exam = _run(tx, partial(_exam, scorer=parts.model.in_words))
        unasked = parts.checks - checks.results(tx).keys()
        has_a_worker = installation.has_a_worker(tx)
    if unasked and has_a_worker:
        with store.write() as tx:
            checks.ask(tx, unasked)
    if plan and plan.wanted:
        backups = Found(Outcome.RUNNING)
    values = {"backups": backups, "plan": plan, "steps": steps, "has_a_worker": has_a_worker}
    return render(request, "setup.html", parts=parts, found=found, exam=exam, **values)


@router.post(f"{HOME}/check")
def check_again(request: Request, store: Store) -> Response:
    with store.write() as tx:
        checks.ask(tx, summary.of(tx).checks)
    return go(request, HOME)


@router.post(f"{HOME}/test-mail")
def send_test_mail(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: setup_page(request, store))
    address = form.read("send_to", Address)
    with store.write() as tx:
        if not summary.of(tx).sending.is_set:
            raise Conflict("Set up sending first.")
        checks.ask(tx, [checks.TEST_MAIL], address)
    return go(request, HOME)


@router.post(f"{HOME}/backup")
def back_up_now(request: Request, store: Store) -> Response:
    if_refused(request, lambda: setup_page(request, store))
    with store.write() as tx:
        backup_plan.want_one(tx)
    return go(request, HOME)


@router.post(f"{HOME}/remove")
def remove_part(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: setup_page(request, store))
    with store.write() as tx:
        if form.text("part") == "sending":
            delivery.require_none_waiting(tx)
        changing.remove(tx, form.text("part"), based_on=form.text("based_on"))
    return go(request, HOME, _REMOVED[form.text("part")])


def _from_the_worker(tx: Tx, parts: summary.Summary) -> dict[str, Found]:
    """A check that passed earlier says less than an outage that is going on now."""
    found = {name: Found(Outcome.WANTED) for name in parts.checks}
    found |= {name: Found(one.outcome, one.detail) for name, one in checks.results(tx).items()}
    paused = {fault.scope: fault.reason for fault in faults.current(tx)}
    for name, scope in _PROVIDERS.items():
        if scope in paused and name in found and found[name].outcome is Outcome.PASSED:
            found[name] = Found(Outcome.FAILED, paused[scope])
    return found


def _exam(tx: Tx, scorer: str) -> str:
    standing = exams.standing(tx, scorer)
    if standing is exams.Standing.UNEXAMINED:
        raise ToDo(f"{standing.in_words(scorer)} A worker has it sit the exam by itself.")
    if standing is exams.Standing.FAILED:
        raise Refused(f"{standing.in_words(scorer)} Choose another model.")
    return standing.in_words(scorer)


def _run(tx: Tx, check: Callable[[Tx], str]) -> Found:
    try:
        return Found(Outcome.PASSED, check(tx))
    except Refused as refusal:
        return Found(checks.outcome_of(refusal), str(refusal))
