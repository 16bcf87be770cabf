"""Guesses whose CV this is, where there is no application to say."""

import re
from collections.abc import Sequence

from shortlist.cv.masking.items import is_a_heading
from shortlist.cv.masking.marks import DIVIDERS
from shortlist.cv.masking.names import Name
from shortlist.cv.masking.vocabulary import HEADING_LINES, INSTITUTION, OCCUPATION
from shortlist.cv.masking.work import CV_TITLE, JOB_TITLE

_BETWEEN_ITEMS = re.compile(rf"[{DIVIDERS}:]|\s[-–—]\s")
_WORDS = re.compile(r"[^\s\d@/]+(?: [^\s\d@/]+){0,4}")
_TITLE_OF_A_CV = re.compile(
    rf"^(?:{CV_TITLE.pattern}(?: (?:of|von|de|van|di)\b)?|(?:full )?name|contact"
    r"|personal (?:details|information))\b ?",
    re.IGNORECASE,
)
_MAILBOX = re.compile(r"([\w.+-]{1,64})@")


def likely_name(lines: Sequence[str]) -> str | None:
    names = [name for line in lines[:HEADING_LINES] for name in short_items(line)]
    mailboxes = " ".join(_MAILBOX.findall("\n".join(lines)))
    # No list holds every job title, but a mail address is often made from the name.
    return min(
        (name for name in names if not (OCCUPATION.search(name) or is_a_heading(name))),
        key=lambda name: (not Name(name).is_within(mailboxes), names_work(name)),
        default=None,
    )


def short_items(line: str) -> list[str]:
    """The parts of a line that have a name's shape: a few words, and no digits."""
    items = _BETWEEN_ITEMS.split(line)
    bare = (_TITLE_OF_A_CV.sub("", item.strip("# ")) for item in items if not is_a_heading(item))
    return [item for item in bare if _WORDS.fullmatch(item) and not INSTITUTION.search(item)]


def names_work(text: str) -> bool:
    return bool(JOB_TITLE.search(text) or OCCUPATION.search(text)) or is_a_heading(text)
