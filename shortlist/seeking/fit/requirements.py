"""Finds the lines of a posting that ask something of a candidate, by its headings and wording."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from shortlist.seeking.fit.years import years_in


def _any_of(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE)


class Section(Enum):
    REQUIREMENTS = auto()
    WISHES = auto()
    DUTIES = auto()
    OTHER = auto()  # Benefits, the company's story, and how to apply.
    UNKNOWN = auto()


_WISH = _any_of(
    r"nice[ -]to[ -]haves?|preferred|bonus|a (?:\w+ )?plus|desir\w+|ideally|not required|great if"
    r"|advantage\w*|beneficial|sets? you apart|stand out|love to see|extra credit"
)
_YOU = r"you(?:'ll|'d|'ve|'re| will| should| must| may| might)?"
# A heading is the whole of its line. The first that fits is taken.
_HEADINGS = {
    Section.WISHES: rf"(?:[\w']+ ){{0,3}}{_WISH.pattern}(?: (?:points?|skills?|experience|for|if"
    r"|you|have|but|not|required|and|qualifications?|requirements|attributes))*",
    Section.REQUIREMENTS: r"(?:(?:your|key|core|basic|minimum|required|essential|technical|hard|job"
    r"|role|the|ideal|candidate|and|must haves?|requirements?|qualifications?|skills?|experience"
    r"|expertise|competencies|background|profile|education|knowledge|abilities|attributes) ?)+"
    r"(?<!role)(?<!job)|about you|who (?:you are|are you)|what we (?:need|look for)"
    rf"|(?:what )?{_YOU} (?:bring|have|need|are|done)(?: to .*)?|{_YOU} .*\b(?:fit|if)\b.*"
    r"|.*for you if|(?:dein|ihr|votre|ton) profil|profil recherché|(?:das|was) .*bringst.*",
    Section.DUTIES: r"(?:[\w']+ ){0,2}responsibilities.*|(?:about )?(?:the|this|your) (?:role|job"
    rf"|position|opportunity|mission|impact)|(?:what |in this role )?{_YOU}(?: do| be doing| own"
    r"| work on| be working on)?|(?:our )?(?:tech(?:nology)? )?stack|(?:role|job|position) \w+",
    Section.OTHER: r"(?:about|why|life at|who we are|our|how (?:we|to apply)|equal)\b.*"
    r"|(?:[\w']+ ){0,2}(?:benefits|perks|compensation|salary)(?: and .*| range)?|.*\bwe offer\b.*"
    r"|.*\bin it for you|what you(?:'ll)? (?:get|can expect)|(?:the|hiring|interview) process",
}
_HEADING_PATTERNS = {section: re.compile(pattern) for section, pattern in _HEADINGS.items()}
# These announce the requirements, whatever else the heading says.
_LEADS_TO_A_LIST = re.compile(
    r"^(?:you|is this you|essentials|skills you .*|an ideal candidate.*)$|^your background\b"
    r"|\bif you(?: have| are)?$|\byou.* (?:great|good|right) fit\b|\bfit if\b"
    r"|^(?:how|what) .*\b(?:succeed|successful)\b|\bwhat .*you(?:'ll| will)? (?:need|bring)\b"
    r"|\bwe.* (?:looking|searching) for(?: \w+ (?:with|who)(?: have)?)?$"
)
_LONGEST_HEADING = 12
_MUST = _any_of(r"must|required|essential|at least|minimum")
_CUE = _any_of(r"experience|knowledge|proficien\w+|familiar\w*|you (?:have|know)|looking for")
# An unknown heading can hide the end of the requirements, so a benefit ends them too.
_BENEFIT = _any_of(
    r"401\(?k|pto|(?:paid|parental|annual) (?:\w+ )?(?:leave|time)|time off|vacation|sabbatical"
    r"|dental|stipend|pension|stock options|vest\w*|salary|equal opportunity|years? of service"
)
_ABOUT_THEM = re.compile(
    r"\W*(?:we|our|founded|backed|since)\b(?!.{0,20}\b(?:looking|seeking|need|require))"
    r"|.*\b(?:we(?: have|['’]ve)|(?:has|have) (?:been|served|grown|raised))\b",
    re.IGNORECASE,
)
# A CV does not answer these, so its silence must not count against a posting.
_NOT_FOR_A_CV = _any_of(
    r"authori[sz](?:ed|ation) to|work authori\w+|visa|sponsor\w*|eligib\w+|right to work|located"
    r"|based (?:in|out)|resid\w+|relocat\w+|travel|background check|on-call|english|citizen\w*"
    r"|time ?zones?|on-?site|in[ -](?:person|office)|office in|(?:a|per) week|to apply|commut\w+"
)


@dataclass(frozen=True)
class Asked:
    number: int  # Of the line, counted from 1.
    is_wish: bool
    is_must: bool  # It stands among the requirements, and says that it is a condition.


def asked_in(lines: Sequence[str]) -> list[Asked]:
    """The requirements. Failing those, the lines that read like one, or else the duties."""
    placed = [
        (number, line, section)
        for number, line, section in _with_sections(lines)
        if not (_NOT_FOR_A_CV.search(line) or _ABOUT_THEM.match(line))
    ]
    listed = []
    for number, line, section in placed:
        if section in (Section.REQUIREMENTS, Section.WISHES):
            is_wish = section is Section.WISHES or bool(_WISH.search(line))
            says_must = bool(years_in(line) or _MUST.search(line))
            listed.append(Asked(number, is_wish, says_must and not is_wish))
    if any(not one.is_wish for one in listed):
        return listed
    prose = [(n, line) for n, line, at in placed if at in (Section.DUTIES, Section.UNKNOWN)]
    numbers = [n for n, line in prose if _CUE.search(line)] or [n for n, _ in prose]
    return [Asked(n, bool(_WISH.search(lines[n - 1])), False) for n in numbers] + listed


def _with_sections(lines: Sequence[str]) -> Iterator[tuple[int, str, Section]]:
    section = Section.UNKNOWN
    for number, line in enumerate(lines[1:], start=2):
        if heading := _heading(line):
            section = heading
        elif _BENEFIT.search(line) and not _CUE.search(line):
            section = Section.OTHER if section is not Section.UNKNOWN else section
        else:
            yield number, line, section


def _heading(line: str) -> Section | None:
    said = re.findall(r"[\w']+", line.lower().replace("’", "'").replace("&", " and "))
    if len(said) > _LONGEST_HEADING or re.search(r"\w\.$|: \w", line):
        return None
    if _LEADS_TO_A_LIST.search(" ".join(said)) and not _WISH.search(line):
        return Section.REQUIREMENTS
    known = (kind for kind, whole in _HEADING_PATTERNS.items() if whole.fullmatch(" ".join(said)))
    return next(known, Section.UNKNOWN if line.endswith((":", "?")) else None)
