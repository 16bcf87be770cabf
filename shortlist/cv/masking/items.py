"""Cuts a CV's lines into items, such as the parts of a contact line, and says what each is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from shortlist.cv.masking.cells import is_a_label, labels_of_values
from shortlist.cv.masking.marks import DIVIDERS, MARKS, PERSONAL
from shortlist.cv.masking.personal import could_be_personal, is_a_telling_label
from shortlist.cv.masking.vocabulary import any_accents
from shortlist.cv.masking.work import CV_TITLE, PERIOD, SECTION_WORD, WORK_LABEL, speaks_of_work


class Kind(Enum):
    DETAILS_HEADING = auto()  # "Personal details"
    MIXED_HEADING = auto()  # "Contact" or "Other", which may have either work or details below it
    SECTION = auto()  # "Experience"
    DATES = auto()  # "2019 - 2021"
    MASKED = auto()  # What an earlier step has masked, with its label
    KNOWN_LABEL = auto()  # "Date of birth", with its value on another line
    TELLING_LABEL = auto()  # "Disability", with its value on another line
    LIKELY_DETAIL = auto()  # "two children" or "Health: good"
    LABELLED = auto()  # Anything else of the form "label: value"
    NEUTRAL = auto()  # "Driving licence: B" or "Curriculum vitae"
    WORK = auto()  # "Head chef"
    SENTENCE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Item:
    line: int
    start: int
    text: str
    kind: Kind


_DETAILS_HEADING = re.compile(
    any_accents(
        r"(?:personal|private|biographical)(?: (?:and|&) contact)?"
        r"(?: (?:details?|info(?:rmation)?|data|particulars))?|bio ?data"
        r"|persönliche (?:daten|angaben|informationen)|persönliches|(?:angaben )?zur person"
        r"|personalien|(?:informations?|données|renseignements|détails) personnel(?:le)?s?"
        r"|état civil|datos personales|información personal|personalia|persoonlijk"
        r"|persoons ?gegevens|persoonlijke (?:gegevens|informatie)|dati (?:personali|anagrafici)"
        r"|informazioni personali|dane (?:osobowe|personalne)|informacje osobiste|dados pessoais"
        r"|kişisel bilgiler|личные данные|个人信息|基本信息"
    ),
    re.IGNORECASE,
)
_MIXED_HEADING = re.compile(
    any_accents(
        r"(?:[ck]onta[ck]t\w*|contatti|coordonnées|details|info)(?: \w+)?"
        r"|\w+ (?:de )?[ck]onta[ck]t\w*"
        r"|personal profile|about me|über mich|sobre mí|over mij|o mnie|à propos"
        r"|(?:other|additional|further)(?: (?:information|details))?|misc(?:ellaneous)?|sonstiges"
        r"|weitere angaben|divers|informations complémentaires|otros datos(?: de interés)?|overige?"
        r"|(?:altre|ulteriori) informazioni|informacje dodatkowe|dodatkowe informacje"
    ),
    re.IGNORECASE,
)
_ROW_OF_DETAILS = re.compile(r"languages? known|work permit|right to work", re.IGNORECASE)
_MARKS = "".join(MARKS)
_SEPARATORS = DIVIDERS.translate(dict.fromkeys(map(ord, MARKS)))
_BETWEEN_ITEMS = rf"[{_SEPARATORS}]|\s[-–—/]\s"
# An item ends after a mark, so that the mark stays with the label before it.
_ITEM = re.compile(rf"(?:(?!{_BETWEEN_ITEMS})[^{_MARKS}])*[{_MARKS}]?")
_CLAUSE = re.compile(r"(?:\([^()]*\)|(?!, |(?<=[a-z]{4})\. ).)+")
_CORE = re.compile(rf"(?:[*∗°](?= ?\d)|[\w{_MARKS}]).*(?<![\s,])")
_LABELLED = re.compile(
    r"(?P<label>[^\W\d_][^:：]{0,40}?) ?(?:[:：]| [-–—=] |\.{3,}) ?(?P<value>.*)"
)
_MOST_WORDS_IN_A_HEADING = 4
_FEWEST_WORDS_IN_A_SENTENCE, _FEWEST_WORDS_IN_A_CLAUSE = 8, 5


def items_of(lines: Sequence[str]) -> list[Item]:
    labels = labels_of_values(lines)
    items = []
    for index, line in enumerate(lines):
        if kind := _kind_of_line(line):
            items.append(Item(index, 0, line, kind))
        elif index in labels and _kind(lines[labels[index]]) is Kind.NEUTRAL:
            items.append(Item(index, 0, line, Kind.NEUTRAL))
        else:
            items += [Item(index, start, text, _kind(text)) for start, text in _pieces(line)]
    return items


def is_a_heading(text: str) -> bool:
    return _kind_of_line(text) in (Kind.DETAILS_HEADING, Kind.MIXED_HEADING, Kind.SECTION)


def starts_a_section(text: str) -> bool:
    """A heading such as Skills, under which nobody writes their name."""
    return _kind_of_line(text) is Kind.SECTION


def _kind_of_line(line: str) -> Kind | None:
    """The kind of a line that is one item whatever its commas and dividers."""
    title = " ".join(re.findall(r"[^\W\d_]+|&", line))
    has_marks = not set(MARKS).isdisjoint(line)
    if not has_marks and _DETAILS_HEADING.fullmatch(title):
        return Kind.DETAILS_HEADING
    if not has_marks and not is_a_label(line) and _MIXED_HEADING.fullmatch(title):
        return Kind.MIXED_HEADING
    labelled = _LABELLED.fullmatch(line.lstrip("•*-#> "))
    if labelled and is_a_telling_label(labelled["label"]):
        return None
    if PERIOD.search(line):
        return Kind.DATES
    is_short = title.count(" ") < _MOST_WORDS_IN_A_HEADING and not (labelled and labelled["value"])
    if is_short and not has_marks and SECTION_WORD.search(line):
        return Kind.NEUTRAL if _ROW_OF_DETAILS.fullmatch(title) else Kind.SECTION
    return None


def _pieces(line: str) -> Iterator[tuple[int, str]]:
    """Each item with where it starts. Commas part items only in a list of personal details."""
    stretches = re.split(_BETWEEN_ITEMS, line)
    clauses = [clause.strip(" .") for part in stretches for clause in _CLAUSE.findall(part)]
    if len(stretches) == 1 and not re.search("[:：]", line) and _is_prose(line, clauses):
        yield 0, line
        return
    if len(stretches) == 2 and re.match(r"\W*\w+(?: \w+)? [-–—] ", line) and PERSONAL not in line:
        # The dash is more likely to follow a label than to part two items, if the label is known.
        label = stretches[0].strip("•*- ")
        if is_a_telling_label(label) or WORK_LABEL.fullmatch(label):
            yield 0, line
            return
    is_a_list = PERSONAL in line or any(map(could_be_personal, clauses))
    for item in _ITEM.finditer(line):
        is_whole = not is_a_list or could_be_personal(item[0].strip(" ,."))
        for part in [item] if is_whole else _CLAUSE.finditer(line, *item.span()):
            if core := _CORE.search(line, *part.span()):
                yield core.start(), core[0]


def _kind(text: str) -> Kind:
    labelled = _LABELLED.fullmatch(text.lstrip("•*-#> "))
    label, value = (labelled["label"].strip("*_"), labelled["value"]) if labelled else (text, "")
    if is_a_telling_label(label):
        return Kind.LIKELY_DETAIL if value else Kind.TELLING_LABEL
    if could_be_personal(text.rstrip(".")):
        return Kind.LIKELY_DETAIL
    if _words_in(value or text) >= _FEWEST_WORDS_IN_A_SENTENCE:
        return Kind.SENTENCE
    if not set(MARKS).isdisjoint(text):
        return Kind.MASKED
    if WORK_LABEL.search(label) or (value and SECTION_WORD.search(label)) or CV_TITLE.search(text):
        return Kind.NEUTRAL
    if is_a_label(text):
        return Kind.KNOWN_LABEL
    if speaks_of_work(text):
        return Kind.WORK
    return Kind.LABELLED if value else Kind.UNKNOWN


def _is_prose(line: str, clauses: Sequence[str]) -> bool:
    """A list of details can be as long as a sentence, but each of its parts is short."""
    longest = max((_words_in(one) for one in clauses if not could_be_personal(one)), default=0)
    return _words_in(line) >= _FEWEST_WORDS_IN_A_SENTENCE and longest >= _FEWEST_WORDS_IN_A_CLAUSE


def _words_in(text: str) -> int:
    # Chinese and Japanese have no spaces, and about two characters to a word.
    return text.count(" ") + 1 + len(re.findall("[\u3040-\u9fff]", text)) // 2
