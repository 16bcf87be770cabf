"""Rejoins a sentence that wrapped, so that a quote is a whole claim and not half of one."""

import re

_CJK = "\u3001\u3041-\u30ff\u3400-\u9fff\uff0c"
_BREAKS_ANYWHERE = re.compile(f"[{_CJK}]{{2}}")
_UNFINISHED = re.compile(
    r"(?:,|&|\s(?:a|an|and|as|at|by|for|from|in|including|of|on|or|the|to|using|with))$"
)
_WORD = re.compile(r"[^\W_][\w'’%+-]*[,.;)]*(?:\s|$)")
_BULLET_O = re.compile(r"[a-z][.)]\s|o\s")
_FEWEST_WORDS = 3


def continues(line: str, following: str) -> bool:
    """Whether the wording says that `following` carries on from a `line` that ran out of room."""
    if _BREAKS_ANYWHERE.fullmatch(line[-1] + following[0]):
        return len(line) > 15 and not re.search("[:：]", following[:12])
    if line.count(" ") < _FEWEST_WORDS - 1 or line.endswith((".", "!", "?", ":")):
        return False
    if _BULLET_O.match(following) or not following[0].isalnum():
        return False
    # A mail address or a link also starts in lower case, but does not continue a sentence.
    starts_small = following[0].islower() and _WORD.match(following) is not None
    return starts_small or _UNFINISHED.search(line) is not None


def rejoin(line: str, following: str) -> str:
    if line.endswith("-") or _BREAKS_ANYWHERE.fullmatch(line[-1] + following[0]):
        return line + following
    return f"{line} {following}"
