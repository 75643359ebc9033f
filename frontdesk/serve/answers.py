"""A turn in OpenAI's shapes: one completion, or a stream of chunks."""

import asyncio
import json
import re
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from typing import Any

from agents.citations import without_citations
from agents.events import Done, Routed, ToolStarted
from agents.models.base import Notice, Text
from agents.prompts import not_from_documents
from agents.turns import Turn
from frontdesk.serve.errors import HttpError
from frontdesk.serve.turns import RunningTurn
from tools.knowledge import Citation

SILENT_SECONDS = 15.0  # a proxy gives up on a stream that says nothing for long

_SOURCES = re.compile(r"\nSources:(\r?\n- (\[\d+\] )?(`[^`\n]*`|\[`[^`\n]*`\]\(<[^<>\n]*>\)))+")


def sources(citations: Sequence[Citation]) -> str:
    """Citations as text, for clients that ignore extra fields. Markdown leaves code alone."""
    lines = dict.fromkeys(map(_source_line, citations))
    return "\n\nSources:" + "".join(lines) if lines else ""


def _source_line(citation: Citation) -> str:
    name = "`" + " ".join(citation.source.replace("`", "'").split()) + "`"
    number = f"[{citation.number}] " if citation.number else ""
    return f"\n- {number}[{name}](<{citation.url}>)" if citation.url else f"\n- {number}{name}"


def without_sources(reply: str) -> str:
    """An earlier reply as its specialist's history has it. A model would imitate the list."""
    answer, heading, rest = reply.rstrip().rpartition("\nSources:")
    if answer and _SOURCES.fullmatch(heading + rest):
        return without_citations(
            answer.rstrip(), [*map(int, re.findall(r"\n- \[(\d{1,3})\]", rest))]
        )
    return reply.removesuffix(f"\n\n{not_from_documents(reply[-20:])}")


async def completion(running: RunningTurn, model: str) -> dict[str, Any]:
    while not isinstance(event := await running.next(), Done):
        pass
    turn = event.turn
    message = {"role": "assistant", "content": turn.answer + sources(turn.citations)}
    choice = {"index": 0, "message": message, "finish_reason": _finish_reason(turn)}
    return {**_head("chat.completion", model), "choices": [choice], **_summary(turn)}


async def chunks(running: RunningTurn, model: str, usage_chunk: bool) -> AsyncIterator[str]:
    """Server-sent events. A failure before the first is raised, so that it can have a status."""
    head = _head("chat.completion.chunk", model)
    opening = {"role": "assistant"}

    def chunk(delta: dict[str, str], finish_reason: str | None = None) -> dict[str, Any]:
        return {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    try:
        async for piece in _pieces(running):
            if isinstance(piece, str):
                yield _event(chunk({**opening, "content": piece}))
                opening = {}
            elif usage_chunk:
                yield _event(chunk({}, _finish_reason(piece)))
                yield _event({**head, "choices": [], **_summary(piece)})
            else:
                yield _event({**chunk({}, _finish_reason(piece)), **_summary(piece)})
    except HttpError as error:
        if opening:
            raise
        yield _event(error.body())
    else:
        yield "data: [DONE]\n\n"


async def _pieces(running: RunningTurn) -> AsyncIterator[str | Turn]:
    """The answer's text as it comes, with an empty piece for each silence, and then the turn."""
    gap, spoken = "", False
    while True:
        try:
            async with asyncio.timeout(SILENT_SECONDS):
                event = await running.next()
        except TimeoutError:
            yield ""
            continue
        match event:
            case Text(text):
                yield gap + text
                gap, spoken = "", True
            case Routed() | ToolStarted() | Notice() if spoken:
                gap = "\n\n"
            case Done(turn):
                yield sources(turn.citations)
                yield turn
                return


def _head(kind: str, model: str) -> dict[str, Any]:
    name = f"chatcmpl-{secrets.token_hex(12)}"
    return {"id": name, "object": kind, "created": int(time.time()), "model": model}


def _finish_reason(turn: Turn) -> str:
    return "length" if any(part.answer.cut for part in turn.parts) else "stop"


def _summary(turn: Turn) -> dict[str, Any]:
    asked, answered = turn.usage.input_tokens, turn.usage.output_tokens
    usage = {"prompt_tokens": asked, "completion_tokens": answered}
    about = {key: turn.to_dict()[key] for key in ("specialists", "citations")}
    about |= {"unanswered": True} if turn.unanswered else {}
    return {
        "usage": {**usage, "total_tokens": asked + answered},
        "frontdesk": {**about, "rules": [part.step.rule for part in turn.parts]},
    }


def _event(data: dict[str, Any]) -> str:
    return f"data: {json.dumps(data)}\n\n"
