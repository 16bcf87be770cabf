"""Scripts the model's side of a conversation, and refuses what the real service would refuse."""

import itertools
import json
import re

from tests.support.model import error, message, score_as_the_cv_says

_numbers = itertools.count(1)


def use(name, **given):
    return uses((name, given))


def uses(*tools):
    blocks = [
        {"type": "tool_use", "id": f"toolu_{next(_numbers)}", "name": name, "input": given}
        for name, given in tools
    ]
    return _signed(message(content=blocks, stop_reason="tool_use", tokens=(2000, 100)))


def say(text):
    return _signed(message(text, tokens=(2000, 100)))


def at_place(place, name, **given):
    """Does as a model should: takes the ref from the list that it was last shown."""
    return lambda request: use(name, ref=listed(request)[place - 1]["ref"], **given)


def on_open(name, **given):
    return lambda request: use(name, ref=in_view(request)["open"], **given)


def on_named(name, **given):
    return lambda request: use(
        name, ref=int(re.findall(r"\[#(\d+)", question(request))[0]), **given
    )


def _opening(request):
    blocks = (m["content"] for m in request["messages"] if isinstance(m["content"], list))
    return next(blocks)


def question(request):
    return _opening(request)[1]["text"]


def in_view(request):
    return json.loads(_opening(request)[0]["text"].partition(": ")[2])


def results(request):
    """Of the tools that were last asked for."""
    return [b for b in request["messages"][-1]["content"] if b["type"] == "tool_result"]


def told(request):
    return json.loads(results(request)[-1]["content"])


def refusal(request):
    assert results(request)[-1]["is_error"]
    return results(request)[-1]["content"]


def listed(request):
    return told(request)["list"] if results(request) else in_view(request)["list"]


def _is_the_models(message):
    return message["role"] == "assistant" and isinstance(message["content"], list)


def _signed(reply):
    thinking = {
        "thinking": "Let me see.",
        "signature": f"c2lnbmF0dXJlT2ZBVGhvdWdodA{next(_numbers)}",
    }
    reply.body["content"][0] |= thinking
    return reply


class Script:
    """Answers the requests that carry tools. Scoring goes on as usual beside it."""

    def __init__(self, model):
        self.replies, self.requests, self.refused = [], [], []
        self._thoughts = {}
        model.answer = self._answer

    @property
    def sent(self):
        """All but the model's own blocks, which go back to it as they came."""
        ours = [
            request | {"messages": [m for m in request["messages"] if not _is_the_models(m)]}
            for request in self.requests
        ]
        return json.dumps(ours, ensure_ascii=False)

    def _answer(self, request):
        if "tools" not in request:
            return score_as_the_cv_says(request)
        self.requests.append(request)
        if fault := self._fault(request) or (not self.replies and "The script has run out."):
            self.refused.append(fault)
            return error(400, fault)
        reply = self.replies.pop(0)
        reply = reply(request) if callable(reply) else reply
        if reply and isinstance(reply.body, dict) and "content" in reply.body:
            blocks = reply.body["content"]
            self._thoughts[blocks[0]["signature"]] = blocks, request["system"], request["messages"]
        return reply

    def _fault(self, request):
        messages = request["messages"]
        if request.get("tool_choice", {}).get("type") in ("any", "tool"):
            return "Forced tool use is not supported."
        if {"temperature", "top_p", "top_k"} & request.keys():
            return "Sampling settings are not supported."
        if any(tool["input_schema"]["type"] != "object" for tool in request["tools"]):
            return "A tool's input must be an object."
        if [m["role"] for m in messages] != ["user", "assistant"] * (len(messages) // 2) + ["user"]:
            return "Roles must alternate, from the user and to the user."
        asked = []
        for at, one in enumerate(messages):
            blocks = one["content"]
            blocks = [{"type": "text", "text": blocks}] if isinstance(blocks, str) else blocks
            if not blocks or any(b["type"] == "text" and not b["text"].strip() for b in blocks):
                return "Content must not be empty."
            if [b["tool_use_id"] for b in blocks if b["type"] == "tool_result"] != asked:
                return "Each tool_use needs its tool_result in the next message."
            asked = [b["id"] for b in blocks if b["type"] == "tool_use"]
            as_given = self._thoughts.get(blocks[0].get("signature"))
            if asked and as_given != (blocks, request["system"], messages[:at]):
                return "A turn must come back unchanged, after what it first followed."
        return None


def shown(turn):
    """The applicants on a turn's last card."""
    return [row.id for row in turn.cards[-1].rows]
