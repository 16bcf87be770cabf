"""The job search on the web. Like the screen, it never talks to Temporal or the model."""

from collections.abc import Callable

from fastapi import FastAPI

from api.engine.pages.render import templates
from api.engine.site import Site
from api.seeking import postings, search, sources, words
from shortlist.engine.store.database import Database, Tx
from shortlist.seeking.search import rows
from shortlist.seeking.search.status import Status, status
from shortlist.seeking.web.fetcher import Fetcher


def _frame(tx: Tx, _: str | None) -> Status | None:
    return status(tx) if rows.search_if_any(tx) else None


SITE = Site(templates(__package__, words.FILTERS, words.NAMES), _frame, cookie_prefix="seek")


def create_app(database: Database, fetcher: Callable[[], Fetcher] = Fetcher) -> FastAPI:
    app = FastAPI(openapi_url=None)
    SITE.install(app, database)
    app.state.fetcher = fetcher
    for router in (search.front_door, search.router, postings.router, sources.router):
        app.include_router(router)
    return app
