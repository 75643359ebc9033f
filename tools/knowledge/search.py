"""One search: retrievers score every passage, and the best are kept if they are relevant."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from common.callbacks import Encoder, Progress
from common.errors import FrontdeskError, InputError

if TYPE_CHECKING:
    from tools.knowledge.index import Contents, Excerpt
    from tools.knowledge.lexical import Scores, WordScores
    from tools.knowledge.ranking import Hit

MAX_TOP_K = 1000
MAX_QUERY_CHARS = 2000
RANKED = 20


@dataclass(frozen=True)
class Citation:
    """`source` is the file, then its heading or page: `leave.md > Sick leave`."""

    source: str
    text: str
    number: int = 0  # by which the answer cites it, if it does
    url: str = ""

    @property
    def label(self) -> str:
        return f"[{self.number}] {self.source}" if self.number else self.source

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value or key == "text"}


@dataclass(frozen=True)
class Found:
    """Best first. `context` is for a model to read.

    `skipped` names the files and parts that were not read. `notices` is what else to know.
    `ranked` has the best passages, relevant or not, each with its score divided by the folder's
    threshold of relevance, which makes different folders comparable.
    """

    context: str = ""
    citations: tuple[Citation, ...] = ()
    sources: tuple[str, ...] = ()
    trace: Mapping[str, Any] = field(default_factory=dict)
    skipped: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    ranked: "tuple[tuple[float, Excerpt], ...]" = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.skipped, *self.notices)

    def to_dict(self) -> dict[str, Any]:
        return {
            "context": self.context,
            "citations": [citation.to_dict() for citation in self.citations],
            "sources": list(self.sources),
            "trace": dict(self.trace),
            "skipped": list(self.skipped),
            "notices": list(self.notices),
        }


class Knowledge:
    """The documents in `folder`, indexed in `cache`. Threads and processes may share both.

    With an `encoder`, passages are found by their meaning as well as their words. They are also
    found by the words of their questions in `taught`, which names files that `teach` wrote.
    """

    def __init__(
        self,
        folder: Path,
        cache: Path,
        progress: Progress | None = None,
        *,
        encoder: Encoder | None = None,
        taught: Sequence[Path] = (),
    ) -> None:
        # Every turn imports this module for its dataclasses, and most search nothing.
        from tools.knowledge.index import Index
        from tools.knowledge.semantic import VectorIndex

        self.folder = folder
        self._cache = cache
        progress = progress or (lambda label, done, total: None)
        self._index = Index(folder.absolute(), cache, progress, taught)
        self._vectors = VectorIndex(encoder, progress) if encoder else None

    def fingerprint(self) -> str:
        """Changes whenever `passages` may have. With the two, a `Router` can learn from it."""
        from tools.knowledge.folder import fingerprint

        return fingerprint(self.folder)

    def passages(self) -> "list[Excerpt]":
        """Every passage, with its `file`, `headings` and `text`, in the order of the files."""
        contents, _ = self._index.refresh(now=True)
        return list(contents.excerpts)

    def prepare(self) -> None:
        """Read every file and encode every passage, however long that takes."""
        contents, _ = self._index.refresh(now=True)
        if self._vectors:
            self._vectors.vectors(contents, finish=True)

    def search(
        self,
        query: str,
        *,
        history: Sequence[tuple[str, str]] = (),
        top_k: int = 5,
        final_top_k: int = 3,
        filter: str | None = None,
    ) -> Found:
        """Consider the best `top_k` passages, and return at most `final_top_k` relevant ones.

        `history` is the conversation so far, as pairs of query and reply, oldest first.
        `filter` keeps the files whose relative path contains it. It may hold `*` and `?`.
        """
        from tools.knowledge.ranking import conversation_scores, fuse, relevant, threshold_for

        for name, value in ("top_k", top_k), ("final_top_k", final_top_k):
            if not 1 <= value <= MAX_TOP_K:
                raise InputError(f"{name} is {value}. Use a number from 1 to {MAX_TOP_K}.")
        contents, skipped = self._index.refresh()
        files: Collection[str] = contents.documents
        if filter:
            files = {file for file in files if _matches_filter(file, filter)}
        size = len(contents.excerpts)

        query = contents.words.respell(query[:MAX_QUERY_CHARS])
        words = contents.words.search(query)
        retrieved = {"words": words.normalized()}
        cosines, notices = self._cosines(contents, query)
        if cosines is not None:
            retrieved["meaning"] = cosines
        if history:
            history = [(q[:MAX_QUERY_CHARS], reply[:MAX_QUERY_CHARS]) for q, reply in history]
            most = 2 * threshold_for(size, meaning=False)  # so that a bare "why?" is relevant
            boost = conversation_scores(contents.words, history, words.max_score, most)
            retrieved["history"] = boost
        ranked = fuse(contents.excerpts, retrieved, files, max(top_k, RANKED))
        hits = ranked[:top_k]
        threshold = threshold_for(size, meaning=cosines is not None)
        kept = dict(list(relevant(hits, words, threshold).items())[:final_top_k])

        if not self._index.saved:
            notices.append(
                f"The index cannot be saved in {self._cache}, so each run reads the documents "
                "again. Check its permissions and free space."
            )
        excerpts = [contents.excerpts[number] for number in kept]
        return Found(
            context="\n\n".join(f"[{each.source}]\n{each.text}" for each in excerpts),
            citations=tuple(Citation(each.source, each.text) for each in excerpts),
            sources=tuple(dict.fromkeys(each.source for each in excerpts)),
            trace={
                "terms": list(words.weights),
                "files": len(files),
                "passages": size,
                "top_k": top_k,
                "final_top_k": final_top_k,
                "filter": filter,
                "retrievers": list(retrieved),
                "bar": round(threshold, 3),
                "candidates": [_traced(hit, words, kept.get(hit.number)) for hit in hits],
            },
            skipped=tuple(f"Skipped: {problem}" for problem in skipped),
            notices=tuple(notices),
            ranked=tuple((hit.score / threshold, hit.excerpt) for hit in ranked),
        )

    def _cosines(self, contents: "Contents", query: str) -> "tuple[Scores | None, list[str]]":
        """Each passage's cosine, or else what to tell the user."""
        if not (self._vectors and contents.excerpts and query.strip()):
            return None, []
        try:
            if (cosines := self._vectors.search(contents, query)) is not None:
                return cosines, []
        except FrontdeskError as error:
            return None, [f"{error} Searching the documents by their words alone."]
        return None, [
            f"The vectors of {self.folder} are unfinished, so it is searched by its words alone. "
            f"To finish them, run: frontdesk knowledge index --in {shlex.quote(str(self.folder))}"
        ]


def _traced(hit: "Hit", words: "WordScores", reason: str | None) -> dict[str, Any]:
    return {
        "source": hit.excerpt.source,
        "score": round(hit.score, 3),
        "shares": {name: round(share, 3) for name, share in hit.shares.items()},
        "coverage": round(words.coverage(hit.number), 2),
        "matched": words.matched(hit.number),
        "kept": reason is not None,
        "reason": reason,
    }


def _matches_filter(path: str, filter: str) -> bool:
    pattern = filter.casefold().replace("\\", "/").removeprefix("./")
    return pattern in path.casefold() or fnmatchcase(path.casefold(), f"*{pattern}*")
