"""Puts the pages on the application."""

from fastapi import FastAPI

from api.pages import assets, errors


def install(app: FastAPI) -> None:
    app.state.error_page = errors.error_page
    for pages in (assets,):
        app.include_router(pages.router)
