"""Tool calls for a model that was not trained to make them, such as SmolLM2.

A turn has two steps. First the model chooses, constrained by a JSON Schema: one tool with its
arguments, or none. Then it answers. So a call is always well formed, and there is one at most.
Few-shot examples are shown for the choice and for wording a result, but never for a free answer,
where a small model would take them for the user's own chat.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from agents.models.base import Events, Message, Model, Reply, Usage, complete
from agents.models.request import valid_arguments
from agents.models.response import tool_call
from tools import Tool

EXAMPLES_SHOWN = 4

# Offered "none", a small model takes it for almost every query.
_NO_TOOL = {"tool": "chat"}
# A Latin word, a number, or any other single character, such as a Chinese one.
_WORD = re.compile(r"[a-z]+|[\d.,]*\d|[^\s.,，。]")
_NUMBER = "0"  # When queries are compared, one number is as good as another.


@dataclass(frozen=True)
class _Turn:
    query: str
    choice: Mapping[str, Any]
    result: str | None = None
    answer: str = ""


_WITHOUT_TOOLS = [
    _Turn(query, _NO_TOOL)
    for query in (
        "What is a ratio?",
        "Explain what this rule is.",
        "Why does that work?",
        "Write a short example of it.",
        "Great, thanks!",
        "Do not guess. Answer my question again.",
        "什么是偶数？请解释一下。",
    )
]
# Made-up tools and turns, shown beside tools that bring no examples. The schema never allows them.
_SAMPLE_TOOLS = [
    "weather(city): The weather in a city.",
    "track_order(number): Where an order is.",
]
_SAMPLE_TURNS = [
    _Turn("Hi there!", _NO_TOOL),
    _Turn(
        "Is it warm in Oslo?",
        {"tool": "weather", "arguments": {"city": "Oslo"}},
        "24",
        "Yes, it is 24 degrees in Oslo.",
    ),
    _Turn(
        "Where is my order 512?",
        {"tool": "track_order", "arguments": {"number": 512}},
        "Leeds",
        "Order 512 is in Leeds.",
    ),
]


def stream_with_tool_shim(
    model: Model, messages: Sequence[Message], tools: Sequence[Tool], temperature: float | None
) -> Events:
    turns, spent = _turns(messages), Usage()
    result = turns[-1].result
    if tools and result is None and not _lacks_numbers(tools, turns):
        prompt = _few_shot_prompt(tools, turns)
        reply = complete(model, prompt, temperature=0, schema=_choice_schema(tools))
        choice, spent = _NO_TOOL if reply.cut else json.loads(reply.text, strict=False), reply.usage
        if "arguments" in choice:
            call = tool_call(choice["tool"], json.dumps(choice["arguments"], ensure_ascii=False))
            return Reply({"role": "assistant", "content": "", "tool_calls": [call]}, spent)
    if tools and result is not None and not result.startswith("Error:"):
        # Shown the turn before, it would repeat that answer.
        return (yield from model.stream(_few_shot_prompt(tools, turns[-1:]), temperature=0))
    reply = yield from model.stream(
        _without_tool_messages(messages, turns), temperature=temperature
    )
    return replace(reply, usage=spent + reply.usage)


def _turns(messages: Sequence[Message]) -> list[_Turn]:
    turns: list[_Turn] = []
    for message in messages:
        text = message.get("content") or ""
        if message["role"] == "user":
            turns.append(_Turn(text, _NO_TOOL))
        elif not turns:
            continue
        elif message["role"] == "tool":
            turns[-1] = replace(turns[-1], result=text)
        elif message.get("tool_calls"):
            function = message["tool_calls"][-1]["function"]
            arguments = json.loads(valid_arguments(function["arguments"]))
            turns[-1] = replace(
                turns[-1], choice={"tool": function["name"], "arguments": arguments}
            )
        else:
            turns[-1] = replace(turns[-1], answer=text)
    return turns or [_Turn("", _NO_TOOL)]


def _choice_schema(tools: Sequence[Tool]) -> dict[str, Any]:
    options: list[dict[str, Any]] = [{"tool": {"const": _NO_TOOL["tool"]}}]
    definitions: dict[str, Any] = {}
    for number, tool in enumerate(tools):
        # A reference starts from the root, so it must follow its schema to the new place.
        place = f"#/$defs/tool{number}"
        schema = json.dumps(tool.parameters).replace('"$ref": "#', f'"$ref": "{place}')
        definitions[f"tool{number}"] = json.loads(schema)
        options.append({"tool": {"const": tool.name}, "arguments": {"$ref": place}})
    schemas = [{"type": "object", "properties": o, "required": list(o)} for o in options]
    return {"anyOf": schemas, "$defs": definitions}


def _few_shot_prompt(tools: Sequence[Tool], turns: Sequence[_Turn]) -> list[Message]:
    """A made-up chat of examples that runs on into the user's last two turns."""
    summaries = [*map(_summary, tools), "chat(): Greetings and general knowledge."]
    examples = []
    if any(tool.examples for tool in tools):
        examples = _nearest_examples(tools, turns[-1].query)
    if not all(tool.examples for tool in tools):
        summaries, examples = _SAMPLE_TOOLS + summaries, _SAMPLE_TURNS + examples
    listed = "\n".join(summaries)
    lines = [("system", f"Choose a tool for each message, then state its result. Tools:\n{listed}")]
    for turn in [*examples, *turns[-2:]]:
        lines += [("user", turn.query), ("assistant", json.dumps(turn.choice, ensure_ascii=False))]
        if turn.result is not None:
            lines += [("user", f"Result: {turn.result}"), ("assistant", turn.answer)]
    # The last line is the one that the model is to write.
    return [{"role": role, "content": content} for role, content in lines[:-1]]


def _summary(tool: Tool) -> str:
    parameters = ", ".join(tool.parameters.get("properties", ()))
    first_line = tool.description.partition("\n")[0]
    return f"{tool.name}({parameters}): {first_line}"


def _nearest_examples(tools: Sequence[Tool], query: str) -> list[_Turn]:
    """The examples worded most like the query. The best comes last, where it counts most."""
    examples = _WITHOUT_TOOLS + [
        _Turn(e.query, {"tool": tool.name, "arguments": e.arguments}, e.result, e.answer)
        for tool in tools
        for e in tool.examples
    ]
    asked = _words(query)

    def similarity(example: _Turn) -> float:
        words = _words(example.query)
        return len(asked & words) / len(asked | words)

    return sorted(examples, key=similarity)[-EXAMPLES_SHOWN:]


def _words(text: str) -> set[str]:
    return {_NUMBER if word[-1].isdigit() else word for word in _WORD.findall(text.casefold())}


def _lacks_numbers(tools: Sequence[Tool], turns: Sequence[_Turn]) -> bool:
    """Whether the tools need numbers and there are none. The model would make some up."""
    query = turns[-1].query
    need_numbers = all(
        tool.examples and all(_NUMBER in _words(e.query) for e in tool.examples) for tool in tools
    )
    if not need_numbers or _NUMBER in _words(query) or any(turn.result for turn in turns[-2:]):
        return False
    # The numbers may be spelt out.
    return _nearest_examples(tools, query)[-1].choice == _NO_TOOL


def _without_tool_messages(messages: Sequence[Message], turns: Sequence[_Turn]) -> list[Message]:
    """The real chat, with no trace of tools but the result that the answer must report."""
    *earlier, current = turns
    chat = [message for message in messages if message["role"] == "system"]
    for turn in earlier:
        chat.append({"role": "user", "content": turn.query})
        chat.append({"role": "assistant", "content": turn.answer})
    known = "" if current.result is None else f"{current.choice['tool']}: {current.result}\n\n"
    return [*chat, {"role": "user", "content": f"{known}{current.query}"}]
