"""Whose CV this is, where no form has said. A person checks the answer before it is used."""

import re
from collections.abc import Sequence
from contextlib import suppress

from shortlist.cv.masking.name_guess import likely_name
from shortlist.engine.text import looks_like_a_name, mail_address, name_key

_ADDRESS = re.compile(
    r"(?<![\w@.+%-])\w[\w.+%'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}\.[^\W\d_]{2,}"
)
_SPELLED_OUT = re.compile(r" ?[\[(](?:(at)|dot)[\])] ?", re.IGNORECASE)
_REFEREES = re.compile(r"\W*(?:references|referees|referenzen|références)\W*", re.IGNORECASE)
_HEADING = re.compile(
    r"\b(?:experience|employment|education|skills|languages|projects|qualifications|profile"
    r"|(?:berufs)?erfahrung|ausbildung|kenntnisse|expériences?|formation|compétences"
    r"|experiencia|formación|educación|habilidades)\b",
    re.IGNORECASE,
)
_NEAR = 10  # Lines.
_PARTICLES = {"al", "bin", "binti", "da", "de", "del", "den", "der", "di", "dos", "du", "el", "la"}
_PARTICLES |= {"le", "van", "von", "y"}


def contact_in(lines: Sequence[str]) -> tuple[str | None, str | None]:
    """The name and the mail address, or None for one that cannot be told."""
    addresses = _addresses(lines)
    first = next(iter(addresses), None)
    names = _full_names([likely_name(lines), *(likely_name([line]) for line in lines[:3])])
    for name in names:
        if own := next((one for one in addresses if is_made_from(one, name)), None):
            return name, own
    if first:
        # A side bar can come first, so a name near the address counts if that is made from it.
        near = lines[max(0, addresses[first] - _NEAR) : addresses[first] + _NEAR]
        further = _full_names([likely_name([line]) for line in near])
        names = [name for name in further if is_made_from(first, name)] + names
    return next(iter(names), None), first


def is_made_from(address: str, name: str) -> bool:
    mailbox = name_key(address.partition("@")[0])
    return any(len(word) > 2 and word in mailbox for word in name_key(name).split())


def looks_like_a_cv(lines: Sequence[str]) -> bool:
    """It has the headings of one, which an invoice or a cover letter has not."""
    headings = {word.lower() for line in lines if len(line) < 40 for word in _HEADING.findall(line)}
    return len(headings) >= 2


def _addresses(lines: Sequence[str]) -> dict[str, int]:
    """Each with the index of its line. Those of referees are left out."""
    found: dict[str, int] = {}
    is_a_referees = False
    for index, line in enumerate(lines):
        if _REFEREES.fullmatch(line):
            is_a_referees = True
        elif len(line) < 40 and (_HEADING.search(line) or "request" in line):
            is_a_referees = False
        text = "" if is_a_referees else _SPELLED_OUT.sub(lambda m: "@" if m[1] else ".", line)
        for typed in _ADDRESS.findall(text):
            with suppress(ValueError):
                found.setdefault(mail_address(typed), index)
    return found


def _full_names(guesses: list[str | None]) -> list[str]:
    return [_in_usual_case(name) for name in guesses if name and _is_a_full_name(name)]


def _is_a_full_name(text: str) -> bool:
    words = [word for word in text.split() if word not in _PARTICLES]
    has_no_spaces = 2 <= len(text) <= 5 and text.upper() == text.lower()
    is_capitalised = 2 <= len(words) <= 5 and not any(word[0].islower() for word in words)
    return (has_no_spaces or is_capitalised) and looks_like_a_name(text)


def _in_usual_case(name: str) -> str:
    """A heading in capitals would shout in every greeting."""
    return " ".join(
        w.title() if w.isupper() and (len(w) > 2 or name.isupper()) else w for w in name.split()
    )
