"""The fit for when there is no API key. It finds shared words; it cannot judge a claim."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.seeking.fit.fit import MOST_LINES, Fit, Match, Met, fit_from
from shortlist.seeking.fit.tokens import FILLER, words
from shortlist.seeking.fit.years import years_in, years_shown
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.profile.profile import Profile


def _any_of(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE)


_WISH = _any_of(
    r"nice[ -]to[ -]haves?|preferred|bonus|a plus|desirable|ideally|not required|great if"
)
_ASKING = _any_of(
    r"requirements|qualifications|must[ -]haves?|about you|who you are|looking for|look forward to"
    r"|you(?:['’]ll| will)? (?:bring|have|need)|your (?:background|profile|experience|skills)"
    r"|^skills(?: and experience)?$|^experience$"
)
_OTHER = _any_of(
    r"^about|benefits|perks|offer|responsibilities|you['’]ll (?:do|get)|why|compensation|salary"
    r"|expect|apply|equal|incentives|process|location|the (?:role|team)|life at"
)
_MUST = _any_of(r"must|required|essential|at least|minimum")
_CUE = _any_of(r"experience|knowledge|proficien\w+|familiar\w*|you (?:have|know|are)|needs?")
_ABOUT_THEM = _any_of(
    r"we(?: have|['’]ve)|our \w+ (?:has|have)|founded|^for (?:over|more)|years\W+we"
)
# A CV does not answer these, so its silence must not count against a posting.
_NOT_FOR_A_CV = _any_of(
    r"authori[sz]\w+|visa|sponsor\w*|eligible|right to work|located|reside|travel|background check"
    r"|on-call|english|apply|applications?"
)
_LONGEST_HEADING = 6
_ENOUGH_WORDS = 3
_FEWEST_WORDS_OF_PROSE = 10


def keyword_fit(posting: Posting, profile: Profile, today: date) -> Fit:
    cv = [_terms(re.sub(r"\[[a-z]+\]", " ", line)) for line in profile.masked]
    years = years_shown(profile.masked, today)
    lines = posting.lines
    asked = dict(_requirements(lines))
    # With nothing that reads as a requirement, all that it says is compared, if it says enough.
    if not asked and len(_terms(" ".join(lines[1:]))) >= _FEWEST_WORDS_OF_PROSE:
        asked = dict.fromkeys(range(2, len(lines) + 1), False)
    asked = {1: False} | asked if asked else {}
    matches = [
        _match(number, lines[number - 1], must, cv, years)
        for number, must in asked.items()
        if _terms(lines[number - 1]) or (must and years and years_in(lines[number - 1]))
    ]
    return fit_from(matches, posting, profile, KEYWORD_SCORER)


def _requirements(lines: Sequence[str]) -> Iterator[tuple[int, bool]]:
    """Each one's number, and whether it says in so many words that it is a must."""
    asking = wishing = False
    for number, line in enumerate(lines[1:], start=2):
        wish = bool(_WISH.search(line))
        if _is_a_heading(line):
            asking, wishing = wish or bool(_ASKING.search(line)), wish
        elif asking or (_reads_as_asking(line) and not _ABOUT_THEM.search(line)):
            must = bool(years_in(line) or (_MUST.search(line) and not _NOT_FOR_A_CV.search(line)))
            if must or not _NOT_FOR_A_CV.search(line):
                yield number, must and not wish and not wishing


def _reads_as_asking(line: str) -> bool:
    return bool(years_in(line)) or any(cue.search(line) for cue in (_WISH, _MUST, _CUE))


def _is_a_heading(line: str) -> bool:
    if len(line.split()) > _LONGEST_HEADING or re.search(r"\d|\.$|: ", line):
        return False
    if line.endswith(":") or _OTHER.search(line) or _ASKING.search(line):
        return True
    return bool(_WISH.search(line)) and not _terms(_WISH.sub("", line))


def _match(number: int, line: str, must: bool, cv: Sequence[set[str]], years: int | None) -> Match:
    wanted = _terms(line)
    found: set[str] = set()
    evidence: list[int] = []
    while len(evidence) < MOST_LINES:
        gains = [len(terms & wanted - found) for terms in cv]
        if not any(gains):
            break
        evidence.append(gains.index(max(gains)) + 1)
        found |= cv[evidence[-1] - 1] & wanted
    met: Met = "partly" if found else "no"
    if len(found) >= min(len(wanted) / 2, _ENOUGH_WORDS):
        met = "yes"
    if years is not None and years < (years_in(line) or 0):
        met = "no"
    return Match(line=number, must=must, cv_lines=evidence, met=met)


def _terms(line: str) -> set[str]:
    line = re.sub(r"\b\w+\+? years?", " ", line, flags=re.IGNORECASE)
    kept = (word for word in words(line) if word not in FILLER and not word.isdigit())
    return {re.sub(r"(?<=\w{4})(?:ing|ed|e?s|e)$|(?<=\w{3})s$", "", word) for word in kept}
