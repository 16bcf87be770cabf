"""Finds the applicant's name in any case, order or script, without touching ordinary words."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import permutations

from anyascii import anyascii

from shortlist.cv.masking.marks import DIVIDERS, NAME
from shortlist.cv.masking.vocabulary import (
    ALSO_WORDS,
    HEADING_LINES,
    INSTITUTION,
    MONTH_NAMES,
    OCCUPATION,
    PARTICLES,
    PROPER_NOUNS,
    STATIONERY,
    TRADE_NAMES,
    YEAR,
)

# Letters with their accents, and with the vowel signs of Indic scripts and Thai.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0980-\u0e4e])"
_WORD = re.compile(rf"{_LETTER}+")
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_WITHIN_A_NAME = re.compile(r"[.,]?\s*|[-‐–'’_]|\s?[\"“”()]\s?")
_TITLE = r"\b(?:mr|mrs|ms|miss|mx|herr|frau|mme|mlle|sra?)\.?\s+"
_TITLED = re.compile(rf"{_TITLE}(?={NAME})", re.IGNORECASE)
_INTRODUCED = re.compile(
    rf"(?:{_TITLE}|\b(?:dr\.?|prof\.?|i am|i['’]m|name is|(?:sur)?name ?:"
    r"|regards,|sincerely,)\s+)$",
    re.I,
)
_ACTS = re.compile(
    r"['’]s\s[a-z]|\s(?:is|was|has|had|led|built|ran|wrote|won|brings|enjoys|works|leads|holds"
    r"|(?!based|certified|related)[a-z]{3,}ed)\b"
)
_ITEM_START = re.compile(rf"(?:^|[{DIVIDERS}:]|\s[-–—])\s*$")
_ITEM_END = re.compile(rf"\s*(?:$|[{DIVIDERS},]|[-–—]\s)")
_NAME_LABEL = re.compile(r"(?:(?:first|last|given|family|full) ?|sur|fore)?name\W*", re.IGNORECASE)
_HEADING_ITEM = re.compile(rf"(?:(?!\s[-–—]\s)[^{DIVIDERS.replace(NAME, '')}:,()])+")
# A suffix, or the name again in another script.
_AFTERTHOUGHT = re.compile(
    rf"{NAME}(?:,? (?:[JS]r\b\.?|III?\b)" r"| ?[(（](?:[^\0-\u024f]| ){2,30}[)）])"
)
_FIRM_GOES_ON = re.compile(r" (?:& )?(?P<word>[A-Z][A-Za-z]*[a-z][A-Za-z]+|[A-Z]{2,}s)\b")
_DATE_GOES_ON = re.compile(
    # "Jun 2019", "Jun '19", "Jun-19", "Jun 3rd", "Jun de 2019", "Jun - Aug 2019", "Jun to date".
    rf"\.?(?:[ ,/-]*(?:de |of )?{YEAR}|[ /-]?['’]?\d\d?(?:st|nd|rd|th)?"
    rf"| ?(?:[-–—/]|to) ?(?:[^\W\d_]{{3,9}}\.? ['’]?\d+|present|now|date))\b",
    re.IGNORECASE,
)
_DATE_SO_FAR = re.compile(rf"(?:\b{YEAR}(?:[ /]| ?[-–—] ?)|\b\d\d?(?:st|nd|rd|th|\.)?[ /-])$")
_CONTEXT = 24


class Name:
    def __init__(self, name: str) -> None:
        words = _WORD.findall(unicodedata.normalize("NFC", name))
        self._order = [romanised(word) for word in words]
        spelled_out = (romanised(word.lower().translate(_SPELLED_OUT)) for word in words)
        # Min-jun is also written Minjun, and O'Neil ONeil.
        closed_up = (romanised(re.sub("[-‐'’]", "", word)) for word in name.split())
        self._parts = {*self._order, *spelled_out, *filter(str.isalpha, closed_up)}
        self._initials = {part[:1] for part in self._order}
        ends = self._order[:1] + self._order[1:][-1:]
        self._run_together = {"".join(self._order), *map("".join, permutations(ends))}
        self._unspaced = _unspaced_pattern(words) if UNSPACED.search(name) else None

    def is_within(self, handle: str) -> bool:
        """Whether a user name or a domain is made from this name."""
        folded = romanised(handle)
        return any(part in folded for part in self._parts | self._run_together if len(part) > 3)

    def makes(self, handle: str) -> bool:
        """Whether a user name is just this name, as jdoe and jane.doe42 are Jane Doe."""
        if len(self._order) < 2:
            return False
        given, family = self._order[0], self._order[-1]
        forms = set(self._run_together)
        # An initial and an everyday surname can spell a real word: Sam Park would give "spark".
        if not _is_everyday(family):
            forms |= {given[:1] + family, family + given[:1]}
        return re.sub(r"^/?in/|[\W\d_]", "", handle) in forms

    def mask(self, lines: Sequence[str]) -> list[str]:
        masked = []
        for index, line in enumerate(lines):
            above, below = lines[max(0, index - 1) : index], lines[index + 1 : index + 2]
            # A lone "Ruby" is a name at the top or beside "Chen", and a skill anywhere else.
            other_parts = self._parts - {romanised(line)}
            is_heading = (
                index < HEADING_LINES
                or any(map(_NAME_LABEL.fullmatch, above))
                or any(romanised(other) in other_parts for other in (*above, *below))
            )
            masked.append(self._mask_line(line, is_heading))
        return self._widened(masked)

    def _widened(self, masked: list[str]) -> list[str]:
        """Let each masked name take in the title, other names and initials that stand by it."""
        more = "|".join(map(re.escape, _more_of_the_name(masked[:HEADING_LINES]))) or "(?!)"
        initial = "|".join(re.escape(part[:1].upper()) for part in self._order[:1]) or "(?!)"
        whole = re.compile(
            rf"(?:\b(?i:{more}) )*{NAME}(?: (?i:{more})(?!\w))*"
            # As a list of authors has it: "Doe, J. Q."
            rf"(?:,? (?:{initial})\.?(?: ?[A-Z]\.?)?(?=[,;]| [(&]|$))?"
        )
        return [_TITLED.sub("", _AFTERTHOUGHT.sub(NAME, whole.sub(NAME, line))) for line in masked]

    def _mask_line(self, line: str, is_heading: bool) -> str:
        if self._unspaced:
            line = self._unspaced.sub(NAME, line)
        letters = romanised(line).replace(" ", "")
        if not any(part in letters for part in self._parts):
            return line
        words = list(_WORD.finditer(line))
        folded = [romanised(word[0]) for word in words]
        pieces, position, index = [], 0, 0
        while index < len(words):
            last = self._spelled_from(folded, index) or self._last_word(line, words, folded, index)
            if last is not None:
                start, end = words[index].start(), words[last].end()
                found = line[max(0, start - _CONTEXT) : start], line[start:end], line[end:]
                if self._is_meant(*found, folded[index : last + 1], is_heading):
                    pieces += [line[position:start], NAME]
                    position, index = end, last
            index += 1
        return "".join(pieces) + line[position:]

    def _spelled_from(self, folded: list[str], index: int) -> int | None:
        """Where the name ends, if it is set with a space after each letter."""
        for name in sorted(self._run_together, key=len, reverse=True):
            if len(name) > 3 and folded[index : index + len(name)] == list(name):
                return index + len(name) - 1
        return None

    def _last_word(
        self, line: str, words: list[re.Match[str]], folded: list[str], index: int
    ) -> int | None:
        """The last word of the longest stretch from `index` that could be the name."""

        def is_initial(at: int) -> bool:
            is_dotted = line[words[at].end() :].startswith(".")
            return folded[at] in self._initials and words[at][0].isupper() and is_dotted

        if folded[index] in self._run_together - self._parts:
            return index
        if folded[index] not in self._parts and not is_initial(index):
            return None
        last, strangers, used = index, 0, [folded[index]]
        for at in range(index + 1, len(words)):
            gap = line[words[at - 1].end() : words[at].start()]
            if not _WITHIN_A_NAME.fullmatch(gap) or (gap[:1] == "." and _ends_sentence(words, at)):
                break
            if "," in gap and (strangers or folded[at] not in self._parts):
                break
            if folded[at] in self._parts:
                if used.count(folded[at]) >= max(1, self._order.count(folded[at])):
                    break
                last, strangers = at, 0
                used.append(folded[at])
            elif strangers < 2 and (words[at][0][0].isupper() or folded[at] in PARTICLES):
                # A middle name that was left off the form.
                strangers += 1
            else:
                break
        return last if folded[last] in self._parts else None

    def _is_meant(
        self, before: str, found: str, after: str, folded: list[str], is_heading: bool
    ) -> bool:
        """Whether these words name the applicant here, or are just words."""
        is_alone = bool(_ITEM_START.search(before) and _ITEM_END.match(after))
        is_everyday = all(_is_everyday(word) for word in folded)
        if len(folded) > 1:
            is_list = "," in found and not is_alone
            return is_alone or not (is_everyday and (is_list or found[1:].islower()))
        if folded[0] in MONTH_NAMES and _is_in_a_date(before, after):
            return False
        if _INTRODUCED.search(before) and not found.islower():
            return True
        if is_alone and not after.startswith(",") and (is_heading or not is_everyday):
            return True
        if folded[0] not in self._parts:
            return not is_everyday and len(found) > 5
        if found.islower() or INSTITUTION.match(after.lstrip("'’s").strip()):
            return False
        firm = _FIRM_GOES_ON.match(after)
        is_an_address = bool(re.search(r"\d", before))
        if firm and (is_an_address or not is_heading) and not STATIONERY.match(firm["word"]):
            # John Deere, Smith & Nephew, or 12 Smith Street.
            return False
        return not is_everyday or _reads_as_a_person(before, found, after)


def romanised(text: str) -> str:
    """The text in small Latin letters, since forms and CVs seldom agree on case or script."""
    # A single Chinese character is kept, since many others have the same Latin spelling.
    is_one_sign = len(text) == 1 and UNSPACED.match(text)
    return text if is_one_sign else anyascii(text.casefold()).lower()


def _more_of_the_name(heading: Sequence[str]) -> list[str]:
    """What the heading adds to the name on the form: Robert for Bob, or a second surname."""
    for item in (item for line in heading for item in _HEADING_ITEM.findall(line)):
        if NAME in item:
            before, _, after = (part.split() for part in item.partition(NAME))
            words = [word for word in before + after if not STATIONERY.match(word)]
            is_named = all(word.istitle() or word.isupper() or "-" in word[1:] for word in words)
            is_work = OCCUPATION.search(item) or romanised("".join(after)) in TRADE_NAMES
            is_short = len(before) <= 2 and len(after) <= 1 and not re.search(r"\d", item)
            return words if is_named and is_short and not is_work else []
    return []


def _is_everyday(word: str) -> bool:
    return len(word) < 3 or word in ALSO_WORDS


def _is_in_a_date(before: str, after: str) -> bool:
    is_cut_short = _DATE_SO_FAR.search(before) and not _ACTS.match(after)
    return bool(is_cut_short or _DATE_GOES_ON.match(after))


def _reads_as_a_person(before: str, word: str, after: str) -> bool:
    """As in "Will led the team" or "ask Will", but not "Will relocate" or "Ernst & Young"."""
    if word.isupper() or len(word) < 2:
        return False
    if _ACTS.match(after) and re.search(r"(?:^\W*|[.!?,] )$", before):
        return True
    is_mid_sentence = re.search(r"\b[a-z]+ $", before) and re.match(r"[.,]|$| [a-z]", after)
    return bool(is_mid_sentence) and romanised(word) not in PROPER_NOUNS


def _ends_sentence(words: list[re.Match[str]], at: int) -> bool:
    """Whether the dot before a word ends a sentence, unlike those in J. Doe and jane.doe."""
    return len(words[at - 1][0]) > 2 and words[at].start() > words[at - 1].end() + 1


def _unspaced_pattern(words: list[str]) -> re.Pattern[str]:
    """Chinese, Japanese, Korean and Thai mark no word's end, so only the whole name is safe."""
    forms = dict.fromkeys(("".join(words), "".join(reversed(words))))
    patterns = [r"[\s・·]?".join(map(re.escape, form)) for form in forms if len(form) > 1]
    return re.compile("|".join(patterns) or "(?!)")
