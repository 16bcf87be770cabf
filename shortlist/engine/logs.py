"""Logs as lines of JSON, with no personal data.

An exception's message can quote anything: an address that a mail server refused, a row that a
database rejected. So the log gets each exception's type and place, and never its message.
"""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path

# At lower levels these write prompts, queries, addresses or signed links.
_TALKATIVE = ("anthropic", "httpx2", "httpcore2", "sqlalchemy", "alembic", "psycopg", "uvicorn")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            # asyncio puts the exception's text on the lines after the first.
            "message": record.getMessage().partition("\n")[0],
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
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("shortlist", "activities", "workflows", "api", "cli"):
        logging.getLogger(name).setLevel(level.upper())
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)
    # Its warnings quote the bytes of a malformed upload.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)


def fields(**values: object) -> dict[str, object]:
    """For a log call's `extra`. Ids, stages and numbers only."""
    return {"fields": values}
