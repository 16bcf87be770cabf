"""The ways in which an operation says no. Their text is for the person who asked, never a log."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any


class Refused(Exception):
    """Nothing was changed, and the message says why."""


class NotFound(Refused):
    pass


class Conflict(Refused):
    """The request made sense once, but not in the present state."""

    def __init__(self, message: str, *, application_id: str | None = None) -> None:
        super().__init__(message)
        self.application_id = application_id


class Stale(Conflict):
    """The thread has changed since the revision that the author saw."""


class Invalid(Refused):
    """Bad input, with a message for each field at fault."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        super().__init__("\n".join(f"{field}: {message}" for field, message in fields.items()))
        self.fields = dict(fields)


class TooLarge(Invalid):
    pass


def explain(errors: Iterable[Mapping[str, Any]], known_keys: Iterable[str] = ()) -> Invalid:
    """Pydantic's errors, as the key at fault and its fix."""
    fields = {}
    for error in errors:
        path = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in error["loc"])
        message = error["msg"].removeprefix("Value error, ")
        if error["type"] == "missing":
            message = "This is missing. Add it."
        elif error["type"] == "extra_forbidden":
            close = get_close_matches(str(error["loc"][-1]).lower(), list(known_keys), n=1)
            message = "Unknown key. " + (f"Did you mean '{close[0]}'?" if close else "Remove it.")
        fields[path.lstrip(".") or "body"] = message
    return Invalid(fields)
