"""Checks that a drafted sentence takes its numbers and names from the CV lines that it cites.

Code cannot tell "led" from "helped with", so the user also sees each sentence beside those lines.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from shortlist.engine.text import fold
from shortlist.seeking.fit.tokens import words

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_IN_WORDS = {word: n for n, word in enumerate(_SMALL.split())}
_IN_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_SCALES = {"dozen": 12, "hundred": 100, "k": 10**3, "thousand": 10**3, "m": 10**6}
_SCALES |= {"million": 10**6, "bn": 10**9, "billion": 10**9}
_NUMBER = re.compile(
    rf"""(?P<sign>[$£€])?
    (?: (?P<digits>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?(?!\d) | \d+(?:\.\d+)*)
      | \b(?P<words>(?:{"|".join(_TENS.split())})[ -](?:{"|".join(_SMALL.split()[1:10])})
                    | {"|".join(_IN_WORDS)})\b )
    (?:\ ?(?P<scale>{"|".join(_SCALES)})\b)?
    (?P<share>\ ?(?:%|per\ ?cent\b))?
    (?:\+?[ -](?P<span>year|month)s?\b)?
    | \b(?P<vague>(?:dozen|hundred|thousand|million|billion|decade)s?|twice
        |(?:doubl|tripl|trebl|quadrupl|halv)(?:ed|ing)|(?:{"|".join(_IN_WORDS)}|hundred)fold)\b""",
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_][^\W\d_]*(?:\+\+|#)?")
# A capital at the start of a sentence shows nothing, so any other first word is taken for a name.
_NOT_NAMES = (
    "i my at in as for with on since from while during after before there this that the a an"
)
_A_WISH = r"(?:\b(?:would|will|can|could|want|hope|keen|eager|look forward)|['’](?:d|ll))\b"


def unfounded(sentence: str, quotes: Sequence[str], employer: str = "") -> str | None:
    """Why the sentence may not be said about the job seeker, if it may not."""
    if not quotes:
        return "It rests on no line of your CV."
    if "[" in sentence:
        return "It contains a placeholder, such as [name]."
    source = " \n ".join(quotes)
    shown = [number for _, number in _numbers(source)]
    strange = [
        said
        for said, (value, *units) in _numbers(sentence)
        if not any(value == one[0] and set(units) <= set(one[1:]) for one in shown)
    ]
    known = {*_WORD.findall(fold(source)), *_NOT_NAMES.split()}
    # "I would bring this to Acme" is no claim, but "Since joining Acme" is.
    if words(employer):
        wish = rf"({_A_WISH}[^,;]*?)\b(?:to|join|joining) {re.escape(employer)}(?!\w)"
        sentence = re.sub(wish, r"\1", sentence)
    names = (word for word in _WORD.findall(sentence) if word != word.lower() and len(word) > 1)
    strange += [name for name in names if fold(name) not in known]
    # A lone capital can be a language, as C and R are, or the scale of a number, as in "$2M".
    strange += [
        letter
        for letter in re.findall(r"(?<![\w.])[B-HJ-Z](?![\w+#])", sentence)
        if letter.lower() not in known
    ]
    if strange:
        listed = ", ".join(f"“{one}”" for one in dict.fromkeys(strange))
        return f"The lines that it rests on do not have {listed}."
    return None


def _numbers(text: str) -> Iterator[tuple[str, tuple[object, ...]]]:
    """Each as it is written, and as its value and units. "16,181" is 16181, and "2k" is 2000."""
    for found in _NUMBER.finditer(fold(text)):
        value: object = found["vague"] or found["digits"]
        if found["words"]:
            value = Decimal(sum(_IN_WORDS[word] for word in re.split("[ -]", found["words"])))
        elif found["digits"] and found["digits"].count(".") <= 1:
            value = Decimal(found["digits"].replace(",", ""))
        if isinstance(value, Decimal):
            value *= _SCALES.get(found["scale"], 1)
        units = found["sign"], found["share"] and "%", found["span"]
        yield found[0], (value, *filter(None, units))
