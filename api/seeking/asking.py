"""Serves the Ask page, on which the user asks about postings in plain words."""

from typing import Literal

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from shortlist.seeking.asking import conversations
from shortlist.seeking.asking.toolbox import TOOLBOX
from shortlist.seeking.search import rows

router = session.reviewer_router()

_LATEST = "/app/ask#latest"


@router.get("/app/ask")
def ask_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        rows.search(tx)
        turns = conversations.transcript(tx)
    return render(request, "ask.html", turns=turns)


@router.post("/app/ask")
def ask(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: ask_page(request, store))
    with store.write() as tx:
        conversations.ask(tx, form.text("question"), seen=form.text("proposal"))
    return go(request, _LATEST)


@router.post("/app/ask/confirm")
def confirm(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: ask_page(request, store))
    with store.write() as tx:
        conversations.confirm(tx, form.text("proposal"))
    return go(request, _LATEST)


@router.post("/app/ask/dismiss")
def dismiss(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: ask_page(request, store))
    with store.write() as tx:
        conversations.dismiss(tx, form.text("proposal"))
    return go(request, _LATEST)


@router.post("/app/ask/afresh")
def start_afresh(request: Request, store: Store) -> Response:
    with store.write() as tx:
        conversations.start_afresh(tx)
    return go(request, "/app/ask")


@router.get("/app/proposals/{number}")
def proposal_page(request: Request, store: Store, me: SignedIn, number: str) -> Response:
    """Where the link that an MCP client is given leads."""
    with store.read() as tx:
        turns = conversations.transcript(tx, TOOLBOX.proposal(tx, number, me))
    return render(request, "ask.html", turns=turns, proposal_at=f"/app/proposals/{number}")


@router.post("/app/proposals/{number}/{answer}")
def answer_proposal(
    request: Request,
    store: Store,
    me: SignedIn,
    form: Posted,
    number: str,
    answer: Literal["confirm", "dismiss"],
) -> Response:
    if_refused(request, lambda: proposal_page(request, store, me, number))
    act = conversations.confirm if answer == "confirm" else conversations.dismiss
    with store.write() as tx:
        TOOLBOX.proposal(tx, number, me)
        act(tx, form.text("proposal"))
    return go(request, f"/app/proposals/{number}")
