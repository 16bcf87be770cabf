"""Scoring with Claude."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anthropic import AsyncAnthropic

from shortlist.engine.failures import Failure
from shortlist.engine.model import claude
from shortlist.engine.model.reply import Reply
from shortlist.engine.settings import Settings
from shortlist.hiring.scoring.keywords import KeywordScorer
from shortlist.hiring.scoring.request import Request
from shortlist.hiring.scoring.scorer import Outcome, Scorer


@asynccontextmanager
async def open_scorer(settings: Settings) -> AsyncIterator[Scorer]:
    """The model, or with no API key the keyword scorer."""
    if (client := claude.client(settings)) is None:
        yield KeywordScorer()
        return
    async with client:
        yield ModelScorer(client, settings)


class ModelScorer:
    def __init__(self, client: AsyncAnthropic, settings: Settings) -> None:
        self.name = settings.model
        self._client, self._settings = client, settings

    async def score(self, request: Request) -> Outcome:
        reply = await claude.call(
            self._client,
            self._settings,
            schema=request.schema,
            max_tokens=request.max_tokens,
            system=request.system,
            messages=[{"role": "user", "content": request.message}],
        )
        if reply.failure:
            return Outcome(failure=reply.failure, unanswered=reply.unanswered)
        try:
            levels = request.read_reply(_finished_text(reply, request))
        except Failure as failure:
            cut_off = reply.stop_reason == "max_tokens"
            return Outcome({}, failure, reply.tokens_in, reply.tokens_out, cut_off=cut_off)
        return Outcome(levels, None, reply.tokens_in, reply.tokens_out)


def _finished_text(reply: Reply, request: Request) -> str:
    return reply.finished_text(
        request.max_tokens,
        refused="The model would not read this CV. Harmless work in security, biology or AI can "
        "cause that, and it says nothing about the applicant.",
        too_long="The CV is too long for this model.",
    )
