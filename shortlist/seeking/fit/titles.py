"""Whether a title has the words that the job seeker wants, and which titles nearly do."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from shortlist.seeking.fit.tokens import stem, words

_SAME = {
    **dict.fromkeys(["developer", "developers", "dev", "programmer", "eng"], "engineer"),
    "sr": "senior",
    "jr": "junior",
    "mgr": "manager",
}
_SOFTWARE_ENGINEER = re.compile(r"\b(?:swe|sde)\b", re.I)
_JOINING = frozenset(["a", "and", "for", "in", "of", "the"])
_LEVELS = frozenset(
    ["senior", "junior", "staff", "principal", "lead", "founding", "i", "ii", "iii"]
)
_SHORTEST_PREFIX = 5
_ASIDE = re.compile(r"[,(\[|:@]|\s[-–—/]|[-–—]\s")
_CANDIDATES, _NEAR_MISSES = 12, 5


@lru_cache(maxsize=8192)
def has_words(title: str, wanted: str) -> bool | None:
    """In any order and form. None if a word is only alike, as "administrator" and "admin" are."""
    written, typed = _plain(title), _plain(wanted)
    said, asked = _words(title), _words(wanted)
    # "Back end", "back-end" and "backend" are one word.
    joined = {stem(first + second) for first, second in pairwise(written)}
    found = [stem(word) in joined or _has_word(said, word) for word in asked]
    for at, (first, second) in enumerate(pairwise(typed)):
        if not all(found[at : at + 2]) and _has_word(said, first + second):
            found[at] = found[at + 1] = True
    # "HR" may be "Human Resources", whichever of the two is the title.
    for letters, start, end in _initials(typed):
        if letters in written and letters.upper() in title:
            found[start:end] = [one or None for one in found[start:end]]
    is_short = any(len(word) <= 3 for word in typed)
    short = {letters for letters, _, _ in _initials(written)} if is_short else ()
    found = [one or None if word in short else one for word, one in zip(typed, found, strict=True)]
    return False not in found and (None not in found or None)


def near_misses(missed: Mapping[str, int], wanted: Sequence[str]) -> list[tuple[str, int]]:
    """Phrases to add, each with how many postings it would let in. `missed` counts by title."""
    beginnings = {_beginning(word) for phrase in wanted for word in _words(phrase)}
    near: Counter[str] = Counter()
    for title, count in missed.items():
        plain = [
            word for word in words(_ASIDE.split(title)[0]) if _SAME.get(word, word) not in _LEVELS
        ]
        if beginnings & {_beginning(_SAME.get(word, word)) for word in plain}:
            near[" ".join(plain)] += count
    offered: list[tuple[str, int]] = []
    for phrase, _ in near.most_common(_CANDIDATES):
        if len(offered) < _NEAR_MISSES and not any(has_words(phrase, one) for one, _ in offered):
            needed = _beginning(_words(phrase)[-1])
            alike = (title for title in missed if needed in _beginnings(title))
            gained = sum(missed[title] for title in alike if has_words(title, phrase) is not False)
            offered.append((phrase, gained))
    return sorted(offered, key=lambda one: -one[1])


def _has_word(said: Sequence[str], word: str) -> bool | None:
    root, answer = stem(word), False
    for one in said:
        other = stem(one)
        if other == root:
            # A designer does design, but an accountant has no accounts, nor marketing a market.
            is_bare = one.removesuffix("s") == root
            if not is_bare or word.removesuffix("s") in (root, f"{root}er"):
                return True
        elif _is_alike(root, other):
            answer = True
        # The stemmer leaves "financ" of "finance", and "financi" of "financial".
        if len(root) >= _SHORTEST_PREFIX and (other == f"{root}i" or root == f"{other}i"):
            return True
    return answer and None


def _is_alike(root: str, other: str) -> bool:
    """As the stems of "science" and "scientist" are, or "security" and "cybersecurity"."""
    if len(root) < _SHORTEST_PREFIX or len(other) < _SHORTEST_PREFIX:
        return False
    needed = max(_SHORTEST_PREFIX, min(len(root), len(other)) - 1)
    return other.endswith(root) or root[:needed] == other[:needed]


def _initials(plain: Sequence[str]) -> list[tuple[str, int, int]]:
    """Of each two or three words in a row, with where those start and end."""
    letters = "".join(word[0] for word in plain)
    spans = ((at, at + size) for size in (2, 3) for at in range(len(plain) - size + 1))
    return [(letters[start:end], start, end) for start, end in spans]


def _plain(text: str) -> list[str]:
    every = words(_SOFTWARE_ENGINEER.sub("software engineer", text))
    return [word for word in every if word not in _JOINING] or every


def _words(text: str) -> list[str]:
    return [_SAME.get(word, word) for word in _plain(text)]


def _beginning(word: str) -> str:
    return stem(word)[:_SHORTEST_PREFIX]


@lru_cache(maxsize=16384)
def _beginnings(title: str) -> str:
    return " ".join(map(_beginning, _words(title)))
