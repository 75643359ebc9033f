"""A turn in OpenAI's shapes: one completion, or a stream of chunks."""

import asyncio
import json
import re
import secrets
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Any

from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from agents.citations import without_citations
from agents.events import Done, Routed, ToolStarted
from agents.models.base import Notice, Text
from agents.prompts import not_from_documents
from agents.turns import Query, Turn
from frontdesk.chat import AsyncEvents
from frontdesk.serve.commands import code
from frontdesk.serve.errors import HttpError
from frontdesk.serve.stop import Cutter
from tools.knowledge import Citation

ID_PREFIX = "chatcmpl-"
SILENT_SECONDS = 15.0  # a proxy gives up on a stream that says nothing for long

_STREAM_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-cache"),
    (b"x-accel-buffering", b"no"),
]
_SOURCES = re.compile(r"\nSources:(\r?\n- (\[\d+\] )?(`[^`\n]*`|\[`[^`\n]*`\]\(<[^<>\n]*>\)))+")


def sources(citations: Sequence[Citation]) -> str:
    """Citations as text, for clients that ignore extra fields. Markdown leaves code alone."""
    lines = dict.fromkeys(map(_source_line, citations))
    return "\n\nSources:" + "".join(lines) if lines else ""


def _source_line(citation: Citation) -> str:
    name = code(citation.source)
    number = f"[{citation.number}] " if citation.number else ""
    return f"\n- {number}[{name}](<{citation.url}>)" if citation.url else f"\n- {number}{name}"


def without_sources(reply: str) -> str:
    """An earlier reply without the sources or remark that we added, which a model would imitate."""
    answer, heading, rest = reply.rstrip().rpartition("\nSources:")
    if answer and _SOURCES.fullmatch(heading + rest):
        numbers = re.findall(r"\n- \[(\d{1,3})\]", rest)
        return without_citations(answer.rstrip(), [*map(int, numbers)])
    return reply.removesuffix(f"\n\n{not_from_documents(reply[-20:])}")


class Completion:
    """Sends one answer to a client, whole or as it is written. Set `turn` to what was answered."""

    def __init__(self, model: str, stops: Sequence[str], stream: bool, usage_chunk: bool) -> None:
        self.turn_id = secrets.token_hex(12)
        self.turn = Turn(Query(""), ())
        self._head = {"id": ID_PREFIX + self.turn_id, "created": int(time.time()), "model": model}
        self._cutter, self._stream, self._usage_chunk = Cutter(stops), stream, usage_chunk
        self._begun = False

    @property
    def text(self) -> str:
        return self._cutter.passed

    @asynccontextmanager
    async def sending(self, scope: Scope, receive: Receive, send: Send) -> AsyncIterator[None]:
        """Ends the response on exit. A failure becomes a status, or an event once text has gone."""
        self._send = send
        keep_open = asyncio.create_task(self._keep_open())
        try:
            yield
        except HttpError as error:
            if not self._begun:
                raise
            scope["state"]["status"], last = error.status, [_event(error.body())]
        else:
            last = await self._last_events() if self._stream else []
        finally:
            keep_open.cancel()
        if self._stream:
            await send({"type": "http.response.body", "body": b"".join(last)})
            return
        message = {"role": "assistant", "content": self.text}
        choice = {"index": 0, "message": message, "finish_reason": self._finish_reason()}
        body = {**self._head, "object": "chat.completion", "choices": [choice], **self._summary()}
        await JSONResponse(body)(scope, receive, send)

    async def write(self, text: str, *, last: bool = False) -> None:
        if (safe := self._cutter.feed(text, last=last)) and self._stream:
            await self._send_text(safe)

    async def relay(self, events: AsyncEvents, warn: Callable[[str], None]) -> None:
        """Write a turn's answer, and then its sources."""
        gap, spoken = "", False
        async with aclosing(events):
            async for event in events:
                if isinstance(event, Notice):
                    warn(event.text)
                match event:
                    case Text(text) if self._stream:
                        await self.write(gap + text)
                        gap, spoken = "", True
                    case Routed() | ToolStarted() | Notice() if spoken:
                        gap = "\n\n"
                    case Done(turn):
                        self.turn = turn
        unsent = "" if self._stream else self.turn.answer
        await self.write(unsent + sources(self.turn.citations), last=True)

    async def _keep_open(self) -> None:
        while self._stream:
            await asyncio.sleep(SILENT_SECONDS)
            await self._send_text("")

    async def _send_text(self, text: str) -> None:
        """The status waits for the first chunk, because a 200 cannot be taken back."""
        delta = {"content": text}
        if not self._begun:
            self._begun, delta = True, {"role": "assistant", **delta}
            start = {"type": "http.response.start", "status": 200, "headers": _STREAM_HEADERS}
            await self._send(start)
        body = _event(self._chunk(delta))
        await self._send({"type": "http.response.body", "body": body, "more_body": True})

    async def _last_events(self) -> list[bytes]:
        if not self._begun:
            await self._send_text("")
        end = self._chunk({}, self._finish_reason())
        chunks = [end, {**end, "choices": []}] if self._usage_chunk else [end]
        chunks[-1] |= self._summary()
        return [*map(_event, chunks), b"data: [DONE]\n\n"]

    def _chunk(self, delta: dict[str, str], finish_reason: str | None = None) -> dict[str, Any]:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return {**self._head, "object": "chat.completion.chunk", "choices": [choice]}

    def _finish_reason(self) -> str:
        cut = any(part.answer.cut for part in self.turn.parts)
        return "length" if cut and not self._cutter.stopped else "stop"

    def _summary(self) -> dict[str, Any]:
        asked, answered = self.turn.usage.input_tokens, self.turn.usage.output_tokens
        usage = {"prompt_tokens": asked, "completion_tokens": answered}
        steps = [part.step for part in self.turn.parts if part.step.specialist]
        about = {
            "specialists": [step.specialist for step in steps],
            "rules": [step.rule for step in steps],
            "citations": [citation.to_dict() for citation in self.turn.citations],
            **({"unanswered": True} if self.turn.unanswered else {}),
        }
        return {"usage": {**usage, "total_tokens": asked + answered}, "frontdesk": about}


def _event(data: dict[str, Any]) -> bytes:
    return f"data: {json.dumps(data)}\n\n".encode()
