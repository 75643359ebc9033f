"""Text embeddings from a local model or a service, each computed once and cached on disk."""

import hashlib
import itertools
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from agents.models.base import ContextFullError, ModelError
from agents.models.errors import Endpoint, RefusedError, TransientError
from agents.models.local import weights
from agents.models.local.server import LlamaServer, has_extra
from agents.models.local.weights import reporting
from agents.models.service import Connection
from agents.models.settings import Service
from common.callbacks import Progress, Vectors
from common.database import Database
from common.errors import FrontdeskError, InputError, missing_extra

# MiniLM was trained on texts of this length. Most other encoders take 512.
EMBEDDED_TOKENS = 128
FILE_TOKENS = 512
# A service's limit is in tokens that cannot be counted here, so a refused text is halved.
SHORTEST_CUT = 100
RETRY_SECONDS = (0.5, 1.0)

BATCH = 32
MAX_TEXT_CHARS = 8000
MAX_CACHE_BYTES = 500_000_000
RECENT_QUERIES = 1024
# After a failure, queries in this time fail at once rather than each wait for the network.
PAUSE_SECONDS = 30.0

_MIGRATIONS = [["CREATE TABLE vectors (key BLOB UNIQUE NOT NULL, vector BLOB NOT NULL)"]]


class CachedEncoder:
    """An `Encoder` that asks its source only for texts it has not seen. Threads may share one."""

    def __init__(
        self,
        source: "LocalSource | ServiceSource",
        folder: Path,
        progress: Progress | None,
        keep_queries: bool,
    ) -> None:
        self.identity = source.identity  # changes when the same text would get another vector
        self._source = source
        self._database = Database(folder / f"vectors-{_key(self.identity).hex()}.db", _MIGRATIONS)
        self._progress = progress
        self._failure, self._paused_until = "", 0.0
        self._query = lru_cache(RECENT_QUERIES)(lambda text: self._encode([text], keep_queries))

    def __call__(self, texts: Sequence[str]) -> Vectors:
        return self._query(texts[0]).copy() if len(texts) == 1 else self._encode(texts, keep=True)

    def cached(self, texts: Sequence[str]) -> list[bool]:
        """Which of the texts have their vectors on disk, and so cost no time to encode."""
        keys = [_key(_input_text(text)) for text in texts]
        found = {key for key, _ in self._load(keys)}
        return [key in found for key in keys]

    def check(self) -> str:
        """A line saying that it can be used; raises if it cannot. Downloads nothing."""
        if isinstance(self._source, LocalSource) and (wanted := self._source.to_download()):
            return f"{wanted} will be downloaded on first use"
        return f"{self.identity} gives vectors of {self._ask(['Hello']).size} numbers"

    def close(self) -> None:
        self._source.close()

    def _encode(self, texts: Sequence[str], keep: bool) -> Vectors:
        keys = [_key(_input_text(text)) for text in texts]
        found = dict(self._load(keys))
        missing = list({k: t for k, t in zip(keys, texts, strict=True) if k not in found}.items())
        with reporting("Encoding", self._progress if len(missing) > 4 * BATCH else None) as report:
            for start in range(0, len(missing), BATCH):
                batch = dict(missing[start : start + BATCH])
                vectors = self._ask([_input_text(text) for text in batch.values()])
                fresh = dict(zip(batch, vectors, strict=True))
                found |= fresh
                if keep:
                    self._save(fresh)
                report(start, len(missing))
        if len({len(vector) for vector in found.values()}) > 1:
            self._database.delete()
            raise ModelError(f"The vectors of {self.identity} have changed in size. Try again.")
        return np.stack([found[key] for key in keys]) if keys else np.empty((0, 0), np.float32)

    def _ask(self, texts: list[str]) -> Vectors:
        if time.monotonic() < self._paused_until:
            raise ModelError(self._failure)
        try:
            return self._unit_rows(self._source.embed(texts), len(texts))
        except (ContextFullError, RefusedError):
            raise  # Other texts may still be taken.
        except FrontdeskError as error:
            self._failure, self._paused_until = str(error), time.monotonic() + PAUSE_SECONDS
            raise

    def _load(self, keys: Collection[bytes]) -> Iterator[tuple[bytes, Vectors]]:
        with self._database.as_cache(), self._database.read() as db:
            select = "SELECT key, vector FROM vectors WHERE key = ?"
            for key, data in itertools.chain.from_iterable(db.execute(select, [k]) for k in keys):
                # SQLite does not notice damage inside a value.
                if data[:16] == _key(data[16:]):
                    yield key, np.frombuffer(data, np.float32, offset=16)

    def _save(self, vectors: Mapping[bytes, Vectors]) -> None:
        rows = [(key, _key(v.tobytes()) + v.tobytes()) for key, v in vectors.items()]
        with self._database.as_cache(), self._database.write() as db:
            db.executemany("REPLACE INTO vectors VALUES (?, ?)", rows)
            db.execute(  # The oldest make room.
                "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?",
                [MAX_CACHE_BYTES // len(rows[0][1])],
            )

    def _unit_rows(self, rows: list[list[float]], count: int) -> Vectors:
        with suppress(ValueError, TypeError):
            vectors = np.array(rows, np.float32)
            lengths: Vectors = np.linalg.norm(vectors, axis=1, keepdims=True)
            if lengths.shape == (count, 1) and np.isfinite(lengths).all() and lengths.all():
                return vectors / lengths
        raise ModelError(
            f"{self.identity} did not give one vector for each text. Is it an embedding model?"
        )


class LocalSource:
    """The embedded encoder, or the user's own GGUF file. Fetches and starts on first use."""

    def __init__(self, service: Service | None, progress: Progress | None) -> None:
        self._file = service.file if service else None
        self._tokens = (service.context_tokens or FILE_TOKENS) if service else EMBEDDED_TOKENS
        self.identity = f"{self._file or weights.ENCODER.file}, {self._tokens} tokens"
        self._progress = progress
        self._server: LlamaServer | None = None
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        from httpx2 import HTTPError

        server = self._start()
        try:
            reply = server.ask(
                "v1/embeddings", input=[self._truncate(server, text) for text in texts]
            )
        except HTTPError as error:
            raise ModelError(
                f"The encoder ({self.identity}) stopped, or is not an embedding model. "
                "Check 'meaning' in the settings."
            ) from error
        return [row["embedding"] for row in reply["data"]]

    def to_download(self) -> str:
        """What the first use will fetch, if anything."""
        if self._file or not has_extra() or weights.ENCODER.find():
            return ""
        return f"{weights.ENCODER.name} ({weights.ENCODER.size})"

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.stop()

    def _start(self) -> LlamaServer:
        with self._lock:
            if not self._server:
                if not has_extra():
                    raise missing_extra("The embedded encoder", "local")
                path = self._file or weights.ENCODER.fetch(self._progress)
                self._server = LlamaServer(path, self._tokens, encodes=True)
            return self._server

    def _truncate(self, server: LlamaServer, text: str) -> list[int]:
        """The text's first tokens, and the one that marks its end."""
        found = server.ask("tokenize", content=text, add_special=True, parse_special=False)
        *tokens, end = found["tokens"]
        # With an encoder that pools the last token, llama.cpp needs one token to spare.
        return [*tokens[: min(self._tokens, server.window - 1) - 1], end]


class ServiceSource:
    """Any OpenAI-compatible /embeddings. Connects on first use."""

    def __init__(self, service: Service, name: str) -> None:
        if not service.model:
            raise InputError(f"To use '{name}' for 'meaning', give it the encoder's id as 'model'.")
        host = Endpoint(service.url, name, "", None).host
        self.identity = f"{service.model} at {host} {dict(service.params) or ''}".strip()
        self._service = service
        self._connection = Connection(service)
        self._largest_batch, self._cuts = BATCH, 0

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Halves a refused batch, and then a refused text: each service words its limits anew."""
        try:
            if len(texts) <= self._largest_batch:
                return self._ask_with_retries(texts)
        except (ContextFullError, RefusedError):
            if len(texts) == 1:
                if len(texts[0]) < SHORTEST_CUT:
                    raise
                self._cuts += 1
                return self.embed([texts[0][: len(texts[0]) // 2]])
        cuts, half = self._cuts, len(texts) // 2
        rows = self.embed(texts[:half]) + self.embed(texts[half:])
        if self._cuts == cuts:  # No text was at fault, so their number was.
            self._largest_batch = min(self._largest_batch, len(texts) - 1)
        return rows

    def close(self) -> None:
        self._connection.close()

    def _ask_with_retries(self, texts: Sequence[str]) -> list[list[float]]:
        # The SDK's own retries would also repeat the 500 with which llama.cpp refuses a long text.
        for seconds in RETRY_SECONDS:
            try:
                return self._ask(texts)
            except TransientError as error:
                time.sleep(error.wait or seconds)
        return self._ask(texts)

    def _ask(self, texts: Sequence[str]) -> list[list[float]]:
        service, endpoint = self._service, self._connection.endpoint(self._service.model)
        with endpoint.translating_errors():
            response = self._connection.client().embeddings.with_raw_response.create(
                model=service.model,
                input=list(texts),
                encoding_format="float",
                extra_body=dict(service.params),
            )
        try:
            rows = sorted(response.http_response.json()["data"], key=lambda r: r.get("index") or 0)
            return [row["embedding"] for row in rows]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelError(
                f"{endpoint.host} answered, but not with embeddings. "
                "Check its 'base_url' and 'model'."
            ) from None


def _input_text(text: str) -> str:
    """The text as it is encoded. Services refuse an empty text and lone surrogates."""
    return text[:MAX_TEXT_CHARS].encode(errors="replace").decode().strip() or "."


def _key(content: str | bytes) -> bytes:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.blake2b(data, digest_size=16).digest()
