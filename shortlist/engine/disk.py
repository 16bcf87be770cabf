"""Telling a full disk from other errors."""

import errno
import os

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def advice_if_full(error: BaseException) -> str | None:
    """For the operator. It holds the system's words for the error, which quote nobody's data."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return f"A file cannot be written: {os.strerror(error.errno)}. Make room on the disk."
    return None
