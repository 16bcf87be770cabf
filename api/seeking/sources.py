"""Serves the Sources page, and the buttons that sweep, pause and resume."""

import asyncio
from contextlib import suppress

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import Posted, Word
from api.engine.pages.render import go, if_refused, inside, render
from api.seeking import labels
from shortlist.engine.errors import Invalid, Refused
from shortlist.engine.web.addresses import web_address
from shortlist.seeking import operating
from shortlist.seeking.search import directory, feeds, rows, starting, views

router = session.reviewer_router()


@router.get("/app/sources")
def sources_page(request: Request, store: Store, name: Word = "") -> Response:
    employers = None
    if name.strip():
        # The page says why there is no directory, whether or not a name was typed.
        with suppress(Refused):
            employers = asyncio.run(directory.look_up(store, name, request.app.state.fetcher))
    with store.read() as tx:
        rows.search(tx)
        seen = {"sources": views.sources(tx), "directory": directory.standing(tx)}
        to_add = feeds.not_added(tx)
    return render(request, "sources.html", name=name, employers=employers, feeds=to_add, **seen)


@router.post("/app/sources/adzuna")
def add_adzuna(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: sources_page(request, store))
    with store.write() as tx:
        feeds.keep_adzuna_key(tx, form.text("app_id"), form.text("app_key"))
    starting.add_source(store, feeds.ADZUNA, request.app.state.fetcher)
    return go(request, "/app/sources", "Added. If Adzuna refuses the key, that will show here.")


@router.post("/app/sources/finding")
def find_employers(request: Request, store: Store, form: Posted) -> Response:
    with store.write() as tx:
        operating.find_employers(tx, bool(form.text("on")))
    return go(request, inside(form.text("back"), "/app/sources"))


@router.post("/app/sources")
def add_source(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: sources_page(request, store))
    try:
        is_new = starting.add_source(store, form.text("url"), request.app.state.fetcher)
    except Invalid as invalid:
        raise Invalid({"url": " ".join(invalid.fields.values())}) from None
    if not is_new:
        return go(request, "/app/sources", "That is one of your sources.")
    with store.read() as tx:
        url = web_address(form.text("url"))
        unreached = [one for one in views.sources(tx) if one.url == url and not one.kind]
    return go(request, "/app/sources", labels.with_unreached("Added.", len(unreached)))


@router.post("/app/sources/{id}/remove")
def remove_source(request: Request, store: Store, id: str) -> Response:
    with store.write() as tx:
        operating.remove_source(tx, id)
    return go(request, "/app/sources", "That source is removed, and no sweep will add it again.")


@router.post("/app/sweep")
def sweep(request: Request, store: Store, form: Posted) -> Response:
    with store.write() as tx:
        operating.sweep_now(tx)
    return go(request, inside(form.text("back"), "/app"))


@router.post("/app/pause")
def pause(request: Request, store: Store, form: Posted) -> Response:
    with store.write() as tx:
        operating.pause(tx)
    return go(request, inside(form.text("back"), "/app"))


@router.post("/app/resume")
def resume(request: Request, store: Store, form: Posted) -> Response:
    with store.write() as tx:
        operating.resume(tx)
    return go(request, inside(form.text("back"), "/app"))
