"""The models that Frontdesk can run itself: which suits this machine, and fetching it once."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agents.models.base import ModelError
from common.callbacks import Progress

_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


@dataclass(frozen=True)
class Weights:
    """A model on Hugging Face, and the GGUF file that is downloaded from there or made here."""

    name: str
    repo: str
    file: str
    size: str
    """Of the download."""
    converted: bool = True
    memory: float = 0
    """Bytes that a machine must have for this model to be chosen unasked."""

    def fits(self) -> bool:
        return self.memory <= _memory()

    def find(self) -> Path | None:
        """The file, if it is on this machine. Uses no network."""
        from huggingface_hub import try_to_load_from_cache

        if self.converted:
            return _converted_path(self) if _converted_path(self).is_file() else None
        found = try_to_load_from_cache(self.repo, self.file)
        return Path(found) if isinstance(found, str) else None

    def fetch(self, progress: Progress | None) -> Path:
        from httpx2 import HTTPError

        if found := self.find():
            return found
        # The hub would write its retries and advice over the user's terminal.
        logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
        try:
            return (
                _download_and_convert(self, progress)
                if self.converted
                else _download(self, self.file, progress)
            )
        except (OSError, HTTPError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or "Hugging Face cannot be reached"
            raise ModelError(
                f"{self.name} could not be fetched: {cause}. It needs the network once, and "
                f"space for up to twice its {self.size}."
            ) from error


QWEN = Weights(
    "Qwen2.5-1.5B",
    "Qwen/Qwen2.5-1.5B-Instruct-GGUF",
    "qwen2.5-1.5b-instruct-q4_k_m.gguf",
    "1.1 GB",
    converted=False,
)
SMOL = Weights(
    "SmolLM2-1.7B",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "smollm2-1.7b-instruct-q8_0.gguf",
    "3.4 GB",
    memory=7e9,
)
SMALLEST = Weights(
    "SmolLM2-360M",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "smollm2-360m-instruct-q8_0.gguf",
    "720 MB",
)
CHAT_MODELS = (QWEN, SMOL, SMALLEST)
"""Best first."""

ENCODER = Weights(
    "multilingual-MiniLM",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "paraphrase-multilingual-minilm-l12-v2-q8_0.gguf",
    "470 MB",
)


def candidates() -> list[Weights]:
    """The chat models that suit this machine, best first; just one if it is already here."""
    suitable = [weights for weights in CHAT_MODELS if weights.fits()]
    return [weights for weights in suitable if weights.find()][:1] or suitable


def fetch_first(choices: list[Weights], progress: Progress | None) -> tuple[Weights, Path]:
    for weights in choices[:-1]:
        with suppress(ModelError):
            return weights, weights.fetch(progress)
    try:
        return choices[-1], choices[-1].fetch(progress)
    except ModelError as error:
        raise ModelError(
            f"{error} Or set OPENAI_API_KEY for a hosted model, or use --model FILE.gguf."
        ) from error


def _memory() -> int:
    import psutil

    total = psutil.virtual_memory().total
    cgroup_v1 = _CONTAINER_MEMORY.parent / "memory/memory.limit_in_bytes"
    for limit in _CONTAINER_MEMORY, cgroup_v1:
        with suppress(OSError, ValueError):  # It holds "max" where there is no limit.
            total = min(total, int(limit.read_text()))
    return total


def _converted_path(weights: Weights) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "frontdesk", weights.file)


def _download_and_convert(weights: Weights, progress: Progress | None) -> Path:
    from filelock import FileLock

    from agents.models.local.convert import convert

    names = ("config.json", "tokenizer.json", "model.safetensors")
    files = [_download(weights, name, progress) for name in names]
    target = _converted_path(weights)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    with FileLock(target.with_suffix(".lock")):
        if target.is_file():  # Another process made it while this one waited.
            return target
        try:
            with reporting(f"Converting {weights.name}", progress) as report:
                convert(files[0].parent, partial, report)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    return target


def _download(weights: Weights, file: str, progress: Progress | None) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        """The hub reports progress only to a tqdm bar, so this one counts and draws nothing."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]
            self.update(0)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(int(self.n), int(self.total or 0))

    is_large = not file.endswith(".json")
    label = f"Downloading {weights.name} ({weights.size})"
    with reporting(label, progress if is_large else None) as report:
        return Path(hf_hub_download(weights.repo, file, tqdm_class=Bar))


@contextmanager
def reporting(label: str, progress: Progress | None) -> Iterator[Callable[[int, int], None]]:
    """Pass on progress that only ever rises, and end it once, however the work ends."""
    highest = size = 0
    running = True

    def report(done: int, total: int) -> None:
        nonlocal highest, size
        if progress and running and highest <= done < total:
            highest, size = done, total
            progress(label, done, total)

    try:
        yield report
    finally:
        running = False
        if progress and size:
            progress(label, size, size)
