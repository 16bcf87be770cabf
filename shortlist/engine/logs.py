"""Logs as lines of JSON, with no personal data.

An exception's message can quote anything: an address that a mail server refused, a row that a
database rejected. So the log gets each exception's type and place, and never its message.
"""

import json
import logging
import time
import traceback
from datetime import UTC, datetime
from pathlib import Path

# At lower levels these write prompts, queries, addresses or signed links.
_TALKATIVE = ("anthropic", "httpx2", "httpcore2", "sqlalchemy", "alembic", "psycopg", "uvicorn")

_QUIET_FOR = 60  # Seconds.
_MOST_REMEMBERED = 1000
# Lines that differ only in these fields tell of the same trouble.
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
    return record.getMessage().partition("\n")[0]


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
            line["stack"] = [
                f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)[-12:]
            ]
        return json.dumps(line, default=str)


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    if level != "debug":
        handler.addFilter(_NoFlood())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("shortlist", "activities", "workflows", "api", "cli"):
        logging.getLogger(name).setLevel(level.upper())
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
    # It warns of each failed attempt at a step, which the step has already logged.
    logging.getLogger("temporalio.activity").setLevel(logging.ERROR)
    # Its warnings quote the bytes of a malformed upload.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)


def fields(**values: object) -> dict[str, object]:
    """For a log call's `extra`. Ids, stages and numbers only."""
    return {"fields": values}
