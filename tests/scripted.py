"""A model that plays a script, for testing logic without the wire."""

import copy
import json
from collections import deque

from agents.models.base import Reply, Text, Usage


class ScriptedModel:
    """A step is a text, a list of its pieces, a dict from `call`, a Reply, or an exception."""

    name = identity = "scripted"
    context_tokens = 100_000

    def __init__(self, *steps):
        self.steps = deque(steps)
        self.requests = []

    def stream(self, messages, *, tools=(), temperature=None, schema=None):
        assert_valid(messages)
        names = [tool.name for tool in tools]
        self.requests.append(
            {"messages": copy.deepcopy(messages), "tools": names, "temperature": temperature}
        )
        step = self.steps.popleft()
        if isinstance(step, BaseException):
            raise step
        if isinstance(step, Reply):
            yield Text(step.text)
            return step
        if isinstance(step, dict):
            return Reply(step, Usage(10, 5))
        pieces = [step] if isinstance(step, str) else step
        yield from map(Text, pieces)
        return Reply({"role": "assistant", "content": "".join(pieces)}, Usage(10, 5))

    def sent(self, index=-1):
        return json.dumps(self.requests[index]["messages"], ensure_ascii=False)


def call(name, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    function = {"name": name, "arguments": text}
    calls = [{"id": "call_1", "type": "function", "function": function}]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def assert_valid(messages):
    """What a strict server demands of a request's history."""
    assert [m["role"] for m in messages[:2]] == ["system", "user"]
    waiting, before = [], "system"
    for message in messages[1:]:
        role = message["role"]
        if role == "tool":
            assert message["tool_call_id"] == waiting.pop(0)
        else:
            assert not waiting, "a tool call has no result"
            assert role != before and (before, role) != ("tool", "user")
            waiting = [call["id"] for call in message.get("tool_calls", ())]
            assert waiting or message["content"]
        before = role
    assert not waiting and before != "assistant"
