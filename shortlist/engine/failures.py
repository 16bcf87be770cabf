"""How a provider can fail, and what each kind of failure is allowed to cost."""

from datetime import timedelta
from enum import StrEnum

_LONGEST_BACKOFF = timedelta(minutes=15)


class Kind(StrEnum):
    PASSING = "passing"  # Worth another try.
    PERMANENT = "permanent"  # This input will never pass.
    FAULT = "fault"  # The installation is at fault, so every thread would fail alike.
    IN_DOUBT = "in_doubt"  # A mail may or may not have been taken.


class Failure(Exception):
    """`reason` is in our own words, never the provider's, which may quote personal data."""

    def __init__(self, kind: Kind, reason: str, retry_after: timedelta | None = None) -> None:
        super().__init__(reason)
        self.kind = kind
        self.reason = reason
        self.retry_after = retry_after


def backoff(first: timedelta, failures: int) -> timedelta:
    return min(first * int(3 ** min(failures - 1, 12)), _LONGEST_BACKOFF)
