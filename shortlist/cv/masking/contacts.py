"""Masks the ways to reach someone: mail addresses, links, user names and phone numbers."""

import re
from collections.abc import Sequence

from shortlist.cv.masking.marks import DIVIDERS, EMAIL, ITEM_END, ITEM_START, LINK, PHONE
from shortlist.cv.masking.names import Name
from shortlist.cv.masking.vocabulary import HEADING_LINES, OCCUPATION, YEAR

_EMAIL = re.compile(
    r"(?:mailto:)?(?<![\w.+%-])(?P<mailbox>\w[\w.+%'’-]{0,63})(?P<at>@| @ | ?[\[(]at[\])] ?)"
    r"[\w-]+(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]+)*(?:\.| ?[\[(]dot[\])] ?)[^\W\d_]{2,}",
    re.IGNORECASE,
)
_PATH = rf"[^\s<>()\[\]\"{DIVIDERS}]*(?<![.,:!?])"
# PDFium drops the second slash when a font sets the two close together.
_URL = re.compile(rf"\b(?:https?:/[/ ]|www\.){_PATH}", re.IGNORECASE)
_DOMAIN = re.compile(
    r"(?<![\w.-])(?P<host>(?:[\w-]+\.)+(?:com|org|net|io|dev|me|co|ai|app|info|xyz|tech|site|page"
    r"|blog|design|codes?|online|name|social|edu|ee|eu|us|uk|ca|au|in|de|fr|es|it|nl|ch|at|se|pl|pt"
    rf"|br|ru|jp|cn|ng|za))(?![\w-]|\.\w)(?P<path>/{_PATH})?",
    re.IGNORECASE,
)
_PRODUCT = re.compile(r"(?:asp|ado|vb|ml|socket|fly|draw|sentry|[bm]\.?(?:tech|com))\.?\w*", re.I)
_PERSONAL_HOST = re.compile(r"\.(?:me|dev|name)$|\.(?:github|gitlab|netlify|vercel|substack)\.")
_SITE_LABEL = re.compile(r"\b(?:web(?:site)?|site|homepage|portfolio|blog|url)\W+$", re.IGNORECASE)
_NETWORK = (
    r"git(?:hub|lab)|linkedin|x?twitter|instagram|skype|telegram|behance|dribbble|orcid|mastodon"
    r"|kaggle|stack ?overflow|medium|facebook|leetcode|discord|wechat|微信"
)
_HANDLE = re.compile(
    rf"(\b(?:{_NETWORK})(?: ?[:：] ?| (?=@)))(?!(?:actions|ci|copilot|pages)\b)[@/]?\w[\w./@-]*"
    rf"(?:{ITEM_END}|(?=,? \w+ ?:))|({ITEM_START}\s*)@\w[\w.@]+{ITEM_END}",
    re.IGNORECASE,
)
_LONE_WORD = re.compile(rf"({ITEM_START}\s*)((?:/?in/)?[a-z][a-z\d._-]{{3,}}){ITEM_END}")
# Beside a mail address, a lone word in lower case is a user name whose label was an icon.
_BARE_HANDLE = re.compile(r"(^|[|•·] ?)(?!remote)[a-z][a-z\d_-]{4,}(?= ?[|•·]|$)")

_NUMBER = re.compile(
    # A ZIP code may stand just before a phone number, and is no part of it.
    r"(?!(?<=, [A-Z]{2} )\d{5}\b)"
    r"(?<![\w$€£#/.+-])(?:\(?[+＋] ?)?\(?\d(?:(?:\)? ?[-‐‑–./]? ?\(?)\d){5,16}"
    r"(?: ?(?:x|ext\.?) ?\d{1,5})?(?![\w%])"
)
PHONE_LABEL = re.compile(
    r"(?:\b(?:(?:tele?|cell ?)?phone|t[eé]l(?:[eé]fono?|éphone|efone)?|mob(?:ile?)?|cell|fax|handy"
    r"|whatsapp|call(?: me)?(?: on| at)?|contact|тел(?:ефон)?)(?: number| no)?|\b[tmp] ?:"
    r"|電話(?:番号)?|电话|手机|[☎📞📱])[\s.:：]*$",
    re.IGNORECASE,
)
_PHONE_SHAPE = re.compile(r"\(?[0+＋]|\(\d|(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}|[6-9]\d{4} \d{5}$")
_DOT = " ?[./-] ?"
_DAY = (
    rf"(?:(?:[0-3]?\d{_DOT}){{0,2}}{YEAR}(?:{_DOT}[01]?\d(?:{_DOT}[0-3]?\d)?)?"
    rf"|(?:[0-3]\d )?[01]?\d {YEAR}"
    r"|(?:[0-3]\d ?/ ?)?[0-3]\d ?/ ?\d\d|[0-3]\d\.[01]\d\.\d\d(?= ?[-–]|$))"
)
_DATES_OR_AMOUNT = re.compile(
    # The number may run on into a length of time, as in "01/2019 - 03/2021 (2 years)".
    rf"\(?{_DAY}(?:(?:\)? ?[-‐‑–/ ] ?\(?{_DAY})+(?: \(?\d\d?(?:\.\d)?)?)?"
    rf"|\+?\d{{1,3}}(?:[ .]\d{{3}})*[ .]000"
    r"|\d\.\d+(?: ?[/-] ?\d\.\d+)?"
)


def mask_contacts(lines: Sequence[str], name: Name, mailbox: str) -> list[str]:
    """`mailbox` is the applicant's mail address, before the @."""
    masked = [_mask_line(line, name, mailbox) for line in lines]
    # Alone on a line, "booking.com" or "9123 4567" is a contact only beside other contacts.
    for index in [*range(len(masked)), *reversed(range(len(masked)))]:
        line, nearby = masked[index], "".join(masked[max(0, index - 1) : index + 2])
        if index < HEADING_LINES or EMAIL in nearby or PHONE in nearby or LINK in nearby:
            if line.islower() and _DOMAIN.fullmatch(line) and not _PRODUCT.fullmatch(line):
                masked[index] = LINK
            elif _NUMBER.fullmatch(line) and _could_be_a_phone(line):
                masked[index] = PHONE
    return masked


def is_mail_address(text: str) -> bool:
    return _EMAIL.fullmatch(text) is not None


def is_link(text: str) -> bool:
    return bool(_URL.fullmatch(text) or _DOMAIN.fullmatch(text))


def is_dates_or_amount(number: str) -> bool:
    return _DATES_OR_AMOUNT.fullmatch(number) is not None


def _mask_line(line: str, name: Name, mailbox: str) -> str:
    if re.search(r"@|[\[(](?:at|AT)", line):
        line = _EMAIL.sub(lambda found: found[0] if _is_a_job(found) else EMAIL, line)
    if EMAIL in line:
        line = _BARE_HANDLE.sub(rf"\1{LINK}", line)
    line = _URL.sub(LINK, line)
    line = _NUMBER.sub(lambda number: PHONE if _is_phone(number) else number[0], line)
    if re.search(r"\.\w\w", line):
        line = _DOMAIN.sub(lambda domain: LINK if _is_personal(domain, name) else domain[0], line)
    if re.search("[:：@]", line):
        line = _HANDLE.sub(lambda handle: (handle[1] or handle[2] or "") + LINK, line)
    if len(mailbox) > 4 and re.search(r"\d", mailbox) and name.is_within(mailbox):
        line = re.sub(rf"(?i)(?<!\w){re.escape(mailbox)}(?!\w)", LINK, line)
    return _LONE_WORD.sub(lambda word: word[1] + LINK if name.makes(word[2]) else word[0], line)


def _is_a_job(found: re.Match[str]) -> bool:
    """Whether what looks like a mail address is a job, as in "Engineer @ Booking.com"."""
    mailbox = found["mailbox"]
    return found["at"] == " @ " and (not mailbox.islower() or bool(OCCUPATION.fullmatch(mailbox)))


def _is_phone(number: re.Match[str]) -> bool:
    before, after = number.string[: number.start()], number.string[number.end() :]
    if label := PHONE_LABEL.search(before[-30:]):
        # "Mobile 2019-2021" gives the years of a job, not a phone number.
        return ":" in label[0] or not is_dates_or_amount(number[0])
    if not _could_be_a_phone(number[0]):
        return False
    digits = sum(map(str.isdigit, number[0]))
    if _PHONE_SHAPE.match(number[0]):
        return digits >= 9 or number[0][0] in "+＋("
    return _stands_alone(before, after) and (digits >= 9 or EMAIL in number.string)


def _could_be_a_phone(number: str) -> bool:
    return sum(map(str.isdigit, number)) >= 7 and not is_dates_or_amount(number)


def _is_personal(domain: re.Match[str], name: Name) -> bool:
    """Whether a bare domain is the applicant's own, unlike Booking.com or ASP.NET."""
    host, line = domain["host"], domain.string
    before = line[: domain.start()]
    if _PRODUCT.fullmatch(host):
        return False
    if name.is_within(domain[0]) or _PERSONAL_HOST.search(host):
        return True
    is_contact = EMAIL in line or PHONE in line
    if path := domain["path"]:
        # "Amazon.com/AWS" is two names and a slash.
        is_a_pair = host[0].isupper() and path[1:2].isupper()
        return is_contact or not is_a_pair or bool(re.match(_NETWORK, host.lower()))
    return bool(_SITE_LABEL.search(before[-30:])) or (host.islower() and is_contact)


def _stands_alone(before: str, after: str) -> bool:
    starts = re.search(rf"(?:^|[{DIVIDERS}],?)[\s/–—-]*$", before[-8:] if before else "")
    return bool(starts and re.match(rf"[\s,/–—-]*(?:$|[{DIVIDERS}])", after))
