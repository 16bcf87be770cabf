"""Who may use a route, and how often. A route's signature shows which of these it asks for."""

import ipaddress
import math
import time
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from limits import RateLimitItemPerHour
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.routing import get_route_path  # type: ignore[attr-defined]

from shortlist.engine import reviewers
from shortlist.engine.reviewers import Reviewer
from shortlist.engine.store.database import Database

_BEARER = HTTPBearer(auto_error=False, description="A reviewer's token.")


def own_path(request: Request) -> str:
    """The request's path as our routes know it, without the path of the public URL."""
    return get_route_path(request.scope)


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


Store = Annotated[Database, Depends(_database)]


def _token_holder(
    store: Store, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> Reviewer | None:
    if bearer is None:
        return None
    with store.read() as tx:
        return reviewers.by_token(tx, bearer.credentials)


MaybeReviewer = Annotated[Reviewer | None, Depends(_token_holder)]


async def require_reviewer(request: Request, holder: MaybeReviewer) -> Reviewer:
    if holder is None:
        raise HTTPException(401, "Send a reviewer's token.", {"WWW-Authenticate": "Bearer"})
    request.state.reviewer = holder
    return holder


ByReviewer = Annotated[Reviewer, Depends(require_reviewer)]
REVIEWERS_ONLY = [Depends(require_reviewer)]


class RateLimits:
    """Counted in each API process, by the client's address as a trusted proxy reports it."""

    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def hit(self, request: Request, what: str, per_hour: int) -> None:
        limit, who = RateLimitItemPerHour(per_hour), _network(request)
        if not self._limiter.hit(limit, what, who):
            wait = self._limiter.get_window_stats(limit, what, who).reset_time - time.time()
            raise HTTPException(
                429,
                "Too many requests have come from your network. Please try again later.",
                {"Retry-After": str(max(1, math.ceil(wait)))},
            )


def _network(request: Request) -> str:
    """One IPv6 customer has a whole /64 to send from."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return host
