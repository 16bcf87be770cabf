"""Describes a failed call to a provider: its kind, and who is at fault."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from enum import Enum, StrEnum, auto

LONGEST_BACKOFF = timedelta(minutes=15)
_LONGEST_RETRY_AFTER = timedelta(days=1)


class Kind(StrEnum):
    PASSING = "passing"  # Worth another try.
    PUT_OFF = "put_off"  # The recipient cannot take it yet, which can last for hours.
    PERMANENT = "permanent"  # This input will never pass.
    FAULT = "fault"  # The installation or its account is at fault, and a person should know.
    IN_DOUBT = "in_doubt"  # A mail may or may not have been taken.


class Blame(Enum):
    """Who is at fault, as far as the error itself says."""

    ITEM = auto()  # That of one CV, or one recipient.
    PROVIDER = auto()
    UNCLEAR = auto()


class Failure(Exception):
    """`reason` is in our own words, never the provider's, which may quote personal data."""

    def __init__(
        self,
        kind: Kind,
        reason: str,
        retry_after: timedelta | None = None,
        *,
        blame: Blame = Blame.ITEM,
        code: str = "",
        request_id: str | None = None,
    ) -> None:
        super().__init__(reason)
        self.kind = kind
        self.reason = reason
        self.retry_after = retry_after
        self.blame = Blame.PROVIDER if kind is Kind.FAULT else blame
        self.code = code
        self.request_id = request_id

    def pause(self, first: timedelta, failures: int) -> timedelta:
        """Before the next try: the backoff, or longer if the provider asked for that."""
        return max(backoff(first, failures), self.retry_after or timedelta(0))


def backoff(first: timedelta, failures: int) -> timedelta:
    return min(first * int(3 ** min(failures - 1, 12)), LONGEST_BACKOFF)


def retry_after(headers: Mapping[str, str]) -> timedelta | None:
    """The pause that an HTTP reply asks for, as a length or a date, up to a day."""
    asked = headers.get("retry-after", "")
    with suppress(ValueError, TypeError):
        if milliseconds := headers.get("retry-after-ms"):
            seconds = float(milliseconds) / 1000
        elif re.fullmatch(r"[\d.]+", asked):
            seconds = float(asked)
        else:
            seconds = (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
        return timedelta(seconds=min(max(seconds, 0), _LONGEST_RETRY_AFTER.total_seconds()))
    return None
