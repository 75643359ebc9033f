import threading

import pytest

from common import InputError
from tools import ToolError, tool
from tools.calling import MAX_RESULT_CHARS, call_tool


@tool
def stock(item: str, copy: int = 1) -> dict:
    """How many of an item are in stock."""
    if item == "ghost":
        raise ToolError("We never sold those.")
    return {"item": item, "count": {"lamp": 3}[item] * copy}


def test_a_tool_is_still_a_function_and_describes_itself():
    assert stock("lamp") == {"item": "lamp", "count": 3}
    assert stock.description == "How many of an item are in stock."
    assert stock.parameters["required"] == ["item"]
    assert stock.parameters["properties"]["copy"]["type"] == "integer"


def test_a_tool_without_a_description_or_types_fails_when_defined():
    def silent(x: int): ...

    def untyped(x):
        """Takes anything."""

    with pytest.raises(InputError, match="docstring"):
        tool(silent)
    with pytest.raises(InputError, match="a type"):
        tool(untyped)


def test_arguments_are_converted_and_the_result_is_json():
    done = call_tool([stock], "stock", '{"item": "lamp", "copy": "2"}')
    assert (done.ok, done.result) == (True, '{"item":"lamp","count":6}')


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("stok", "{}", "Did you mean 'stock'"),
        ("stock", '{"item": ', "not valid JSON"),
        ("stock", "[1]", "JSON object"),
        ("stock", "", "item: Field required"),
        ("stock", '{"item": "lamp", "colour": 1}', "colour"),
        ("stock", '{"item": "ghost"}', "We never sold those."),
        ("stock", '{"item": "sofa"}', "KeyError"),
    ],
)
def test_a_failure_is_a_result(name, arguments, message):
    done = call_tool([stock], name, arguments)
    assert not done.ok and message in done.result


def test_a_huge_result_is_cut_with_a_notice():
    @tool
    def dump() -> str:
        """Too much."""
        return "x" * 300_000

    done = call_tool([dump], "dump", "{}")
    assert done.cut and len(done.result) < MAX_RESULT_CHARS + 100
    assert "300,000" in done.result


def test_a_tool_that_hangs_times_out():
    release = threading.Event()

    @tool(timeout=0.01)
    def stuck() -> None:
        """Never returns."""
        release.wait()

    assert "Timed out" in call_tool([stuck], "stuck", "{}").result
    release.set()


def test_a_result_that_cannot_be_written_is_a_failure():
    @tool
    def knot() -> list:
        """A list that holds itself."""
        found = []
        found.append(found)
        return found

    assert not call_tool([knot], "knot", "{}").ok


def test_an_async_tool_is_awaited():
    @tool
    async def greet(name: str) -> str:
        """Says hello."""
        return f"hello {name}"

    assert call_tool([greet], "greet", {"name": "you"}).result == "hello you"


@pytest.mark.parametrize(
    ("approve", "ran"), [(None, []), (lambda *_: False, []), (lambda *_: True, ["a"])]
)
def test_side_effects_need_approval(approve, ran):
    sent = []

    @tool(side_effects=True)
    def send(to: str) -> None:
        """Sends a letter."""
        sent.append(to)

    assert call_tool([send], "send", {"to": "a"}, approve).ok == bool(ran)
    assert sent == ran
