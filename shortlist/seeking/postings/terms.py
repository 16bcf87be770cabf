"""Pay and workplace as a posting's text gives them, each with the sentence that says so."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from shortlist.seeking.postings.asides import sentences
from shortlist.seeking.postings.pay import CODES, STRONG, Pay, Sum, period_in, sums_in
from shortlist.seeking.postings.posting import Posting, Workplace

_LONGEST = 1000  # Characters of a sentence. One that is longer is no statement of terms.
_MOST_SUMS = 12  # In one sentence, since each is read with all the words before it.
_HEADING_REACH = 4  # Lines below "Salary" that may be bare amounts.
_PLAUSIBLE_A_YEAR = 10_000, 1_500_000
_LARGEST_BENEFIT = 25_000
_MONEY = ("$", "£", "€", "₹", *CODES)

_PAY = (
    r"salar(?:y|ies|io)|salaire|\w*gehalt|vergütung|r[ée]mun[ée]ration|compensation|comp|pay|pays"
    r"|wages?|base|(?:hourly|daily|day|monthly|weekly)[ ]rate|rate(?=:)|hiring[ ]range"
    r"|ote|on[ -]target|total[ ]cash|earnings?"
)
_OTHER_MONEY = (
    r"bonus\w*|stipends?|allowances?|budgets?|reimburs\w+|commissions?|variable|equity|stock"
    r"|options|credits?|match\w*|relocation|referrals?|insurance|benefits?|vouchers?|contribut\w+"
    r"|arr|acvs?|quotas?|deals?|revenue|contracts|funding|raised|spend\w*|sales|pipeline|savings"
    r"|differentials?|(?:extra|additional)(?=[ ]$)"
)
_LABEL = re.compile(rf"\b(?:(?P<pay>{_PAY})|(?P<other>{_OTHER_MONEY}))\b", re.I)
# Where the words about one amount end, and those about the next thing begin.
_NEXT_THING = re.compile(r"[+,;:(.•|&—–]|\s-\s|\b(?:plus|and|with|in addition|includ\w+)\b", re.I)

_JOB = r"(?:role|position|job|opportunity|internship)"
_ONSITE = r"(?:on[ -]?site|in[ -]office|in[ -]person)"
_OFFICE = rf"(?:{_ONSITE}|in[ ](?:the|our)[ ](?:\w+[ ]){{0,3}}?office)"
_FEW_DAYS = r"(?:[1-4]|one|two|three|four)\+?[ ]?(?:days?|x)[ /](?:a[ ]|per[ ]|each[ ])?week"
_ALL_DAYS = r"(?:[56]|five|six)[ ]?days[ /](?:a[ ]|per[ ]|each[ ])?week"
_WORKPLACE_WORDS = ("remote", "hybrid", "site", "office", "person")


def _said_of_the_job(word: str, more: str) -> re.Pattern[str]:
    return re.compile(
        rf"""\b(?:this|the)[ ]{_JOB}[ ](?:is|will[ ]be|can[ ]be)[ ]
                (?:(?:an?|fully|100%|full-time,?|based|primarily|done)[ ])*{word}\b
        | \bthis[ ]is[ ]an?[ ](?:[\w%-]+,?[ ]){{0,2}}{word},?[ ](?:[\w-]+[ ])?{_JOB}
        | ^\W*(?:location|workplace|work[ ]\w+|location[ ]type|modality)[ ]?:.{{0,60}}?\b{word}\b
        | \#li-{word} | {more}""",
        re.VERBOSE,
    )


_WORKPLACES: dict[Workplace, re.Pattern[str]] = {
    "remote": _said_of_the_job(
        r"(?<!not[ ])(?<!no[ ])(?<!non-)remote(?:ly)?",
        r"^\W*(?:fully|100%)[ ]remote\b | ^\W*remote[ -]first\b"
        r"| \bwe(?:[ ]are|['’]re)[ ](?:an?[ ])?"
        r"(?:(?:fully|100%)[ -]remote|remote[ -](?:first|only))",
    ),
    "hybrid": _said_of_the_job(
        "hybrid",
        rf"\bhybrid[ ](?:work(?:ing|place)?|schedule|office)\b | ^\W*hybrid[ ]?[:(]"
        rf"| {_OFFICE}.{{0,40}}\b{_FEW_DAYS} | \b{_FEW_DAYS}.{{0,20}}\b{_OFFICE}",
    ),
    "onsite": _said_of_the_job(
        _ONSITE, rf"{_OFFICE}.{{0,40}}\b{_ALL_DAYS} | \b{_ALL_DAYS}.{{0,20}}\b{_OFFICE}"
    ),
}
# A sentence about the applicant's past, about meals or a mix of duties, or that leaves a choice.
_NOT_THE_TERMS = re.compile(
    r"experience|lunch|meals|blend|combin|: part "
    r"|\b(?:if|unless|some|most|many|depend\w*|option\w*)\b"
)
_MAY_BE_REMOTE = re.compile(
    r"\b(?:or|open to|consider\w*|fully|100%)\b.{0,25}\bremote"
    r"|\bremote(?:ly)?(?: or\b|[ -](?:first|friendly|candidates|employees|roles?|positions?))"
    r"|\bwork remotely"
)


class _Stated(NamedTuple):
    pay: Pay
    sentence: str


def with_terms(posting: Posting) -> Posting:
    """Fills in what the source's own fields leave out."""
    found: dict[str, object] = {}
    if not posting.pay and (pay := pay_in_text(posting.text)):
        found["pay"], found["pay_quote"] = pay
    if not posting.workplace and (workplace := workplace_in_text(posting.text)):
        found["workplace"], found["workplace_quote"] = workplace
    return posting.model_copy(update=found) if found else posting


def pay_in_text(text: str) -> tuple[Pay, str] | None:
    """From the least to the most of all its ranges, since one read too low would hide the job."""
    if not (stated := list(_stated_pay(text))):
        return None
    alike = [one for one in stated if one.pay.currency == stated[0].pay.currency]
    top = max(alike, key=lambda one: one.pay.yearly)
    if not top.pay.max:
        return top.pay, top.sentence
    least = min(one.pay.min or 0 for one in alike if one.pay.period == top.pay.period)
    return top.pay.model_copy(update={"min": least or None}), top.sentence


def workplace_in_text(text: str) -> tuple[Workplace, str] | None:
    """None unless all that the text says of the job agrees."""
    small = text.lower()
    lines = [
        line
        for line, lowered in zip(text.split("\n"), small.split("\n"), strict=True)
        if any(word in lowered for word in _WORKPLACE_WORDS)
    ]
    said: dict[Workplace, str] = {}
    for sentence in sentences("\n".join(lines)):
        lowered = sentence.lower()
        if len(sentence) > _LONGEST or _NOT_THE_TERMS.search(lowered):
            continue
        found = [workplace for workplace, pattern in _WORKPLACES.items() if pattern.search(lowered)]
        # "In the office three days a week" is hybrid, whatever else it is called.
        for workplace in found:
            if workplace != "onsite" or "hybrid" not in found:
                said.setdefault(workplace, sentence)
    if len(said) != 1 or ("remote" not in said and _MAY_BE_REMOTE.search("\n".join(lines).lower())):
        return None
    return said.popitem()


def _stated_pay(text: str) -> Iterator[_Stated]:
    if not (signs := [sign for sign in _MONEY if sign in text]):
        return
    lines = text.splitlines()
    for number, line in enumerate(lines):
        if not any(sign in line for sign in signs):
            continue
        above = " ".join(lines[max(number - _HEADING_REACH, 0) : number])[-_LONGEST:]
        for sentence in sentences(line):
            if len(sentence) <= _LONGEST:
                yield from _pay_in_sentence(sentence, above)


def _pay_in_sentence(sentence: str, above: str) -> Iterator[_Stated]:
    for one in islice(sums_in(sentence), _MOST_SUMS):
        label = _label(one, sentence, above)
        if label == "pay" and (pay := one.pay(period_in(sentence[: one.start][-60:]))):
            least, most = _PLAUSIBLE_A_YEAR
            if least <= pay.yearly and (pay.yearly <= most or pay.currency not in STRONG):
                yield _Stated(pay, sentence)


def _label(one: Sum, sentence: str, above: str) -> str | None:
    """What the money is for, by the words right after it, or else by those before it."""
    after = _NEXT_THING.split(sentence[one.end :])[0].split()[:4]
    if named := _LABEL.search(" ".join(after)):
        return named.lastgroup
    # "We pay up to $10,000 a year for tuition."
    is_small = one.period in (None, "year") and 1000 <= (one.most or 0) <= _LARGEST_BENEFIT
    if is_small and not one.is_a_range and {"for", "toward", "towards"} & {*after}:
        return "other"
    before = [found.lastgroup for found in _LABEL.finditer(sentence[: one.start])]
    # A sentence that begins with the salary may go on "for this sales role, without bonus, is".
    if before and one.is_a_range and one.is_first and before[0] == "pay":
        return "pay"
    if before:
        return before[-1]
    is_bare = len(re.findall(r"\w+", sentence[: one.start])) <= 4 and len(sentence.split()) <= 15
    is_under_pay = any(found.lastgroup == "pay" for found in _LABEL.finditer(above))
    is_a_wage = one.period == "hour"
    return "pay" if is_a_wage or (is_bare and (one.is_a_range or is_under_pay)) else None
