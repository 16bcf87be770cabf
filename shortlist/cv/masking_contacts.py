"""Masks the ways to reach someone: mail addresses, links, phone numbers and where they live."""

import re
from collections.abc import Sequence

from shortlist.cv.masking_marks import (
    ADDRESS,
    DIVIDERS,
    EMAIL,
    ITEM_END,
    ITEM_START,
    LINK,
    NAME,
    PHONE,
)
from shortlist.cv.masking_names import Name
from shortlist.cv.masking_words import INSTITUTION, OCCUPATION, REGIONS, STATES

_EMAIL = re.compile(
    r"(?:mailto:)?(?<![\w.+%-])\w[\w.+%'’-]{0,63}(?:@| @ | ?[\[(]at[\])] ?)"
    r"[\w-]+(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]+)*(?:\.| ?[\[(]dot[\])] ?)[^\W\d_]{2,}",
    re.IGNORECASE,
)
_PATH = rf"[^\s<>()\[\]\"{DIVIDERS}]*(?<![.,:!?])"
_URL = re.compile(rf"\b(?:https?://|www\.){_PATH}", re.IGNORECASE)
_DOMAIN = re.compile(
    r"(?<![\w.-])(?P<host>(?:[\w-]+\.)+(?:com|org|net|io|dev|me|co|ai|app|info|xyz|tech|site|page"
    r"|blog|design|codes?|online|name|social|edu|ee|eu|us|uk|ca|au|in|de|fr|es|it|nl|ch|at|se|pl|pt"
    rf"|br|ru|jp|cn|ng|za))(?![\w-]|\.\w)(?P<path>/{_PATH})?",
    re.IGNORECASE,
)
_PRODUCT = re.compile(r"(?:asp|ado|vb|ml|socket|fly|draw|sentry|[bm]\.?(?:tech|com))\.?\w*", re.I)
_PERSONAL_HOST = re.compile(r"\.(?:me|dev|name)$|\.(?:github|gitlab|netlify|vercel|substack)\.")
_SITE_LABEL = re.compile(r"\b(?:web(?:site)?|site|homepage|portfolio|blog|url)\W+$", re.IGNORECASE)
_HANDLE = re.compile(
    r"(\b(?:git(?:hub|lab)|linkedin|x?twitter|instagram|skype|telegram|behance|dribbble|orcid"
    rf"|mastodon|kaggle|stack ?overflow) ?: ?)[@/]?\w[\w./@-]*(?:{ITEM_END}|(?=,? \w+ ?:))"
    rf"|({ITEM_START}\s*)@\w[\w.@]+{ITEM_END}",
    re.IGNORECASE,
)
# Beside a mail address, a lone word in lower case is a user name that an icon explained.
_BARE_HANDLE = re.compile(r"(^|[|•·] ?)(?!remote)[a-z][a-z\d_-]{4,}(?= ?[|•·]|$)")

_NUMBER = re.compile(
    r"(?<![\w$€£#/.+-])(?:\(?[+＋] ?)?\(?\d(?:(?:\)? ?[-‐‑–./]? ?\(?)\d){5,16}"
    r"(?: ?(?:x|ext\.?) ?\d{1,5})?(?![\w%])"
)
_PHONE_LABEL = re.compile(
    r"(?:\b(?:(?:tele?|cell ?)?phone|t[eé]l(?:[eé]fono?|éphone|efone)?|mob(?:ile?)?|cell|fax|handy"
    r"|whatsapp|call(?: me)?(?: on| at)?|contact|тел(?:ефон)?)(?: number| no)?|\b[tmp] ?:"
    r"|電話(?:番号)?|电话|手机|[☎📞📱])[\s.:：]*$",
    re.IGNORECASE,
)
_PHONE_SHAPE = re.compile(r"\(?[0+＋]|\(\d|(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}|[6-9]\d{4} \d{5}$")
_YEAR = r"(?:19|20)\d\d"
_DAY = rf"(?:(?:\d\d?[./-]){{0,2}}{_YEAR}(?:[./-][01]\d(?:[./-][0-3]\d)?)?|[01]\d/\d\d)"
_DATES_OR_AMOUNT = re.compile(
    rf"\(?{_DAY}(?:\)? ?[-‐‑–/ ] ?\(?{_DAY})*|\+?\d{{1,3}}(?:[ .]\d{{3}})*[ .]000"
    r"|\d\.\d+(?: ?[/-] ?\d\.\d+)?"
)

_CAPITALISED = r"[A-ZÀ-ÞĀ-Ž](?:[^\W\d]|['’.-])*+(?!\d)"
_PLACE = rf"{_CAPITALISED}(?: (?:(?:de|am|upon|on|la) )?{_CAPITALISED}){{0,3}}"
_FLAT = r"(?i:flat|apt\.?|apartment|suite|unit|floor|#) ?\w{1,5}"
_POSTCODE = (
    r"(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d"
    rf"|(?:{STATES}) \d{{5}}(?:-\d{{4}})?)\b"
)
_STREET = (
    rf"\d{{1,5}}[A-Za-z]?(?:[-/]\d+)?,? (?:(?:{_CAPITALISED}|\d+(?:st|nd|rd|th)) ){{1,4}}"
    r"(?i:street|st|road|rd|avenue|ave|boulevard|blvd|lane|ln|drive|dr|court|ct|place|pl|way|close"
    r"|terrace|crescent|square|gardens|parkway|highway|circle|row|mews|grove|hill|marg|nagar)\b"
    r"(?! [a-z]{4})\.?"
    r"|(?:[A-ZÄÖÜ][\w-]+ ?)(?i:stra(?:ss|ß)e|str\.|weg|platz|allee|gasse|damm|straat|laan|gracht"
    r"|gatan|vägen|vej|caddesi|sokak) \d{1,4}[a-z]?\b"
    r"|\d{1,4}(?: bis)?,? (?i:rue|avenue|boulevard|allée|chemin|impasse|quai) [^,\d|•·]{3,40}\b"
    r"(?=\s*(?:[,\d|•·]|$))"
    rf"|(?:Calle|Avenida|Carrer|Rua|Viale|Piazza|[uу][lл]\.) [^,\d|•·]{{3,40}},? \d{{1,4}}\w?\b"
    rf"|Via {_PLACE},? \d{{1,3}}(?=,)|(?i:p\.? ?o\.? box) \d+"
)
_TOWN = rf"(?:{_POSTCODE}|{_FLAT}|\d{{4,6}}\b|\d\d-\d{{3}}\b|{_PLACE})"
_ADDRESS = re.compile(
    rf"(?<![\w-])(?:(?:{_FLAT},? )?(?:{_STREET})|(?:{_PLACE},? ){{0,2}}{_POSTCODE})"
    rf"(?:(?:,|(?<!\.)) (?>{_TOWN})(?! ?:)){{0,6}}"
)
_COUNTRY = rf"(?:{STATES}|(?i:{REGIONS}))"
_HOME_TOWN = re.compile(
    rf"((?:{ITEM_START}|(?<=[{NAME}{EMAIL}{PHONE}],))\s*(?i:(?:location|city) ?: ?|based in )?)"
    rf"(?:{_PLACE}(?:, {_PLACE})?, {_COUNTRY}|\d{{5}} {_PLACE}(?:, {_PLACE})?|{REGIONS})"
    rf"(?:{ITEM_END}|(?=, [{DIVIDERS}]))"
    rf"|(\b(?i:location|city) ?: ?){_PLACE}(?:, {_PLACE})*"
)
_REST_OF_ADDRESS = re.compile(
    rf"(?=.*(?:\d{{3}}|\b{_COUNTRY}$))(?>{_TOWN})(?:,? (?>{_TOWN})){{0,4}}"
)
_DATED = re.compile(rf"\b{_YEAR}\b")


def mask_contacts(line: str, name: Name, mailbox: str) -> str:
    """Mask mail addresses, links and phone numbers. `mailbox` is the applicant's, before the @."""
    if re.search(r"@|[\[(](?:at|AT)", line):
        line = _EMAIL.sub(EMAIL, line)
    if EMAIL in line:
        line = _BARE_HANDLE.sub(rf"\1{LINK}", line)
    line = _URL.sub(LINK, line)
    line = _NUMBER.sub(lambda number: PHONE if _is_phone(number) else number[0], line)
    if re.search(r"\.\w\w", line):
        line = _DOMAIN.sub(lambda domain: LINK if _is_personal(domain, name) else domain[0], line)
    if ":" in line or "@" in line:
        line = _HANDLE.sub(lambda handle: (handle[1] or handle[2] or "") + LINK, line)
    if len(mailbox) > 4 and re.search(r"\d", mailbox) and name.is_within(mailbox):
        line = re.sub(rf"(?i)(?<!\w){re.escape(mailbox)}(?!\w)", NAME, line)
    return line


def mask_addresses(line: str) -> str:
    """Mask a street or a postcode, with the rest of the address around it."""
    if not any(map(str.isdigit, line)):
        return line
    return _ADDRESS.sub(lambda found: ADDRESS + "." * _ends_sentence(found), line)


def mask_places(lines: Sequence[str]) -> list[str]:
    """Mask a town that stands among contact details. Elsewhere it is where a job was."""
    masked: list[str] = []
    for index, line in enumerate(lines):
        above = masked[-1] if masked else ""
        nearby = "".join([above, *lines[index : index + 2]])
        if above.endswith(ADDRESS) and _REST_OF_ADDRESS.fullmatch(line) and not _DATED.search(line):
            line = line if _is_work(line) else ADDRESS
        elif any(mark in nearby for mark in (EMAIL, PHONE)) or (index < 4 and NAME in nearby):
            line = _HOME_TOWN.sub(_home_town, line)
        masked.append(line)
    return masked


def _home_town(found: re.Match[str]) -> str:
    return found[0] if _is_work(found[0]) else (found[1] or found[2] or "") + ADDRESS


def _is_work(text: str) -> bool:
    return bool(INSTITUTION.search(text) or OCCUPATION.search(text))


def _ends_sentence(address: re.Match[str]) -> bool:
    return bool(re.search(r"\w{5}\.$", address[0]))


def _is_phone(number: re.Match[str]) -> bool:
    before, after = number.string[: number.start()], number.string[number.end() :]
    if _PHONE_LABEL.search(before[-30:]):
        return True
    digits = sum(map(str.isdigit, number[0]))
    if _DATES_OR_AMOUNT.fullmatch(number[0]) or digits < 7:
        return False
    if _PHONE_SHAPE.match(number[0]):
        return digits >= 9 or number[0][0] in "+＋("
    return _stands_alone(before, after) and (digits >= 9 or EMAIL in number.string)


def _is_personal(domain: re.Match[str], name: Name) -> bool:
    """Booking.com is an employer and ASP.NET a skill, so a bare domain needs a reason."""
    host, line = domain["host"], domain.string
    before, after = line[: domain.start()], line[domain.end() :]
    if _PRODUCT.fullmatch(host):
        return False
    if domain["path"] or name.is_within(host) or _PERSONAL_HOST.search(host):
        return True
    is_contact = EMAIL in line or PHONE in line or _stands_alone(before, after)
    return bool(_SITE_LABEL.search(before[-30:])) or (host.islower() and is_contact)


def _stands_alone(before: str, after: str) -> bool:
    starts = re.search(rf"(?:^|[{DIVIDERS}],?)[\s/–—-]*$", before[-8:] if before else "")
    return bool(starts and re.match(rf"[\s,/–—-]*(?:$|[{DIVIDERS}])", after))
