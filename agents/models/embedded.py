"""A model that Frontdesk serves itself: the small default one, or the user's own GGUF file."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from agents.models import weights
from agents.models.base import Message
from agents.models.llama import LlamaServer, check_file, require_extra
from agents.models.service import Events, ServiceModel, connect
from agents.models.settings import Service
from tools import Tool

WINDOW_TOKENS = 8192
REPLY_TOKENS = 1024
# Requests queue for the one server, and a processor reads a long prompt slowly.
TIMEOUT_SECONDS = 900.0


class EmbeddedModel:
    """Fetches and starts on first use. Threads may share one; their requests take turns."""

    def __init__(
        self,
        service: Service | None = None,
        name: str = "embedded",
        progress: weights.Progress | None = None,
    ) -> None:
        self.name = name
        self._file = service.file if service else None
        self._window = (service and service.context_tokens) or WINDOW_TOKENS
        self._reply = (service and service.max_tokens) or REPLY_TOKENS
        self.context_tokens = self._window - min(self._reply, self._window // 4)
        self._progress = progress
        self._server: LlamaServer | None = None
        self._connection: ServiceModel | None = None
        self._introduced = False
        self._lock = threading.Lock()

    def stream(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        temperature: float | None = None,
        schema: Mapping[str, Any] | None = None,
    ) -> Events:
        with self._lock:
            model = self._connection or self._start()
        return (
            yield from model.stream(messages, tools=tools, temperature=temperature, schema=schema)
        )

    def check(self) -> str:
        require_extra()
        found = weights.Weights(self.name, self._file) if self._file else weights.cached()
        if not found:
            return f"{weights.PREFERRED} (1.1 GB) will be downloaded on first use"
        check_file(found.path)
        return f"{found.name} is at {found.path}"

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        if self._server:
            self._server.stop()
        self._connection = self._server = None

    def _start(self) -> ServiceModel:
        require_extra()
        found = (
            weights.Weights(self.name, self._file) if self._file else weights.fetch(self._progress)
        )
        self._server = LlamaServer(found.path, self._window)
        service = Service(
            found.name,
            self._server.url,
            max_tokens=self._reply,
            timeout=TIMEOUT_SECONDS,
            input_price=0,
            output_price=0,
        )
        self._connection = ServiceModel(service, client=connect(service, self._server.key))
        return self._connection
