"""Runs llama.cpp's OpenAI-compatible server in this process, on loopback, behind a random key."""

import os
import socket
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.models.base import ModelError
from common.errors import missing_extra

if TYPE_CHECKING:
    import httpx2


def require_extra() -> None:
    if not all(map(find_spec, ("xllamacpp", "huggingface_hub", "gguf"))):
        raise ModelError(
            f"{missing_extra('The embedded model', 'local')}\n"
            "A hosted model needs no extra: set OPENAI_API_KEY, or OPENAI_BASE_URL and "
            "FRONTDESK_MODEL."
        )


def check_file(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if magic != b"GGUF":
        raise ModelError(f"{path} is not a GGUF model. Download the .gguf file itself again.")


class LlamaServer:
    """Serves a GGUF file until `stop` is called or the program ends. Reach it through `http`."""

    def __init__(self, path: Path, window: int) -> None:
        import httpx2

        check_file(path)
        self.key = os.urandom(24).hex()
        self._parts = parts = _Parts()
        self.http = httpx2.Client(trust_env=False, event_hooks={"request": [parts.watch]})
        self.stop = weakref.finalize(self, parts.stop, self.http)
        # Stopping a server before it takes requests hangs for ever. Ctrl-C cannot reach another
        # thread, so the start always gets that far.
        with ThreadPoolExecutor(1) as starter:
            starter.submit(self._start, path, window).result()

    @property
    def url(self) -> str:
        return f"{self._address}/v1"

    def knows_tools(self) -> bool:
        """Whether the model's chat template shows it tools. Many drop them without a word."""
        return bool(self._get("props")["chat_template_caps"]["supports_tools"])

    def _start(self, path: Path, window: int) -> None:
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(path)
        params.hostnames = ["127.0.0.1"]
        params.port = 0
        params.api_keys = [self.key]
        params.ui = False
        params.verbosity = -1
        params.use_jinja = True
        params.warmup = False
        params.n_ctx = window
        # A closed stream is noticed only between batches, so small ones keep Ctrl-C quick.
        params.n_batch = params.n_ubatch = 64
        # Room to remember several specialists' prompts. The default is 8 GB.
        params.cache_ram_mib = 512
        try:
            self._parts.server = xllamacpp.Server(params)
        except RuntimeError as error:
            raise ModelError(
                f"Cannot load {path}: it is damaged, too large for the free memory, or not a "
                "model that llama.cpp knows. Delete it and download it again, or use another."
            ) from error
        self._address = self._parts.server.listening_address
        self._get("slots")  # Answered only once the server takes requests.

    def _get(self, endpoint: str) -> Any:
        headers = {"Authorization": f"Bearer {self.key}"}
        return self.http.get(f"{self._address}/{endpoint}", headers=headers, timeout=None).json()


class _Parts:
    """The server and the connections to it, which must end first or it waits for them for ever."""

    def __init__(self) -> None:
        self.server: Any = None
        self._sockets: list[socket.socket] = []
        self._lock = threading.Lock()

    def watch(self, request: "httpx2.Request") -> None:
        request.extensions["trace"] = self._note

    def stop(self, http: "httpx2.Client") -> None:
        # Closing alone does not end a connection that another thread is reading from.
        with self._lock:
            for connection in self._sockets:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            http.close()
        self.server = None  # The bindings stop a server when its last reference goes.

    def _note(self, event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            with self._lock:
                self._sockets = [old for old in self._sockets if old.fileno() != -1]
                self._sockets.append(details["return_value"].get_extra_info("socket"))
