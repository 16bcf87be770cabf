"""Finds the applicant's name in any case, order or script, without touching ordinary words."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import permutations

from shortlist.cv.masking_marks import DIVIDERS, NAME
from shortlist.cv.masking_words import EVERYDAY_NAMES, INSTITUTION, PARTICLES, TRADE_NAMES

# Letters with their accents, and with the vowel signs of Indic scripts and Thai.
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0980-\u0e4e])"
_WORD = re.compile(rf"{_LETTER}+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_PLAIN_LETTERS = str.maketrans("ıłøđðς", "iloddσ")
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_WITHIN_A_NAME = re.compile(r"[.,]?\s*|[-‐–'’_]|\s?[\"“”()]\s?")
_TITLE = r"\b(?:mr|mrs|ms|miss|mx|herr|frau|mme|mlle|sra?)\.?\s+"
_TITLED = re.compile(rf"{_TITLE}(?={NAME})", re.IGNORECASE)
_INTRODUCED = re.compile(
    rf"(?:{_TITLE}|\b(?:dr\.?|prof\.?|i am|i['’]m|name is|name ?:|regards,|sincerely,)\s+)$", re.I
)
_ACTS = re.compile(
    r"['’]s\s[a-z]|\s(?:is|was|has|had|led|built|ran|wrote|won|brings|enjoys|works|leads|holds"
    r"|(?!based|certified|related)[a-z]{3,}ed)\b"
)
_ITEM_START = re.compile(rf"(?:^|[{DIVIDERS}:]|\s[-–—])\s*$")
_ITEM_END = re.compile(rf"\s*(?:$|[{DIVIDERS},]|[-–—]\s)")
_HEADING_LINES = 3
_CONTEXT = 24


class Name:
    def __init__(self, name: str) -> None:
        words = _WORD.findall(unicodedata.normalize("NFC", name))
        self._order = [fold(word) for word in words]
        spelled_out = (fold(word.lower().translate(_SPELLED_OUT)) for word in words)
        self._parts = {*self._order, *spelled_out}
        self._initials = {part[:1] for part in self._order}
        ends = self._order[:1] + self._order[1:][-1:]
        self._run_together = {"".join(self._order), *map("".join, permutations(ends))}
        self._unspaced = _unspaced_pattern(words) if _UNSPACED.search(name) else None

    def is_within(self, handle: str) -> bool:
        """Whether a user name or a domain is made from this name."""
        folded = fold(handle)
        return any(part in folded for part in self._parts | self._run_together if len(part) > 3)

    def mask(self, lines: Sequence[str]) -> list[str]:
        masked = []
        for index, line in enumerate(lines):
            around = [*lines[max(0, index - 1) : index], *lines[index + 1 : index + 2]]
            # A lone "Ruby" is a name at the top or beside "Chen", and a skill anywhere else.
            is_heading = index < _HEADING_LINES
            if any(fold(other) in self._parts - {fold(line)} for other in around):
                is_heading = True
            masked.append(self._mask_line(line, is_heading))
        return masked

    def _mask_line(self, line: str, is_heading: bool) -> str:
        if self._unspaced:
            line = self._unspaced.sub(NAME, line)
        letters = fold(line).replace(" ", "")
        if not any(part in letters for part in self._parts):
            return line
        words = list(_WORD.finditer(line))
        folded = [fold(word[0]) for word in words]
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
        line = _TITLED.sub("", "".join(pieces) + line[position:])
        is_one_item = not re.search(rf"[{DIVIDERS}:,]", line.replace(NAME, ""))
        is_whole_line = is_heading and NAME in line and is_one_item
        return NAME if is_whole_line and self._is_another_form(folded, words) else line

    def _is_another_form(self, folded: list[str], words: list[re.Match[str]]) -> bool:
        """Whether a heading is a fuller form, as "Robert J. Smith" is of Bob Smith."""
        known = [word for word in folded if word in self._parts]
        is_partial = known == self._order[-1:] == folded[-1:] and len(self._order) > 1
        return is_partial and len(words) <= 3 and not any(word[0].islower() for word in words)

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
        if _INTRODUCED.search(before) and not found.islower():
            return True
        if is_alone and not after.startswith(",") and (is_heading or not is_everyday):
            return True
        if folded[0] not in self._parts:
            return not is_everyday and len(found) > 5
        if found.islower() or INSTITUTION.match(after.lstrip("'’s").strip()):
            return False
        return not is_everyday or _reads_as_a_person(before, found, after)


def fold(text: str) -> str:
    """The text without its case or accents, which forms and CVs seldom agree on."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_PLAIN_LETTERS)


def _is_everyday(word: str) -> bool:
    return len(word) < 3 or word in EVERYDAY_NAMES or word in TRADE_NAMES or word in PARTICLES


def _reads_as_a_person(before: str, word: str, after: str) -> bool:
    """As in "Will led the team" or "ask Will", but not "Will relocate" or "Ernst & Young"."""
    if word.isupper() or len(word) < 2:
        return False
    if _ACTS.match(after) and re.search(r"(?:^\W*|[.!?,] )$", before):
        return True
    is_mid_sentence = re.search(r"\b[a-z]+ $", before) and re.match(r"[.,]|$| [a-z]", after)
    return bool(is_mid_sentence) and fold(word) not in TRADE_NAMES


def _ends_sentence(words: list[re.Match[str]], at: int) -> bool:
    """A full stop after an initial does not, nor one with no space after it, as in jane.doe."""
    return len(words[at - 1][0]) > 2 and words[at].start() > words[at - 1].end() + 1


def _unspaced_pattern(words: list[str]) -> re.Pattern[str]:
    """Chinese, Japanese, Korean and Thai mark no word's end, so only the whole name is safe."""
    forms = dict.fromkeys(("".join(words), "".join(reversed(words))))
    patterns = [r"[\s・·]?".join(map(re.escape, form)) for form in forms if len(form) > 1]
    return re.compile("|".join(patterns) or "(?!)")
