"""Works out a fit with no model: which of a posting's distinctive terms the CV has and lacks.

A term is a name, such as "TypeScript" or "SQL Server", or a word of the job's subject, such as
"payroll". The words that any posting might use are listed in `general_words.txt`, and are no terms.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.seeking.fit.fit import MOST_LINES, SHARE, Fit, Met, Requirement
from shortlist.seeking.fit.requirements import Asked, asked_in
from shortlist.seeking.fit.tokens import FILLER, stem, words
from shortlist.seeking.fit.years import years_in, years_shown
from shortlist.seeking.postings.posting import Posting
from shortlist.seeking.profile.profile import Profile

_WORD = re.compile(
    r"\.NET\b|\b(?i:(?:back|front|full)[ -](?:end|stack))\b"
    r"|(?<![\w'’#])(?<!#LI-)[^\W\d_]\w*(?:\+\+|#|\.js\b|&[A-Z]\b|/CD\b)?"
)
# What stands between two names of one list, and what makes that list a choice of any one.
_IN_A_LIST = re.compile(r"[ ,/()]*(?:(?:and/or|and|or|&|e\.g\.?|such as|like)[ ,:]*)?")
_A_CHOICE = re.compile(r"\b(?:or|e\.g|such as|like|one of|etc|similar|equivalent)\b|/|\(")
# A degree's name and a job's level are written in too many ways to be compared as words.
_DEGREE = re.compile(r"\b(?:degree|bachelor|master['’]?s|b\.?sc?|m\.?sc|ph\.?d|mba)\b", re.I)
_SAME = {"developer": "engineer", "js": "javascript", "k8s": "kubernetes"}
_NO_TERMS = FILLER | {
    "senior",
    "sr",
    "junior",
    "jr",
    "staff",
    "principal",
    "ii",
    "iii",
    "ie",
    "nb",
    "inc",
}
_TITLE_WEIGHT, _NAME_WEIGHT, _LITTLE = 3, 3, 1 / 3
# Added to what can be earned, so that one shared term does not make a perfect fit.
_DOUBT = 1
_FEWEST_WORDS_OF_PROSE = 10


@dataclass(frozen=True)
class _Term:
    text: str
    stems: frozenset[str]
    is_name: bool
    start: int
    end: int


def keyword_fit(posting: Posting, profile: Profile, today: date) -> Fit:
    lines = posting.lines
    asked = asked_in(lines)
    comparison = _Comparison(posting, profile, years_shown(profile.masked, today))
    found = [one for each in asked if (one := comparison.of(each, lines[each.number - 1]))]
    says_enough = len(asked) < len(lines) - 1 or len(words(posting.text)) >= _FEWEST_WORDS_OF_PROSE
    if not (found and says_enough):
        found = []
    elif title := comparison.of(Asked(1, is_wish=False, is_must=False), lines[0]):
        found.insert(0, title)
    earned = sum(weight * SHARE[one.met] for one, weight in found)
    return Fit(
        scorer=KEYWORD_SCORER,
        posting_version=posting.version,
        cv_version=profile.cv_version,
        total=round(100 * earned / (sum(weight for _, weight in found) + _DOUBT)),
        requirements=[one for one, _ in found],
        by_terms=True,
    )


class _Comparison:
    """Compares the lines of one posting with one CV."""

    def __init__(self, posting: Posting, profile: Profile, years: int | None) -> None:
        self._cv = [_forms(re.sub(r"\[[a-z]+\]", " ", line)) for line in profile.masked]
        self._lines, self._years = profile.lines, years
        self._ignored = _forms(" ".join([posting.company, *posting.locations]))
        # A title names the subject, even in words as general as "data" or "sales".
        self._general = _general_words() - _forms(posting.title)
        self._uses = Counter(map(stem, _plain(f"{posting.title} {posting.title} {posting.text}")))

    def of(self, asked: Asked, line: str) -> tuple[Requirement, float] | None:
        """The finding and its weight, or None if words can show nothing about this line."""
        terms = [] if _DEGREE.search(line) else self._terms(line, is_title=asked.number == 1)
        years = years_in(line) if self._years else None
        if not terms and not years:
            return None
        # General words from the title, such as "software", count only on a line with nothing else.
        distinctive = [term for term in terms if term.is_name or not term.stems <= _general_words()]
        terms = distinctive or terms
        has = [term for term in terms if any(term.stems <= stems for stems in self._cv)]
        names = list(_choices([term for term in terms if term.is_name], line))
        needs = names or [[term] for term in terms]
        missed = [choice for choice in needs if not set(choice) & set(has)]
        met: Met = "yes" if not missed else "partly" if len(missed) < len(needs) else "no"
        lacks = [term.text for choice in missed for term in choice]
        is_short = bool(years and self._years and self._years < years)
        if is_short:
            met, lacks = "no", [f"{years} years", *lacks]
        elif not terms:
            return None
        evidence = self._evidence(has)
        requirement = Requirement(
            line=asked.number,
            # A CV can say "backend" in other words, so only a name or the years can block.
            must=asked.is_must and bool(names or is_short or met != "no"),
            cv_lines=evidence,
            met=met,
            text=line,
            quotes=[self._lines[number - 1] for number in evidence],
            has=list(dict.fromkeys(term.text for term in has)),
            lacks=list(dict.fromkeys(lacks)),
        )
        weight: float = (
            _TITLE_WEIGHT if asked.number == 1 else _NAME_WEIGHT if names or is_short else 1
        )
        weight *= 1 if distinctive or is_short else _LITTLE
        if asked.is_wish:
            # It can raise the fit, but to lack it is no fault.
            return requirement, 0 if met == "no" else weight * _LITTLE
        return requirement, weight

    def _terms(self, line: str, *, is_title: bool) -> list[_Term]:
        terms: list[_Term] = []
        for found in _WORD.finditer(line):
            word, stems, (start, end) = found[0], _key(found[0]), found.span()
            if word.lower() in _NO_TERMS or stems <= self._ignored:
                continue
            last = terms[-1] if terms and terms[-1].is_name else None
            between = line[last.end : start] if last else ""
            # A title, and the first word of a sentence, have capitals whatever they say.
            is_name = not (word.islower() or (word.istitle() and is_title and word.isalpha()))
            if stems <= self._general and (word.islower() or word.istitle()):
                # "Go" is a name in "Python or Go", and "Server" is part of one in "SQL Server".
                if not (is_name and last and _IN_A_LIST.fullmatch(between)):
                    continue
            elif word.istitle() and stems <= _general_words():
                is_name = False
            elif word.istitle() and not start:
                is_name &= not re.search(r"(?:ing|ly|ed|al|ive|ous|ant|ent|ic|ble)$", word)
            if is_name and last and between == " " and not is_title:
                terms[-1] = _Term(line[last.start : end], last.stems | stems, True, last.start, end)
            # A rare word that comes only once is more often the writer's style than the subject.
            elif is_name or (len(word) > 1 and all(self._uses[one] > 1 for one in stems)):
                terms.append(_Term(word, stems, is_name and not is_title, start, end))
        return terms

    def _evidence(self, terms: list[_Term]) -> list[int]:
        """The fewest lines of the CV that show these terms."""
        numbers: list[int] = []
        while terms and len(numbers) < MOST_LINES:
            shown = [[term for term in terms if term.stems <= stems] for stems in self._cv]
            best = max(shown, key=len)
            numbers.append(shown.index(best) + 1)
            terms = [term for term in terms if term not in best]
        return numbers


def _choices(names: list[_Term], line: str) -> Iterator[list[_Term]]:
    """Any one name of a choice will do. "Go or Rust, and SQL" gives two choices."""
    runs: list[list[_Term]] = []
    for name in names:
        between = line[runs[-1][-1].end : name.start] if runs else ""
        has_ended = runs and "and " in between and " or " in line[runs[-1][0].start : name.start]
        if runs and _IN_A_LIST.fullmatch(between) and not has_ended:
            runs[-1].append(name)
        else:
            runs.append([name])
    for run in runs:
        start, end = run[0].start, run[-1].end
        is_a_choice = (
            _A_CHOICE.search(line[start:end])
            or re.search(r"(?:\(|e\.g\.?|such as|like|one of[^:]*)[ ,:]*$", line[:start])
            or re.match(r"[ ,]*(?:etc|or)\b", line[end:])
        )
        yield from [run] if is_a_choice else ([name] for name in run)


def _plain(text: str) -> list[str]:
    """The same for "Node.js" as for "Node", and for "developer" as for "engineer"."""
    text = re.sub(r"(?i)(?<=\w)\.?js\b|(?<=postgres)ql|(?<=\bgo)lang", "", text)
    text = re.sub(r"(?i)\b(back|front|full)[ -](?=end\b|stack\b)", r"\1", text)
    return [_SAME.get(word, word) for word in words(text)]


def _forms(text: str) -> frozenset[str]:
    plain = _plain(text)
    return frozenset([*plain, *map(stem, plain)])


def _key(word: str) -> frozenset[str]:
    """An abbreviation has no stem, or "iOS" would be found in "I/O"."""
    if word.islower() or word.istitle():
        return frozenset(map(stem, _plain(word)))
    return frozenset(_plain(re.sub(r"(?<=[A-Z])s$", "", word)))


@cache
def _general_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("general_words.txt").read_text("utf-8").split())
