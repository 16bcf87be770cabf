"""The one place where an error becomes an answer: an RFC 9457 problem document, or a page."""

import logging
from contextlib import suppress
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from api.engine.access import own_path, store_of
from api.engine.files import MAX_FORM_BYTES
from shortlist.cv.upload import CV_TOO_LARGE
from shortlist.engine import errors
from shortlist.engine.errors import (
    Conflict,
    Forbidden,
    Invalid,
    NotFound,
    Refused,
    TooLarge,
    explain,
)
from shortlist.engine.language.messages import translatable

log = logging.getLogger(__name__)

_STATUSES = {
    TooLarge: 413,
    Invalid: 422,
    Conflict: 409,
    NotFound: 404,
    Forbidden: 403,
    Refused: 400,
}
_FOR_PROGRAMS = (
    *("api", "mcp", "webhooks"),
    *("healthz", "readyz", "metrics", "openapi.json", "jobs.json"),
)


class Problem(BaseModel):
    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    detail: str = Field(examples=["answers.years: Answer this question."])
    errors: dict[str, str] | None = Field(default=None, description="A message for each field.")


def install(app: FastAPI) -> None:
    for kind in (
        Refused,
        RequestValidationError,
        HTTPException,
        OperationalError,
        ClientDisconnect,
    ):
        app.add_exception_handler(kind, respond)


def respond(request: Request, error: Exception) -> Response:
    request.app.state.rate_limits.give_back(request)
    problem = describe(request, error)
    if own_path(request).lstrip("/").partition("/")[0] not in _FOR_PROGRAMS:
        page: Response = request.app.state.error_page(request, error, problem)
        page.headers.update(getattr(error, "headers", None) or {})
        return page
    return Response(
        problem.model_dump_json(exclude={name for name, value in problem if value is None}),
        problem.status,
        getattr(error, "headers", None),
        "application/problem+json",
    )


def describe(request: Request, error: Exception) -> Problem:
    takes_a_cv = getattr(request.scope.get("route"), "max_body_size", 0) == MAX_FORM_BYTES
    is_json = "json" in request.headers.get("content-type", "")
    if isinstance(error, RequestValidationError) and takes_a_cv and is_json:
        error = Invalid({"body": "Send this as multipart/form-data, since it holds a file."})
    elif isinstance(error, RequestValidationError):
        # The first part of a location only says whether it is in the body or the query.
        error = explain(
            {**e, "loc": () if e["type"] == "json_invalid" else e["loc"][1:]}
            for e in error.errors()
        )
    if isinstance(error, HTTPException) and error.status_code == 413:
        error = TooLarge({"cv": CV_TOO_LARGE} if takes_a_cv else {"body": "This is too large."})
    # A large upload is kept in a temporary file, and FastAPI blames the sender if that fails.
    if advice := errors.advice_if_full(error.__cause__ or error):
        log.error(advice)
        return _problem(
            503, translatable("We have no room to store this just now. Please try again later.")
        )
    if isinstance(error, ClientDisconnect):
        return _problem(400, translatable("The request was cut short."))
    if isinstance(error, HTTPException):
        return _problem(error.status_code, error.detail)
    if isinstance(error, OperationalError):
        return _problem(503, translatable("The database is not answering. Please try again."))
    if not isinstance(error, Refused):
        return _problem(500, translatable("Something went wrong on our side. Please try again."))

    problem = _problem(next(s for k, s in _STATUSES.items() if isinstance(error, k)), str(error))
    if isinstance(error, Invalid):
        problem.errors = error.fields
    # Only a reviewer may see how things stand.
    if isinstance(error, Conflict) and hasattr(request.state, "reviewer"):
        with suppress(NotFound), store_of(request).read() as tx:
            problem = request.app.state.site.explain_conflict(tx, problem, error)
    return problem


def _problem(status: int, detail: str) -> Problem:
    """Unvalidated, since validation would make a translatable `detail` a plain string."""
    return Problem.model_construct(title=HTTPStatus(status).phrase, status=status, detail=detail)
