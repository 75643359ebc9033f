"""Which logged queries another set of routes would send elsewhere."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from router.engine import Router
from router.history.fixes import destination, same_route
from router.history.store import Entry

_Move = tuple[str, str | None, str | None]


@dataclass(frozen=True)
class Change:
    """The router's decision before and after, where None is an abstention."""

    query: str
    before: str | None
    after: str | None
    count: int


def replay(entries: Iterable[Entry], router: Router) -> list[Change]:
    """Where the router disagrees with its logged self. What a rule then did plays no part."""
    today = _remembering(router)

    def moves() -> Iterator[_Move]:
        for entry in entries:
            # A handed-back query was logged as routed without the specialist that refused it.
            if entry.routed_by_attachment or entry.rule == "handed_back":
                continue
            leader, now = next(iter(entry.candidates), None), today(entry.query)
            if leader and entry.rule in ("hit", "split"):
                yield entry.query, leader.name, now
            elif leader and entry.rule in ("forced", "whitelist") and router.gates.admit(leader):
                # If it now abstains, the hit may have come from an attachment.
                yield entry.query, leader.name, now or leader.name
            else:
                yield entry.query, None, now

    return _changes(moves())


def compare(entries: Iterable[Entry], before: Router, after: Router) -> list[Change]:
    """Where two routers disagree."""
    old, new = _remembering(before), _remembering(after)
    return _changes((entry.query, old(entry.query), new(entry.query)) for entry in entries)


def _remembering(router: Router) -> Callable[[str], str | None]:
    return lru_cache(2_000)(partial(destination, router))


def _changes(moves: Iterable[_Move]) -> list[Change]:
    counts = Counter(move for move in moves if not same_route(move[1], move[2]))
    return [Change(*move, count) for move, count in counts.most_common()]
