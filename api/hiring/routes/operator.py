"""Routes for the installation's status, and for resuming and retrying its work."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST

from api.engine.access import REVIEWERS_ONLY, ByReviewer, Store
from api.hiring.metrics import exposition
from api.hiring.rights import needs
from api.hiring.routes.roles import Count
from shortlist.engine.mail import notices
from shortlist.engine.text import Line
from shortlist.hiring.applications import faults
from shortlist.hiring.operating import recovery
from shortlist.hiring.operating.recovery import Retried
from shortlist.hiring.operating.status import Status, status
from shortlist.hiring.review.attention import Item, attention
from shortlist.hiring.team.access import Right

router = APIRouter(prefix="/api/v1", tags=["Operating"], dependencies=REVIEWERS_ONLY)
metrics_router = APIRouter(tags=["Health"], dependencies=REVIEWERS_ONLY)


@router.get("/status")
def get_status(store: Store) -> Status:
    with store.read() as tx:
        return status(tx)


@router.get("/attention")
@needs(Right.DECIDE)
def needs_attention(store: Store, role: Line | None = None) -> list[Item]:
    with store.read() as tx:
        return attention(tx, role)


@router.post("/resume", status_code=202)
def resume(store: Store, reviewer: ByReviewer) -> Count:
    """Clears every fault of the installation, and wakes the applications that were paused.

    A provider that is down is probed at once, and its work is paused again if that fails.
    """
    with store.write() as tx:
        return Count(count=faults.resume(tx, by=reviewer.name))


@router.post("/retry", status_code=202)
def retry_all(store: Store, reviewer: ByReviewer) -> Retried:
    """Tries again every score and mail that gave up. A mail in doubt is left out."""
    with store.write() as tx:
        return recovery.retry_all(tx, by=reviewer.name)


@router.post("/notices/{id}/resend", status_code=202)
def resend_notice(store: Store, id: str) -> Count:
    """For a mail to a reviewer that is about no one application, such as a digest."""
    with store.write() as tx:
        notices.resend(tx, id)
    return Count(count=1)


@router.post("/notices/{id}/dismiss", status_code=202)
def dismiss_notice(store: Store, id: str) -> Count:
    """Says that there is no need to resend it."""
    with store.write() as tx:
        notices.dismiss(tx, id)
    return Count(count=1)


@metrics_router.get("/metrics", response_class=Response)
def metrics(store: Store) -> Response:
    """Prometheus's text format. It is read from the database, so any one API process will do."""
    with store.read() as tx:
        return Response(exposition(status(tx), tx.now), media_type=CONTENT_TYPE_LATEST)
