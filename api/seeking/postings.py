"""Serves the Today page, the list of postings, one posting, and the form that adds one."""

import asyncio
from urllib.parse import urlencode

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.pages import session
from api.engine.pages.forms import PageNumber, Posted, Word
from api.engine.pages.render import go, if_refused, render
from shortlist.engine.errors import Invalid, Refused
from shortlist.seeking.forms import browser
from shortlist.seeking.postings.pasted import from_text
from shortlist.seeking.pursuits import saved_answers
from shortlist.seeking.pursuits import views as pursuits
from shortlist.seeking.search import adding, costs, directory, keeping, rows, views
from shortlist.seeking.search.tables import Stage

router = session.reviewer_router()


@router.get("/app")
def today(request: Request, store: Store, at: Word = "") -> Response:
    with store.read() as tx:
        rows.search(tx)
        best, (stages, _) = views.today(tx), views.tally(tx)
        ids = [one.id for one in best.best]
        if at and at not in ids:
            return go(request, f"/app/postings/{rows.posting(tx, at).id}")
        place = ids.index(at) if at else 0
        card = pursuits.card(tx, ids[place]) if ids else None
        preview = costs.preview(tx)
        hints = {
            "near_misses": [] if rows.open_sweep(tx) else views.near_misses(tx),
            "directory": directory.standing(tx),
            "has_answers": saved_answers.has_begun(tx),
            "lacks_a_currency": rows.search(tx).file.wants.lacks_a_currency,
        }
    values = {"today": best, "card": card, "place": place, "stages": stages, "preview": preview}
    return render(request, "today.html", at=at, **values, **hints)


@router.get("/app/postings")
def all_postings(
    request: Request,
    store: Store,
    q: Word = "",
    stage: Stage | None = None,
    limit: Word = "",
    page: PageNumber = 1,
) -> Response:
    with store.read() as tx:
        rows.search(tx)
        found, has_more = views.postings(tx, q, stage, limit, page)
        stages, limits = views.tally(tx, q)
        near_misses = views.near_misses(tx) if stage is Stage.PASSED_OVER else []

    def link(**changes: object) -> str:
        query = {"q": q, "stage": stage, "limit": limit} | changes
        return f"/app/postings?{urlencode({k: v for k, v in query.items() if v})}"

    asked = {"q": q, "stage": stage, "limit": limit, "page": page, "link": link}
    values = {"found": found, "has_more": has_more, "stages": stages, "limits": limits}
    return render(request, "postings.html", near_misses=near_misses, **asked, **values)


@router.get("/app/postings/{id}")
def one_posting(request: Request, store: Store, id: str) -> Response:
    with store.read() as tx:
        card = pursuits.card(tx, id)
    window = request.app.state.windows.of(id, card.revision)
    return render(request, "posting.html", card=card, window=window, can_fill=can_fill(request))


def can_fill(request: Request) -> bool:
    """A window opens on the server's screen, so the page must be open on that same computer."""
    is_here = request.url.hostname in ("localhost", "127.0.0.1", "::1")
    return is_here and browser.has_a_screen() and browser.is_installed()


@router.get("/app/add")
def add_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        rows.search(tx)
    return render(request, "add.html")


@router.post("/app/add/address")
def add_by_address(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: add_page(request, store))
    try:
        added = asyncio.run(adding.add_at(store, form.text("address"), request.app.state.fetcher))
    except Refused as refusal:
        raise Invalid({"address": str(refusal)}) from None
    return _show(request, *added)


@router.post("/app/add/text")
def add_by_text(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: add_page(request, store))
    given = {name: form.text(name) for name in ("title", "company", "url")}
    posting = from_text(form.text("text"), **given)
    with store.write() as tx:
        added = keeping.add_by_hand(tx, posting)
    return _show(request, *added)


def _show(request: Request, id: str, is_new: bool) -> Response:
    return go(request, f"/app/postings/{id}", "Added." if is_new else "You have this one already.")
