"""Any OpenAI-compatible server, with the ways in which they differ."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from pydantic import ValidationError

from shortlist.engine.conversation.tools import definitions
from shortlist.engine.errors import Refused, explain
from shortlist.engine.failures import Blame, Failure, Kind
from shortlist.engine.installation import scorer_name
from shortlist.engine.model.interface import Message, Prompt, Stop, ToolCall, ToolResult
from shortlist.engine.model.providers import open_model
from shortlist.engine.settings import Settings
from shortlist.hiring.asking.tools import TOOLS
from shortlist.hiring.roles import role_file
from shortlist.hiring.scoring.request import Request
from tests.support import people
from tests.support.chat_server import completion, error, like_ollama, score_as_the_cv_says
from tests.support.model import Reply

CRITERIA = role_file.from_fields(people.role()).rubric.criteria
REQUEST = Request(CRITERIA, people.cv_lines(20))
ENGLISH = "Kept the nightly reports running, and wrote up what had gone wrong each time."
GREEK = "Συντήρηση των νυχτερινών αναφορών και καταγραφή των προβλημάτων τους."


@pytest.fixture
async def call(chat_server):
    async with open_model(Settings(**chat_server.settings)) as model:
        yield model.call


async def test_a_score_is_asked_for_with_its_reply_described(chat_server, call):
    levels = REQUEST.levels_in(await call(REQUEST.prompt))

    assert sum(level.score for level in levels.values()) == 20
    (sent,) = chat_server.requests
    described = '{"python": {"lines": [integer, ...], "score": 0|1|2|3|4|5}, "web": {'
    assert described in sent["messages"][0]["content"]
    assert (sent["model"], sent["max_tokens"], sent["temperature"]) == ("small:7b", 4000, 0)


async def test_nothing_meant_for_openai_goes_to_another_server(chat_server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "theirs")

    async with open_model(Settings(**chat_server.settings)) as model:
        assert (await model.call(REQUEST.prompt)).stop is Stop.FINISHED

    assert "theirs" not in str(chat_server.headers)


@pytest.mark.parametrize(
    ("line", "count", "ollama"),
    [
        (ENGLISH, 200, {}),
        (ENGLISH, 900, {}),
        (ENGLISH, 300, {"context": 6100}),
        (GREEK, 90, {"context": 6000, "bytes_a_token": 2}),
        (ENGLISH, 200, {"keeps": 1}),
        (GREEK, 60, {"bytes_a_token": 2}),
    ],
    ids=[
        "just too long",
        "far too long",
        "an odd context",
        "a round one",
        "an older version",
        "short tokens",
    ],
)
async def test_a_prompt_that_was_cut_gives_no_score(chat_server, call, line, count, ollama):
    chat_server.answer = like_ollama(score_as_the_cv_says, **ollama)
    long = replace(REQUEST, lines=[*[line] * count, *REQUEST.lines])

    assert REQUEST.levels_in(await call(REQUEST.prompt))
    with pytest.raises(Failure, match="OLLAMA_CONTEXT_LENGTH") as raised:
        long.levels_in(await call(long.prompt))
    assert raised.value.kind is Kind.PERMANENT


async def test_a_whole_prompt_of_just_the_size_of_a_cut_one_is_kept(chat_server, call):
    chat_server.script += [completion("{}", tokens=(2050, 9)), completion("{", tokens=(2110, 1))]

    reply = await call(REQUEST.prompt)

    assert (reply.stop, reply.text, reply.tokens_in) == (Stop.FINISHED, "{}", 4160)


@pytest.mark.parametrize("text", ["<think>Hm, {so}.</think>\n{}", "```json\n{}\n```"])
async def test_thinking_and_fences_are_not_part_of_the_reply(chat_server, call, text):
    chat_server.script.append(completion(text))

    assert (await call(REQUEST.prompt)).text == "{}"


@pytest.mark.parametrize(
    ("answer", "stop"),
    [
        (completion("{", "length"), Stop.CUT_OFF),
        (completion(None, refusal="No."), Stop.REFUSED),
        (error(400, type="exceed_context_size_error", n_ctx=4096), Stop.PROMPT_TOO_LONG),
        (error(400, "This model's maximum context length is 4096 tokens."), Stop.PROMPT_TOO_LONG),
    ],
)
async def test_why_it_stopped(chat_server, call, answer, stop):
    chat_server.script.append(answer)

    reply = await call(REQUEST.prompt)

    assert (reply.stop, reply.failure) == (stop, None)


@pytest.mark.parametrize(
    ("answer", "kind", "blame"),
    [
        (error(401), Kind.FAULT, Blame.PROVIDER),
        (error(404, "model 'Ada' not found"), Kind.FAULT, Blame.PROVIDER),
        (error(429, code="insufficient_quota"), Kind.FAULT, Blame.PROVIDER),
        (error(307, headers={"Location": "/v1/elsewhere"}), Kind.FAULT, Blame.PROVIDER),
        (error(503, "Loading model"), Kind.PASSING, Blame.PROVIDER),
        (None, Kind.PASSING, Blame.PROVIDER),
        (error(500, code="Ada Lovelace"), Kind.PASSING, Blame.UNCLEAR),
        (Reply("<html>Ada</html>"), Kind.PASSING, Blame.UNCLEAR),
        (Reply({"choices": []}), Kind.PASSING, Blame.UNCLEAR),
        (error(422, "Ada"), Kind.PERMANENT, Blame.UNCLEAR),
    ],
)
async def test_whose_failure_it_is(chat_server, call, answer, kind, blame):
    chat_server.script.append(answer)

    failure = (await call(REQUEST.prompt)).failure

    assert (failure.kind, failure.blame, len(chat_server.requests)) == (kind, blame, 1)
    assert "Ada" not in failure.reason + failure.code


@pytest.mark.parametrize(
    ("asked", "pause"),
    [
        ("3600", timedelta(hours=1)),
        ("1.5", timedelta(seconds=1.5)),
        ("9" * 12, timedelta(days=1)),
        ("Fri, 01 Jan 2100 00:00:00 GMT", timedelta(days=1)),
        ("Sat, 01 Jan 2000 00:00:00 GMT", timedelta(0)),
        ("soon", None),
    ],
)
async def test_a_pause_that_the_server_asks_for_is_passed_on(chat_server, call, asked, pause):
    chat_server.script.append(error(429, headers={"retry-after": asked}))

    assert (await call(REQUEST.prompt)).failure.retry_after == pause


async def test_a_pause_in_milliseconds_comes_before_one_in_seconds(chat_server, call):
    chat_server.script.append(error(429, headers={"retry-after": "2", "retry-after-ms": "1200"}))

    assert (await call(REQUEST.prompt)).failure.retry_after == timedelta(seconds=1.2)


async def test_parameters_that_a_reasoning_model_refuses_are_left_out_from_then_on(
    chat_server, call
):
    chat_server.script.append(error(400, code="unsupported_parameter", param="max_tokens"))
    chat_server.script.append(error(400, code="unsupported_value", param="temperature"))

    assert REQUEST.levels_in(await call(REQUEST.prompt))
    await call(REQUEST.prompt)

    *_, sent = chat_server.requests
    assert len(chat_server.requests) == 4 and sent["max_completion_tokens"] == 4000
    assert not {"max_tokens", "temperature"} & sent.keys()


async def test_tools_are_offered_used_and_answered(chat_server, call):
    used = [{"id": "a", "function": {"name": "find", "arguments": '{"name": "P1"}'}}]
    used += [{"function": {"name": "find", "arguments": "{oops"}}]
    chat_server.script += [completion(None, "tool_calls", tool_calls=used), completion("Two.")]
    question, tools = Message("user", ["Focus: none.", "How many?"]), definitions(TOOLS)

    first = await call(Prompt("Help.", [question], tools))
    results = Message("user", tool_results=[ToolResult("a", "2"), ToolResult("call_1", "No.")])
    second = await call(Prompt("Help.", [question, first.message, results], tools))

    calls = [ToolCall("a", "find", {"name": "P1"}), ToolCall("call_1", "find", "{oops")]
    assert (first.message.tool_calls, second.text) == (calls, "Two.")
    sent = chat_server.requests[1]
    assert [one["role"] for one in sent["messages"]] == [
        "system",
        "user",
        "assistant",
        *["tool"] * 2,
    ]
    assert len(sent["tools"]) == len(TOOLS) and "$ref" not in json.dumps(sent["tools"])


async def check(chat_server, **settings):
    async with open_model(Settings(**chat_server.settings | settings)) as model:
        return await model.check(30)


async def test_the_check_names_what_to_mend(chat_server):
    assert "has small:7b" in await check(chat_server) and not chat_server.requests

    chat_server.answer = error(404)
    with pytest.raises(Refused, match="It has: small:7b"):
        await check(chat_server, model="smal")
    with pytest.raises(Refused, match="usually ends in /v1"):
        await check(chat_server, model_url=chat_server.url)
    chat_server.key, chat_server.answer = "secret", completion("Hi.")
    with pytest.raises(Refused, match="SHORTLIST_MODEL_KEY"):
        await check(chat_server)
    assert "answers to the name any" in await check(chat_server, model="any", model_key="secret ")


def test_the_defaults_suit_a_slow_server_and_its_model_is_named_with_it():
    local = Settings(
        model_url="http://localhost:11434/v1/", model="small:7b", anthropic_api_key="k"
    )

    assert (local.model_concurrency, local.model_timeout) == (1, "15m")
    assert (Settings().model_concurrency, Settings().model_timeout) == (4, "2m")
    assert scorer_name(local) == "small:7b at localhost:11434"


@pytest.mark.parametrize(
    ("given", "at_fault"),
    [
        ({"model_url": "http://localhost:11434/v1"}, "model"),
        ({"model_url": "localhost:11434", "model": "m"}, "model_url"),
        ({"model_url": "https://me:secret@example.com/v1", "model": "m"}, "model_url"),
        ({"model_key": "sécret"}, "model_key"),
    ],
)
def test_a_setting_that_cannot_work_is_named(given, at_fault):
    with pytest.raises(ValidationError) as raised:
        Settings(**given)

    problems = explain(raised.value.errors()).fields
    assert list(problems) == [at_fault] and "secret" not in problems[at_fault]
