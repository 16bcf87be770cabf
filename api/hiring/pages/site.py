"""Puts the pages on the application."""

from fastapi import FastAPI

from api.engine.pages.render import templates
from api.engine.pages.setup import Step
from api.engine.site import Site
from api.hiring import rights
from api.hiring.pages import (
    adding,
    application,
    ask,
    booking,
    company,
    draft_jobs,
    exam,
    importing,
    interviews,
    jobs,
    labels,
    messages,
    offers,
    privacy,
    public_files,
    queue,
    reviewers,
    role_editor,
    roles,
    scorecards,
    status,
)
from api.hiring.pages.public import error_look
from api.hiring.problems import with_application
from shortlist.hiring.admin import going_live
from shortlist.hiring.review.frame import frame

SITE = Site(
    templates(__package__, labels.FILTERS, labels.NAMES),
    frame,
    cookie_prefix="shortlist",
    explain_conflict=with_application,
    admit=rights.admit,
    setup_steps=(
        Step(
            "The privacy notice",
            going_live.privacy_notice,
            "Start from a draft",
            "/app/company?starter=yes#privacy_notice",
        ),
        Step("A published role", going_live.first_role, "Open Roles", "/app/roles"),
        Step("A test application", going_live.test_application, "Open the careers page", "/jobs"),
    ),
    error_look=error_look,
)


def install(app: FastAPI) -> None:
    public = (jobs, public_files, status, booking)
    for_reviewers = (queue, application, roles, role_editor, importing, privacy, reviewers, ask)
    also_for_reviewers = (
        messages,
        interviews,
        adding,
        draft_jobs,
        company,
        exam,
        scorecards,
        offers,
    )
    for pages in (*public, *for_reviewers, *also_for_reviewers):
        app.include_router(pages.router)
