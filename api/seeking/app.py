"""Builds the job search's web app, which never talks to Temporal or the model."""

from collections.abc import Callable

from fastapi import FastAPI

from api.engine.pages.render import templates
from api.engine.site import Site
from api.seeking import asking, data, deciding, labels, postings, search, sources, tracking
from shortlist.engine.store.database import Database, Tx
from shortlist.seeking.documents.answers import is_given
from shortlist.seeking.pursuits.views import need_attention
from shortlist.seeking.search import rows
from shortlist.seeking.search.status import Status, status
from shortlist.seeking.web.fetcher import Fetcher


class Frame(Status):
    need_attention: int  # Applications that wait for the user.


def _frame(tx: Tx, _: str | None) -> Frame | None:
    return (
        Frame(**dict(status(tx)), need_attention=need_attention(tx))
        if rows.search_if_any(tx)
        else None
    )


SITE = Site(templates(__package__, labels.FILTERS, labels.NAMES), _frame, cookie_prefix="seek")
SITE.templates.tests["given"] = is_given


def create_app(database: Database, fetcher: Callable[[], Fetcher] = Fetcher) -> FastAPI:
    app = FastAPI(openapi_url=None)
    SITE.install(app, database)
    app.state.fetcher = fetcher
    app.include_router(search.front_door)
    for part in (search, data, postings, sources, deciding, tracking, asking):
        app.include_router(part.router)
    return app
