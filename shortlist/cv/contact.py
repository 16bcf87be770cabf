"""Guesses the name and address in a CV. What is in doubt is left for a person to type."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from shortlist.cv.mail_addresses import addresses_in, words_shared
from shortlist.cv.masking.items import is_a_heading, starts_a_section
from shortlist.cv.masking.name_guess import names_work, short_items
from shortlist.cv.masking.vocabulary import HEADING_LINES, PARTICLES, TRADE_NAMES
from shortlist.engine.text import looks_like_a_name, name_key

_HEADING = re.compile(
    r"\b(?:experience|employment|education|skills|languages|projects|qualifications|profile"
    r"|(?:berufs)?erfahrung|ausbildung|kenntnisse|expériences?|formation|compétences"
    r"|experiencia|formación|educación|habilidades)\b",
    re.IGNORECASE,
)
_LABELLED_NAME = re.compile(
    r"\W*(?:(?:full )?name|nom|nombre y apellidos|naam|nome e cognome|imię i nazwisko) ?: ?(.+)",
    re.IGNORECASE,
)
_NOT_IN_A_NAME = re.compile(r"\b(?:the|of|and|for|your|und|für)\b|&|\w{4}\.$|\)$", re.IGNORECASE)
_NEAR = 10  # Lines.
_PARTICLES = PARTICLES | {"binti", "y"}


def contact_in(lines: Sequence[str]) -> tuple[str | None, str | None]:
    """The name and the mail address, or None for one that cannot be told."""
    at_the_top = _names(lines[:HEADING_LINES])
    addresses = addresses_in(lines, " ".join(at_the_top))
    # Some designs set the name in lower case, which only the address can confirm.
    in_lower_case = _names([line.title() for line in lines[:HEADING_LINES] if line.islower()])
    for address in filter(None, (address for address, _ in addresses)):
        confirmed = [name for name in in_lower_case if words_shared(address, name) > 1]
        if name := _name_behind(address, at_the_top) or _name_behind(address, confirmed[:1]):
            return name, address
    first, at = addresses[0] if addresses else (None, 0)
    # A side bar can come first, so a name near the address counts if that is made from it.
    if first and (name := _name_behind(first, _names(lines[max(0, at - _NEAR) : at + _NEAR]))):
        return name, first
    return _only_name(lines, first), first


def is_made_from(address: str, name: str) -> bool:
    return words_shared(address, name) > 0


def looks_like_a_cv(lines: Sequence[str]) -> bool:
    """It has the headings of one, which an invoice or a cover letter has not."""
    headings = {word.lower() for line in lines if len(line) < 40 for word in _HEADING.findall(line)}
    return len(headings) >= 2


def _names(lines: Sequence[str]) -> list[str]:
    """Whatever could be a full name: on one line, and then on two."""
    items = [item for line in lines for item in short_items(line)]
    halves = [line if line in items and not names_work(line) else "" for line in lines]
    items += [f"{one} {other}" for one, other in pairwise(halves) if one and other]
    return [_in_usual_case(item) for item in items if _is_a_full_name(item)]


def _name_behind(address: str, names: Sequence[str]) -> str | None:
    """The name from which the address takes the most words."""
    made_from = [name for name in names if is_made_from(address, name)]
    plain = [name for name in made_from if not names_work(name)]
    with_a_trade = [name for name in made_from if _has_a_trade_as_surname(name, address)]
    return max(plain or with_a_trade, key=lambda name: words_shared(address, name), default=None)


def _has_a_trade_as_surname(name: str, address: str) -> bool:
    """As Sarah Nurse has, if her address starts with sarah."""
    given, *rest = name_key(name).split()
    is_a_given_name = not names_work(given) and given not in TRADE_NAMES
    return len(rest) == 1 and is_a_given_name and name_key(address).startswith(given)


def _only_name(lines: Sequence[str], address: str | None) -> str | None:
    """No list holds every job title, so of two lines that could be the name neither is taken."""
    labelled = [found[1] for line in lines[:_NEAR] if (found := _LABELLED_NAME.fullmatch(line))]
    before_sections = takewhile(lambda line: not starts_a_section(line), lines[:HEADING_LINES])
    top = labelled[:1] or list(dropwhile(is_a_heading, before_sections))
    top = top[:1] + list(takewhile(lambda line: not is_a_heading(line), top[1:]))
    names = [name for name in dict.fromkeys(_names(top)) if not names_work(name)]
    # Two lines make one name only if neither is a full name by itself.
    names = [name for name in names if not any(o != name and o in name for o in names)]
    if len(names) > 1 and address:
        names = [name for name in names if _starts_with_initials(address, name)]
    return names[0] if len(names) == 1 else None


def _starts_with_initials(address: str, name: str) -> bool:
    words = name_key(name).split()
    return name_key(address).startswith((words[0][0] + words[-1][0], "".join(w[0] for w in words)))


def _is_a_full_name(text: str) -> bool:
    words = [word for word in text.split() if word not in _PARTICLES]
    has_no_spaces = 2 <= len(text) <= 5 and text.upper() == text.lower()
    is_capitalised = 2 <= len(words) <= 5 and not any(word[0].islower() for word in words)
    has_the_shape = (has_no_spaces or is_capitalised) and not _NOT_IN_A_NAME.search(text)
    return has_the_shape and looks_like_a_name(text)


def _in_usual_case(name: str) -> str:
    """A heading in capitals would shout in every greeting."""
    return " ".join(
        w.title() if w.isupper() and (len(w) > 2 or name.isupper()) else w for w in name.split()
    )
