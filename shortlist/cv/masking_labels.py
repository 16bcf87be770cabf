"""Masks what follows a label such as "Date of birth", on its line or in the next table cell."""

import re
from collections.abc import Sequence

from shortlist.cv.masking_marks import (
    ADDRESS,
    DIVIDERS,
    EMAIL,
    ITEM_END,
    ITEM_START,
    LINK,
    PERSONAL,
    PHONE,
)

_BIRTH = (
    r"date (?:and place )?of birth|birth ?(?:date|day|place)|(?:year|place) of birth|d\.?o\.?b\.?"
    r"|born|geburts(?:datum|ort|tag)|geboren|(?:date|lieu) de naissance|née?(?:\(e\))? le"
    r"|(?:fecha|lugar) de nacimiento|data d[ei] nasci(?:mento|ta)|geboortedatum|data urodzenia"
    r"|doğum tarihi|дата рождения|生年月日|出生(?:日期|年月)|생년월일"
)
_AGE = r"age|âge|alter|edad|idade|età|leeftijd|wiek|yaş|возраст|年齢|年龄|나이"
_SEX = (
    r"sex[eo]?|gender|pronouns|geschlecht|g[éê]nero|sesso|geslacht|płeć|cinsiyet|пол|性[別别]|성별"
)
_STATUS = (
    r"nationalit(?:y|ies|é|ät|eit)|citizenship|staatsangehörigkeit|nacionalidade?|nazionalità"
    r"|cittadinanza|obywatelstwo|narodowość|uyruk|гражданство|国籍|국적|民族"
    r"|(?:marital|civil|family|relationship) status|familienstand|état civil|stato civile"
    r"|situation (?:familiale|de famille)|estado civil|burgerlijke staat|stan cywilny"
    r"|medeni (?:durum|hal)u?|семейное положение|婚姻状况|配偶者"
)
_OTHER = r"religion|ethnicity|caste|(?:father|mother|spouse|husband)['’]?s name|maiden name"
_PERSONAL = f"{_BIRTH}|{_AGE}|{_SEX}|{_STATUS}|{_OTHER}"
_ADDRESS = (
    r"(?:(?:home|postal|mail(?:ing)?|permanent|current|street) ?)?address|residence|post ?code"
    r"|zip(?: code)?|adres(?:se?)?|anschrift|wohnort|dirección|domicilio|endereço|indirizzo|адрес"
    r"|現?住所|[地住]址|주소"
)
_CONTACT = r"(?:e-?mail|(?:tele)?phone|mobile|tel|cell)(?: address| number)?"

_START = r"(?<![^\W\d_])"
_COLON = r"(?: ?\([^()]{1,12}\))?\s*[:：]\s*"
_NEXT_LABEL = rf"[,.]?\s+(?:{_PERSONAL}|{_ADDRESS}|{_CONTACT}|[^\W\d_]+){_COLON}"
_SENTENCE_END = r"(?:(?<=[^\W\d_]{5})|(?<=\d{4})|(?<=male)|(?<=\s\d\d))\.\s(?=[^\W\d]\w*\s[^\W\d])"
_VALUE = rf"[^{DIVIDERS}\s][^{DIVIDERS}]*?(?=\s*$|\s*[{DIVIDERS}]|{_NEXT_LABEL}|{_SENTENCE_END})"
_MONTH = r"[^\W\d_]{3,10}\.?"
_DATE = (
    rf"(?:\d{{1,4}}[./-] ?\d\d?[./-] ?\d{{1,4}}|(?:\d\d?(?:st|nd|rd|th|\.)? (?:of |de )?)?"
    rf"(?:{_MONTH},? (?:de )?)?(?:\d\d?(?:st|nd|rd|th)?,? )?(?:19|20)\d\d)\b"
)
_SEXES = r"(?:(?:fe)?male|(?:wo)?man|non-?binary|[mf]|männlich|weiblich)\b"
_MARITAL = r"(?:(?:un)?married|single|divorced|widowed|ledig|verheiratet|célibataire|mariée?)"
_PRONOUN = r"(?:she|her|hers|he|him|his|they|them|theirs)"

_BULLETED = rf"{ITEM_START}[^\w{DIVIDERS}]{{0,4}}"
_PROPER_NOUN = rf"(?-i:[A-Z])\w+(?:[ /-]\w+)?{ITEM_END}"

_RULES = [
    (re.compile(pattern, re.IGNORECASE), rf"\1{mark}")
    for pattern, mark in (
        # A value that looks the part needs no colon, and plainly ends. "Gender Studies" is not one.
        (rf"({_START}(?:{_SEX})(?:{_COLON}| )){_SEXES}", PERSONAL),
        (rf"({_START}(?:{_AGE}){_COLON})\d\d\b(?: years?(?: old)?)?", PERSONAL),
        (rf"({_BULLETED}(?:{_AGE}|aged) |[,(] ?aged? )\d\d\b(?![-–+%])", PERSONAL),
        (rf"({_START}(?:{_PERSONAL})(?:{_COLON}|\s[-–—]\s)){_VALUE}", PERSONAL),
        (rf"((?:{_BULLETED}|[,.] )(?:{_ADDRESS})(?:{_COLON}| (?=\d))){_VALUE}", ADDRESS),
        (rf"({_START}(?:{_BIRTH}) (?:on |in |am )?){_DATE}(?: in (?-i:[A-Z])[\w-]+)?", PERSONAL),
        (rf"({_START}(?:{_STATUS}) )(?:{_MARITAL}\b|{_PROPER_NOUN})", PERSONAL),
        (r"(^|[,(|•·] ?|\bI am |\bI['’]m )\d\d(?= years old\b| Jahre alt\b)", PERSONAL),
        (rf"({_BULLETED})(?:{_MARITAL}|(?:fe)?male){ITEM_END}", PERSONAL),
        (rf"()\b{_PRONOUN} ?/ ?{_PRONOUN}(?: ?/ ?{_PRONOUN})?\b", PERSONAL),
    )
]
# Few lines have any of these, and one search is much cheaper than all the rules.
_ANY_LABEL = re.compile(
    rf"{_START}(?:{_PERSONAL}|{_ADDRESS}|{_MARITAL}|(?:fe)?male|years old|jahre alt|{_PRONOUN} ?/)"
)
_LONE_LABEL = re.compile(
    rf"\W*(?:(?P<personal>{_PERSONAL})|(?P<address>{_ADDRESS})|{_CONTACT}|name)(?:{_COLON})?", re.I
)
_LONGEST_CELL = 80


def mask_labelled(lines: Sequence[str]) -> list[str]:
    masked = []
    # A table may give a row of labels and then a row of values.
    awaited: list[str | None] = []
    was_label = False
    for line in lines:
        label = _LONE_LABEL.fullmatch(line)
        if label:
            mark = PERSONAL if label["personal"] else ADDRESS if label["address"] else None
            awaited = [*awaited, mark] if was_label else [mark]
        elif awaited and (mark := awaited.pop(0)) and _is_a_value(line):
            line = mark
        elif _ANY_LABEL.search(line.lower()):
            for pattern, replacement in _RULES:
                line = pattern.sub(replacement, line)
        was_label = label is not None
        masked.append(line)
    return masked


def _is_a_value(line: str) -> bool:
    is_another_detail = any(mark in line for mark in (EMAIL, PHONE, LINK)) or ":" in line[1:]
    return len(line) <= _LONGEST_CELL and not is_another_detail
