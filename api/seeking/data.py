"""Serves the pages that export the user's data, forget it, and sign out."""

from collections.abc import Iterator
from itertools import chain
from tempfile import TemporaryFile

from fastapi import Request, Response

from api.engine.access import Store
from api.engine.files import download
from api.engine.pages import cookies, session
from api.engine.pages.forms import Posted
from api.engine.pages.render import go, if_refused, render
from api.engine.pages.session import SignedIn
from shortlist.engine import erasures, reviewers
from shortlist.engine.errors import Invalid
from shortlist.seeking import privacy
from shortlist.seeking.search import rows

router = session.reviewer_router()


@router.get("/app/data")
def data_page(request: Request, store: Store) -> Response:
    with store.read() as tx:
        search, receipts = rows.search_if_any(tx), erasures.receipts(tx, 1)
    return render(request, "data.html", search=search, receipts=receipts)


@router.post("/app/data/export")
def export(store: Store) -> Response:
    def pieces() -> Iterator[bytes]:
        with TemporaryFile(dir=store.settings.folder) as archive:
            with store.read() as tx:
                privacy.export(tx, archive)
            archive.seek(0)
            yield from iter(lambda: archive.read(2**20), b"")

    # The first piece is made here, so that a failure is an error page and not a broken ZIP.
    rest = pieces()
    return download("job-search.zip", chain([next(rest)], rest), "application/zip")


@router.post("/app/data/forget")
def forget(request: Request, store: Store, form: Posted) -> Response:
    if_refused(request, lambda: data_page(request, store))
    if not form.text("sure"):
        raise Invalid({"sure": "Tick the box to say that you mean it."})
    with store.write() as tx:
        search = rows.search_if_any(tx)
        # An old page must not forget a search that was started after it was opened.
        if search and search.id == form.text("search"):
            privacy.forget(tx)
            request.app.state.held_cv = None
    return go(request, "/app/data")


@router.post("/app/sign-out")
def sign_out(request: Request, store: Store, me: SignedIn) -> Response:
    with store.write() as tx:
        reviewers.sign_out(tx, me)
    response = go(request, "/sign-in", "You are signed out on every device.")
    cookies.SESSION.clear(request, response)
    return response
