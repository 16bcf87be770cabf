"""One step of a turn, with Claude."""

from typing import Any, cast

from anthropic import AsyncAnthropic, omit
from anthropic.types import ContentBlock, Message, MessageParam, ToolParam

from shortlist.asking.prompt import Prompt, as_json
from shortlist.asking.reply import NEEDS_A_KEY, Reply
from shortlist.asking.tools import DEFINITIONS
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
        # The service wants its turn back just as it came, but refuses a text block that is empty.
        blocks = [block.to_dict() for block in message.content or () if not _is_empty(block)]
        failure = _unfinished(message) or _garbled(blocks)
        return Reply(blocks, failure, *claude.tokens_of(message))
    except claude.ERRORS as error:
        return Reply(failure=claude.failure_of(error), unanswered=claude.is_unanswered(error))


def _is_empty(block: ContentBlock) -> bool:
    return block.type == "text" and not block.text.strip()


def _garbled(blocks: list[dict[str, Any]]) -> Failure | None:
    """JSON can hold half a character, which could not be sent back."""
    try:
        as_json(blocks).encode()
    except UnicodeEncodeError:
        return Failure(Kind.PASSING, "The model's reply could not be read.")
    return None


def _unfinished(message: Message) -> Failure | None:
    if message.stop_reason in ("end_turn", "tool_use"):
        return None
    otherwise = Failure(Kind.PASSING, "The model did not finish its reply.")
    return _UNFINISHED.get(message.stop_reason or "", otherwise)
