"""Finds a detail that wrapped from one line onto the next, as happens in a narrow side bar.

The rest of the detail is moved up, to be masked with its start, and a mark is left in its place.
Most lines below a detail are something else, so each kind needs a sign that it is unfinished.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial

from shortlist.cv.masking.contacts import PHONE_LABEL, is_dates_or_amount, is_link, is_mail_address
from shortlist.cv.masking.labels import (
    ADDRESS_LABEL,
    BIRTH,
    COLON,
    DATE,
    PERSONAL_LABEL,
    mask_labelled,
)
from shortlist.cv.masking.marks import ADDRESS, DIVIDERS, EMAIL, LINK, PERSONAL, PHONE
from shortlist.cv.masking.names import Name
from shortlist.cv.masking.vocabulary import INSTITUTION, OCCUPATION, SECTION

# Takes a line, the next line's first item and its rest. Gives the joining text and mark, or None.
Rule = Callable[[str, str, str], tuple[str, str] | None]

_FIRST_ITEM = re.compile(rf"[^{DIVIDERS}]*[^{DIVIDERS}\s]")
_LAST_WORD = re.compile(rf"[^{DIVIDERS}\s]*$")
_PIECE = re.compile(r"[\w.+%@/?=&#~-]+")
_LINK_START = re.compile(r"https?:|www\.|[\w.-]+\.[a-z]{2,}/", re.IGNORECASE)
_USUAL_ENDING = re.compile(r"\.(?:com|org|net|edu|(?:co|com|ac)\.\w\w)$")
_LAST_NUMBER = re.compile(r"(?<![\w.,/-])\(?\+?\(?\d[\d ()./-]*$")
_DIGITS = re.compile(r"(?:\d{2,7}[ .-]?)+(?:\(\w+\))?")
_OPEN_DETAIL = re.compile(
    rf"(?<![^\W\d_])(?:(?P<birth>{BIRTH})|{PERSONAL_LABEL}|(?P<address>{ADDRESS_LABEL}))"
    rf"{COLON}(?P<value>[^{DIVIDERS}:：]*)$",
    re.IGNORECASE,
)
_DATE = re.compile(DATE, re.IGNORECASE)
_UNFINISHED = re.compile(r"(?:\w ?[,/&-]|\b(?:and|of|with|south|north|new|united|sri))$", re.I)
_MOST_WORDS = 8
_TAIL = 200


def gather_contacts(lines: Sequence[str], name: Name, email: str) -> list[str]:
    return _gather(lines, partial(_rest_of_contact, name, email.strip().lower()))


def gather_labelled(lines: Sequence[str]) -> list[str]:
    return _gather(lines, _rest_of_labelled)


def _gather(lines: Sequence[str], rule: Rule) -> list[str]:
    gathered, start = list(lines), 0
    for index, line in enumerate(lines[1:], start=1):
        item = _FIRST_ITEM.match(line)
        rest = line[item.end() :] if item else ""
        if item and (found := rule(gathered[start][-_TAIL:], item[0], rest)):
            joint, mark = found
            gathered[start] += joint + item[0]
            gathered[index] = mark + rest
            if not rest:
                continue
        start = index
    return gathered


def _rest_of_contact(
    name: Name, email: str, line: str, item: str, _: str
) -> tuple[str, str] | None:
    if _DIGITS.fullmatch(item) and _ends_phone(line, item):
        return " ", PHONE
    if _PIECE.fullmatch(item) and (start := "".join(_LAST_WORD.findall(line))):
        if _ends_mail_address(start, item, name, email):
            return "", EMAIL
        if _ends_link(start, item, name):
            return "", LINK
    return None


def _ends_phone(line: str, item: str) -> bool:
    start = _LAST_NUMBER.search(line)
    if not start or any(map(is_dates_or_amount, (start[0].strip(" -()"), item))):
        return False
    is_international = "+" in start[0]
    is_phone = is_international or start[0][0] in "0(" or PHONE_LABEL.search(line[: start.start()])
    so_far, more = (sum(map(str.isdigit, part)) for part in (start[0], item))
    return bool(is_phone) and so_far <= (10 if is_international else 9) and 9 <= so_far + more <= 14


def _ends_mail_address(start: str, item: str, name: Name, email: str) -> bool:
    whole = start + item
    if "@" in whole and len(start) > 3 and email.startswith(whole.lower()):
        return True
    if not is_mail_address(whole) or is_link(start) or _LINK_START.match(start):
        return False
    if is_mail_address(start):
        return len(item) < 4 and _USUAL_ENDING.search(whole) is not None
    return "@" in start or item[0] == "@" or (start.islower() and name.is_within(start))


def _ends_link(start: str, item: str, name: Name) -> bool:
    if not _LINK_START.match(start) or "@" in item or item[0].isupper() or is_dates_or_amount(item):
        return False
    has_half_a_host = not is_link(re.sub(r"^\w+://", "", start).removeprefix("www."))
    if _LINK_START.match(item) or is_link(item):
        return has_half_a_host and is_link(start + item) and not item.startswith(("http", "www."))
    is_cut = has_half_a_host or start.endswith(("-", "_", "=", "/in/")) or item[0] in "/-_"
    is_a_slug = item.endswith("/") or name.is_within(item) or re.search(r"\d[a-z]+\d|\d{3}", item)
    return is_link(start + item) and bool(is_cut or (is_a_slug and not item.isdigit()))


def _rest_of_labelled(line: str, item: str, rest: str) -> tuple[str, str] | None:
    if ":" not in line + item and "：" not in line:
        return None
    detail = _OPEN_DETAIL.search(f"{line} {item}")
    if not detail or detail.start() >= len(line) or item.count(" ") >= _MOST_WORDS:
        return None
    mark = ADDRESS if detail["address"] else PERSONAL
    if not mask_labelled(detail.string).endswith(mark):
        return None
    value, seam = detail["value"], len(line) - detail.start("value")
    if detail["birth"] and (date := _DATE.match(value)) and 0 < seam < date.end():
        return (" ", mark) if len(value) - date.end() < 2 or value[date.end()] in ",(" else None
    if SECTION.search(item) or OCCUPATION.search(item) or INSTITUTION.search(item):
        return None
    # In a paragraph of labelled details, whatever stands before the next label belongs to this one.
    is_among_details = ":" in rest and not set(DIVIDERS).isdisjoint(line)
    return (" ", mark) if seam <= 0 or is_among_details or _UNFINISHED.search(line) else None
