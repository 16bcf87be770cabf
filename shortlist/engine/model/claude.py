"""The one place that calls Anthropic, and what each of its errors means for us."""

import re
from contextlib import suppress
from datetime import timedelta
from typing import Any

from anthropic import APIError, APIStatusError, APITimeoutError, AsyncAnthropic, Timeout
from anthropic.types import Message
from httpx2 import ConnectTimeout

from shortlist.engine.failures import Blame, Failure, Kind
from shortlist.engine.model.cost import MAX_TOKENS
from shortlist.engine.model.reply import Reply
from shortlist.engine.model.request import JsonRequest
from shortlist.engine.settings import Settings

# The SDK hands back whatever came with a 200, such as a proxy's HTML page, and reading that fails.
ERRORS = (APIError, AttributeError, TypeError, ValueError)
NOT_A_REPLY = Failure(
    Kind.PASSING,
    "The model's service sent something that is not a reply.",
    blame=Blame.UNCLEAR,
    code="not a reply",
)
_ANTHROPIC = "https://api.anthropic.com"
_LONGEST_CONNECT = 10

_SPEND_CAP = "The Anthropic account has reached its spend limit. Raise it in the Anthropic console."
_NO_CREDIT = "The Anthropic account has no credit left. Add some in the Anthropic console."
_FAULTS = {
    401: "Anthropic refused the API key. Correct ANTHROPIC_API_KEY and restart the worker.",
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
    "output. Change SHORTLIST_MODEL, and restart the worker.",
}


def client(settings: Settings) -> AsyncAnthropic | None:
    if settings.anthropic_api_key is None:
        return None
    return AsyncAnthropic(
        api_key=settings.anthropic_api_key.get_secret_value(),
        # Given None, the SDK would read the variable again, and take an empty one as it is.
        base_url=settings.anthropic_base_url or _ANTHROPIC,
        # Retries belong to Temporal. The SDK would sleep through an hour's retry-after.
        max_retries=0,
        timeout=settings.model_timeout.span.total_seconds(),
    )


async def call(
    client: AsyncAnthropic, settings: Settings, *, schema: Any = None, **request: Any
) -> Reply:
    """Never raises. With a `schema`, the reply's text is JSON of that shape."""
    output: dict[str, Any] = {"effort": settings.model_effort} if settings.model_effort else {}
    if schema:
        output["format"] = {"type": "json_schema", "schema": schema}
    if output:
        request["output_config"] = output
    # A reply with more room takes longer in proportion.
    seconds = settings.model_timeout.span.total_seconds() * max(
        1, request["max_tokens"] / MAX_TOKENS
    )
    request["timeout"] = Timeout(seconds, connect=min(seconds, _LONGEST_CONNECT))
    try:
        # Not `parse`, which ignores the stop reason and loses the usage of a bad reply.
        message = await client.messages.create(model=settings.model, **request)
        blocks = [block.to_dict() for block in message.content or ()]
        return Reply(blocks, None, *tokens_of(message), stop_reason=message.stop_reason)
    except ERRORS as error:
        return Reply(failure=failure_of(error), unanswered=is_unanswered(error))


async def ask(client: AsyncAnthropic, settings: Settings, request: JsonRequest) -> Reply:
    return await call(
        client,
        settings,
        schema=request.schema,
        max_tokens=request.max_tokens,
        system=request.system,
        messages=[{"role": "user", "content": request.message}],
    )


def tokens_of(reply: Message) -> tuple[int, int]:
    usage = reply.usage
    cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
    return usage.input_tokens + cached, int(usage.output_tokens)


def is_unanswered(error: Exception) -> bool:
    return isinstance(error, APITimeoutError) and not isinstance(error.__cause__, ConnectTimeout)


def failure_of(error: Exception) -> Failure:
    if not isinstance(error, APIError):
        return NOT_A_REPLY
    if not isinstance(error, APIStatusError):
        blame = Blame.UNCLEAR if is_unanswered(error) else Blame.PROVIDER
        reason = "The model's service did not answer."
        return Failure(Kind.PASSING, reason, blame=blame, code=type(error).__name__)
    kind, blame, reason = _meaning(error)
    code = " ".join(filter(None, [str(error.status_code), error.error_code or error.type]))
    return Failure(
        kind, reason, _retry_after(error), blame=blame, code=code, request_id=error.request_id
    )


def _meaning(error: APIStatusError) -> tuple[Kind, Blame, str]:
    status = error.status_code
    said = f"{error.error_code} {error.api_message if status == 400 else ''}".lower()
    for words, reason in _FAULTS_BY_WORDS.items():
        if re.search(words, said):
            return Kind.FAULT, Blame.PROVIDER, reason
    if status in _FAULTS:
        return Kind.FAULT, Blame.PROVIDER, _FAULTS[status]
    if status in (408, 409, 429) or status >= 500:
        # One odd request can cause a 500 or run out of time, but cannot overload the service.
        blame = Blame.UNCLEAR if status in (408, 409, 500) else Blame.PROVIDER
        return Kind.PASSING, blame, f"The model's service was busy or down (HTTP {status})."
    blame = Blame.ITEM if status == 413 else Blame.UNCLEAR
    return Kind.PERMANENT, blame, f"The model's service rejected the request (HTTP {status})."


def _retry_after(error: APIStatusError) -> timedelta | None:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError, OverflowError):
            return timedelta(seconds=float(error.response.headers[header]) * unit)
    return None
