"""Logs as lines of JSON, with no personal data.

An exception's message can quote anything: an address that a mail server refused, a row that a
database rejected. So the log gets each exception's type and place, and never its message. The same
goes for a warning.
"""

import errno
import json
import logging
import re
import sys
import threading
import time
import traceback
import warnings
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)

# At lower levels these write prompts, queries, addresses or signed links.
_TALKATIVE = (
    "anthropic",
    "openai",
    "httpx2",
    "httpcore2",
    "sqlalchemy",
    "alembic",
    "psycopg",
    "uvicorn",
)
# These quote a callback's arguments after a bracket, or an error's text after a colon.
_QUOTING = ("asyncio", "temporalio.activity")
# Empty brackets, as after a function's name, quote nothing.
_QUOTE_BEGINS = re.compile(r"\((?!\))|:")

_QUIET_FOR = 60  # Seconds.
_MOST_REMEMBERED = 1000
# Lines that differ only in these fields tell of the same error.
_PARTICULARS = ("event", "workflow_id", "ms")


class _NoFlood(logging.Filter):
    """A line is written once a minute at most. The next one counts those that were left out."""

    def __init__(self) -> None:
        super().__init__()
        self._written: dict[str, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        given = getattr(record, "fields", {})
        general = [item for item in given.items() if item[0] not in _PARTICULARS]
        kind, _, trace = record.exc_info or (None, None, None)
        places = [number for _, number in traceback.walk_tb(trace)]
        # Temporal's core puts a count of tries and the server's headers into each line.
        said = "" if record.name.startswith("temporalio.core") else _message(record)
        key, now = repr((record.name, said, general, kind, places)), time.monotonic()
        quiet_until, left_out = self._written.get(key, (now, 0))
        if now < quiet_until:
            self._written[key] = quiet_until, left_out + 1
            return False
        if len(self._written) >= _MOST_REMEMBERED:
            self._written.clear()
        self._written[key] = now + _QUIET_FOR, 0
        if left_out:
            record.fields = {**given, "left_out": left_out}
        return True


def _message(record: logging.LogRecord) -> str:
    # asyncio puts the exception's text on the lines after the first.
    first = record.getMessage().partition("\n")[0]
    return _QUOTE_BEGINS.split(first)[0] if record.name in _QUOTING else first


def _place(file: str, line: int | None) -> str:
    return f"{'/'.join(Path(file).parts[-2:])}:{line}"


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = type(error).__name__
            # Libraries' own kinds of OSError number their errors in other ways.
            if type(error) is OSError and error.errno and error.errno in errno.errorcode:
                line["errno"] = errno.errorcode[error.errno]
            line["stack"] = [
                f"{_place(frame.filename, frame.lineno)} {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)[-12:]
            ]
        return json.dumps(line, default=str)


def _log_warning(_text: object, kind: type[Warning], file: str, line: int, *_: object) -> None:
    log.warning(
        "Python gave a warning.", extra=fields(warning=kind.__name__, place=_place(file, line))
    )


def _log_uncaught(event: Any) -> None:
    log.error("Nothing caught an error.", exc_info=event.exc_value)


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    if level != "debug":
        handler.addFilter(_NoFlood())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("shortlist", "activities", "workflows", "api", "server", "cli"):
        logging.getLogger(name).setLevel(level.upper())
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
    # It warns of each failed attempt at a step, which the step has already logged.
    logging.getLogger("temporalio.activity").setLevel(logging.ERROR)
    # Its warnings quote the bytes of a malformed upload.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    # Left to itself, Python prints these as plain text, with whatever they quote.
    warnings.showwarning = _log_warning  # type: ignore[assignment]
    threading.excepthook = sys.unraisablehook = _log_uncaught


def fields(**values: object) -> dict[str, object]:
    """For a log call's `extra`. Ids, stages and numbers only."""
    return {"fields": values}
