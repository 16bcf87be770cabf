"""The errors by which an operation refuses. Their text is for the user, and never for a log."""

import errno
import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import islice
from typing import Any

# An answer stays short, whatever was sent.
_MOST_PROBLEMS, _LONGEST_KEY = 30, 100


class Refused(Exception):
    """Nothing was changed, and the message says why."""


class NotFound(Refused):
    pass


class Forbidden(Refused):
    """The person may see this, but may not do it."""


class Conflict(Refused):
    """The request made sense once, but not in the present state."""

    def __init__(self, message: str, *, application_id: str | None = None) -> None:
        super().__init__(message)
        self.application_id = application_id


class Stale(Conflict):
    """The application has changed since the revision that the author saw."""


class Invalid(Refused):
    """Bad input, with a message for each field at fault."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        super().__init__("\n".join(f"{field}: {message}" for field, message in fields.items()))
        self.fields = dict(fields)


class TooLarge(Invalid):
    pass


def explain(errors: Iterable[Mapping[str, Any]], keys: Mapping[str, list[str]] = {}) -> Invalid:
    """Pydantic's errors, as the key at fault and its fix. `keys` are those of each table."""
    # A default that follows from other fields is reported too when one of those is at fault.
    fields, rest = {}, (one for one in errors if one["type"] != "default_factory_not_called")
    for error in islice(rest, _MOST_PROBLEMS):
        parts = [part for part in error["loc"] if part != "[key]"]
        path = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in parts)
        message = error["msg"].removeprefix("Value error, ")
        if error["type"] == "value_error":
            # Pydantic's own copy of the words is no longer translatable.
            message = str(error.get("ctx", {}).get("error", message))
        if error["type"] in ("missing", "string_too_short"):
            message = "This is missing. Add it."
        elif error["type"] == "extra_forbidden":
            *table, key = (part for part in parts if isinstance(part, str))
            message = _unknown(key.lower(), ".".join(table), keys)
        elif message.startswith("Expected UploadFile"):
            message = "This is text. Send the file itself: with curl, put @ before its path."
        fields[path.lstrip(".")[:_LONGEST_KEY] or "body"] = message
    if more := sum(1 for _ in rest):
        fields["and more"] = f"Not listed: {more:,}."
    return Invalid(fields)


def _unknown(key: str, table: str, keys: Mapping[str, list[str]]) -> str:
    own = keys.get(table, [])
    homes = [name for name, theirs in keys.items() if key in theirs]
    if homes and key not in own:
        return f"This belongs {f'in {homes[0]}' if homes[0] else 'at the top, before any table'}."
    close = get_close_matches(key, own, n=1)
    return "Unknown key. " + (f"Did you mean '{close[0]}'?" if close else "Remove it.")


_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def advice_if_full(error: BaseException) -> str | None:
    """For the operator. It holds the system's words for the error, which quote nobody's data."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return f"A file cannot be written: {os.strerror(error.errno)}. Make room on the disk."
    return None
