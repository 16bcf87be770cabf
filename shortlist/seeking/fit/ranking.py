"""Ranks postings against the CV and the wanted titles by BM25, to pick the few to score."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable
from typing import Protocol

from shortlist.seeking.fit.tokens import FILLER, word_bag
from shortlist.seeking.profile.profile import Profile

_K1, _B = 1.2, 0.75
_TITLE_WEIGHT = 3


class Rankable(Protocol):
    @property
    def identity(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def text(self) -> str: ...


def rank(profile: Profile, postings: Iterable[Rankable]) -> dict[str, float]:
    """Scores by identity, best first. They can be compared only within one call.

    Each posting is read once and let go, so they may come straight from a database's cursor.
    """
    query = _query(profile)
    numbers = {term: number for number, term in enumerate(query)}
    holding: Counter[int] = Counter()
    seen = {}
    for posting in postings:
        bag = word_bag(posting.text) + word_bag(posting.title) * _TITLE_WEIGHT
        counts = Counter(filter(numbers.__contains__, bag))
        shared = sorted(counts)
        terms = array("I", [numbers[term] for term in shared])
        holding.update(terms)
        seen[posting.identity] = len(bag), terms, array("I", [counts[t] for t in shared])
    weights = [
        weight * math.log(1 + (len(seen) - holding[number] + 0.5) / (holding[number] + 0.5))
        for number, weight in enumerate(query.values())
    ]
    usual_length = sum(length for length, _, _ in seen.values()) / max(len(seen), 1) or 1
    scores = {}
    for identity, (length, terms, times) in seen.items():
        damping = _K1 * (1 - _B + _B * length / usual_length)
        pairs = zip(terms, times, strict=True)
        scores[identity] = sum(weights[term] * n * (_K1 + 1) / (n + damping) for term, n in pairs)
    return dict(sorted(scores.items(), key=lambda scored: (-scored[1], scored[0])))


def _query(profile: Profile) -> dict[bytes, float]:
    cv = re.sub(r"\[[a-z]+\]", " ", "\n".join(profile.masked))
    counts = Counter(w for w in word_bag(cv) if w.decode() not in FILLER and not w.isdigit())
    query = {term: 1 + math.log(count) for term, count in counts.items()}
    for term in word_bag(" ".join(profile.wants.titles)):
        query[term] = query.get(term, 0) + _TITLE_WEIGHT
    return query
