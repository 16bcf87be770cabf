"""Puts the pages on the application."""

from fastapi import FastAPI

from api.pages import (
    application,
    ask,
    assets,
    booking,
    errors,
    importing,
    jobs,
    privacy,
    queue,
    reviewers,
    role_editor,
    roles,
    sign_in,
    status,
)


def install(app: FastAPI) -> None:
    app.state.error_page = errors.error_page
    public = (assets, jobs, status, booking, sign_in)
    for_reviewers = (queue, application, roles, role_editor, importing, privacy, reviewers, ask)
    for pages in (*public, *for_reviewers):
        app.include_router(pages.router)
