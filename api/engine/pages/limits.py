"""Rate limits for the pages that need no sign-in."""

from fastapi import Request

from api.engine.pages.cookies import settings

# Multiples of the applications allowed in an hour, so that one setting moves them all.
_PAGES, _CHANGES = 150, 6


async def reading(request: Request) -> None:
    spend(request, "pages", _PAGES)


def changing(request: Request) -> None:
    spend(request, "changes", _CHANGES)


def mailing(request: Request, what: str) -> None:
    """For a form that anyone can use to have a mail sent. One that is refused does not count."""
    per_hour = settings(request).applications_per_hour
    request.app.state.rate_limits.hit(request, what, per_hour, if_done=True)


def spend(request: Request, what: str, multiple: int) -> None:
    per_hour = settings(request).applications_per_hour * multiple
    request.app.state.rate_limits.hit(request, what, per_hour)
