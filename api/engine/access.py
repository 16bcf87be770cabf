"""Authenticates API requests, and limits how often a route may be used."""

import ipaddress
import math
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.routing import get_route_path  # type: ignore[attr-defined]

from shortlist.engine import reviewers
from shortlist.engine.errors import Forbidden
from shortlist.engine.language.formats import duration
from shortlist.engine.language.messages import Translatable, translatable
from shortlist.engine.reviewers import Holder, Reviewer
from shortlist.engine.setup import stored
from shortlist.engine.store.database import Database
from shortlist.engine.tokens import ASSISTANT_PREFIX

READS = ("GET", "HEAD")
_HOUR = 3600
_BEARER = HTTPBearer(auto_error=False, description="A reviewer's token.")


def own_path(request: Request) -> str:
    """The request's path as our routes know it, without the path of the public URL."""
    return get_route_path(request.scope)


async def _whole(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


def store_of(request: Request) -> Database:
    """The database as the request's author may see it, once they have been let in."""
    database: Database = getattr(request.state, "store", request.app.state.database)
    return database


async def _store(request: Request) -> Database:
    return store_of(request)


# Only for finding out who is asking. A router's guards do that before any route gets its `Store`.
WholeStore = Annotated[Database, Depends(_whole)]
Store = Annotated[Database, Depends(_store)]


def let_in(request: Request, whole: Database, reviewer: Reviewer) -> Reviewer:
    """Every route for a named person passes through this, whether by a token or by a cookie."""
    with whole.read() as tx:
        whole = whole.with_settings(stored.current(tx))
    request.state.reviewer = reviewer
    request.state.store = request.app.state.site.admit(request, whole, reviewer)
    return reviewer


def _token_holder(
    request: Request,
    store: WholeStore,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)],
) -> Holder | None:
    if bearer is None:
        return None
    # Elsewhere nothing is masked, and no change waits for a person to confirm it.
    if bearer.credentials.startswith(ASSISTANT_PREFIX) and own_path(request) != "/mcp":
        raise Forbidden("This is an assistant's token, which opens only /mcp.")
    with store.read() as tx:
        return reviewers.by_token(tx, bearer.credentials)


MaybeHolder = Annotated[Holder | None, Depends(_token_holder)]


def require_reviewer(request: Request, holder: MaybeHolder) -> Reviewer:
    if holder is None:
        raise HTTPException(401, "Send a reviewer's token.", {"WWW-Authenticate": "Bearer"})
    if holder.read_only and request.method not in READS:
        raise Forbidden("This token is read-only.")
    request.state.read_only = holder.read_only
    return let_in(request, request.app.state.database, holder.reviewer)


ByReviewer = Annotated[Reviewer, Depends(require_reviewer)]
REVIEWERS_ONLY = [Depends(require_reviewer)]


class RateLimits:
    """Counted in each API process, by the client's address as a trusted proxy reports it."""

    def __init__(self) -> None:
        self._lock, self._swept_at = threading.Lock(), time.monotonic()
        # For each kind of use and each network: when each use stops counting, soonest first.
        self._ends: defaultdict[tuple[str, str], deque[float]] = defaultdict(deque)

    def hit(self, request: Request, what: str, per_hour: int, *, if_done: bool = False) -> None:
        """With `if_done`, a request that ends in a problem gets its use back."""
        with self._lock:
            now = time.monotonic()
            self._forget_idle_networks(now)
            ends = self._ends[what, _network(request)]
            while ends and ends[0] <= now:
                ends.popleft()
            if len(ends) >= per_hour:
                wait = math.ceil(ends[0] - now)
                why = translatable(
                    "Too many requests have come from your network. Please try again in "
                    "%(length)s, or from another network.",
                    length=Translatable.of(partial(duration, math.ceil(wait / 60), "minute")),
                )
                raise HTTPException(429, why, {"Retry-After": str(wait)})
            ends.append(now + _HOUR)
            if if_done:
                request.state.use = ends, ends[-1]

    def give_back(self, request: Request) -> None:
        if use := getattr(request.state, "use", None):
            ends, end = use
            with self._lock, suppress(ValueError):
                ends.remove(end)

    def _forget_idle_networks(self, now: float) -> None:
        if now - self._swept_at > _HOUR:
            self._swept_at = now
            for key in [key for key, ends in self._ends.items() if not ends or ends[-1] <= now]:
                del self._ends[key]


def _network(request: Request) -> str:
    """One IPv6 customer has a whole /64 to send from."""
    host = request.client.host if request.client else ""
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return host
