"""Notices when a rule, a question or a criterion asks about something that the law protects.

The list joins the grounds that are common to US, UK and EU employment law. It warns rather than
refuses: a few jobs have a lawful reason to ask.
"""

import re

from anyascii import anyascii

from shortlist.hiring.roles import protected_translations as translations

# Trade terms that merely share a word with a characteristic.
_HARMLESS = re.compile(
    r"\b(?:race[ -](?:conditions?|detect\w+|free|cars?|engineer\w*)|data races?"
    r"|age of (?:the )?(?:ai|data|code\w*|internet|cloud)|(?:digital|information|cache|max)[ -]age"
    r"|age[ -](?:verification|gat\w+|ratings?|appropriate|groups? (?:taught|served))"
    r"|(?:in )?(?:good|bad)[ -]faith|citizen (?:science|developers?|services)"
    r"|(?:young|old|older) (?:compan(?:y|ies)|start-?ups?|products?|code\w*|systems?|versions?)"
    r"|(?:gender|disability|ethnicity) (?:pay gap|studies|equality|awareness|inclusion|rights)"
    r"|(?:for|with|teaching|supporting|serving|helping) (?:young |older |disabled |pregnant )?"
    r"(?:children|kids|people|users|women|men|patients|adults|students|customers|veterans)"
    r"(?: with (?:\w+ )?disabilit(?:y|ies))?(?: aged \d+)?"
    r"|(?:react|cloud)[ -]native|first[ -]class citizens?|hiv (?:research|care|prevention)"
    r"|(?:mentor|coach|teach|train)\w* young(?:er)?"
    r"|(?:parental|maternity|sick) leave (?:law|polic)\w*"
    r"|(?:are you|be) (?:over|at least) 1[68](?: years (?:old|of age))?"
    r"|regardless of [^.;?]*|(?:discriminated |tagged |credit |european )unions? types?)\b"
)
_YOU_ARE = r"(?:are you|you are|is|be|being|identify as)(?: an?| not)?"

_CHARACTERISTICS = {
    "age": (
        r"age|aged|how old|years? old|years of age|(?:date|year) of birth|birth ?(?:date|day|year)"
        r"|d\.?o\.?b|when were you born|year were you born|born (?:before|after|since|in \d{4})"
        r"|young(?:er)?(?! children| kids)|youthful|older than|digital natives?|millennials?|gen z"
        rf"|{_YOU_ARE} (?:under|over|below|above|at least|between) [1-7]\d(?= ?(?:[?.,]|and|or|$))"
        r"|(?:graduates?|candidates?|applicants?|people) (?:under|over) [2-7]\d\b(?! ?\w)"
        r"|graduated? (?:after|before|since) \d{4}|(?:year|when) did you (?:graduate|leave school)"
        r"|in (?:their|your|his|her) (?:early |late )?(?:[2-6]0s|twenties|thirties|forties)"
    ),
    "sexual orientation": (
        rf"sexual orientation|sexuality|gay|lesbian|(?:bi|hetero|homo)sexual|lgbt\w*"
        rf"|{_YOU_ARE} straight(?! (?:to|forward|talk\w*))"
    ),
    "gender identity": (
        r"gender (?:identity|reassignment)|transgender|cisgender|non-binary|your pronouns"
    ),
    "pregnancy": (
        r"pregnan(?:t|cy)|(?:maternity|paternity|parental) leave|expecting a (?:baby|child)"
        r"|start(?:ing)? a family|family plan\w*"
    ),
    "sex": (
        rf"sex|gender|(?:fe)?males?|{_YOU_ARE} (?:man|woman)|(?:wo)?men (?:only|preferred)"
        r"|(?:prefer\w*|only) (?:an? )?(?:wo)?m[ae]n"
    ),
    "marital status": (
        r"marital|(?:un)?married|divorced|widowed|spouse|husband|wife|maiden name"
        rf"|civil partner\w*|relationship status|{_YOU_ARE} single(?= ?(?:[?.,]|or\b|and\b|$))"
    ),
    "family status": (
        r"(?:have|has|having|many|any|no|without) (?:\w+ )?(?:children|kids|depend[ae]nts)"
        rf"|child ?care (?:arrangements|duties|responsibilities)|childless|family status"
        rf"|{_YOU_ARE} (?:single )?(?:parent|mother|father)"
    ),
    "race or ethnicity": (
        r"race|racial|ethnic(?:ity)?|skin colou?r|caucasian|caste|hispanic|latin[oa]"
        rf"|african[ -]american|{_YOU_ARE} (?:white|black|asian)(?![ -](?:box|hat|belt|label))"
    ),
    "religion or belief": (
        r"religion|religious|(?:your|their|what|which) faith|christian|muslim|jewish|hindu|sikh"
        r"|buddhist|catholic|protestant|atheist|believe in god|sabbath"
        r"|(?:attend|go to)s? (?:a )?(?:church|mosque|synagogue|temple)"
    ),
    "nationality or origin": (
        r"nationality|citizen(?:ship)?s?|national origin|country of (?:origin|birth)"
        r"|(?:place of birth|birth ?place)|where were you born|born in|where are you from"
        r"|native(?: \w+)? speakers?|native (?:language|english)|mother tongue|immigrants?"
        r"|(?:foreign|regional|no|an) accent|(?:your|as(?: a)?) first language"
        r"|of \w+(?:an|ese|ish|i) (?:origin|descent)"
    ),
    "disability or health": (
        rf"disabilit(?:y|ies)|{_YOU_ARE} disabled|handicap\w*|able-bodied|wheelchair"
        r"|(?:medical|health) (?:conditions?|history|problems?|issues?)|chronic\w* ill\w*"
        r"|mental(?:ly)? ill\w*|(?:your|their) (?:mental |physical )?health|in good health"
        r"|are you (?:healthy|ill|sick)"
        r"|sick (?:days|leave)|(?:take|taking|on) (?:any )?medication|hiv"
    ),
    "genetic information": r"genetic (?:information|tests?|conditions?)|family medical",
    "political opinion": (
        r"political (?:views?|opinions?|beliefs?|affiliations?|party)|(?:did|do) you vote"
    ),
    "union membership": r"(?:trade|labou?r) union|union member\w*|member of (?:a|any) union",
    "veteran status": r"(?:veteran|military) status|(?:military|protected) veteran|you a veteran",
}
_PATTERNS = {
    name: re.compile(rf"\b(?:{words}|{translations.CHARACTERISTICS[name]})\b")
    for name, words in _CHARACTERISTICS.items()
}
_HARMLESS_TRANSLATED = re.compile(rf"\b(?:{translations.HARMLESS})\b")
# "A citizen, or otherwise allowed to work here?" is the lawful question in other words.
_RIGHT_TO_WORK = re.compile(r"citizen\w* .*\bor\b.*(?:right|authori[sz]|eligible|permit|visa)")


def protected_characteristic(text: str) -> str | None:
    """The protected characteristic that a question or a criterion asks about, if any."""
    words = " ".join(anyascii(text).lower().replace("_", " ").split())
    for harmless in (_HARMLESS_TRANSLATED, _HARMLESS, _RIGHT_TO_WORK):
        words = harmless.sub("-", words)
    return next((name for name, pattern in _PATTERNS.items() if pattern.search(words)), None)
