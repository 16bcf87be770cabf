"""Guesses whose CV this is, where there is no application to say."""

import re
from collections.abc import Sequence

from shortlist.cv.masking.marks import DIVIDERS
from shortlist.cv.masking.names import Name
from shortlist.cv.masking.words import HEADING_LINES, INSTITUTION, OCCUPATION, SECTION

_BETWEEN_ITEMS = re.compile(rf"[{DIVIDERS}:]|\s[-–—]\s")
_WORDS = re.compile(r"[^\s\d@/]+(?: [^\s\d@/]+){0,4}")
_TITLE_OF_A_CV = re.compile(
    r"^(?:(?:curriculum vitae|cv|r[eé]sum[eé]|lebenslauf)(?: of)?|(?:full )?name|contact"
    r"|personal (?:details|information))\b ?",
    re.IGNORECASE,
)
_MAILBOX = re.compile(r"([\w.+-]{1,64})@")


def likely_name(lines: Sequence[str]) -> str | None:
    items = (item for line in lines[:HEADING_LINES] for item in _BETWEEN_ITEMS.split(line))
    names = [name for item in items if _could_be_a_name(name := _bare(item))]
    mailboxes = " ".join(_MAILBOX.findall("\n".join(lines)))
    # No list holds every job title, but a mail address is often made from the name.
    return min(names, key=lambda name: not Name(name).is_within(mailboxes), default=None)


def _bare(item: str) -> str:
    return _TITLE_OF_A_CV.sub("", item.strip("# "))


def _could_be_a_name(text: str) -> bool:
    is_work = any(words.search(text) for words in (OCCUPATION, SECTION, INSTITUTION))
    return _WORDS.fullmatch(text) is not None and not is_work
