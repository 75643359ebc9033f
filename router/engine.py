"""The router: a query in, a decision out."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, Self

from common.document import Document
from router.decision import Candidate, Decision
from router.keywords import Keywords, Match
from router.routes import Gates, RouteTable, bind_table, read_table
from router.scoring import confidences, decide, keyword_score
from router.text import fold, stem, words

MAX_QUERY = 2_000  # characters; of a longer query, only the head and the tail are scored
MAX_RANKED = 3
MAX_EVIDENCE = 5

Progress = Callable[[str, int, int], None]


class Router:
    """Picks a route for a query, or abstains. It keeps no state, so threads may share it."""

    def __init__(
        self,
        cfg: Mapping[str, Any] | RouteTable,
        *,
        cache: Path | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.table = cfg if isinstance(cfg, RouteTable) else bind_table(Document(cfg))
        self._keywords = Keywords(self.table.candidates)

    @classmethod
    def from_file(
        cls, path: Path | str, *, cache: Path | None = None, progress: Progress | None = None
    ) -> Self:
        return cls(read_table(Path(path)), cache=cache, progress=progress)

    @property
    def gates(self) -> Gates:
        return self.table.gates

    def find(self, query: str, *, exclude: Collection[str] = ()) -> Decision:
        """Decide where the query belongs. The routes named in `exclude` cannot win."""
        if len(query) > MAX_QUERY:
            query = f"{query[: MAX_QUERY // 2]}\n{query[-MAX_QUERY // 2 :]}"
        folded = fold(query)
        matches, ruled_out = self._keywords.find(folded, list(map(stem, words(folded))))
        ruled_out.update(exclude)
        found: dict[str, list[Match]] = defaultdict(list)
        for match in sorted(matches, reverse=True):
            if match.route not in ruled_out:
                found[match.route].append(match)
        scores = {name: keyword_score(own) for name, own in found.items()}
        names = sorted(scores, key=lambda name: (-scores[name], name))
        shares = confidences(scores[name] for name in names)
        ranked = tuple(
            Candidate(
                name,
                round(scores[name], 2),
                round(share, 4),
                found[name][0].tier,
                tuple(match.text for match in found[name][:MAX_EVIDENCE]),
            )
            for name, share in zip(names[:MAX_RANKED], shares, strict=False)
        )
        return decide(ranked, self.gates)
