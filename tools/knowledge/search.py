"""One search: refresh the index, rank its passages, and keep those that are relevant."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from common.errors import InputError
from tools.knowledge.index import Index, Progress
from tools.knowledge.query import terms
from tools.knowledge.ranking import MIN_COVERAGE, Match, rank

MAX_TOP_K = 1000

_MIN_SHARE_OF_BEST = 0.4


@dataclass(frozen=True)
class Citation:
    """`source` is the file, then its heading or page: `leave.md > Sick leave`."""

    source: str
    text: str


@dataclass(frozen=True)
class Found:
    """Best first. `context` is for a model to read; `skipped` says which files were not read."""

    context: str = ""
    citations: tuple[Citation, ...] = ()
    sources: tuple[str, ...] = ()
    trace: Mapping[str, Any] = field(default_factory=dict)
    skipped: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "context": self.context,
            "citations": [asdict(citation) for citation in self.citations],
            "sources": list(self.sources),
            "trace": dict(self.trace),
            "skipped": list(self.skipped),
        }


class Knowledge:
    """The documents in `folder`, indexed in `cache`. Threads and processes may share both."""

    def __init__(self, folder: Path, cache: Path, progress: Progress | None = None) -> None:
        self.folder = folder
        self._index = Index(folder.absolute(), cache, progress)

    def search(
        self, query: str, *, top_k: int = 5, final_top_k: int = 3, filter: str | None = None
    ) -> Found:
        """Weigh the best `top_k` passages, and return at most `final_top_k` relevant ones.

        `filter` keeps the files whose relative path contains it. It may hold `*` and `?`.
        """
        for name, value in ("top_k", top_k), ("final_top_k", final_top_k):
            if not 1 <= value <= MAX_TOP_K:
                raise InputError(f"{name} is {value}. Use a number from 1 to {MAX_TOP_K}.")
        paths, skipped = self._index.refresh()
        if filter:
            paths = [path for path in paths if _passes(path, filter)]
        with self._index.snapshot() as index:
            asked = terms(query, lambda form: index.count([form]) > 0)
            candidates = rank(index, asked, paths if filter else None, top_k)
        kept = _relevant(candidates)[:final_top_k]
        citations = tuple(Citation(match.entry.source, match.entry.text) for match in kept)
        return Found(
            context="\n\n".join(f"[{cited.source}]\n{cited.text}" for cited in citations),
            citations=citations,
            sources=tuple(dict.fromkeys(cited.source for cited in citations)),
            trace={
                "terms": [term.text for term in asked],
                "files": len(paths),
                "top_k": top_k,
                "final_top_k": final_top_k,
                "filter": filter,
                "candidates": [_traced(match, match in kept) for match in candidates],
            },
            skipped=tuple(skipped),
        )


def _passes(path: str, filter: str) -> bool:
    pattern = filter.casefold().replace("\\", "/").removeprefix("./")
    return pattern in path.casefold() or fnmatchcase(path.casefold(), f"*{pattern}*")


def _relevant(candidates: list[Match]) -> list[Match]:
    """Nothing, unless one passage covers the question. Then those that score near it count too."""
    best = next((match for match in candidates if match.coverage >= MIN_COVERAGE), None)
    return [
        match for match in candidates if best and match.score >= _MIN_SHARE_OF_BEST * best.score
    ]


def _traced(match: Match, kept: bool) -> dict[str, Any]:
    return {
        "source": match.entry.source,
        "score": round(match.score, 2),
        "coverage": round(match.coverage, 2),
        "matched": list(match.matched),
        "kept": kept,
    }
