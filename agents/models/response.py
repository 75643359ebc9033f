"""Reads a model's response: from bytes to JSON chunks, and from chunks to one reply.

The SDK's own reader is not used. It cannot tell a finished stream from a dropped one, waits for
ever on one that sends only keep-alives, and takes plain JSON or a web page for an empty stream.
"""

import codecs
import json
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from agents.models.base import Message
from common.text import valid_unicode

MAX_RESPONSE_BYTES = 100_000_000

_LABELS = ("role", "id", "type", "name", "format", "finish_reason", "content_filter_results")

_MAX_TRIES = 200  # opening brackets that `find_json` tries

_OPEN, _CLOSE = "<think>", "</think>"
# In quotes, or as a word of a sentence, the tag is only mentioned.
_UNOPENED_END = re.compile(rf"""(?<![`'"“‘「( ]){_CLOSE}|(?<= ){_CLOSE}(?=\n)""")

END: dict[str, Any] = {}
"""The last chunk of a response that is known to be whole."""


class NotAnApiError(Exception):
    """The response is not a chat completion."""


class ReportedError(Exception):
    """The server said 200, and then sent an error."""

    def __init__(self, body: object) -> None:
        code = _field(body, "code", int)
        self.body, self.status = body, code if 400 <= code < 600 else 500


def chunks(body: Iterable[bytes], timeout: float) -> Iterator[dict[str, Any]]:
    """The JSON chunks of a body. Raises `TimeoutError` if none has had content for so long."""
    other: list[bytes] = []
    streamed = False
    deadline = time.monotonic() + timeout

    def in_time(block: bytes) -> bytes:
        if time.monotonic() > deadline:
            raise TimeoutError
        return block

    for line in _lines(map(in_time, body)):
        if line.startswith(b"data:"):
            streamed = True
            data = line.removeprefix(b"data:").strip()
            if data == b"[DONE]":
                yield END
                return
            chunk = _parse(data or b"{}")
            yield chunk
            if _has_content(chunk.get("choices")):
                deadline = time.monotonic() + timeout
        elif line.strip() and not line.startswith((b":", b"event:", b"id:", b"retry:")):
            other.append(line)
    if other and not streamed:
        whole = _parse(b"".join(other))
        if "choices" not in whole:
            raise NotAnApiError
        yield whole
        yield END


class ReplyBuilder:
    """Puts a reply together from its chunks, however a server chose to cut it up."""

    def __init__(self, thinks_first: bool = False) -> None:
        self.finish_reason = ""
        self.fingerprint = ""
        self.tokens = (0, 0)
        self.has_shown = False
        self.think = ThinkFilter(thinks_first)
        self._reasoning: list[str] = []
        self._details: list[dict[str, Any]] = []
        self._extra: dict[str, Any] = {}
        self._calls: list[_Call] = []
        # JSON spells an emoji as two surrogates, and a chunk can end between them.
        self._characters = codecs.getincrementaldecoder("utf-16-le")("replace")

    @property
    def has_whole_calls(self) -> bool:
        return bool(self._calls) and all(is_json_object(call.arguments) for call in self._calls)

    def add(self, chunk: Mapping[str, Any]) -> str:
        """Take in a chunk, or a whole unstreamed response. Returns the new text to show."""
        if usage := _field(chunk, "usage", dict):
            self.tokens = (
                _field(usage, "prompt_tokens", int),
                _field(usage, "completion_tokens", int),
            )
        self.fingerprint = _field(chunk, "system_fingerprint", str) or self.fingerprint
        choice = next(iter(_field(chunk, "choices", list)), None)
        self.finish_reason = _field(choice, "finish_reason", str) or self.finish_reason
        delta = _field(choice, "delta", dict) or _field(choice, "message", dict)
        self._add_reasoning(delta)
        for call in _field(delta, "tool_calls", list):
            self._add_call(call)
        parts = "".join(_field(part, "text", str) for part in _field(delta, "content", list))
        text = _field(delta, "content", str) or parts or _field(delta, "refusal", str)
        text = self._characters.decode(text.encode("utf-16-le", "surrogatepass"))
        return self._show(self.think.feed(text))

    def end(self) -> str:
        """The last text to show."""
        rest = self.think.feed(self._characters.decode(b"", final=True))
        return self._show(rest + self.think.flush())

    def message(self, *, with_calls: bool, had_tools: bool) -> Message:
        calls: list[dict[str, Any]] = []
        for call in self._calls if with_calls else ():
            id = "" if any(call.id == earlier["id"] for earlier in calls) else call.id
            made = tool_call(call.name or "unnamed", call.arguments.strip() or "{}", id)
            calls.append(made | ({"extra_content": call.extra} if call.extra else {}))
        message: Message = {"role": "assistant", "content": self.think.answer}
        if calls or had_tools:  # thinking models refuse to go on with tools without their thoughts
            kept = {
                "tool_calls": calls,
                "reasoning_content": "".join(self._reasoning),
                "reasoning_details": self._details,
                "extra_content": self._extra,
            }
            message |= {name: value for name, value in kept.items() if value}
        clean: Message = json.loads(valid_unicode(json.dumps(message, ensure_ascii=False)))
        return clean

    def _show(self, text: str) -> str:
        self.has_shown |= bool(text)
        return text

    def _add_reasoning(self, delta: Any) -> None:
        if _field(delta, "reasoning_content", str) or _field(delta, "reasoning", str):
            self.think.expected = False  # the server has set it apart
        self._reasoning.append(_field(delta, "reasoning_content", str))
        self._extra |= _field(delta, "extra_content", dict)
        for piece in _field(delta, "reasoning_details", list):
            if self._details and (whole := _joined(self._details[-1], piece)):
                self._details[-1] = whole
            elif isinstance(piece, dict):
                self._details.append(piece)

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
            return not name and not is_json_object(self.arguments)
        # Some servers repeat the name in every delta, so only finished arguments end a call.
        repeats_header = bool(id) and not arguments
        may_start_anew = name or arguments.startswith("{")
        return repeats_header or not (may_start_anew and is_json_object(self.arguments))


class ThinkFilter:
    """Hides a <think> block that opens an answer. Anywhere later the tag is ordinary text.

    A block that was opened in the prompt looks like an answer until it closes. So it is kept off
    the screen only if it is `expected`, and out of `answer` in any case.
    """

    def __init__(self, expected: bool = False) -> None:
        self.expected = expected
        self.met_unopened = False
        self._text = ""  # since the last block closed
        self._shown = 0
        self._has_closed = False

    @property
    def answer(self) -> str:
        return self._text[: self._shown]

    def feed(self, piece: str) -> str:
        """Take in a piece, and return what can be shown now."""
        since = max(len(self._text) - len(_CLOSE), 0)
        self._text += piece
        while end := self._end_of_block(since):
            self.met_unopened |= not self._is_open
            self._text, self._shown, self._has_closed, since = self._text[end:], 0, True, 0
        if not self._shown:
            may_open = _OPEN.startswith(self._text.lstrip())
            if may_open or self._is_open or (self.expected and not self._has_closed):
                return ""
        may_close = max(n for n in range(len(_CLOSE) + 1) if self._text.endswith(_CLOSE[:n]))
        return self._show(but=may_close)

    def flush(self) -> str:
        """What was held back in case it was reasoning, or became a tag."""
        return "" if self._is_open or not self._text.strip() else self._show(but=0)

    @property
    def _is_open(self) -> bool:
        return self._text.lstrip().startswith(_OPEN)

    def _end_of_block(self, since: int) -> int:
        if self._is_open:
            found = self._text.find(_CLOSE, since)
            return 0 if found < 0 else found + len(_CLOSE)
        if self._has_closed or not (tag := _UNOPENED_END.search(self._text, since)):
            return 0
        before = self._text[: tag.start()]
        return 0 if _OPEN in before or before.count("```") % 2 else tag.end()

    def _show(self, but: int) -> str:
        if not self._shown:
            self._text = self._text.lstrip("\r\n")
        start, self._shown = self._shown, max(len(self._text) - but, self._shown)
        return self._text[start : self._shown]


def tool_call(name: str, arguments: str, id: str = "") -> dict[str, Any]:
    # Nine letters and digits: the strictest form of id that any service asks for.
    id = id or os.urandom(5).hex()[:9]
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def is_json_object(text: str) -> bool:
    try:
        return text.rstrip().endswith("}") and isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def find_json(text: str) -> Any:
    """The longest JSON object or array in a text, or None. Prose may hold a "[1]" of its own."""
    best, best_length, end = None, 0, 0
    for opening in islice(re.finditer(r"[{\[]", text), _MAX_TRIES):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = json.JSONDecoder().raw_decode(text, opening.start())
                if end - opening.start() > best_length:
                    best, best_length = value, end - opening.start()
    return best


def _has_content(value: object, depth: int = 6) -> bool:
    """Whether there is text, reasoning or a call's arguments in it, under whatever name."""
    if isinstance(value, dict):
        value = [item for name, item in value.items() if name not in _LABELS]
    if isinstance(value, list):
        return depth > 0 and any(_has_content(item, depth - 1) for item in value)
    return isinstance(value, str) and bool(value.strip())


def _lines(body: Iterable[bytes]) -> Iterator[bytes]:
    pending, size = bytearray(), 0
    for block in chain(body, [b"\n"]):
        size += len(block)
        if size > MAX_RESPONSE_BYTES:
            raise ReportedError(f"The response is over {MAX_RESPONSE_BYTES:,} bytes.")
        pending += block
        if b"\n" in block:
            *lines, pending = pending.split(b"\n")
            yield from map(bytes, lines)


def _parse(data: bytes) -> dict[str, Any]:
    try:
        chunk = json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError) as error:
        if data.startswith(b"{"):
            raise ReportedError("It sent broken JSON.") from error
        raise NotAnApiError from error
    if not isinstance(chunk, dict):
        raise NotAnApiError
    if chunk.get("error") or chunk.get("object") == "error":
        raise ReportedError(chunk.get("error") or chunk)
    return chunk


def _joined(block: dict[str, Any], piece: Any) -> dict[str, Any] | None:
    """A block of reasoning with its next piece, if it is one. A signature covers a whole block."""
    kind = _field(piece, "type", str)
    words = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(kind)
    if not words or (kind, piece.get("index")) != (block.get("type"), block.get("index")):
        return None
    said = _field(block, words, str) + _field(piece, words, str)
    return block | {name: value for name, value in piece.items() if value} | {words: said}


def _field(parent: Any, key: str, kind: type) -> Any:
    """A field of a server's JSON, or an empty `kind` if it is absent, null or something else."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
