"""Scoring with Claude."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anthropic import AsyncAnthropic
from anthropic.types import Message, OutputConfigParam

from shortlist.failures import Failure, Kind
from shortlist.scoring import claude
from shortlist.scoring.keywords import KeywordScorer
from shortlist.scoring.request import MAX_TOKENS, Request
from shortlist.scoring.scorer import Outcome, Scorer
from shortlist.settings import Settings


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
        self._client = client
        self._effort = settings.model_effort

    async def score(self, request: Request) -> Outcome:
        output: OutputConfigParam = {"format": {"type": "json_schema", "schema": request.schema}}
        if self._effort:
            output["effort"] = self._effort
        try:
            # Not `parse`, which ignores the stop reason and loses the usage of a bad reply.
            reply = await self._client.messages.create(
                model=self.name,
                max_tokens=request.max_tokens,
                system=request.system,
                messages=[{"role": "user", "content": request.message}],
                output_config=output,
            )
            tokens_in, tokens_out = claude.tokens_of(reply)
        except claude.ERRORS as error:
            return Outcome(failure=claude.failure_of(error), unanswered=claude.is_unanswered(error))
        try:
            levels = request.read_reply(_finished_text(reply, request))
        except Failure as failure:
            cut_off = reply.stop_reason == "max_tokens"
            return Outcome({}, failure, tokens_in, tokens_out, cut_off=cut_off)
        return Outcome(levels, None, tokens_in, tokens_out)


def _finished_text(reply: Message, request: Request) -> str:
    match reply.stop_reason:
        case "end_turn":
            return "".join(block.text for block in reply.content or () if block.type == "text")
        case "refusal":
            raise Failure(
                Kind.PERMANENT,
                "The model would not read this CV. Harmless work in security, biology or AI can "
                "cause that, and it says nothing about the applicant.",
            )
        case "model_context_window_exceeded":
            raise Failure(Kind.PERMANENT, "The CV is too long for this model.")
        case "max_tokens":
            kind = Kind.PASSING if request.max_tokens == MAX_TOKENS else Kind.PERMANENT
            raise Failure(kind, "The model's reply was cut off.")
        case _:
            raise Failure(Kind.PASSING, "The model did not finish its reply.")
