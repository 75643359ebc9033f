"""Keeps the passages of a folder in memory and in a disk cache, in step with its files."""

import hashlib
import json
import os
import threading
import time
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from common.callbacks import Progress
from common.database import Database
from common.errors import FrontdeskError
from common.files import stamp as stamp_of
from common.lazy import lazy
from tools.knowledge.folder import code_version, list_documents
from tools.knowledge.lexical import POSTING, Postings, WordIndex, count_questions, count_terms
from tools.knowledge.passages import Passage, passages
from tools.knowledge.readers import read_blocks
from tools.knowledge.taught import questions_in

# Listing many files takes longer than searching them, so a run of searches shares one listing.
MANY_FILES, LISTING_SECONDS = 200, 1.0
SAVE_SECONDS = WAIT_SECONDS = 1.0
_QUESTIONS = ""  # the name under which the taught questions' postings are cached

_MIGRATIONS = [
    [],  # The first format had the three tables that the second drops.
    [
        *(f"DROP TABLE IF EXISTS {table}" for table in ("files", "passages", "stems")),
        "CREATE TABLE documents (file TEXT PRIMARY KEY, data BLOB NOT NULL)",
    ],
]


@dataclass(frozen=True)
class Excerpt:
    """A passage and its origin. `file` is relative to the folder, and `source` is for citing."""

    file: str
    headings: tuple[str, ...]
    source: str
    text: str


@dataclass(frozen=True)
class IndexedFile:
    """One file, as it is cached. `stamp` identifies its version; `problem` is what is unread."""

    stamp: str
    problem: str
    excerpts: list[Excerpt]
    postings: Postings

    def to_bytes(self) -> bytes:
        """Compressed, which also adds a checksum: SQLite does not notice damage inside a value."""
        head = json.dumps([self.stamp, self.problem, list(map(astuple, self.excerpts))])
        return zlib.compress(f"{head}\n".encode() + self.postings.tobytes(), 1)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        head, _, postings = zlib.decompress(data).partition(b"\n")
        stamp, problem, rows = json.loads(head)
        excerpts = [Excerpt(file, tuple(headings), *rest) for file, headings, *rest in rows]
        return cls(stamp, problem, excerpts, np.frombuffer(postings, POSTING))


_NOTHING = IndexedFile("", "", [], np.empty(0, POSTING))


@dataclass(frozen=True, eq=False)
class Contents:
    """The folder at one moment. It never changes, so threads search it without a lock."""

    documents: Mapping[str, IndexedFile]
    questions: Postings

    @lazy
    def excerpts(self) -> list[Excerpt]:
        return [each for document in self.documents.values() for each in document.excerpts]

    @lazy
    def words(self) -> WordIndex:
        parts = [(each.postings, len(each.excerpts)) for each in self.documents.values()]
        texts = [text for e in self.excerpts for text in (e.source, e.text)]
        return WordIndex(parts, self.questions, texts)


class Index:
    """A folder's passages. If the cache cannot be written, `saved` is false and memory is used."""

    def __init__(
        self, folder: Path, cache: Path, progress: Progress, taught: Sequence[Path]
    ) -> None:
        self._folder, self._taught = folder, taught
        name = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:16]
        self._cache = Database(cache / f"knowledge-{name}.sqlite", _MIGRATIONS)
        self._progress = progress
        self._lock = threading.Lock()
        self._contents = Contents({}, _NOTHING.postings)
        self._questions = _NOTHING
        self._stamps: tuple[dict[str, str], list[str]] | None = None
        self._skipped: list[str] = []
        self._next_listing = 0.0
        self.saved = True

    def refresh(self, *, now: bool = False) -> tuple[Contents, list[str]]:
        """Read what has changed. Returns the contents, and why any file was skipped."""
        # While another thread reads a long file, a search makes do with what was read before.
        if not self._lock.acquire(timeout=-1 if now or self._stamps is None else WAIT_SECONDS):
            return self._contents, self._skipped
        try:
            if now or time.monotonic() >= self._next_listing:
                listed, skipped = list_documents(self._folder)
                stamps = {file: f"{code_version()} {stamp}" for file, stamp in listed.items()}
                if (both := (stamps, list(map(stamp_of, self._taught)))) != self._stamps:
                    documents = self._documents(stamps)
                    self._questions = self._index_questions(documents, both[1])
                    self._contents = Contents(documents, self._questions.postings)
                    self._stamps = both
                read = [*self._contents.documents.values(), self._questions]
                problems = [each.problem for each in read if each.problem]
                self._skipped = sorted([*skipped, *problems])
                if len(stamps) > MANY_FILES:
                    self._next_listing = time.monotonic() + LISTING_SECONDS
            return self._contents, self._skipped
        finally:
            self._lock.release()

    def _documents(self, stamps: Mapping[str, str]) -> dict[str, IndexedFile]:
        """Each file from memory, or else from the cache, or else read anew."""
        self._delete_all_but({*stamps, _QUESTIONS})
        found = {f: d for f, d in self._contents.documents.items() if d.stamp == stamps.get(f)}
        cached = self._load(stamps.keys() - found.keys())
        found |= {f: d for f, d in cached.items() if d.stamp == stamps[f]}
        if changed := {file: stamps[file] for file in sorted(stamps.keys() - found.keys())}:
            found |= self._read(changed)
        return dict(sorted(found.items()))

    def _index_questions(self, files: Mapping[str, IndexedFile], taught: list[str]) -> IndexedFile:
        """The postings of the taught questions, from the cache unless any file has changed."""
        if not any(taught):
            return _NOTHING
        stamps = json.dumps([taught, {name: file.stamp for name, file in files.items()}])
        stamp = hashlib.sha256(stamps.encode()).hexdigest()
        found = self._load([_QUESTIONS]).get(_QUESTIONS, _NOTHING)
        if found.stamp != stamp:
            texts = [each.text for file in files.values() for each in file.excerpts]
            try:
                postings = count_questions(questions_in(self._taught, texts))
            except FrontdeskError as error:
                return replace(_NOTHING, problem=_printable(str(error)))
            self._save({_QUESTIONS: (found := IndexedFile(stamp, "", [], postings))})
        return found

    def _read(self, stamps: Mapping[str, str]) -> dict[str, IndexedFile]:
        """The files, read and saved as it goes, so that neither Ctrl-C nor a crash loses work."""
        found, unsaved = {}, {}
        next_save = time.monotonic() + SAVE_SECONDS
        try:
            for done, (file, stamp) in enumerate(stamps.items()):
                self._progress("Reading documents", done, len(stamps))
                found[file] = unsaved[file] = read_document(self._folder, file, stamp)
                if time.monotonic() >= next_save:
                    self._save(unsaved)
                    unsaved, next_save = {}, time.monotonic() + SAVE_SECONDS
        finally:
            self.saved = self._save(unsaved)
            self._progress("Reading documents", len(stamps), len(stamps))
        return found

    def _load(self, files: Collection[str]) -> dict[str, IndexedFile]:
        """Those that are cached, or none if one is damaged: the whole cache is then rebuilt."""
        with self._cache.as_cache(zlib.error, TypeError), self._cache.read() as db:
            select = "SELECT data FROM documents WHERE file = ?"
            return {f: IndexedFile.from_bytes(d) for f in files for (d,) in db.execute(select, [f])}
        return {}

    def _save(self, documents: Mapping[str, IndexedFile]) -> bool:
        """Whether they could be saved."""
        rows = [(file, document.to_bytes()) for file, document in documents.items()]
        with self._cache.as_cache():
            with self._cache.write() as db:
                db.executemany("REPLACE INTO documents VALUES (?, ?)", rows)
            return True
        return False

    def _delete_all_but(self, files: Collection[str]) -> None:
        """A deleted document's text must not live on in the cache."""
        with self._cache.as_cache():
            with self._cache.read() as db:
                stored = db.execute("SELECT file FROM documents").fetchall()
            if gone := [[file] for (file,) in stored if file not in files]:
                with self._cache.write() as db:
                    db.executemany("DELETE FROM documents WHERE file = ?", gone)


def read_document(folder: Path, file: str, stamp: str) -> IndexedFile:
    found: list[Passage] = []
    problems: list[str] = []
    try:
        found = list(passages(read_blocks(folder / file, problems.append)))
    except FrontdeskError as error:
        problems.append(str(error))
    problem = _printable(" ".join(problems))
    name = file.rpartition(".")[0]
    postings = count_terms(((name, *passage.headings), passage.text) for passage in found)
    return IndexedFile(stamp, problem, [_excerpt(file, passage) for passage in found], postings)


def _excerpt(file: str, passage: Passage) -> Excerpt:
    source = f"{file} > {passage.place}" if passage.place else file
    # A page number does not tell the reader what the passage is about, so its heading goes in.
    title = passage.headings[-1:] if passage.where else ()
    text = "\n".join([*title, passage.text])
    return Excerpt(file, passage.headings, _printable(source), _printable(text))


def _printable(text: str) -> str:
    """A PDF's fonts can yield lone surrogates, which cannot be encoded."""
    return text.encode(errors="replace").decode()
