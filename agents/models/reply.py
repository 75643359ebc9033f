"""Puts a reply together from its chunks, however a server chose to cut it up."""

import codecs
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from agents.models.base import Message

_OPEN, _CLOSE = "<think>", "</think>"


def whole_characters(text: str) -> str:
    """The text with surrogate pairs joined and lone ones replaced, so that it can be encoded."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def tool_call(name: str, arguments: str, id: str = "") -> dict[str, Any]:
    # Nine letters and digits: the strictest form of id that any service asks for.
    id = id or os.urandom(5).hex()[:9]
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


class ThinkFilter:
    """Hides a <think> block that opens an answer. Anywhere later the tag is ordinary text."""

    def __init__(self) -> None:
        self._held = ""
        self._thinking = False
        self._answering = False

    def feed(self, piece: str) -> str:
        self._held += piece
        while not self._answering:
            if self._thinking:
                _, closed, rest = self._held.partition(_CLOSE)
                if not closed:
                    self._held = self._held[-len(_CLOSE) :]
                    return ""
                self._held, self._thinking = rest, False
            start = self._held.lstrip()
            if start.startswith(_OPEN):
                self._held, self._thinking = start.removeprefix(_OPEN), True
            elif _OPEN.startswith(start):
                return ""
            else:
                self._held, self._answering = self._held.lstrip("\r\n"), True
        shown, self._held = self._held, ""
        return shown

    def flush(self) -> str:
        """What was held back in case it became a tag."""
        return "" if self._thinking else self._held.strip()


@dataclass
class _Call:
    index: object
    id: str
    name: str = ""
    arguments: str = ""
    extra: dict[str, Any] = field(default_factory=dict)

    def is_continued_by(self, id: str, name: str, arguments: str) -> bool:
        if id and id == self.id and not name:
            return True
        if name and self.name and name != self.name:
            return False
        if id and self.id and id != self.id:
            return not name and not self.is_whole()
        # Some servers repeat the name in every delta, so only finished arguments end a call.
        repeats_header = bool(id) and not arguments
        return repeats_header or not ((name or arguments.startswith("{")) and self.is_whole())

    def is_whole(self) -> bool:
        if not self.arguments.rstrip().endswith("}"):
            return False
        try:
            json.loads(self.arguments)
        except (ValueError, RecursionError):
            return False
        return True


class Draft:
    """A reply so far."""

    def __init__(self) -> None:
        self.finish_reason = ""
        self.tokens = (0, 0)
        self._shown: list[str] = []
        self._reasoning: list[str] = []
        self._extra: dict[str, Any] = {}
        self._calls: list[_Call] = []
        self._think = ThinkFilter()
        # JSON spells an emoji as two surrogates, and a chunk can end between them.
        self._characters = codecs.getincrementaldecoder("utf-16-le")("replace")

    @property
    def text(self) -> str:
        return "".join(self._shown)

    @property
    def has_whole_calls(self) -> bool:
        return bool(self._calls) and all(call.is_whole() for call in self._calls)

    def add(self, chunk: Mapping[str, Any]) -> str:
        """Take in a chunk, or a whole unstreamed response. Returns the new text to show."""
        if usage := _field(chunk, "usage", dict):
            self.tokens = (
                _field(usage, "prompt_tokens", int),
                _field(usage, "completion_tokens", int),
            )
        choice = next(iter(_field(chunk, "choices", list)), None)
        self.finish_reason = _field(choice, "finish_reason", str) or self.finish_reason
        delta = _field(choice, "delta", dict) or _field(choice, "message", dict)
        self._reasoning.append(_field(delta, "reasoning_content", str))
        self._extra |= _field(delta, "extra_content", dict)
        for call in _field(delta, "tool_calls", list):
            self._add_call(call)
        parts = "".join(_field(part, "text", str) for part in _field(delta, "content", list))
        text = _field(delta, "content", str) or parts or _field(delta, "refusal", str)
        text = self._characters.decode(text.encode("utf-16-le", "surrogatepass"))
        return self._show(self._think.feed(text))

    def end(self) -> str:
        """The last text to show."""
        rest = self._think.feed(self._characters.decode(b"", final=True))
        return self._show(rest + self._think.flush())

    def message(self, *, with_calls: bool) -> Message:
        calls: list[dict[str, Any]] = []
        for call in self._calls if with_calls else ():
            id = "" if any(call.id == earlier["id"] for earlier in calls) else call.id
            made = tool_call(call.name or "unnamed", call.arguments.strip() or "{}", id)
            calls.append(made | ({"extra_content": call.extra} if call.extra else {}))
        message: Message = {"role": "assistant", "content": self.text}
        if calls:
            # Thinking models refuse to go on from a tool turn without these.
            kept = {"reasoning_content": "".join(self._reasoning), "extra_content": self._extra}
            message |= {"tool_calls": calls, **{k: v for k, v in kept.items() if v}}
        clean: Message = json.loads(whole_characters(json.dumps(message, ensure_ascii=False)))
        return clean

    def _show(self, text: str) -> str:
        self._shown.append(text)
        return text

    def _add_call(self, delta: Any) -> None:
        function = _field(delta, "function", dict)
        id, name = _field(delta, "id", str), _field(function, "name", str)
        given = function.get("arguments")
        arguments = given if isinstance(given, str) else "" if given is None else json.dumps(given)
        extra = _field(delta, "extra_content", dict)
        if not (id or name or arguments or extra):
            return
        index = delta.get("index")
        in_slot = [call for call in self._calls if index is None or call.index == index]
        with_id = [call for call in in_slot if id and call.id == id]
        call = next(reversed(with_id or in_slot), None)
        if call is None or not call.is_continued_by(id, name, arguments):
            # Arguments that start afresh with no name are another call of the same tool.
            call = _Call(index, id, call.name if call and not id else "")
            self._calls.append(call)
        call.id = call.id or id
        call.name = name or call.name
        call.arguments += arguments
        call.extra |= extra


def _field(parent: Any, key: str, kind: type) -> Any:
    """A field of a server's JSON, or an empty `kind` if it is absent, null or something else."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
