"""Semantic search: the cosine similarity between a question and each passage."""

import threading
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from common.callbacks import Encoder, Progress, Vectors
from common.errors import FrontdeskError
from tools.knowledge.index import Contents
from tools.knowledge.lexical import Scores

MAX_WAIT_TEXTS = 300  # the most new passages that a search waits to encode
_BATCH = 64


class VectorIndex:
    """Encodes only the passages whose text is new. Between runs, the encoder's cache keeps them."""

    def __init__(self, encoder: Encoder, progress: Progress) -> None:
        self._encoder = encoder
        self._progress = progress
        self._lock = threading.Lock()
        self._contents: Contents | None = None
        self._texts: list[str] = []
        self._vectors: Vectors = np.empty((0, 0), np.float32)

    def search(self, contents: Contents, text: str) -> Scores | None:
        """Each passage's cosine, or None while too many passages are left to encode."""
        if (vectors := self.vectors(contents, finish=False)) is None:
            return None
        (asked,) = self._encoder([text])
        if len(asked) != vectors.shape[1]:
            raise FrontdeskError(
                "The encoder's vectors have changed in size. Delete cache/ in the home folder."
            )
        cosines: Scores = vectors @ asked
        return cosines

    def vectors(self, contents: Contents, *, finish: bool) -> "Vectors | None":
        """A row for each passage. Unless told to `finish`, it starts no long job."""
        with self._lock:
            if self._contents is not contents:
                texts = ["\n".join([*e.headings[-2:], e.text]) for e in contents.excerpts]
                known = dict(zip(self._texts, self._vectors, strict=True))
                new = [text for text in dict.fromkeys(texts) if text not in known]
                unseen = self._unseen(new)
                slow = list(islice(unseen, None if finish else MAX_WAIT_TEXTS))
                if any(unseen):
                    return None
                known |= self._encode(slow)
                if cached := [text for text in new if text not in known]:
                    known.update(zip(cached, self._encoder(cached), strict=True))
                self._vectors = np.array([known[text] for text in texts])
                self._contents, self._texts = contents, texts
            return self._vectors

    def _unseen(self, texts: Sequence[str]) -> Iterator[str]:
        """Those that will take time: they are not in the encoder's cache, if it has one."""
        cached = getattr(self._encoder, "cached", lambda batch: [False] * len(batch))
        for batch in _batches(texts):
            yield from (text for text, seen in zip(batch, cached(batch), strict=True) if not seen)

    def _encode(self, texts: Sequence[str]) -> dict[str, Vectors]:
        found: dict[str, Vectors] = {}
        try:
            for batch in _batches(texts):
                self._progress("Encoding passages", len(found), len(texts))
                found.update(zip(batch, self._encoder(batch), strict=True))
        finally:
            if texts:
                self._progress("Encoding passages", len(texts), len(texts))
        return found


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
