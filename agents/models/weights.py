"""Finds the embedded model's weights in Hugging Face's cache, fetching them the first time."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agents.models.base import ModelError

Progress = Callable[[str, int, int], None]

PREFERRED = "Qwen2.5-1.5B"
FALLBACK = "SmolLM2-360M"

_PREFERRED_REPO = "Qwen/Qwen2.5-1.5B-Instruct-GGUF"
_PREFERRED_FILE = "qwen2.5-1.5b-instruct-q4_k_m.gguf"
_FALLBACK_REPO = "HuggingFaceTB/SmolLM2-360M-Instruct"
_FALLBACK_FILE = "smollm2-360m-instruct-q8_0.gguf"


@dataclass(frozen=True)
class Weights:
    name: str
    path: Path


def cached() -> Weights | None:
    """The best weights already on this machine. Uses no network."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(_PREFERRED_REPO, _PREFERRED_FILE)
    if isinstance(found, str):
        return Weights(PREFERRED, Path(found))
    return Weights(FALLBACK, _converted()) if _converted().is_file() else None


def fetch(progress: Progress | None) -> Weights:
    """The preferred weights or, where they cannot be had, the fallback."""
    from httpx2 import HTTPError

    if found := cached():
        return found
    # The hub would write its retries and advice over the user's terminal.
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    with suppress(OSError, HTTPError, RuntimeError):
        path = _download(_PREFERRED_REPO, _PREFERRED_FILE, PREFERRED, progress)
        return Weights(PREFERRED, path)
    try:
        return Weights(FALLBACK, _build_fallback(progress))
    except (OSError, HTTPError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "Hugging Face cannot be reached"
        raise ModelError(
            f"The embedded model could not be fetched: {cause}. It needs the network once, and "
            "1.2 GB of space. Or set OPENAI_API_KEY for a hosted model, or use --model FILE.gguf."
        ) from error


def _converted() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "frontdesk", _FALLBACK_FILE)


def _build_fallback(progress: Progress | None) -> Path:
    from filelock import FileLock

    from agents.models.convert import convert

    names = ("config.json", "tokenizer.json", "model.safetensors")
    files = [_download(_FALLBACK_REPO, name, FALLBACK, progress) for name in names]
    target = _converted()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_suffix(".partial")
    with FileLock(target.with_suffix(".lock")):
        if target.is_file():  # Another process made it while this one waited.
            return target
        try:
            with _reporting(f"Converting {FALLBACK}", progress) as report:
                convert(files[0].parent, draft, report)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    return target


def _download(repo: str, file: str, name: str, progress: Progress | None) -> Path:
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
    with _reporting(f"Downloading {name}", progress if is_large else None) as report:
        return Path(hf_hub_download(repo, file, tqdm_class=Bar))


@contextmanager
def _reporting(label: str, progress: Progress | None) -> Iterator[Callable[[int, int], None]]:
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
