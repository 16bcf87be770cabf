"""Reads how many years of experience a requirement asks for, and how many a CV shows."""

import re
from collections.abc import Sequence
from datetime import date

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBERS += ["eleven", "twelve", "thirteen", "fourteen", "fifteen"]
_NUMBER = rf"\d\d?|{'|'.join(_NUMBERS)}"
_YEARS = re.compile(
    rf"(?<![\d.])\b({_NUMBER})(?:\.\d)?(?: ?(?:-|–|to) ?(?:{_NUMBER}))?(?: ?\+| or more)? ?"
    r"(?:years?|yrs)\b(?! (?:old|ago|of age))",
    re.IGNORECASE,
)
_SPAN = re.compile(
    r"\b((?:19|20)\d\d)(?:[-/.]\d\d\b)? ?(?:-|–|—|to|until) ?(?:[a-z]+\.? |\d\d?[/.])?"
    r"((?:19|20)\d\d|present|now|current|today|date)\b|\bsince (?:[a-z]+ )?((?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_STUDY = re.compile(r"\b(?:university|college|school|bsc|msc|ba|bachelor|master|degree)\b", re.I)


def years_in(line: str) -> int | None:
    """The least of a range, so "3-7 years" is 3."""
    if not (found := _YEARS.search(line)):
        return None
    return int(found[1]) if found[1].isdigit() else _NUMBERS.index(found[1].lower()) + 1


def years_shown(cv: Sequence[str], today: date) -> int | None:
    """By the dates of its jobs or by the years that it states, whichever gives more."""
    worked: set[int] = set()
    for line in cv:
        for start, end, since in [] if _STUDY.search(line) else _SPAN.findall(line):
            worked.update(range(int(start or since), int(end) if end.isdigit() else today.year))
    return max([len(worked), *filter(None, map(years_in, cv))]) or None
