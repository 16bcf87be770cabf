"""One step of a turn, with Claude."""

from typing import Any, cast

from anthropic import AsyncAnthropic, omit
from anthropic.types import ContentBlock, Message, MessageParam, ToolParam

from shortlist.asking.prompt import Prompt
from shortlist.asking.reply import NEEDS_A_KEY, Reply
from shortlist.asking.tools import DEFINITIONS
from shortlist.asking.words import cleaned
from shortlist.failures import Failure, Kind
from shortlist.scoring import claude
from shortlist.scoring.request import MAX_TOKENS
from shortlist.settings import Settings

_UNFINISHED = {
    "refusal": Failure(Kind.PERMANENT, "The model would not answer that. Try other words."),
    "max_tokens": Failure(Kind.PERMANENT, "The model's reply was cut off. Ask for less at once."),
    "model_context_window_exceeded": Failure(Kind.PERMANENT, "That is too much for this model."),
}


async def reply_to(prompt: Prompt, client: AsyncAnthropic | None, settings: Settings) -> Reply:
    if client is None:
        return Reply(failure=Failure(Kind.FAULT, NEEDS_A_KEY))
    try:
        message = await client.messages.create(
            model=settings.model,
            max_tokens=MAX_TOKENS,
            system=prompt.system,
            messages=cast(list[MessageParam], prompt.messages),
            tools=cast(list[ToolParam], DEFINITIONS),
            output_config={"effort": settings.model_effort} if settings.model_effort else omit,
        )
        blocks = [kept for block in message.content or () if (kept := _kept(block))]
        return Reply(blocks, _unfinished(message), *claude.tokens_of(message))
    except claude.ERRORS as error:
        return Reply(failure=claude.failure_of(error), unanswered=claude.is_unanswered(error))


def _kept(block: ContentBlock) -> dict[str, Any] | None:
    """The service refuses a thinking block that comes back changed, and a text block left empty."""
    if block.type == "text":
        return {"type": "text", "text": text} if (text := cleaned(block.text)).strip() else None
    if block.type == "tool_use":
        return block.to_dict(mode="json") | {"input": cleaned(block.input)}
    return block.to_dict(mode="json")


def _unfinished(message: Message) -> Failure | None:
    if message.stop_reason in ("end_turn", "tool_use"):
        return None
    otherwise = Failure(Kind.PASSING, "The model did not finish its reply.")
    return _UNFINISHED.get(message.stop_reason or "", otherwise)
