"""The scorer for when there is no API key. It finds lines; it cannot judge a claim."""

import re
from collections.abc import Sequence

from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.text import fold
from shortlist.hiring.roles.rubric import TOP_LEVEL, Criterion
from shortlist.hiring.scoring.request import MOST_LINES, Level, Request
from shortlist.hiring.scoring.scorer import Outcome


class KeywordScorer:
    name = KEYWORD_SCORER

    async def score(self, request: Request) -> Outcome:
        lines = [fold(line) for line in request.lines]
        return Outcome({criterion.key: _level(criterion, lines) for criterion in request.criteria})


def _level(criterion: Criterion, lines: Sequence[str]) -> Level:
    """A point for each different keyword, and one for each further line, up to two, with any."""
    patterns = [_pattern(keyword) for keyword in criterion.keywords]
    hits = {
        number: found
        for number, line in enumerate(lines, start=1)
        if (found := {pattern for pattern in patterns if pattern.search(line)})
    }
    best = sorted(hits, key=lambda number: -len(hits[number]))[:MOST_LINES]
    score = len(set().union(*hits.values())) + max(len(best) - 1, 0)
    return Level(lines=best, score=min(score, TOP_LEVEL))


def _pattern(keyword: str) -> re.Pattern[str]:
    # Only Latin letters end a word, since Chinese and Japanese run words together.
    ending = "(?:s|es|ed|ing|ments?)?" if len(keyword) > 2 else ""
    return re.compile(rf"(?<![a-z0-9]){re.escape(fold(keyword))}{ending}(?![a-z])")
