"""For load balancers, uptime monitors and Prometheus."""

from contextlib import suppress

from fastapi import APIRouter, HTTPException, Response
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy.exc import DatabaseError

from api.access import REVIEWERS_ONLY, Store
from api.metrics import exposition
from shortlist.store import rows
from shortlist.views.health import can_store, is_working
from shortlist.views.status import status

router = APIRouter(tags=["Health"])


@router.get("/healthz")
def health(store: Store) -> dict[str, str]:
    """200 once requests can be stored, whether or not Temporal is up."""
    with store.read() as tx:
        rows.installation(tx)
    return {"status": "ok"}


@router.get("/readyz")
def readiness(store: Store, work: bool = False) -> dict[str, str]:
    """200 if the database takes writes and has this release's schema, or else 503.

    With `work`, a worker must also be keeping up, with nothing held. That is for an uptime monitor:
    a load balancer should go on sending applications while workers are down.
    """
    with suppress(DatabaseError), store.read() as tx:
        if can_store(tx) and (not work or is_working(tx)):
            return {"status": "ok"}
    # Anyone may ask, so the reason is left to `shortlist doctor`.
    raise HTTPException(503, "Not ready.")


@router.get("/metrics", dependencies=REVIEWERS_ONLY, response_class=Response)
def metrics(store: Store) -> Response:
    """Prometheus's text format. It is read from the database, so any one API process will do."""
    with store.read() as tx:
        return Response(exposition(status(tx), tx.now), media_type=CONTENT_TYPE_LATEST)
