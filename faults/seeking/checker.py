"""Judges a campaign by what the receivers got. It imports nothing of the product."""

from collections import Counter
from dataclasses import dataclass, field

DUPLICATE = "an employer got two applications"
UNAPPROVED = "something went that the user had not approved"
STUCK = "an approved application did not come to an end"
UNTRUE = "an application is shown as sent, and did not arrive"
LEAK = "personal data is in Temporal or a log"
RULES = (DUPLICATE, UNAPPROVED, STUCK, UNTRUE, LEAK)
SENT = ("submitted", "confirmed")


@dataclass(frozen=True)
class Content:
    """An application, as it was approved or as it arrived."""

    job: str
    cv: bytes
    words: str  # The letter, or the answers.


@dataclass
class Evidence:
    approved: list[tuple[float, Content]] = field(default_factory=list)
    # Every whole application that left, whether or not its receiver then took it.
    left: list[tuple[float, Content]] = field(default_factory=list)
    held: list[str] = field(default_factory=list)  # The job of each that an employer has.
    stages: dict[str, str] = field(default_factory=dict)
    # The jobs whose workflow is open and waits for nothing, or has ended while there is work.
    lost: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    written: dict[str, bytes] = field(default_factory=dict)


def check(evidence):
    """Returns each broken rule with what broke it."""
    held = Counter(evidence.held)
    broken = [(DUPLICATE, job) for job, count in held.items() if count > 1]
    broken += [
        (UNAPPROVED, content.job)
        for at, content in evidence.left
        if not any(one == content and since <= at for since, one in evidence.approved)
    ]
    approved = {content.job for _, content in evidence.approved}
    broken += [(UNAPPROVED, job) for job in held.keys() - approved]
    broken += [(STUCK, job) for job in approved if evidence.stages.get(job) not in SENT]
    broken += [(STUCK, job) for job in evidence.lost]
    broken += [(UNTRUE, job) for job, s in evidence.stages.items() if s in SENT and not held[job]]
    return broken + [
        (LEAK, name)
        for name, data in evidence.written.items()
        if any(secret.encode() in data for secret in evidence.secrets)
    ]
