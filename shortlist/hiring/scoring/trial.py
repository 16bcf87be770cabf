"""Scoring a CV with nothing stored, to see how a rubric and a model behave."""

import asyncio
from dataclasses import replace

from pydantic import BaseModel, computed_field

from shortlist.cv.instructions import instruction_lines
from shortlist.cv.masking import mask
from shortlist.cv.masking.name_guess import likely_name
from shortlist.cv.reading import Reading
from shortlist.engine.errors import Refused
from shortlist.engine.failures import Kind, backoff
from shortlist.engine.installation import KEYWORD_SCORER
from shortlist.engine.model.interface import MAX_TOKENS_AFTER_CUT_OFF
from shortlist.engine.prices import price_of
from shortlist.engine.settings import Settings
from shortlist.hiring.roles.role_file import RoleFile
from shortlist.hiring.roles.rubric import Route
from shortlist.hiring.scoring.request import CriterionScore, Request, quoted
from shortlist.hiring.scoring.routing import route_for
from shortlist.hiring.scoring.scorer import Scorer
from shortlist.hiring.threads.flags import Flag, is_near_threshold

_TRIES = 3


class Attempt(BaseModel):
    scores: list[CriterionScore] = []
    total: int | None = None
    route: Route = Route.REVIEW
    problem: str | None = None
    cost_usd: float = 0


class Trial(BaseModel):
    file: str
    # There is no form to give the name, so this is a guess.
    masked_name: str | None
    problem: str | None
    flags: list[Flag]
    attempts: list[Attempt]

    @property
    def totals(self) -> list[int]:
        return [attempt.total for attempt in self.attempts if attempt.total is not None]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def spread(self) -> int | None:
        return max(self.totals) - min(self.totals) if self.totals else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def route_flips(self) -> bool:
        return len({attempt.route for attempt in self.attempts if attempt.total is not None}) > 1


class Trials:
    def __init__(self, settings: Settings, scorer: Scorer, role: RoleFile) -> None:
        self._settings, self._scorer = settings, scorer
        self._role, self._rubric = role, role.rubric
        self._turns = asyncio.Semaphore(settings.model_concurrency)

    async def of(self, file: str, reading: Reading, repeat: int) -> Trial:
        name = likely_name(reading.lines)
        each = (self._attempt(reading, name) for _ in range(repeat if reading.readable else 0))
        attempts = await asyncio.gather(*each)
        totals = [attempt.total for attempt in attempts if attempt.total is not None]
        raised = {
            Flag.READ_BY_OCR: reading.by_ocr,
            Flag.PAGES_NOT_READ: bool(reading.unread_pages),
            Flag.HIDDEN_TEXT: bool(reading.hidden),
            Flag.INSTRUCTIONS_IN_CV: bool(instruction_lines(reading.lines)),
            Flag.NEAR_THRESHOLD: self._scorer.name != KEYWORD_SCORER
            and any(is_near_threshold(self._role, total) for total in totals),
        }
        return Trial(
            file=file,
            masked_name=name,
            problem=reading.problem.message if reading.problem else None,
            flags=[flag for flag in raised if raised[flag]],
            attempts=attempts,
        )

    async def _attempt(self, reading: Reading, name: str | None) -> Attempt:
        lines = reading.lines
        request = Request(self._rubric.criteria, mask(lines, name=name or "", email=""))
        price, attempt = price_of(self._scorer.name, self._settings.model_prices), Attempt()
        for tried in range(1, _TRIES + 1):
            async with self._turns:
                outcome = await self._scorer.score(request)
            attempt.cost_usd += price.of(outcome.tokens_in, outcome.tokens_out)
            if (failure := outcome.failure) is None:
                attempt.scores = quoted(self._rubric.criteria, outcome.levels, lines)
                attempt.total = sum(criterion.score for criterion in attempt.scores)
                attempt.route = route_for(
                    self._rubric,
                    self._scorer.name,
                    attempt.total,
                    has_outdated_answer=False,
                    is_partly_read=bool(reading.unread_pages),
                )
                attempt.problem = None
                break
            if failure.kind is Kind.FAULT:
                raise Refused(failure.reason)
            attempt.problem = failure.reason
            pause = failure.retry_after or backoff(self._settings.first_retry_after.span, tried)
            if failure.kind is Kind.PERMANENT or tried == _TRIES or pause.total_seconds() > 60:
                break
            if outcome.cut_off:
                request = replace(request, max_tokens=MAX_TOKENS_AFTER_CUT_OFF)
            await asyncio.sleep(pause.total_seconds())
        return attempt
