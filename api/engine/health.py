"""The health and readiness routes, for load balancers and uptime monitors."""

from contextlib import suppress

from fastapi import APIRouter, HTTPException
from sqlalchemy.exc import DatabaseError

from api.engine.access import Store
from shortlist import migrations
from shortlist.engine import installation
from shortlist.engine.health import can_store, is_working, try_a_write

router = APIRouter(tags=["Health"])


@router.get("/healthz")
def health(store: Store) -> dict[str, str]:
    """200 once requests can be stored, whether or not Temporal is up."""
    with store.read() as tx:
        installation.row(tx)
    return {"status": "ok"}


@router.get("/readyz")
def readiness(store: Store, work: bool = False) -> dict[str, str]:
    """200 if the database takes writes and has this version's schema, or else 503.

    With `work`, a worker must also be keeping up, with nothing paused. That is for an uptime
    monitor: a load balancer should go on sending applications while workers are down.
    """
    with suppress(DatabaseError):
        with store.read() as tx:
            is_current = migrations.is_latest(tx.connection())  # A newer version may have migrated.
            seems_ready = is_current and can_store(tx) and (not work or is_working(tx))
        if seems_ready:
            try_a_write(store)
            return {"status": "ok"}
    # Anyone may ask, so the reason is left to `shortlist doctor`.
    raise HTTPException(503, "Not ready.")
