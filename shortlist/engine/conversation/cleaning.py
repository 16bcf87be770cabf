"""Keeps ids and unprintable characters out of what the model reads and writes."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator

# Ids, tokens and cursors are all longer than this, and no word has such a mix.
_ID = re.compile(r"(?<![\w-])(?=[\w-]*?(?:\d|[a-z][A-Z][\w-]*?[a-z][A-Z]))[\w-]{20,}=*", re.ASCII)


def without_ids(text: str) -> str:
    return _ID.sub("[id]", text)


def cleaned(written: Any) -> Any:
    """What the model wrote, fit to show or keep as text: printable, with no id that it made up."""
    if isinstance(written, dict):
        return {cleaned(key): cleaned(value) for key, value in written.items()}
    if isinstance(written, list):
        return [cleaned(value) for value in written]
    if isinstance(written, str):
        return without_ids("".join(c if c.isprintable() or c == "\n" else " " for c in written))
    return written


Cleaned = Annotated[str, BeforeValidator(cleaned)]
