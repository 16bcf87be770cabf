"""What the model is sent. Its size has a limit, however long the conversation grows."""

import re
from collections.abc import Sequence
from typing import Any

from shortlist.engine.model.interface import Message

TURNS_RECALLED = 6
_LONGEST_RECALLED_ANSWER = 1_200


def recalled(earlier: Sequence[tuple[str, str]]) -> list[Message]:
    """Earlier turns as words alone, from each one's question and answer."""
    messages: list[Message] = []
    for asked, answer in earlier[-TURNS_RECALLED:]:
        messages.append(Message("user", [asked]))
        messages.append(Message("assistant", [answer[:_LONGEST_RECALLED_ANSWER]]))
    return messages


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
