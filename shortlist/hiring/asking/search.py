"""Filtering and ordering one role's applicants. Scores count only within one basis."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from sqlmodel import col, select

from shortlist.cv.masking import mask
from shortlist.engine import installation
from shortlist.engine.errors import Refused
from shortlist.engine.store.database import Tx
from shortlist.engine.text import counted, fold
from shortlist.hiring.applications.flags import Flag
from shortlist.hiring.applications.labels import ROUTE_LABELS, STAGE_LABELS
from shortlist.hiring.applications.tables import ApplicationRow, Cv
from shortlist.hiring.asking.focus import Basis, Place
from shortlist.hiring.asking.tools import Order, Search
from shortlist.hiring.review.application import next_deadline
from shortlist.hiring.roles.rubric import Criterion
from shortlist.hiring.roles.tables import Role, RubricVersion
from shortlist.hiring.scoring.tables import Score

# Masking is the slow part of a search, and it shares a worker with mail.
MOST_CVS_MASKED = 200
_NEVER = 1e12
NO_RUBRIC = "This role has no rubric, so nobody is scored and you cannot read or search CVs."


@dataclass(frozen=True)
class Match:
    place: Place
    application: ApplicationRow
    masked_line: str = ""  # The first that has a word searched for.
    line: str = ""


@dataclass
class Found:
    basis: Basis
    title: str
    matches: list[Match] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def find(tx: Tx, role: Role, search: Search) -> Found:
    if not role.file.rubric and (search.cv_words or search.uses_scores):
        raise Refused(NO_RUBRIC)
    version = role.rubric_version if search.rubric_version is None else search.rubric_version
    criteria = _criteria(tx, role, version, search)
    people = _at_stage(tx, role, search)
    basis = version, _scorer(tx, (s for _, s in people if s and s.rubric_version == version))
    found = Found(basis, _in_words(search, criteria))
    if search.uses_scores:
        alike = [(one, s) for one, s in people if s and (s.rubric_version, s.scorer) == basis]
        if others := len(people) - len(alike):
            found.left_out.append(
                f"Left out: {counted(others, 'applicant')} with no score by {basis[1]} under "
                f"rubric version {version}, since other scores do not compare."
            )
        people = [(one, score) for one, score in alike if _scores_fit(search, score)]
    found.matches = [Match(_place(search, one, score), one) for one, score in people]
    found.matches.sort(key=lambda match: match.place)
    if search.cv_words:
        _keep_those_whose_cv_has(tx, found, search.cv_words)
    return found


def masked_lines(lines: Sequence[str], application: ApplicationRow) -> list[str]:
    return mask(lines, name=application.name, email=application.email)


def _criteria(tx: Tx, role: Role, version: int, search: Search) -> list[Criterion]:
    if (found := tx.get(RubricVersion, (role.slug, version))) is None:
        raise Refused(f"The rubric's versions are 1 to {role.rubric_version}.")
    criteria = found.rubric.criteria if found.rubric else []
    keys = [criterion.key for criterion in criteria]
    if not {search.best_at, *(floor.criterion for floor in search.scores)} <= {None, *keys}:
        raise Refused(f"The criteria of rubric version {version} are {', '.join(keys) or 'none'}.")
    return criteria


def _at_stage(tx: Tx, role: Role, search: Search) -> list[tuple[ApplicationRow, Score | None]]:
    listed = select(ApplicationRow, Score).where(ApplicationRow.role == role.slug)
    listed = listed.outerjoin(Score, col(Score.id) == ApplicationRow.score_id)
    if search.stages:
        listed = listed.where(col(ApplicationRow.stage).in_(search.stages))
    if search.route:
        listed = listed.where(ApplicationRow.route == search.route)
    return [(one, score) for one, score in tx.exec(listed) if search.flag in (None, *one.flags)]


def _scorer(tx: Tx, scores: Iterable[Score]) -> str:
    """Whichever gave the most of these scores."""
    given = Counter(sorted(score.scorer for score in scores))
    return given.most_common(1)[0][0] if given else installation.scorer(tx)


def _scores_fit(search: Search, score: Score) -> bool:
    if search.max_total is not None and score.total > search.max_total:
        return False
    floors = (_level(score, floor.criterion) >= floor.at_least for floor in search.scores)
    return score.total >= (search.min_total or 0) and all(floors)


def _level(score: Score, key: str) -> int:
    return next(one.score for one in score.criteria if one.criterion == key)


def _place(search: Search, application: ApplicationRow, score: Score | None) -> Place:
    applied = application.applied_at.timestamp()
    if score and search.best_at:
        return -_level(score, search.best_at), -score.total, application.id
    if score and search.order is Order.TOTAL:
        return -score.total, applied, application.id
    if search.order is Order.NEWEST:
        return -applied, 0, application.id
    due = next_deadline(application)
    return due.timestamp() if due else _NEVER, applied, application.id


def _keep_those_whose_cv_has(tx: Tx, found: Found, words: Sequence[str]) -> None:
    """Only masked text can match, or a search for a nationality would tell what masking hid."""
    patterns = [re.compile(rf"(?<![a-z]){re.escape(fold(word))}(?![a-z])") for word in words]

    def has_them_all(lines: Sequence[str]) -> bool:
        text = fold(" ".join(lines))
        return all(pattern.search(text) for pattern in patterns)

    readable = [match for match in found.matches if Flag.PERSON_ONLY not in match.application.flags]
    if others := len(found.matches) - len(readable):
        who = counted(others, "applicant")
        found.left_out.append(f"Left out: {who} who asked for review by a person only.")
    theirs = col(Cv.id).in_([match.application.cv_id for match in readable])
    by_id = dict(tx.exec(select(Cv.id, Cv.lines).where(theirs)).all())
    cvs = ((match, by_id[match.application.cv_id]) for match in readable)
    likely = ((match, cv) for match, cv in cvs if has_them_all(cv))
    found.matches = []
    for match, cv in islice(likely, MOST_CVS_MASKED):
        if has_them_all(masked := masked_lines(cv, match.application)):
            pairs = zip(masked, cv, strict=True)
            lines = next((pair for pair in pairs if patterns[0].search(fold(pair[0]))), ("", ""))
            found.matches.append(Match(match.place, match.application, *lines))
    if next(likely, None):
        found.left_out.append("The search stopped here, and more may fit. Narrow it.")


def _in_words(search: Search, criteria: Sequence[Criterion]) -> str:
    """What was really searched for, so that the reviewer can spot a misunderstanding."""
    titles = {criterion.key: criterion.title for criterion in criteria}
    order = f"best at {titles[search.best_at]}" if search.best_at else search.order
    parts = [
        " or ".join(STAGE_LABELS[stage] for stage in search.stages) or "At any stage",
        search.route and ROUTE_LABELS[search.route].lower(),
        search.flag and f"flagged {search.flag.replace('_', ' ')}",
        *(f"{titles[floor.criterion]} {floor.at_least} or more" for floor in search.scores),
        search.min_total is not None and f"total {search.min_total} or more",
        search.max_total is not None and f"total {search.max_total} or less",
        *(f"CV says “{word}”" for word in search.cv_words),
        f"{order.replace('_', ' ')} first",
    ]
    return " · ".join(part for part in parts if part)
