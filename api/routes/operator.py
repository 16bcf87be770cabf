"""The installation as a whole."""

from fastapi import APIRouter

from api.access import REVIEWERS_ONLY, ByReviewer, Store
from api.routes.roles import Count
from shortlist.operations import faults
from shortlist.text import Line
from shortlist.views.attention import Item, attention
from shortlist.views.status import Status, status

router = APIRouter(prefix="/api/v1", tags=["Operating"], dependencies=REVIEWERS_ONLY)


@router.get("/status")
def get_status(store: Store) -> Status:
    with store.read() as tx:
        return status(tx)


@router.get("/attention")
def needs_attention(store: Store, role: Line | None = None) -> list[Item]:
    with store.read() as tx:
        return attention(tx, role)


@router.post("/resume", status_code=202)
def resume(store: Store, reviewer: ByReviewer) -> Count:
    """Clears every fault of the installation, and wakes the threads that were held."""
    with store.write() as tx:
        return Count(count=faults.resume(tx, by=reviewer.name))
