"""The body of a chat request, and what to leave out for a server that refuses part of it."""

import hashlib
import json
import re
from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from agents.models import quirks
from agents.models.base import Message
from agents.models.response import is_json_object
from common.text import valid_unicode
from tools.definition import Tool, plain_name


@dataclass(frozen=True)
class ChatRequest:
    """The arguments of `Model.stream`."""

    messages: Sequence[Message]
    tools: Sequence[Tool] = ()
    temperature: float | None = None
    schema: Mapping[str, Any] | None = None
    max_tokens: int | None = None

    def body(self, refused: Set[str]) -> dict[str, Any]:
        """What to send. Nothing that is unset or was refused is in it."""
        messages = [_sendable(message, refused) for message in self.messages]
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        options: dict[str, Any] = {
            "temperature": self.temperature,
            "stream_options": {"include_usage": True},
            "tools": [describe(tool) for tool in self.tools] or None,
            limit: self.max_tokens,
            "reasoning_effort": "none" if "reasoning" in refused else None,
        }
        if self.schema is not None and "json_schema" not in refused:
            named = {"name": "answer", "schema": dict(self.schema)}
            options["response_format"] = {"type": "json_schema", "json_schema": named}
        elif self.schema is not None:
            messages = asking_for_json(messages, self.schema)
            if "json_object" not in refused and self.schema.get("type") == "object":
                options["response_format"] = {"type": "json_object"}
        kept = {k: v for k, v in options.items() if v is not None and k not in refused}
        encoded = json.dumps({"messages": messages, **kept}, ensure_ascii=False)
        body: dict[str, Any] = json.loads(valid_unicode(encoded))
        return body

    def scope(self, feature: str) -> tuple[Hashable, ...]:
        """A key shared by the requests to which a refusal of this one's feature applies.

        A server may refuse a feature only beside tools, images or a schema, or only one value.
        """
        images = any(isinstance(message.get("content"), list) for message in self.messages)
        value = {"temperature": self.temperature, "json_schema": self.schema}.get(feature)
        return feature, repr(value), bool(self.tools), images, self.schema is not None


def refused_feature(body: Mapping[str, Any], complaint: str, known: Set[str]) -> str | None:
    """The feature of this request that the server's complaint is about, if it can be dropped."""
    sent = {*body, body.get("response_format", {}).get("type")}
    sent |= {"missing_reasoning", "replayed_reasoning", "long_call_ids"}
    if "reasoning_effort" not in body:
        sent.add("reasoning")  # a model that reasons does so unless told not to
    named = (name for name, words in quirks.REFUSALS.items() if re.search(words, complaint, re.I))
    return next((name for name in named if name in sent and name not in known), None)


def next_limit(tried: Sequence[int | None], complaint: str, cap: int | None) -> int | None:
    """The reply limit to try next: the nearest that the complaint names, and then the cap."""
    if not ((sent := tried[-1]) and re.search(quirks.REPLY_LIMIT, complaint, re.I)):
        return sent
    numbers = map(int, re.findall(r"(?<![\w.-])[1-9][0-9]{,8}\b", complaint))
    named = {*numbers} - {sent, 400, 422}  # the HTTP status is often quoted
    nearest = min(named, key=lambda bound: abs(bound - sent), default=None)
    return min(nearest, cap or nearest) if nearest and len(tried) == 1 else cap


def describe(tool: Tool) -> dict[str, Any]:
    name = plain_name(tool.name)
    about = tool.description if name == tool.name else f"{tool.name}: {tool.description}"
    function = {"name": name, "description": about, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def with_own_names(message: Message, tools: Sequence[Tool]) -> Message:
    """The reply with each call under its tool's real name, not the simplified one sent."""
    own = {plain_name(tool.name): tool.name for tool in tools}
    for function in (call["function"] for call in message.get("tool_calls", ())):
        function["name"] = own.get(function["name"], function["name"])
    return message


def asking_for_json(messages: Sequence[Message], schema: Mapping[str, Any]) -> list[Message]:
    """The messages, with the schema added to the system message: many servers allow only one."""
    shape = json.dumps(dict(schema), ensure_ascii=False)
    text = f"Reply with JSON alone, fitting this JSON Schema: {shape}"
    if messages and messages[0]["role"] == "system":
        text, messages = f"{messages[0]['content']}\n\n{text}", messages[1:]
    return [{"role": "system", "content": text}, *messages]


def valid_arguments(arguments: str) -> str:
    """The arguments, or `{}` if broken: some servers refuse a history that has broken ones."""
    return arguments if is_json_object(arguments) else "{}"


def _sendable(message: Message, refused: Set[str]) -> Message:
    sent = _replaying(message, refused)
    if "tool_call_id" in sent:
        sent["tool_call_id"] = _call_id(sent["tool_call_id"], refused)
    if calls := sent.get("tool_calls"):
        sent["tool_calls"] = [_sendable_call(call, refused) for call in calls]
    if sent["role"] == "assistant" and "missing_reasoning" in refused:
        sent.setdefault("reasoning_content", " ")  # for a turn that another model had
    return sent


def _sendable_call(call: Mapping[str, Any], refused: Set[str]) -> dict[str, Any]:
    name, arguments = call["function"]["name"], call["function"]["arguments"]
    function = {"name": plain_name(name), "arguments": valid_arguments(arguments)}
    return {**_replaying(call, refused), "id": _call_id(call["id"], refused), "function": function}


def _replaying(fields: Mapping[str, Any], refused: Set[str]) -> dict[str, Any]:
    dropped = quirks.REPLAYED if "replayed_reasoning" in refused else ()
    return {name: value for name, value in fields.items() if name not in dropped}


def _call_id(id: str, refused: Set[str]) -> str:
    if "long_call_ids" not in refused or re.fullmatch(r"[A-Za-z0-9]{9}", id):
        return id
    return hashlib.sha256(id.encode(errors="replace")).hexdigest()[:9]
