"""Serves the Ask page, on which the user asks about postings in plain words."""

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, render
from shortlist.seeking.asking import conversations
from shortlist.seeking.search import rows

router = session.reviewer_router()

_LATEST = "/app/ask#latest"


@router.get("/app/ask")
def ask_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        if rows.search_if_any(tx) is None:
            return go(request, "/app/search")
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
