"""Routes for the installation's status, and for resuming and retrying its work."""

from datetime import datetime

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from api.engine.access import REVIEWERS_ONLY, ByReviewer, Store
from api.hiring.rights import needs
from api.hiring.routes.roles import Count
from shortlist.engine.mail import notices
from shortlist.engine.text import Line
from shortlist.hiring.admin import recovery
from shortlist.hiring.admin.recovery import Retried
from shortlist.hiring.admin.status import Status, status
from shortlist.hiring.applications import faults
from shortlist.hiring.applications.stages import Stage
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


def exposition(status: Status, now: datetime) -> bytes:
    """The status as Prometheus metrics."""

    def seconds_since(instant: datetime) -> float:
        return max(0, (now - instant).total_seconds())

    seen_at = status.worker_seen_at
    gauges = {
        "promises_at_risk": (status.promises_at_risk, "Undecided, and due within 24 hours."),
        "unknown_mail": (status.unknown_mail, "Mail that may not have arrived, for a person."),
        "bounced_mail": (status.bounced_mail, "Mail that bounced, for a person."),
        "failed_mail": (status.failed_mail, "Mail that was not sent, for a person."),
        "awaiting_send": (status.awaiting_send, "Mail still to send."),
        "awaiting_score": (status.awaiting_score, "CVs still to score."),
        "events_to_post": (status.events_to_post, "Events that their receiver has not taken."),
        "undelivered_events": (status.undelivered_events, "Facts that Temporal is still owed."),
        "relay_lag_seconds": (
            seconds_since(status.oldest_undelivered_at or now),
            "The age of the oldest fact that Temporal is still owed.",
        ),
        "worker_silence_seconds": (
            seconds_since(seen_at) if seen_at else float("inf"),
            "Since a worker last reached both Temporal and the database.",
        ),
        "faults": (len(status.faults), "Faults and outages that pause work."),
    }
    registry = CollectorRegistry()
    for name, (value, meaning) in gauges.items():
        Gauge(f"shortlist_{name}", meaning, registry=registry).set(value)
    meaning = "Applications at each stage."
    by_stage = Gauge("shortlist_threads", meaning, ["stage"], registry=registry)
    for stage in Stage:
        by_stage.labels(stage).set(status.stages.get(stage, 0))
    Gauge("shortlist_cost_usd", "What scoring has cost.", registry=registry).set(status.cost_usd)
    return generate_latest(registry)
