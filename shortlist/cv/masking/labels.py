"""Masks what follows a label such as "Date of birth", on the same line."""

import re

from shortlist.cv.masking.marks import ADDRESS, DIVIDERS, ITEM_END, ITEM_START, PERSONAL
from shortlist.cv.masking.vocabulary import INSTITUTION, OCCUPATION

BIRTH = (
    r"date (?:(?:and|&) place )?of birth|birth ?(?:date|day|place)|(?:year|place) of birth"
    r"|d\.?o\.?b\.?|born|birth(?= ?:)|geb\.|родил(?:ся|ась)"
    r"|geburts(?:datum|ort|tag)|geboren|(?:date|lieu) de naissance|née?(?:\(e\))? le"
    r"|(?:fecha|lugar) de nacimiento|data d[ei] nasci(?:mento|ta)|luogo di nascita"
    r"|geboorte(?:datum|plaats)|(?:data|miejsce|data i miejsce) urodzenia"
    r"|doğum tarihi|дата рождения|生年月日|出生(?:日期|年月)|생년월일"
    r"|ngày sinh|تاريخ الميلاد|जन्म ?तिथि"
)
AGE = r"age|âge|alter|edad|idade|età|leeftijd|wiek|yaş|возраст|年 ?[齢龄]|나이|tuổi|العمر|आयु"
SEX = (
    r"sex[eo]?|gender|pronouns|geschlecht|g[éê]nero|sesso|geslacht|płeć|cinsiyet|пол"
    r"|性 ?[別别]|성별|giới tính|الجنس|लिंग"
)
_STATUS = (
    r"nationalit(?:y|ies|é|ät|eit)|citizenship|staatsangehörigkeit|nacionalidade?|nazionalità"
    r"|cittadinanza|obywatelstwo|narodowość|uyruk|гражданство|国籍|국적|民族"
    r"|(?:marital|civil|family|relationship) status|familienstand|état civil|stato civile"
    r"|situation (?:familiale|de famille)|estado civil|burgerlijke staat|stan cywilny"
    r"|medeni (?:durum|hal)u?|семейное положение|婚姻状况|配偶者|quốc tịch|الجنسية"
    r"|الحالة الاجتماعية|राष्ट्रीयता"
)
_OTHER = (
    r"religion|ethnicity|caste|(?:father|mother|spouse|husband)['’]?s name|maiden name"
    r"|(?:passport|national id) (?:no\.?|number)|dni"
    r"|konfession|religionszugehörigkeit|religión|religione|religie|godsdienst|wyznanie|religia"
    r"|pesel|bsn|codice fiscale"
)
PERSONAL_LABEL = f"{BIRTH}|{AGE}|{SEX}|{_STATUS}|{_OTHER}"
ADDRESS_LABEL = (
    r"(?:(?:home|postal|mail(?:ing)?|permanent|current|street) ?)?address|residence|post ?code"
    r"|zip(?: code)?|adres(?:se?)?|anschrift|wohnort|woonplaats|dirección|domicilio"
    r"|endereço|indirizzo|адрес"
    r"|現?住所|[地住]址|주소"
)
CONTACT = r"(?:e-?mail|t[eé]l[eé](?:phone|fono?|foon)|phone|mobile?|tel|cell)(?: address| number)?"

_START = r"(?<![^\W\d_])"
COLON = r"(?: ?\([^()]{1,12}\))?\s*[:：]\s*"
_NEXT_LABEL = rf"[,.]?\s+(?:{PERSONAL_LABEL}|{ADDRESS_LABEL}|{CONTACT}|[^\W\d_]+){COLON}"
_SENTENCE_END = r"(?:(?<=[^\W\d_]{5})|(?<=\d{4})|(?<=male)|(?<=\s\d\d))\.\s(?=[^\W\d]\w*\s[^\W\d])"
_TEXT = rf"[^{DIVIDERS}\s][^{DIVIDERS}]*?"
_END = rf"\s*$|\s*[{DIVIDERS}]|{_NEXT_LABEL}|{_SENTENCE_END}"
# A value ends where talk of work starts, as in "Nationality: Irish, eight years of Go".
_THEN_WORK = r", (?=[^,:]*(?:years? (?:of|in)\b(?! age)|experience|to work|engineer|developer))"
_SEPARATOR = rf"(?: ?/ ?[^\W\d_]+(?: [^\W\d_]+)?){{0,2}}(?:{COLON}|\s[-–—]\s?|[-–—]\s)"
# In "A classifier for gender: 95% accurate", "gender" is a topic and not a label.
_NOT_A_TOPIC = r"(?<!\bfor )(?<!\bby )(?<!\bon )(?<!corporate )(?<!global )(?<!digital )"
_MONTH = r"[^\W\d_]{3,10}\.?"
DATE = (
    rf"(?:\d{{1,4}}[./-] ?(?:\d\d?|{_MONTH})[./-] ?\d{{1,4}}"
    r"|(?:\d\d?(?:st|nd|rd|th|\.)? (?:of |de )?)?"
    rf"(?:{_MONTH},? (?:de )?)?(?:\d\d?(?:st|nd|rd|th)?,? )?(?:19|20)\d\d)\b"
)
SEXES = r"(?:(?:fe)?male|(?:wo)?man|non-?binary|[mf]|männlich|weiblich)\b"
MARITAL = r"(?:(?:un)?married|single|divorced|widowed|ledig|verheiratet|célibataire|mariée?)"
_PRONOUN = r"(?:she|her|hers|he|him|his|they|them|theirs)"
_NOT_ANYONE = r"(?!he/she|she/he\b|hi[ms]/her|her/hi[ms])"

_BULLETED = rf"{ITEM_START}[^\w{DIVIDERS}]{{0,4}}"
_YEARS = r"(?: (?:years?|yrs?\.?)(?: old)?)?"
_NOT_WORK = rf"(?!{OCCUPATION.pattern}|{INSTITUTION.pattern})"
_PROPER_NOUN = rf"{_NOT_WORK}(?-i:[A-Z])\w+(?:[ /-]\w+)?{ITEM_END}"

_RULES = [
    (re.compile(pattern, re.IGNORECASE), rf"\1{mark}")
    for pattern, mark in (
        # A known value such as "female" needs no colon before it. "Gender Studies" is left alone.
        (rf"({_START}(?:{SEX})(?:{COLON}| )){SEXES}", PERSONAL),
        (rf"({_START}(?<!/)(?<!/ )(?:{AGE}){_SEPARATOR})\d\d\b(?!/){_YEARS}", PERSONAL),
        (
            rf"({_BULLETED}(?:{AGE}|aged) |[,(] ?aged? )\d\d\b(?![-–+%]| (?:to|and|or) ){_YEARS}",
            PERSONAL,
        ),
        (
            rf"({_START}{_NOT_A_TOPIC}(?:(?:{BIRTH}|{SEX}|{_STATUS}|{_OTHER}){_SEPARATOR}"
            rf"|(?:{AGE}){_SEPARATOR}(?=\d)|{_BULLETED}(?:{AGE}){COLON}))"
            rf"{_TEXT}(?={_END}|{_THEN_WORK})",
            PERSONAL,
        ),
        (
            rf"((?:{_BULLETED}|[,.] )(?:{ADDRESS_LABEL})(?:{COLON}| (?=\d\S* (?-i:[^a-z]|rue))))"
            rf"{_TEXT}(?={_END})",
            ADDRESS,
        ),
        (
            rf"({_START}(?:{BIRTH}) (?:on |in |am )?){DATE}(?: (?:in|à) (?-i:[A-Z])[\w-]+)?",
            PERSONAL,
        ),
        (rf"({_START}{_NOT_A_TOPIC}(?:{_STATUS}) )(?:{MARITAL}\b|{_PROPER_NOUN})", PERSONAL),
        (rf"({_BULLETED}(?:{_STATUS}|citizen of) ){_NOT_WORK}\w+{ITEM_END}", PERSONAL),
        (rf"({_BULLETED})(?:[男女]|\d\d[岁歳]){ITEM_END}", PERSONAL),
        (r"(^|[,(|•·] ?|\bI am |\bI['’]m )\d\d(?= years old\b| Jahre alt\b)", PERSONAL),
        (rf"({_BULLETED})(?:{MARITAL}|(?:fe)?male){ITEM_END}", PERSONAL),
        (rf"()\b{_NOT_ANYONE}{_PRONOUN} ?/ ?{_PRONOUN}(?: ?/ ?{_PRONOUN})?\b", PERSONAL),
    )
]
# Few lines have any of these, and one search is much cheaper than all the rules.
_ANY_LABEL = re.compile(
    rf"{_START}(?:{PERSONAL_LABEL}|{ADDRESS_LABEL}|{MARITAL}|(?:fe)?male|years old|jahre alt"
    rf"|{_PRONOUN} ?/|citizen of|[男女岁歳])"
)


def mask_labelled(line: str) -> str:
    if _ANY_LABEL.search(line.lower()):
        for pattern, replacement in _RULES:
            line = pattern.sub(replacement, line)
    return line
