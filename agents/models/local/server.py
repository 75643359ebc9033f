"""Runs llama.cpp's OpenAI-compatible server in this process, on loopback, behind a random key."""

import os
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.models.base import ModelError
from common.errors import missing_extra

if TYPE_CHECKING:
    import httpx2


def has_extra() -> bool:
    return all(map(find_spec, ("xllamacpp", "huggingface_hub", "gguf", "psutil")))


def require_extra() -> None:
    if not has_extra():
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

    def __init__(self, path: Path, window: int, *, encodes: bool = False) -> None:
        import httpx2

        from agents.models.cancel import ClosingTransport

        check_file(path)
        self.key = os.urandom(24).hex()
        transport = ClosingTransport()
        self.http = httpx2.Client(transport=transport, trust_env=False)
        # The bindings have no stop method: a server stops when its last reference goes.
        self._held: list[Any] = []
        self.stop = weakref.finalize(self, _stop, transport, self._held)
        # Stopping a server before it takes requests hangs for ever. Ctrl-C cannot reach another
        # thread, so the start always gets that far.
        with ThreadPoolExecutor(1) as starter:
            starter.submit(self._start, path, window, encodes).result()
        self.url = f"{self._address}/v1"

    def knows_tools(self) -> bool:
        """Whether the model's chat template shows it tools. Many drop them without a word."""
        return bool(self.ask("props")["chat_template_caps"]["supports_tools"])

    def ask(self, endpoint: str, **body: Any) -> Any:
        response = self.http.request(
            "POST" if body else "GET",
            f"{self._address}/{endpoint}",
            json=body or None,
            headers={"Authorization": f"Bearer {self.key}"},
            timeout=None,
        )
        return response.raise_for_status().json()

    def _start(self, path: Path, window: int, encodes: bool) -> None:
        import joblib
        import psutil

        xllamacpp = _bindings()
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
        # llama.cpp counts the host's cores, whatever a container or `taskset` allows.
        if (allowed := joblib.cpu_count()) < (psutil.cpu_count(logical=False) or allowed + 1):
            params.cpuparams.n_threads = params.cpuparams_batch.n_threads = allowed
        if encodes:
            params.embedding = True
            params.n_batch = params.n_ubatch = window
            # Texts that share a pass round each other's numbers differently, so each goes alone.
            params.n_parallel = 1
            params.cache_ram_mib = 0
        else:
            # A closed stream is noticed only between batches, so small ones keep Ctrl-C quick.
            params.n_batch = params.n_ubatch = 64
            # Room to remember several specialists' prompts. The default is 8 GB.
            params.cache_ram_mib = 512
        try:
            self._held.append(xllamacpp.Server(params))
        except RuntimeError as error:
            raise ModelError(
                f"Cannot load {path}: it is damaged, too large for the free memory, or not a "
                "model that llama.cpp knows. Delete it and download it again, or use another."
            ) from error
        self._address = self._held[0].listening_address
        # Answered only once the server takes requests. The model may allow less than was asked.
        self.window: int = self.ask("slots")[0]["n_ctx"]


def _needs_missing_avx2() -> bool:
    """Whether llama.cpp was built for AVX2, as its x86 wheels are, and this processor lacks it."""
    import numpy as np

    missing = np.show_config("dicts").get("SIMD Extensions", {}).get("not found", ())
    if {"AVX2", "X86_V3"}.isdisjoint(missing):
        return False
    # Asked in another process, since the question alone can crash it.
    script = "import sys, xllamacpp; sys.exit('AVX2 = 1' in xllamacpp.get_system_info())"
    return subprocess.run([sys.executable, "-Pc", script], capture_output=True).returncode != 0


def _bindings() -> Any:
    # Threads that spin while they wait make answers several times slower on a busy machine.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    try:
        import xllamacpp
    except ImportError as error:
        raise ModelError(
            f"Cannot load llama.cpp: {error}. Install that library (on Debian, libgomp.so.1 is in "
            "libgomp1), or set OPENAI_API_KEY for a hosted model."
        ) from error
    if _needs_missing_avx2():
        raise ModelError(
            "This processor has no AVX2, which the ready-made llama.cpp needs. Build xllamacpp "
            "from its source, or set OPENAI_API_KEY for a hosted model."
        )
    return xllamacpp


def _stop(transport: "httpx2.BaseTransport", held: list[Any]) -> None:
    # The connections end first, or the server would wait for them for ever.
    transport.close()
    held.clear()
