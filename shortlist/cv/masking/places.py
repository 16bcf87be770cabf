"""Masks where the applicant lives, and leaves where they have worked."""

import re
import zoneinfo
from collections.abc import Sequence
from functools import cache

import pycountry

from shortlist.cv.masking.marks import ADDRESS, DIVIDERS, EMAIL, MARKS, NAME, PHONE
from shortlist.cv.masking.names import romanised
from shortlist.cv.masking.vocabulary import (
    EVERYDAY_NAMES,
    HEADING_LINES,
    INSTITUTION,
    OCCUPATION,
    PARTICLES,
    SECTION,
    TRADE_NAMES,
    YEAR,
)

# Countries whose addresses end in a state or a province. In three, people write its code.
_FEDERATIONS = ("US", "CA", "AU", "IN", "BR")
_STATE_CODES = frozenset(
    state.code[3:]
    for state in pycountry.subdivisions
    if state.country_code in ("US", "CA", "AU") and state.code[3:].isalpha()
)
# What people write, where the standard has a longer name.
_INFORMAL_COUNTRIES = (
    *("UK", "US", "USA", "UAE", "England", "Scotland", "Wales", "Northern Ireland", "Russia"),
    *("Korea", "Turkey", "The Netherlands", "Deutschland", "España", "Italia", "Brasil", "Polska"),
)

_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž](?:[^\W\d]|['’.-])*+(?!\d)"
_PLACE = rf"{_CAPITALISED}(?: (?:(?:de|am|upon|on|la) )?{_CAPITALISED}){{0,3}}"
_FLAT = r"(?i:flat|apt\.?|apartment|suite|unit|floor|#) ?\w{1,5}"
_ZIP = rf"(?:{'|'.join(sorted(_STATE_CODES))}) \d{{5}}(?:-\d{{4}})?\b"
_LETTERED_POSTCODE = r"(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b"
_POSTCODE = f"(?:{_ZIP}|{_LETTERED_POSTCODE})"
_WAY = (
    r"(?i:street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|drive|dr|court|ct|place|pl|way|close"
    r"|terrace|crescent|square|gardens|parkway|highway|circle|row|mews|grove|hill|marg|nagar)\b"
)
_STREET = (
    # "2019 First Place" is a prize, unless a town follows.
    rf"(?!{YEAR}\b[^,]*$)"
    rf"\d{{1,5}}[A-Za-z]?(?:[-/]\d+)?,? (?:(?:{_CAPITALISED}|\d+(?:st|nd|rd|th)) ){{1,4}}{_WAY}"
    r"(?! [a-z]{4})\.?"
    r"|(?:[A-ZÄÖÜ][\w-]+ ?)(?i:stra(?:ss|ß)e|str\.|weg|platz|allee|gasse|damm|straat|laan|gracht"
    r"|gatan|vägen|vej|caddesi|sokak) \d{1,4}[a-z]?\b"
    r"|\d{1,4}(?: bis)?,? (?i:rue|avenue|boulevard|allée|chemin|impasse|quai) [^,\d|•·]{3,40}"
    r"(?<! )(?=\s*(?:[,\d|•·]|$))"
    r"|(?:Calle|C/|Avenida|Carrer|Rua|Viale|Piazza|[uу][lл]\.) [^,\d|•·]{3,40},? (?:д\. ?)?"
    rf"\d{{1,4}}\w?\b|Via {_PLACE},? \d{{1,3}}(?=,)|(?i:p\.? ?o\.? box) \d+"
)
_TOWN = rf"(?:{_POSTCODE}|{_FLAT}|\d{{4,6}}\b|\d\d-\d{{3}}\b|{_PLACE})"
_REST = rf"(?:(?:,|(?<!\.)) (?>{_TOWN})(?! ?:)){{0,6}}"
# Certain enough to mask anywhere. A postcode alone is not: see "S3 2FA" and "Credential ID 12345".
_ADDRESS = re.compile(
    rf"(?<![\w-])(?:{_FLAT},? )?(?:{_STREET}){_REST}"
    rf"|^(?:{_PLACE}, {_ZIP}|{_PLACE},? {_LETTERED_POSTCODE}){_REST}$"
)
_ADDRESS_PART = re.compile(
    rf"{_STREET}|(?<!\w){_POSTCODE}|\d[^,]* {_WAY}(?:,|$)|(?:^|, )\d{{5}} {_PLACE}$"
    r"|[省市区県都].*\d+(?:号|丁目|番)|^(?i:flat|apt\.?|apartment) \d+\w?$"
)
_ITEM = re.compile(
    rf"(?P<lead>(?:^|[{DIVIDERS}]|\s[–—/]\s)[^\w#{DIVIDERS}]*"
    r"(?i:(?P<label>location|city|home) ?: ?|based in |lives? in )?)"
    rf"(?P<item>[\w#](?:(?!\s[–—/]\s)[^{DIVIDERS}:])*?)"
    rf"(?=[\s,-]*(?:$|[{DIVIDERS}])|\s[–—/]\s|[\s,]+[\w-]+ ?:)"
)
_LOWER_CASE_IN_ADDRESSES = re.compile(rf"\w{{1,3}}|upon|{_WAY}")
_AREA = re.compile(r"^greater | (?:bay |metro(?:politan)? )?area$")
_MOST_LETTERS = 120
_MOST_LINES_WITHOUT_A_NUMBER = 3


def mask_places(lines: Sequence[str]) -> list[str]:
    """Mask a street address anywhere, and a town only among the contact details."""
    masked = list(lines)
    reached = [
        index
        for index, line in enumerate(lines)
        if EMAIL in line or PHONE in line or (index <= HEADING_LINES and NAME in line)
    ]
    # The contact details spread from line to line for as long as each holds something masked.
    waiting = [index + step for index in reached for step in (-1, 0, 1)]
    tried = set()
    while waiting:
        index = waiting.pop()
        if index not in tried and 0 <= index < len(lines):
            tried.add(index)
            masked[index] = _ITEM.sub(_mask_item, masked[index])
            if not set(MARKS).isdisjoint(masked[index]):
                waiting += [index - 1, index + 1]
    masked = [_ADDRESS.sub(_mask_address, line) if _has_digit(line) else line for line in masked]
    for index in range(1, len(masked)):
        if masked[index - 1].endswith(ADDRESS):
            count = _lines_left_of_address(masked[index : index + _MOST_LINES_WITHOUT_A_NUMBER + 1])
            masked[index : index + count] = [ADDRESS] * count
    return masked


def _mask_item(found: re.Match[str]) -> str:
    is_home = _is_home(found["item"]) or (found["label"] and _could_be_a_place(found["item"]))
    return found["lead"] + ADDRESS if is_home else found[0]


def _mask_address(found: re.Match[str]) -> str:
    ends_sentence = re.search(r"\w{5}\.$", found[0])
    return ADDRESS + "." if ends_sentence else ADDRESS


def _lines_left_of_address(below: Sequence[str]) -> int:
    """How many of the lines below an address continue it, up to a postcode or a country."""
    for count, line in enumerate(below):
        if line == ADDRESS or (count == 1 and line in (EMAIL, PHONE)):
            return count
        if not _could_be_a_place(line) or re.search(rf"\b{YEAR}\b|[{DIVIDERS}:]", line):
            break
        if count == 0 and (_is_home(line) or re.search(r"\b\d{4,6}\b", line)):
            return 1
        if romanised(line) in _regions() or (_has_digit(line) and _is_home(line)):
            return count + 1
    return 0


def _is_home(item: str) -> bool:
    """Whether one item of the contact details is an address or a town."""
    if len(item) > _MOST_LETTERS:
        return False
    if _ADDRESS_PART.search(item):
        return _could_be_a_place(item) or _is_typed_in_lower_case(item)
    if not _could_be_a_place(item) or re.search(rf"\b{YEAR} ?(?:[-–,]|$)", item):
        return False
    parts = [part.strip(" -.") for part in re.split(r"[,()]|\b\S*\d\S*", item)]
    *others, last = [part for part in parts if part] or [""]
    towns = [_AREA.sub("", romanised(part)) for part in (*others, last)]
    if all(town in _regions() or town in _towns() for town in towns):
        return True
    if last in _STATE_CODES:
        # A town must come first: in "BSc, MA", MA is a degree and not a state.
        return bool(others) and (len(others[0]) > 3 or _has_digit(item)) and len(others) < 4
    if towns[-1] in _regions():
        return len(others) < 3 or _has_digit(item)
    return towns[-1] in _towns() and _has_digit(item)


def _could_be_a_place(text: str) -> bool:
    words = re.findall(r"[^\W_][\w'’-]*", text)
    small = [word for word in words if word[0].islower() and word not in PARTICLES]
    if len(text) > _MOST_LETTERS or not all(map(_LOWER_CASE_IN_ADDRESSES.fullmatch, small)):
        return False
    return bool(words) and not _is_work(text)


def _is_typed_in_lower_case(item: str) -> bool:
    return item.islower() and item[0].isdigit() and item.count(" ") < 8 and not _is_work(item)


def _is_work(text: str) -> bool:
    # Drop street names first, so that "College Road" is not taken for a college.
    text = re.sub(rf"\w+ {_WAY}", "", text)
    return bool(INSTITUTION.search(text) or OCCUPATION.search(text) or SECTION.search(text))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


@cache
def _regions() -> frozenset[str]:
    """Countries, states and provinces: whatever stands before one and a comma is a town."""
    names = [getattr(country, "common_name", country.name) for country in pycountry.countries]
    names += [state.name for state in pycountry.subdivisions if state.country_code in _FEDERATIONS]
    return frozenset(map(romanised, [*names, *_INFORMAL_COUNTRIES, "Czech Republic"]))


@cache
def _towns() -> frozenset[str]:
    """Most large towns give their name to a district or to a time zone."""
    names = [re.split(r",| \[", district.name)[0] for district in pycountry.subdivisions]
    names += [zone.rpartition("/")[2] for zone in zoneinfo.available_timezones() if "/" in zone]
    names += ["San Francisco", "Seattle", "Boston", "Austin", "Bengaluru", "Mumbai", "Munich"]
    towns = {romanised(name.replace("_", " ")) for name in names if len(name) > 3}
    return frozenset(towns - EVERYDAY_NAMES - TRADE_NAMES)
