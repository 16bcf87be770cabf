"""A problem, shown as a page."""

from contextlib import suppress

from fastapi import Request, Response
from sqlalchemy.exc import OperationalError

from api.pages import cookies
from api.pages.render import go, render
from api.pages.session import READS, NotSignedIn
from api.problems import Problem
from shortlist.errors import Refused

# The form is worth sending again, with a change or a little later.
_ON_THE_FORM = (400, 409, 413, 422, 429)


def error_page(request: Request, error: Exception, problem: Problem) -> Response:
    if isinstance(error, NotSignedIn) and request.method in READS:
        response = go(request, "/sign-in")
        cookies.WANTED_PAGE.write(request, response, request.url.path)
        return response
    request.state.problem = problem
    if problem.status in _ON_THE_FORM and hasattr(request.state, "show_again"):
        with suppress(Refused, OperationalError):
            again: Response = request.state.show_again()
            return again
    # Without the frame, which needs the database, and that may be what has failed.
    return render(request, "error.html", frame=None)
