"""Scoring with Claude."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from shortlist.engine.failures import Failure
from shortlist.engine.model.interface import Model, Reply, Stop
from shortlist.engine.model.providers import open_model
from shortlist.engine.settings import Settings
from shortlist.hiring.scoring.keywords import KeywordScorer
from shortlist.hiring.scoring.request import Request
from shortlist.hiring.scoring.scorer import Outcome, Scorer


@asynccontextmanager
async def open_scorer(settings: Settings) -> AsyncIterator[Scorer]:
    """The model, or with no API key the keyword scorer."""
    async with open_model(settings) as model:
        yield ModelScorer(model) if model else KeywordScorer()


class ModelScorer:
    def __init__(self, model: Model) -> None:
        self.name, self._model = model.name, model

    async def score(self, request: Request) -> Outcome:
        reply = await self._model.call(request.prompt)
        if reply.failure:
            return Outcome(failure=reply.failure, unanswered=reply.unanswered)
        try:
            levels = request.read_reply(_finished_text(reply, request))
        except Failure as failure:
            cut_off = reply.stop is Stop.CUT_OFF
            return Outcome({}, failure, reply.tokens_in, reply.tokens_out, cut_off=cut_off)
        return Outcome(levels, None, reply.tokens_in, reply.tokens_out)


def _finished_text(reply: Reply, request: Request) -> str:
    return reply.finished_text(
        request.max_tokens,
        refused="The model would not read this CV. Harmless work in security, biology or AI can "
        "cause that, and it says nothing about the applicant.",
        too_long="The CV is too long for this model.",
    )
