"""Masks the values in a table of personal details, whose labels are lines of their own.

A table gives label and value by turns, or a row or column of labels and then one of values. Either
way, each value of a group stands the same number of lines below its label.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from shortlist.cv.masking.labels import (
    ADDRESS_LABEL,
    AGE,
    BIRTH,
    COLON,
    CONTACT,
    DATE,
    MARITAL,
    PERSONAL_LABEL,
    SEX,
    SEXES,
)
from shortlist.cv.masking.marks import ADDRESS, EMAIL, LINK, PERSONAL, PHONE
from shortlist.cv.masking.vocabulary import SECTION

_OTHER_LABEL = (
    r"(?:(?:full|first|last) |sur)?name|driv(?:ing|er['’]?s) licen[cs]e|führerschein"
    r"|permis(?: de conduire)?|visa(?: status)?|work permit|right to work|languages?(?: known)?"
    r"|availability|notice period|security clearance|(?:vor|nach)name|(?:pré)?nom|nombre|apellidos"
    r"|(?:voor|achter)?naam|(?:cog)?nome|imię(?: i nazwisko)?|nazwisko|rijbewijs|patente"
    r"|prawo jazdy|carnet de conducir"
)
_LABEL = re.compile(
    rf"\W*(?:(?P<personal>{PERSONAL_LABEL})|(?P<address>{ADDRESS_LABEL})|{CONTACT}|{_OTHER_LABEL})"
    rf"(?:{COLON})?",
    re.IGNORECASE,
)
_COULD_BE_A_LABEL = re.compile(r"[^\W\d_][^\d\s]*(?: [^\d\s]+){0,3}")
# Labels whose values have a known form. A match shows how far below its label a value stands.
_LOOKS = [
    (re.compile(rf"\W*(?:{label})(?:{COLON})?", re.I), re.compile(rf"\W*(?:{value})\W*", re.I))
    for label, value in (
        # The date must include a day, since a month and a year alone may date a job.
        (BIRTH, rf"(?=\D*\d+\D+\d){DATE}(?:,? [^\W\d].*| \(.*)?"),
        (AGE, r"\d\d(?: \w+)?"),
        (SEX, SEXES),
        (r"\w+ status|familienstand", MARITAL),
        (CONTACT, rf"[^:]*[{EMAIL}{PHONE}]"),
    )
]
_MOST_LABELS = 12
_LONGEST_CELL = 80


class _Cell:
    """A line with its pattern matches cached, since it is tested against every label above it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.label = _LABEL.fullmatch(text)

    @cached_property
    def could_be_a_label(self) -> bool:
        is_heading = SECTION.fullmatch(self.text) or self.text.lower() == "experience"
        return bool(self.label or (_COULD_BE_A_LABEL.fullmatch(self.text) and not is_heading))

    @cached_property
    def asks_for(self) -> set[re.Pattern[str]]:
        return {look for label, look in _LOOKS if label.fullmatch(self.text)}

    @cached_property
    def looks(self) -> set[re.Pattern[str]]:
        # A value that is masked already fits any of these labels.
        return {look for _, look in _LOOKS if self.text == PERSONAL or look.fullmatch(self.text)}

    def is_a_value(self) -> bool:
        is_a_contact = any(mark in self.text for mark in (EMAIL, PHONE, LINK))
        is_another_detail = is_a_contact or self.label or ":" in self.text[1:]
        return len(self.text) <= _LONGEST_CELL and not is_another_detail


def mask_cells(lines: Sequence[str]) -> list[str]:
    masked = list(lines)
    for value, at in labels_of_values(lines).items():
        if (label := _LABEL.fullmatch(lines[at])) and label.lastgroup:
            masked[value] = PERSONAL if label["personal"] else ADDRESS
    return masked


def is_a_label(text: str) -> bool:
    return _LABEL.fullmatch(text) is not None


def labels_of_values(lines: Sequence[str]) -> dict[int, int]:
    """For each line that is the value of a known label on another line, that label's index."""
    labels, cells = {}, [_Cell(line) for line in lines]
    start = 0
    while start < len(cells):
        count = 1
        if cells[start].label:
            count = _count_of_labels(cells[start : start + 2 * _MOST_LABELS])
        for at in range(start, min(start + count, len(cells) - count)):
            if cells[at].label and cells[at + count].is_a_value():
                labels[at + count] = at
        start += count
    return labels


def _count_of_labels(cells: Sequence[_Cell]) -> int:
    """How many lines are labels. Some may be unknown, so take the count that fits most values."""
    known = next((at for at, cell in enumerate(cells) if not cell.label), len(cells))
    best, most_fits = known, sum(map(_fits, cells[:known], cells[known:]))
    if not most_fits and known < len(cells) and _fits(cells[known - 1], cells[known]):
        # Only the last has a value. The others are headings, or were left blank.
        return 1
    for count in range(known + 1, min(len(cells), _MOST_LABELS + 1)):
        if not cells[count - 1].could_be_a_label or _fits(cells[count - 2], cells[count - 1]):
            break
        fits = sum(map(_fits, cells[:count], cells[count:]))
        if fits > most_fits and not cells[count].label:
            best, most_fits = count, fits
    return best


def _fits(label: _Cell, value: _Cell) -> bool:
    return not label.asks_for.isdisjoint(value.looks)
