"""Turns an error into a command's message and exit code."""

import logging
import sys
from typing import NoReturn

from shortlist.engine import logs
from shortlist.engine.errors import Refused, advice_if_full

log = logging.getLogger(__name__)


def exit_with(error: Exception) -> NoReturn:
    if advice := _advice(error):
        sys.exit(advice)
    # Standard error is often a log, and a traceback there could quote personal data.
    logs.configure("error")
    log.error("An unexpected error has stopped Shortlist.", exc_info=error)
    sys.exit(1)


def _advice(error: Exception) -> str | None:
    """None if the person at the terminal can do nothing about the error."""
    if isinstance(error, Refused):
        return str(error)
    if isinstance(error, OSError) and error.filename is not None:
        return f"Cannot use {error.filename}: {error.strerror}."
    if advice := advice_if_full(error):
        return advice

    from sqlalchemy.exc import DatabaseError, OperationalError

    from shortlist.engine.store import errors

    if isinstance(error, OperationalError):
        return errors.advice(error)
    if isinstance(error, DatabaseError) and errors.is_damaged(error):
        return "The database is damaged. Run `shortlist restore` on a backup."
    return None
