"""The installation's status, as Prometheus metrics."""

from datetime import datetime

from prometheus_client import CollectorRegistry, Gauge, generate_latest

from shortlist.hiring.applications.stages import Stage
from shortlist.hiring.operating.status import Status


def exposition(status: Status, now: datetime) -> bytes:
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
    applications = Gauge(
        "shortlist_threads", "Applications at each stage.", ["stage"], registry=registry
    )
    for stage in Stage:
        applications.labels(stage).set(status.stages.get(stage, 0))
    Gauge("shortlist_cost_usd", "What scoring has cost.", registry=registry).set(status.cost_usd)
    return generate_latest(registry)
