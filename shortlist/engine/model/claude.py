"""The one place that calls Anthropic, and what each of its errors means for us."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from anthropic import APIError, APIStatusError, APITimeoutError, AsyncAnthropic
from anthropic.types import Message

from shortlist.engine.failures import Failure, Kind
from shortlist.engine.model.reply import Reply
from shortlist.engine.settings import Settings

# The SDK hands back whatever came with a 200, such as a proxy's HTML page, and reading that fails.
ERRORS = (APIError, AttributeError, TypeError, ValueError)
NOT_A_REPLY = Failure(Kind.PASSING, "The model's service sent something that is not a reply.")

_SPEND_CAP = "The Anthropic account has reached its spend limit. Raise it in the Anthropic console."
_NO_CREDIT = "The Anthropic account has no credit left. Add some in the Anthropic console."
_FAULTS = {
    401: "Anthropic refused the API key. Correct ANTHROPIC_API_KEY and restart the worker.",
    402: _NO_CREDIT,
    403: "The API key may not use this model. Check the key's permissions and SHORTLIST_MODEL.",
    404: "Anthropic does not know this model. Check SHORTLIST_MODEL and ANTHROPIC_BASE_URL.",
}


def client(settings: Settings) -> AsyncAnthropic | None:
    if settings.anthropic_api_key is None:
        return None
    return AsyncAnthropic(
        api_key=settings.anthropic_api_key.get_secret_value(),
        base_url=settings.anthropic_base_url,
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
    try:
        # Not `parse`, which ignores the stop reason and loses the usage of a bad reply.
        message = await client.messages.create(model=settings.model, **request)
        blocks = [block.to_dict() for block in message.content or ()]
        return Reply(blocks, None, *tokens_of(message), stop_reason=message.stop_reason)
    except ERRORS as error:
        return Reply(failure=failure_of(error), unanswered=is_unanswered(error))


def tokens_of(reply: Message) -> tuple[int, int]:
    usage = reply.usage
    cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
    return usage.input_tokens + cached, int(usage.output_tokens)


def is_unanswered(error: Exception) -> bool:
    return isinstance(error, APITimeoutError)


def failure_of(error: Exception) -> Failure:
    if not isinstance(error, APIError):
        return NOT_A_REPLY
    if not isinstance(error, APIStatusError):
        return Failure(Kind.PASSING, "The model's service did not answer.")
    status, message = error.status_code, (error.api_message or "").lower()
    if status in _FAULTS:
        return Failure(Kind.FAULT, _FAULTS[status])
    # These two arrive as a plain 400 with no code, so only their wording tells them apart.
    if status == 400 and "credit balance" in message:
        return Failure(Kind.FAULT, _NO_CREDIT)
    if (status == 400 and "usage limits" in message) or "spend_limit" in (error.error_code or ""):
        return Failure(Kind.FAULT, _SPEND_CAP)
    if status in (408, 409, 429) or status >= 500:
        reason = f"The model's service was busy or down (HTTP {status})."
        return Failure(Kind.PASSING, reason, _retry_after(error))
    return Failure(Kind.PERMANENT, f"The model's service rejected the request (HTTP {status}).")


def _retry_after(error: APIStatusError) -> timedelta | None:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError, OverflowError):
            return timedelta(seconds=float(error.response.headers[header]) * unit)
    return None
