"""Explains a database error in words that hold nobody's data."""

from sqlalchemy.exc import DatabaseError, OperationalError

# SQLite reports a quota, or a limit on a file's size, as an I/O error.
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR", "53100")


def cause(error: DatabaseError) -> str:
    """SQLite's own messages are fixed. PostgreSQL's can quote a row, so only their kind is used."""
    if hasattr(error.orig, "sqlite_errorname"):
        return f"{error.orig} ({_code(error)})"
    kind = type(error.orig).__name__
    if _code(error):
        return f"{kind} ({_code(error)})"
    return "no answer in time" if "Timeout" in kind else "no connection"


def advice(error: DatabaseError) -> str:
    """For the operator."""
    # After a full disk the rollback fails too, and its error would hide the first.
    earlier: BaseException | None = error
    while earlier := earlier and earlier.__context__:
        if isinstance(earlier, OperationalError):
            error = earlier
    if _code(error).startswith(_NO_ROOM):
        return f"The database cannot write: {cause(error)}. Make room on its disk."
    return (
        f"The database does not answer, or takes no writes: {cause(error)}. "
        "Check SHORTLIST_DATABASE_URL."
    )


def is_damaged(error: DatabaseError) -> bool:
    return _code(error).startswith("SQLITE_CORRUPT")


def _code(error: DatabaseError) -> str:
    return getattr(error.orig, "sqlite_errorname", "") or getattr(error.orig, "sqlstate", "") or ""
