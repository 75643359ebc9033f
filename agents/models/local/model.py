"""A model that Frontdesk serves itself: the small default one, or the user's own GGUF file."""

import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agents.models.base import Events, Limited, Message, ModelError, Reply, StandingNotice, Text
from agents.models.local import weights
from agents.models.local.server import LlamaServer, check_file, require_extra
from agents.models.local.tool_shim import stream_with_tool_shim
from agents.models.request import ChatRequest, asking_for_json
from agents.models.service import ServiceModel, connect, request_tokens
from agents.models.settings import KEY_VARIABLE, MODEL_VARIABLE, Service
from common.callbacks import Progress

WINDOW_TOKENS = 8192
REPLY_TOKENS = 1024
# Requests queue for the one server, and a processor reads a long prompt slowly.
TIMEOUT_SECONDS = 900.0
# An answer counts as looping once a run of this many characters has occurred three times.
LOOP_CHARS = 100


@dataclass(frozen=True)
class _Running:
    server: LlamaServer
    model: ServiceModel
    knows_tools: bool
    introduction: StandingNotice | None


class EmbeddedModel:
    """Fetches and starts on first use. Threads may share one; their requests take turns."""

    is_embedded = True

    def __init__(
        self,
        service: Service | None = None,
        name: str = "embedded",
        progress: Progress | None = None,
        chosen: weights.Weights | None = None,
    ) -> None:
        self.name = name
        self.identity = str(service.file) if service and service.file else name
        self._file = service.file if service else None
        self._chosen = chosen
        self._window = (service and service.context_tokens) or WINDOW_TOKENS
        self._reply = (service and service.max_tokens) or REPLY_TOKENS
        self._params = service.params if service else {}
        self.context_tokens = request_tokens(self._window, self._reply)
        self._progress = progress
        self._running: _Running | None = None
        self._lock = threading.Lock()

    def stream(self, messages: Sequence[Message], **options: Any) -> Events:
        request = ChatRequest(messages, **options)
        if any(isinstance(message.get("content"), list) for message in messages):
            raise ModelError("The embedded model cannot see images.")
        with self._lock:
            if not self._running:
                require_extra()
                if self._file:
                    self._running = self._start(self.name, self._file, None)
                else:
                    found, path = weights.fetch_first(self._choices(), self._progress)
                    self._running = self._start(found.name, path, _introduction(found))
            running = self._running
        if running.introduction:
            yield running.introduction

        model, temperature = Limited(running.model, request.max_tokens), request.temperature
        if (schema := request.schema) is not None:
            # llama.cpp holds the model to a schema, but does not show it the schema.
            asked = asking_for_json(messages, schema)
            return (yield from model.stream(asked, temperature=temperature, schema=schema))
        query = next((m["content"] for m in reversed(messages) if m["role"] == "user"), "")
        tools = [tool for tool in request.tools if tool.suits(str(query))]
        if running.knows_tools:
            stream = model.stream(messages, tools=tools, temperature=temperature)
        else:
            stream = stream_with_tool_shim(model, messages, tools, temperature)
        return (yield from until_it_loops(stream))

    @property
    def is_fetched(self) -> bool:
        return bool(self._file or self._choices()[0].find())

    def check(self) -> str:
        require_extra()
        choices = self._choices()
        name, path = (self.name, self._file) if self._file else (choices[0].name, choices[0].find())
        if not path:
            offers = ", or else ".join(f"{each.name} ({each.size})" for each in choices)
            return f"On first use, this will be downloaded: {offers}"
        check_file(path)
        return f"{name} is at {path}"

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            running.server.stop()

    def _choices(self) -> list[weights.Weights]:
        return [self._chosen] if self._chosen else weights.candidates()

    def _start(self, name: str, path: Path, introduction: StandingNotice | None) -> _Running:
        server = LlamaServer(path, self._window)
        service = Service(
            name,
            server.url,
            max_tokens=self._reply,
            timeout=TIMEOUT_SECONDS,
            input_price=0,
            output_price=0,
            params=self._params,
        )
        model = ServiceModel(service, client=connect(service, server.key, server.http))
        return _Running(server, model, server.knows_tools(), introduction)


def until_it_loops(stream: Events) -> Events:
    """Pass a reply on, and stop it if it starts to repeat itself, as small models do."""
    text = ""
    with closing(stream):
        while text.count(text[-LOOP_CHARS:]) < 3:
            try:
                event = next(stream)
            except StopIteration as finished:
                reply: Reply = finished.value
                return reply
            yield event
            if isinstance(event, Text):
                text += event.text
    return Reply({"role": "assistant", "content": text}, cut="the model began to repeat itself")


def _introduction(found: weights.Weights) -> StandingNotice:
    chinese = "" if found is weights.QWEN else " Its Chinese is poor."
    larger = weights.SMOL if found is weights.SMALLEST and weights.SMOL.fits() else None
    option = f"{larger.name} (a download of {larger.size})" if larger else "FILE.gguf"
    return StandingNotice(
        f"{found.name} is a small model that runs on this machine, and it makes mistakes.{chinese} "
        f"For a better one, set {KEY_VARIABLE} and {MODEL_VARIABLE}, or use --model {option}."
    )
