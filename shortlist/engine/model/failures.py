"""What a failed request to a model means, as far as every provider agrees."""

from datetime import timedelta

from httpx2 import ConnectTimeout, Timeout, TimeoutException

from shortlist.engine.failures import Blame, Failure, Kind

NOT_A_REPLY = "The model's service sent something that is not a reply."
# An SDK hands back whatever came with a 200, such as a proxy's HTML page, and reading that fails.
UNREADABLE = (AttributeError, LookupError, TypeError, ValueError)
_LONGEST_CONNECT = 10


def timeout(allowed: timedelta) -> Timeout:
    seconds = allowed.total_seconds()
    return Timeout(seconds, connect=min(seconds, _LONGEST_CONNECT))


def is_unanswered(error: Exception) -> bool:
    cause = error.__cause__
    return isinstance(cause, TimeoutException) and not isinstance(cause, ConnectTimeout)


def not_a_reply() -> Failure:
    return Failure(Kind.PASSING, NOT_A_REPLY, blame=Blame.UNCLEAR, code="not a reply")


def no_answer(error: Exception) -> Failure:
    blame = Blame.UNCLEAR if is_unanswered(error) else Blame.PROVIDER
    reason = "The model's service did not answer."
    return Failure(Kind.PASSING, reason, blame=blame, code=type(error).__name__)


def meaning_of(status: int) -> tuple[Kind, Blame, str]:
    if status in (408, 409, 429) or status >= 500:
        # One odd request can cause a 500 or run out of time, but cannot overload the service.
        blame = Blame.UNCLEAR if status in (408, 409, 500) else Blame.PROVIDER
        return Kind.PASSING, blame, f"The model's service was busy or down (HTTP {status})."
    blame = Blame.ITEM if status == 413 else Blame.UNCLEAR
    return Kind.PERMANENT, blame, f"The model's service rejected the request (HTTP {status})."
