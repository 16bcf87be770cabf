"""The `Model` for Anthropic. No other module knows its SDK, or what its errors mean."""

import re
from dataclasses import asdict
from typing import Any, get_args

from anthropic import APIError, APIStatusError, AsyncAnthropic, types

from shortlist.engine.errors import Refused
from shortlist.engine.failures import Blame, Failure, Kind, retry_after
from shortlist.engine.model import failures
from shortlist.engine.model.interface import (
    Message,
    Prompt,
    Reply,
    Stop,
    ToolCall,
    time_allowed,
)
from shortlist.engine.settings import Effort, Settings

_STOPS = {
    "end_turn": Stop.FINISHED,
    "tool_use": Stop.WANTS_TOOLS,
    "refusal": Stop.REFUSED,
    "max_tokens": Stop.CUT_OFF,
    "model_context_window_exceeded": Stop.PROMPT_TOO_LONG,
}
_ANTHROPIC = "https://api.anthropic.com"

_SPEND_CAP = "The Anthropic account has reached its spend limit. Raise it in the Anthropic console."
_NO_CREDIT = "The Anthropic account has no credit left. Add some in the Anthropic console."
_FAULTS = {
    401: "Anthropic refused the API key. Correct it on the Set-up page, or in ANTHROPIC_API_KEY if "
    "that is set.",
    402: _NO_CREDIT,
    403: "The API key may not use this model. Check the key's permissions and SHORTLIST_MODEL.",
    404: "Anthropic does not know this model. Check SHORTLIST_MODEL and ANTHROPIC_BASE_URL.",
}
# Some of these arrive as a plain 400 with no code, so only their wording tells them apart.
_FAULTS_BY_WORDS = {
    "credit balance": _NO_CREDIT,
    "usage limits|spend_limit": _SPEND_CAP,
    "organization_on_hold|organization has been disabled": "Anthropic has put the organization on "
    "hold. See the Anthropic console.",
    r"\beffort\b": "This model does not support the effort that is set. Change or remove "
    "SHORTLIST_MODEL_EFFORT, and restart the worker.",
    "not support.*(structured output|output.format)": "This model does not support structured "
    "output. Choose another on the Set-up page, or in SHORTLIST_MODEL if that is set.",
}


class Claude:
    def __init__(self, settings: Settings, key: str) -> None:
        self.name, self._settings = settings.model, settings
        self._client = AsyncAnthropic(
            api_key=key,
            # Given None, the SDK would read the variable again, and take an empty one as it is.
            base_url=settings.anthropic_base_url or _ANTHROPIC,
            # Retries belong to Temporal. The SDK would sleep through an hour's retry-after.
            max_retries=0,
        )

    async def call(self, prompt: Prompt) -> Reply:
        effort, schema = self._settings.model_effort, _without_bounds(prompt.schema)
        output = {"effort": effort, "format": schema and {"type": "json_schema", "schema": schema}}
        optional = _given({"tools": [*map(asdict, prompt.tools)], "output_config": _given(output)})
        messages: Any = [{"role": one.role, "content": _content(one)} for one in prompt.messages]
        try:
            # Not `parse`, which ignores the stop reason and loses the usage of a bad reply.
            answer = await self._client.messages.create(
                model=self.name,
                system=prompt.system,
                messages=messages,
                max_tokens=prompt.max_tokens,
                timeout=failures.timeout(time_allowed(self._settings, prompt.max_tokens)),
                **optional,
            )
            return _reply(answer)
        except (APIError, *failures.UNREADABLE) as error:
            return Reply(failure=_failure_of(error), unanswered=failures.is_unanswered(error))

    async def check(self, timeout: float) -> str:
        try:
            found = await self._client.models.retrieve(self.name, timeout=timeout)
        except APIError as error:
            failure, fix = _failure_of(error), " Check the network and ANTHROPIC_BASE_URL."
            raise Refused(failure.reason + ("" if failure.kind is Kind.FAULT else fix)) from None
        if not hasattr(found, "id"):
            raise Refused(f"{failures.NOT_A_REPLY} Check ANTHROPIC_BASE_URL.")
        able = _abilities(self._settings, found.to_dict().get("capabilities"))
        return f"The key works, and {self.name} {able}. Credit is not checked."

    async def close(self) -> None:
        await self._client.close()


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _content(message: Message) -> Any:
    if message.original:
        return message.original
    if len(message.texts) == 1:
        return message.texts[0]
    return [{"type": "text", "text": text} for text in message.texts] + [
        {"type": "tool_result", "tool_use_id": one.call_id, "content": one.content}
        | _given({"is_error": one.is_error})
        for one in message.tool_results
    ]


def _reply(answer: types.Message) -> Reply:
    blocks: list[Any] = [block.to_dict() for block in answer.content or ()]
    # The service wants its turn back just as it came, but refuses a text block that is empty.
    blocks = [one for one in blocks if one["type"] != "text" or one["text"].strip()]
    texts = [one["text"] for one in blocks if one["type"] == "text"]
    calls = [ToolCall(b["id"], b["name"], b["input"]) for b in blocks if b["type"] == "tool_use"]
    usage = answer.usage
    cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
    return Reply(
        Message("assistant", texts, calls, original=blocks),
        tokens_in=usage.input_tokens + cached,
        tokens_out=int(usage.output_tokens),
        stop=_STOPS.get(answer.stop_reason or "", Stop.UNKNOWN),
    )


def _abilities(settings: Settings, listed: Any) -> str:
    model, effort = settings.model, settings.model_effort
    if not listed:
        return "exists, but the service does not say what it supports"

    def has(parent: Any, name: str) -> bool:
        return bool(((parent or {}).get(name) or {}).get("supported"))

    if not has(listed, "structured_outputs"):
        raise Refused(f"{model} lacks the structured output for scores. Change SHORTLIST_MODEL.")
    if effort and not has(listed.get("effort"), effort):
        others = [level for level in get_args(Effort) if has(listed.get("effort"), level)]
        instead = f", or set it to one of: {', '.join(others)}" if others else ""
        raise Refused(
            f"{model} lacks the effort “{effort}”. Unset SHORTLIST_MODEL_EFFORT{instead}."
        )
    return "supports structured output" + (f" and the effort “{effort}”" if effort else "")


def _without_bounds(schema: Any) -> Any:
    """The service refuses a limit on the length of a list."""
    if not isinstance(schema, dict):
        return schema
    return {key: _without_bounds(value) for key, value in schema.items() if key != "maxItems"}


def _failure_of(error: Exception) -> Failure:
    if not isinstance(error, APIStatusError):
        return failures.no_answer(error) if isinstance(error, APIError) else failures.not_a_reply()
    (kind, blame, reason), pause = _meaning(error), retry_after(error.response.headers)
    code = " ".join(filter(None, [str(error.status_code), error.error_code or error.type]))
    return Failure(kind, reason, pause, blame=blame, code=code, request_id=error.request_id)


def _meaning(error: APIStatusError) -> tuple[Kind, Blame, str]:
    status = error.status_code
    said = f"{error.error_code} {error.api_message if status == 400 else ''}".lower()
    for words, reason in _FAULTS_BY_WORDS.items():
        if re.search(words, said):
            return Kind.FAULT, Blame.PROVIDER, reason
    if status in _FAULTS:
        return Kind.FAULT, Blame.PROVIDER, _FAULTS[status]
    return failures.meaning_of(status)
