"""One step of a turn, with Claude."""

from dataclasses import replace
from typing import Any

from anthropic import AsyncAnthropic

from shortlist.engine.conversation.prompt import Prompt, as_json
from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model import claude
from shortlist.engine.model.cost import MAX_TOKENS
from shortlist.engine.model.reply import NEEDS_A_KEY, Reply
from shortlist.engine.settings import Settings

_UNFINISHED = {
    "refusal": Failure(Kind.PERMANENT, "The model would not answer that. Try other words."),
    "max_tokens": Failure(Kind.PERMANENT, "The model's reply was cut off. Ask for less at once."),
    "model_context_window_exceeded": Failure(Kind.PERMANENT, "That is too much for this model."),
}


async def reply_to(prompt: Prompt, client: AsyncAnthropic | None, settings: Settings) -> Reply:
    if client is None:
        return Reply(failure=Failure(Kind.FAULT, NEEDS_A_KEY))
    reply = await claude.call(client, settings, max_tokens=MAX_TOKENS, **vars(prompt))
    # The service wants its turn back just as it came, but refuses a text block that is empty.
    blocks = [one for one in reply.blocks if one["type"] != "text" or one["text"].strip()]
    failure = reply.failure or _unfinished(reply) or _garbled(blocks)
    return replace(reply, blocks=blocks, failure=failure)


def _unfinished(reply: Reply) -> Failure | None:
    if reply.stop_reason in ("end_turn", "tool_use"):
        return None
    otherwise = Failure(Kind.PASSING, "The model did not finish its reply.")
    return _UNFINISHED.get(reply.stop_reason or "", otherwise)


def _garbled(blocks: list[dict[str, Any]]) -> Failure | None:
    """JSON can hold half a character, which could not be sent back."""
    try:
        as_json(blocks).encode()
    except UnicodeEncodeError:
        return Failure(Kind.PASSING, "The model's reply could not be read.")
    return None
