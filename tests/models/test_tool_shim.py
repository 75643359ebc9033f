import json
from dataclasses import dataclass

import jsonschema
import pytest

from agents.models.local.tool_shim import stream_with_tool_shim
from tests.models.helpers import called, drain, stock
from tests.server import text
from tools import tool
from tools.definition import Example
from tools.math import algebra, calc

CHAT = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Any lamps left?"}]
FORM = '{"tool": "taught", "arguments": {"item": "lamp"}}'


@tool(examples=[Example("Any vases left?", {"item": "vase"}, "8", "We have 8 vases.")])
def taught(item: str) -> int:
    """How many of an item are in stock."""
    return 3


def after_call(result):
    function = {"name": "taught", "arguments": '{"item": "lamp"}'}
    return [
        *CHAT,
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": function}]},
        {"role": "tool", "tool_call_id": "1", "content": result},
    ]


def test_the_form_becomes_a_call_and_is_not_shown(server, model):
    server.queue(FORM)
    shown, _, reply = drain(stream_with_tool_shim(model, CHAT, [taught], 0.2))
    assert (shown, called(reply)) == ("", [("taught", '{"item": "lamp"}')])
    *_, example, _, _, _, query = server.requests[0]["messages"]
    assert (example["content"], query["content"]) == ("Any vases left?", "Any lamps left?")


def test_a_result_is_told_with_no_further_call(server, model):
    server.queue("We have 3 lamps.")
    assert (
        drain(stream_with_tool_shim(model, after_call("3"), [taught], 0.2))[0] == "We have 3 lamps."
    )
    assert "response_format" not in server.requests[0]
    assert server.requests[0]["messages"][-1]["content"] == "Result: 3"


@pytest.mark.parametrize("form", ['{"tool": "chat"}', text('{"tool": "tau', finish="length")])
def test_a_free_answer_sees_no_examples(server, model, form):
    server.queue(form, "Hello")
    shown, _, reply = drain(stream_with_tool_shim(model, CHAT, [taught], 0.2))
    assert (shown, reply.usage.input_tokens) == ("Hello", 20)
    assert server.requests[1]["messages"] == CHAT


@pytest.mark.parametrize(
    ("query", "offered"),
    [
        ("What is a prime number?", False),
        ("什么是质数？", False),
        ("What is a third of 12?", True),
        ("Ben has five figs and buys two more. How many now?", True),
    ],
)
def test_calc_is_offered_only_with_something_to_work_on(server, model, query, offered):
    server.default = '{"tool": "chat"}'
    drain(stream_with_tool_shim(model, [{"role": "user", "content": query}], [calc, algebra], 0))
    assert ("response_format" in server.requests[0]) == offered


def test_a_failed_call_is_explained_without_examples(server, model):
    server.queue("Sorry")
    drain(stream_with_tool_shim(model, after_call("Error: closed"), [taught], 0.2))
    _, question = server.requests[0]["messages"]
    assert "Error: closed" in question["content"]


def test_the_form_allows_only_valid_calls(server, model):
    @dataclass
    class Size:
        width: int

    @tool
    def order(size: Size) -> None:
        """Order a frame."""

    server.queue(FORM)
    drain(stream_with_tool_shim(model, CHAT, [stock, order], None))
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    valid = jsonschema.Draft202012Validator(schema).is_valid
    assert valid({"tool": "order", "arguments": {"size": {"width": 2}}})
    assert not valid({"tool": "order", "arguments": {"item": "lamp"}})
    assert not valid(json.loads(FORM))


@pytest.mark.parametrize("maths", [calc, algebra], ids=lambda maths: maths.name)
def test_the_maths_examples_are_true(maths):
    assert maths.examples
    assert [maths(**e.arguments) for e in maths.examples] == [e.result for e in maths.examples]
