"""Runs llama.cpp's OpenAI-compatible server in this process, on loopback, behind a random key."""

import atexit
import os
from importlib.util import find_spec
from pathlib import Path

from agents.models.base import ModelError
from common.errors import missing_extra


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
    def __init__(self, path: Path, window: int) -> None:
        import xllamacpp

        check_file(path)
        self.key = os.urandom(24).hex()
        params = xllamacpp.CommonParams()
        params.model.path = str(path)
        params.hostnames = ["127.0.0.1"]
        params.port = 0
        params.api_keys = [self.key]
        params.ui = False
        params.endpoint_slots = False
        params.verbosity = -1
        params.use_jinja = True
        params.warmup = False
        params.n_ctx = window
        # A closed stream is noticed only between batches, so small ones keep Ctrl-C quick.
        params.n_batch = params.n_ubatch = 64
        # Keeps the prompts of several specialists read, in less than the default 8 GB.
        params.cache_ram_mib = 512
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError as error:
            raise ModelError(
                f"Cannot load {path}: it is damaged, too large for the free memory, or not a "
                "model that llama.cpp knows. Delete it and download it again, or use another."
            ) from error
        self.url = f"{self._server.listening_address}/v1"
        atexit.register(self.stop)

    def stop(self) -> None:
        # The bindings stop the server when its last reference goes.
        self._server = None
        atexit.unregister(self.stop)
