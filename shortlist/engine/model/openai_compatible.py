"""The `Model` for any server with OpenAI's chat API, such as Ollama, llama.cpp or vLLM."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from openai import APIError, APIStatusError, AsyncOpenAI, DefaultAsyncHttpxClient, omit
from openai.types.chat import ChatCompletion

from shortlist.engine.errors import Refused
from shortlist.engine.failures import Blame, Failure, Kind, retry_after
from shortlist.engine.installation import scorer_name
from shortlist.engine.model import cut_prompts, failures
from shortlist.engine.model.interface import (
    Message,
    Prompt,
    Reply,
    Stop,
    Tool,
    ToolCall,
    as_json,
    time_allowed,
)
from shortlist.engine.model.request import outline
from shortlist.engine.settings import Settings

_STOPS = {
    "stop": Stop.FINISHED,
    "tool_calls": Stop.WANTS_TOOLS,
    "content_filter": Stop.REFUSED,
    "length": Stop.CUT_OFF,
}
# A server that does not parse a model's thinking leaves it in the text, and one that does not
# enforce the schema lets the model fence its JSON.
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_FENCED = re.compile(r"\A```\w*(.*)```\Z", re.DOTALL)
_PADDING = " Go on." * 20

_WRONG_ADDRESS = "Check SHORTLIST_MODEL_URL, which usually ends in /v1."
_NO_CREDIT = "The account with the model's service has no credit left. Add some there."
_FAULTS = {
    401: "The model's server refused the API key. Correct SHORTLIST_MODEL_KEY.",
    402: _NO_CREDIT,
    403: "The API key may not use this model. Check SHORTLIST_MODEL_KEY and SHORTLIST_MODEL.",
    404: f"The server does not know this model or address. Check SHORTLIST_MODEL. {_WRONG_ADDRESS}",
    405: f"No model answers at this address. {_WRONG_ADDRESS}",
}
_FAULTS_BY_WORDS = {
    "insufficient_quota": _NO_CREDIT,
    "reasoning.effort|not support thinking": "This model does not support the effort that is "
    "set. Change or remove SHORTLIST_MODEL_EFFORT.",
    "not support tools|tool.choice|--jinja": "This model or its server cannot use tools, which "
    "asking needs. Scoring does not need them.",
}
_TOO_LONG = re.compile("exceed_context_size|context_length_exceeded|maximum context length")


class OpenAICompatible:
    def __init__(self, settings: Settings) -> None:
        self.name, self._settings = scorer_name(settings), settings
        key = settings.model_key
        self._client = AsyncOpenAI(
            base_url=settings.model_url,
            # Given none, the SDK would send this server what the environment holds for OpenAI.
            api_key=key.get_secret_value() if key else "none",
            default_headers=dict.fromkeys(["OpenAI-Organization", "OpenAI-Project"], omit),  # type: ignore[arg-type]
            max_retries=0,
            # A CV's text goes only where the form says that it does.
            http_client=DefaultAsyncHttpxClient(follow_redirects=False),
        )
        self._refused_parameters: set[str] = set()

    async def call(self, prompt: Prompt) -> Reply:
        try:
            reply = await self._ask(prompt)
        except (APIError, *failures.UNREADABLE) as error:
            return _failed(error)
        if cut_prompts.is_surely_cut(_text_of(prompt), reply.tokens_in):
            return replace(reply, message=Message("assistant"), stop=Stop.PROMPT_WAS_CUT)
        if cut_prompts.may_be_cut(reply.tokens_in):
            return await self._if_read_whole(prompt, reply)
        return reply

    async def check(self, timeout: float) -> str:
        model, listed = self._settings.model, []
        with suppress(APIError, *failures.UNREADABLE):
            listed = [one.id for one in (await self._client.models.list(timeout=timeout)).data]
        if {model, f"{model}:latest"}.intersection(listed):
            return f"The server answers, and has {model}."
        # Some servers list nothing, and llama.cpp answers to any name.
        try:
            greeting = Prompt("Reply in a word.", [Message("user", ["Hello."])], max_tokens=16)
            await self._ask(greeting, timedelta(seconds=timeout))
        except (APIError, *failures.UNREADABLE) as error:
            failure = _failure_of(error)
            fix = "" if failure.kind is Kind.FAULT else f" See that it runs. {_WRONG_ADDRESS}"
            has = f" It has: {', '.join(map(str, listed[:10]))}." if listed else ""
            raise Refused(failure.reason + (has or fix)) from None
        return f"The server answers to the name {model}."

    async def close(self) -> None:
        await self._client.close()

    async def _ask(self, prompt: Prompt, allowed: timedelta | None = None) -> Reply:
        timeout = failures.timeout(allowed or time_allowed(self._settings, prompt.max_tokens))
        while True:
            request = self._request(prompt)
            try:
                answer = await self._client.chat.completions.create(**request, timeout=timeout)
                return _reply(answer, prompt)
            except APIStatusError as error:
                # OpenAI's reasoning models refuse these two, unbilled. Ollama needs both.
                is_refused = str(error.code).startswith("unsupported_") and error.param in request
                if not is_refused or error.param not in ("max_tokens", "temperature"):
                    raise
                self._refused_parameters.add(error.param)

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        system, refused = prompt.system, self._refused_parameters
        request: dict[str, Any] = {"model": self._settings.model}
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        request[limit] = prompt.max_tokens
        if prompt.schema:
            # These servers enforce the schema, but do not show it to the model.
            system += f"\n\nReply with only this JSON object:\n{outline(prompt.schema)}"
            schema = {"name": "reply", "strict": True, "schema": prompt.schema}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        if "temperature" not in refused:
            request["temperature"] = 0  # So that the same CV gets the same score.
        if prompt.tools:
            request["tools"] = [*map(_function, prompt.tools)]
        if effort := self._settings.model_effort:
            request["reasoning_effort"] = effort
        said = [part for message in prompt.messages for part in _parts(message)]
        return request | {"messages": [{"role": "system", "content": system}, *said]}

    async def _if_read_whole(self, prompt: Prompt, reply: Reply) -> Reply:
        """Sends the prompt again with more at its end. Only a cut one then counts no more."""
        *earlier, last = prompt.messages
        padded = replace(last, texts=[*last.texts, _PADDING])
        longer = replace(prompt, messages=[*earlier, padded], max_tokens=16)
        try:
            probe = await self._ask(longer)
        except (APIError, *failures.UNREADABLE) as error:
            # A server that refuses what is too long does not cut it.
            probe = _failed(error)
            return replace(reply, failure=probe.failure, unanswered=probe.unanswered)
        tokens_in, tokens_out = (
            reply.tokens_in + probe.tokens_in,
            reply.tokens_out + probe.tokens_out,
        )
        billed = replace(reply, tokens_in=tokens_in, tokens_out=tokens_out)
        if probe.tokens_in > reply.tokens_in:
            return billed
        return replace(billed, message=Message("assistant"), stop=Stop.PROMPT_WAS_CUT)


def _text_of(prompt: Prompt) -> str:
    said = (part["content"] for message in prompt.messages for part in _parts(message))
    return "\n".join([prompt.system, *said])


def _parts(message: Message) -> list[dict[str, Any]]:
    """Here each tool's result is a message of its own."""
    results = [
        {"role": "tool", "tool_call_id": one.call_id, "content": one.content}
        for one in message.tool_results
    ]
    if results and not message.texts:
        return results
    part: dict[str, Any] = {"role": message.role, "content": "\n\n".join(message.texts)}
    if calls := message.tool_calls:
        used = [{"name": one.name, "arguments": as_json(one.input)} for one in calls]
        part["tool_calls"] = [
            {"id": one.id, "type": "function", "function": function}
            for one, function in zip(calls, used, strict=True)
        ]
    return [*results, part]


def _function(tool: Tool) -> dict[str, Any]:
    parameters = _inlined(tool.input_schema, tool.input_schema.get("$defs", {}))
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _inlined(part: Any, definitions: dict[str, Any]) -> Any:
    """llama.cpp does not follow a reference within a reference."""
    if isinstance(part, list):
        return [_inlined(one, definitions) for one in part]
    if not isinstance(part, dict):
        return part
    whole = definitions.get(part.get("$ref", "").rpartition("/")[2], {}) | part
    return {k: _inlined(v, definitions) for k, v in whole.items() if k not in ("$ref", "$defs")}


def _reply(answer: ChatCompletion, prompt: Prompt) -> Reply:
    choice, usage = answer.choices[0], answer.usage
    text = _THINKING.sub("", choice.message.content or "").strip()
    text = _FENCED.sub(r"\1", text) if prompt.schema else text
    wanted: list[Any] = choice.message.tool_calls or []
    calls = [
        ToolCall(one.id or f"call_{number}", one.function.name, _input(one.function.arguments))
        for number, one in enumerate(wanted)
    ]
    return Reply(
        Message("assistant", [text] if text else [], calls),
        tokens_in=int((usage and usage.prompt_tokens) or 0),
        tokens_out=int((usage and usage.completion_tokens) or 0),
        stop=Stop.REFUSED
        if choice.message.refusal
        else _STOPS.get(choice.finish_reason, Stop.UNKNOWN),
    )


def _input(arguments: Any) -> Any:
    """What is not JSON goes to the tool as it is, and the tool tells the model what is wrong."""
    with suppress(TypeError, ValueError):
        return json.loads(arguments or "{}")
    return arguments


def _failed(error: Exception) -> Reply:
    if isinstance(error, APIStatusError) and _TOO_LONG.search(_said(error)):
        return Reply(stop=Stop.PROMPT_TOO_LONG)
    return Reply(failure=_failure_of(error), unanswered=failures.is_unanswered(error))


def _failure_of(error: Exception) -> Failure:
    if not isinstance(error, APIStatusError):
        return failures.no_answer(error) if isinstance(error, APIError) else failures.not_a_reply()
    kind, blame, reason = _meaning(error.status_code, _said(error))
    # A server's own code can be any text, even a piece of the prompt.
    named = error.code if re.fullmatch("[a-z_]{1,40}", error.code or "") else ""
    code, pause = f"{error.status_code} {named}".strip(), retry_after(error.response.headers)
    return Failure(kind, reason, pause, blame=blame, code=code, request_id=error.request_id)


def _said(error: APIStatusError) -> str:
    """Only the start, since some servers go on to quote the prompt."""
    message = error.body.get("message") if isinstance(error.body, dict) else error.body
    return f"{error.code} {error.type} {str(message)[:200]}".lower()


def _meaning(status: int, said: str) -> tuple[Kind, Blame, str]:
    by_words = (reason for words, reason in _FAULTS_BY_WORDS.items() if re.search(words, said))
    if reason := next(by_words, _FAULTS.get(status)):
        return Kind.FAULT, Blame.PROVIDER, reason
    if 300 <= status < 400:
        return Kind.FAULT, Blame.PROVIDER, f"The model's server has moved. {_WRONG_ADDRESS}"
    return failures.meaning_of(status)
