"""Finds whom a reviewer's question names, by name, mail address or id."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from shortlist.cv.masking.names import UNSPACED, romanised
from shortlist.cv.masking.vocabulary import ALSO_WORDS, PROPER_NOUNS
from shortlist.hiring.asking.places import is_a_place

_WORD = re.compile(r"[^\s\0!-/:-@\[-`{-~“”‘’‐–—…«»¿¡、。，？！]+")
_ADDRESS_OR_LINK = re.compile(r"\S+@\S+|\S+://\S+")
_WITHIN_A_NAME = re.compile(r" +|[-‐'’._]")
_ACT_ON = r"invite|decline|reject|hire|open|extend|called|named|mrs?\.?|ms\.?|dr\.?"
_ONLY_A_PERSON_FOLLOWS = re.compile(rf"\b(?:{_ACT_ON}) +$", re.I)
_A_PERSON_MAY_FOLLOW = re.compile(
    rf"(?:\b(?:{_ACT_ON}|compare|explain|show|find|give|did|has|is|does|was|(?:note|me) (?:on|for"
    r"|about)|(?:what|how) about)|\bcompare \S+(?: \S+)? (?:and|with|to)) +$",
    re.I,
)
_ONLY_A_PERSON_PRECEDES = re.compile(r" +(?:appl(?:y|ied)|withdr[ae]wn?)\b", re.I)
_A_PERSON_DOES = re.compile(
    r" +(?:just +)?(?:rang|(?:call|phon|e?mail|ask|repli|book|cancell?|message?)ed|wrote|said|says"
    r"|told|wants|needs)\b",
    re.I,
)
_A_VERB = re.compile(r" +(?:is|was|has|had|did|does|can|cannot|will|would|should|looks|seems)\b")
_NAMES_ONE_PERSON = re.compile(rf"\b(?:{_ACT_ON}|compare|explain|show|find|about) +$", re.I)
_MARK_AS = re.compile(r"mark(?: +\S+){1,5} +as +(?:hired|withdrawn|declined|invited|read)\b", re.I)
_OWNS = re.compile(r"['’]s\b")
_ENDS_A_CLAUSE = re.compile(r" *(?:$|[.,;:?!]|(?:and|with|by|please|because|for|now)\b)")
_STARTS_A_SENTENCE = re.compile(r"(?:^|[.?!:])\s*$")
# Anyone can type any name on the form. An applicant called "The Second One" must not be
# taken for the subject of "open the second one", so these words are seldom read as a name.
_QUESTION_WORDS = frozenset(
    """
    a about add again all also an and any anyone applicant applicants applied are at be best booked
    both but by can compare criterion cv cvs day days decline declined did do does dr eighth
    everyone experience explain extend fifth find first for fourth from give has have he her him
    hire hired his how i in invite invited is it last list many me more most mr mrs ms next no not
    note now number of on one only open or other page people please reject review role rubric s same
    score scores second seventh she should show sixth so source tell than that the their them these
    they third this those to today tomorrow top total two us waiting was we week what when where
    which who why with would yes monday tuesday wednesday thursday friday saturday sunday
    after anyway application as away back because before details if instead later pls politely
    profile since straight thanks then too until
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Applicant:
    id: str
    role: str
    name: str
    email: str


@dataclass(frozen=True)
class Naming:
    """A stretch of the question that names someone. Unless it is exact, `fits` are near misses."""

    start: int
    end: int
    fits: frozenset[Applicant]
    is_exact: bool = True


class Directory:
    """`topics` are the role's own words, such as its criteria, which a question is apt to use."""

    def __init__(self, people: Sequence[Applicant], topics: Collection[str] = ()) -> None:
        self._people = people
        self._plain = _QUESTION_WORDS | {romanised(w) for t in topics for w in _WORD.findall(t)}
        self._called: defaultdict[str, set[Applicant]] = defaultdict(set)
        for person in people:
            closed_up = re.sub("[-‐'’]", "", person.name)
            for word in _WORD.findall(f"{person.name} {closed_up}"):
                self._called[romanised(word)].add(person)

    def namings(self, text: str) -> list[Naming]:
        found = self._verbatim(text)
        addresses = [match.span() for match in _ADDRESS_OR_LINK.finditer(text)]
        for start, end in [(n.start, n.end) for n in found] + addresses:
            text = text[:start] + "\0" * (end - start) + text[end:]
        for verb in self._verbs(text):
            text = text[: verb.start()] + "\0" * len(verb[0]) + text[verb.end() :]
        found += filter(None, (self._naming(text, run) for run in self._runs(text)))
        return sorted(found, key=lambda naming: naming.start)

    def _verbatim(self, text: str) -> list[Naming]:
        """Addresses, ids, and names in scripts that put no space between words."""
        spans: defaultdict[tuple[int, int], set[Applicant]] = defaultdict(set)
        small = text.lower()
        for person in self._people:
            patterns = []
            if person.email.lower() in small:
                patterns.append(rf"(?<![\w.+-]){re.escape(person.email)}(?![\w-]|\.\w)")
            if person.id in small:
                patterns.append(rf"(?:\S*/)?{person.id}")
            if UNSPACED.search(person.name) and len(signs := person.name.replace(" ", "")) > 1:
                patterns.append(" ?".join(map(re.escape, signs)))
            for match in re.finditer("|".join(patterns), text, re.I) if patterns else ():
                spans[match.span()].add(person)
        found: list[Naming] = []
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if not found or found[-1].end <= start:
                found.append(Naming(start, end, frozenset(spans[start, end])))
        return found

    def _verbs(self, text: str) -> Iterator[re.Match[str]]:
        """Words that only look like names, as in "Mark Tom as hired" and "Will Tom Baker come?"."""
        words = list(_WORD.finditer(text))
        for at, word in enumerate(words[:-1]):
            following = words[at + 1 : at + 3]
            is_another = romanised(following[0][0]) != romanised(word[0])
            if not self._is_a_word(word) or (is_another and self._fitting([word, following[0]])):
                continue
            has_an_object = len(following) == 2 and self._fitting(following)
            opens = _STARTS_A_SENTENCE.search(text[: word.start()]) and text[word.end()] == " "
            if _MARK_AS.match(text, word.start()) or (
                opens and has_an_object and romanised(word[0]) not in self._plain
            ):
                yield word

    def _runs(self, text: str) -> Iterator[list[re.Match[str]]]:
        """Words that stand together and could be one name."""
        run: list[re.Match[str]] = []
        for word in _WORD.finditer(text):
            is_beside = run and _WITHIN_A_NAME.fullmatch(text[run[-1].end() : word.start()])
            if is_beside and (self._fitting([*run, word]) or self._look_alike(text, run, word)):
                run.append(word)
                continue
            if run:
                yield run
            run = [word]
        if run:
            yield run

    def _look_alike(self, text: str, run: list[re.Match[str]], word: re.Match[str]) -> bool:
        """As in Priya Shaw, when only a Priya Shah has applied."""
        last, known = run[-1], self._fitting(run)
        if {romanised(last[0]), romanised(word[0])} & self._plain:
            return False
        if known and self._near(word) & known:
            return True
        # In "decline dan smith" both words are the name, though only a Dan Brown has applied.
        before, after = text[: run[0].start()], text[word.end() :]
        is_object = _NAMES_ONE_PERSON.search(before) and _ENDS_A_CLAUSE.match(after)
        if is_object and (known or self._fitting([word])):
            return True
        is_inside = not _STARTS_A_SENTENCE.search(text[: last.start()])
        return word[0].istitle() and last[0].istitle() and bool(known or is_inside)

    def _naming(self, text: str, run: list[re.Match[str]]) -> Naming | None:
        start, end = run[0].start(), run[-1].end()
        before, after = text[:start], text[end:]
        if self._names_a_place(text, run):
            return None
        if fits := self._fitting(run):
            return Naming(start, end, fits) if self._is_meant(before, run, after) else None
        unusual = [w for w in run if not self._is_a_word(w) and not w[0].isdigit()]
        is_certain = _ONLY_A_PERSON_FOLLOWS.search(before) or _ONLY_A_PERSON_PRECEDES.match(after)
        partly = frozenset().union(*(self._fitting([w]) for w in (run if is_certain else unusual)))
        near: frozenset[Applicant] = frozenset()
        may_follow = _a_person_may_follow(before)
        if is_certain or _OWNS.match(after) or (may_follow and _ENDS_A_CLAUSE.match(after)):
            near = near.union(*map(self._near, unusual))
        elif may_follow or (run[0][0].istitle() and run[-1][0].endswith("s")):
            # "Show marketing people" is not about Martin, so here only a slight slip counts.
            near = near.union(*(self._near(word, cutoff=0.85) for word in unusual))
        if partly or near or (is_certain and unusual and run[0][0].istitle()):
            return Naming(start, end, partly or near, is_exact=False)
        return None

    def _names_a_place(self, text: str, run: list[re.Match[str]]) -> bool:
        """As in "Young & Co". Two words of one applicant's name are theirs wherever they stand."""
        known = [word for word in run if self._fitting([word])] or run
        before, after = text[: run[0].start()], text[known[-1].end() :]
        if (len(known) > 1 and self._fitting(known)) or _ONLY_A_PERSON_FOLLOWS.search(before):
            return False
        return is_a_place(before, after)

    def _is_meant(self, before: str, run: list[re.Match[str]], after: str) -> bool:
        """Whether these words name someone here, as in "invite Ruby" but not "who knows Ruby"."""
        if not all(map(self._is_a_word, run)):
            return True
        has_capitals = all(word[0].istitle() for word in run)
        if all(romanised(word[0]) in self._plain for word in run):
            return has_capitals and bool(_ONLY_A_PERSON_FOLLOWS.search(before))
        if len(run) > 1 or _OWNS.match(after) or _ONLY_A_PERSON_PRECEDES.match(after):
            return True
        if _A_PERSON_DOES.match(after):
            return True
        if _a_person_may_follow(before) and (has_capitals or _ENDS_A_CLAUSE.match(after)):
            return True
        if not before.strip() and not after.strip(" .?!"):
            return True
        if not has_capitals or romanised(run[0][0]) in PROPER_NOUNS:
            return False
        return not _STARTS_A_SENTENCE.search(before) or bool(_A_VERB.match(after))

    def _is_a_word(self, word: re.Match[str]) -> bool:
        folded = romanised(word[0])
        return len(folded) < 3 or folded.isdigit() or folded in ALSO_WORDS or folded in self._plain

    def _fitting(self, words: list[re.Match[str]]) -> frozenset[Applicant]:
        first, *rest = (self._called.get(romanised(word[0]), set()) for word in words)
        return frozenset(first.intersection(*rest))

    def _near(self, word: re.Match[str], cutoff: float = 0.75) -> frozenset[Applicant]:
        typed = romanised(word[0])
        # Comparing is slow, and a slip seldom changes both ends of a name.
        alike = (one for one in self._called if one[:1] == typed[:1] or one[-2:] == typed[-2:])
        close = get_close_matches(typed, alike, cutoff=cutoff)
        return frozenset().union(*(self._called[one] for one in close))


def _a_person_may_follow(before: str) -> bool:
    """As in "is Ruby waiting?", but not "who is strong?" or "who has Ruby?"."""
    asks_who = re.search(r"\b(?:who|which|anyone|many) (?:has|is|does|did|was) +$", before, re.I)
    return bool(_A_PERSON_MAY_FOLLOW.search(before)) and not asks_who
