"""Builds the job search's web app, which never talks to Temporal or the model."""

from collections.abc import Callable

from fastapi import FastAPI, Request, Response

from api.engine import mcp_route, problems
from api.engine.access import READS
from api.engine.pages.render import go, templates
from api.engine.site import Site
from api.seeking import answers, asking, data, deciding, labels, postings, search, sources, tracking
from shortlist.engine.store.database import Database, Tx
from shortlist.seeking.asking.toolbox import TOOLBOX
from shortlist.seeking.documents.answers import is_given, is_never_saved, is_the_employers
from shortlist.seeking.forms.browser import Windows
from shortlist.seeking.pursuits.views import is_working, need_attention
from shortlist.seeking.search import rows
from shortlist.seeking.search.status import Status, status
from shortlist.seeking.web.fetcher import Fetcher


class Frame(Status):
    need_attention: int  # Applications that wait for the user.
    is_changing: bool  # A sweep or an application is under way, so parts of a page keep reloading.


def _frame(tx: Tx, _: str | None) -> Frame | None:
    if rows.search_if_any(tx) is None:
        return None
    now = status(tx)
    is_changing = now.is_busy or is_working(tx)
    return Frame(**dict(now), need_attention=need_attention(tx), is_changing=is_changing)


SITE = Site(templates(__package__, labels.FILTERS, labels.NAMES), _frame, cookie_prefix="seek")
SITE.templates.tests["given"] = is_given
SITE.templates.tests["the_employers"] = is_the_employers
SITE.templates.tests["never_saved"] = is_never_saved


def _to_the_first_page(request: Request, error: Exception) -> Response:
    """Any page that needs a search leads to the form that starts one."""
    return (
        go(request, "/app/search") if request.method in READS else problems.respond(request, error)
    )


def create_app(database: Database, fetcher: Callable[[], Fetcher] = Fetcher) -> FastAPI:
    app = FastAPI(openapi_url=None)
    SITE.install(app, database)
    app.add_exception_handler(rows.NoSearch, _to_the_first_page)
    app.state.fetcher, app.state.held_cv = fetcher, None
    app.state.windows = Windows()
    app.include_router(search.front_door)
    app.include_router(mcp_route.router_for(TOOLBOX))
    for part in (search, data, postings, sources, deciding, tracking, answers, asking):
        app.include_router(part.router)
    return app
