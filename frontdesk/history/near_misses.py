"""Queries that went to General and probably should not have, and the edits that fix them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from common.names import find_name
from common.text import phrase
from frontdesk.catalog import merge_routes
from frontdesk.history.store import WITHHELD, Correction, Entry
from router.corrections import query_key
from router.decision import LEARNED_TIERS, Candidate
from router.engine import Router
from router.routes import GENERAL, Gates, Route, RouteTable

NEAR = 0.5  # a near miss scores at least this share of the score gate
NEAR_BY_EXAMPLES = 0.9  # stricter, because any text resembles some route's examples a little
MAX_MISSES = 200
MAX_TRIGGERS = 10  # each is tried in a router of its own

Build = Callable[[RouteTable], Router]
"""Makes a router, with the caller's cache and progress callback."""


@dataclass(frozen=True)
class Fix:
    """Add `texts` to the list called `key` in one route."""

    route: str
    key: Literal["triggers", "examples"]
    texts: tuple[str, ...]


@dataclass(frozen=True)
class NearMiss:
    query: str
    nearest: Candidate
    count: int = 1


@dataclass(frozen=True)
class Group:
    """Near misses of one route. With `fix` added, each of them hits that route."""

    route: str
    misses: tuple[NearMiss, ...]
    fix: Fix | None

    @property
    def count(self) -> int:
        return sum(miss.count for miss in self.misses)


def find_near_misses(
    newest_first: Iterable[Entry], corrections: Mapping[str, Correction], router: Router
) -> list[NearMiss]:
    """The latest near misses that the router still gets wrong, the most often asked first."""
    found: dict[str, NearMiss] = {}
    counts: Counter[str] = Counter()
    for entry in newest_first:
        if entry.query == WITHHELD or not came_near(entry, router.gates):
            continue
        key, nearest = query_key(entry.query), entry.candidates[0]
        overruled = key in corrections and not same_route(corrections[key].route, nearest.name)
        is_new = key not in found and len(found) < MAX_MISSES and not overruled
        if is_new and not sends(router, entry.query, nearest.name):
            found[key] = NearMiss(entry.query, nearest)
        if key in found:
            counts[key] += 1
    return [replace(found[key], count=count) for key, count in counts.most_common()]


def group_near_misses(misses: Sequence[NearMiss], table: RouteTable, build: Build) -> list[Group]:
    """Groups by the trigger that would fix them, and by route for the rest. Largest first."""
    groups: list[Group] = []
    for (route, word), sharing in _by_shared_word(misses, table)[:MAX_TRIGGERS]:
        fix = Fix(route, "triggers", (word,))
        router = build(_with_fixes(table, [fix]))
        taken = {miss for group in groups for miss in group.misses}
        if fixed := [m for m in sharing if m not in taken and sends(router, m.query, route)]:
            groups.append(Group(route, tuple(fixed), fix))
    taken = {miss for group in groups for miss in group.misses}
    groups += _by_example([miss for miss in misses if miss not in taken], table, build)
    return sorted(groups, key=lambda group: (group.fix is None, -group.count))


def came_near(entry: Entry, gates: Gates) -> bool:
    if not (entry.fell_back and entry.candidates and entry.rule in ("fallback", "assumed")):
        return False
    leader = entry.candidates[0]
    return leader.score >= gates.score * (
        NEAR_BY_EXAMPLES if leader.tier in LEARNED_TIERS else NEAR
    )


def _by_shared_word(
    misses: Sequence[NearMiss], table: RouteTable
) -> list[tuple[tuple[str, str], list[NearMiss]]]:
    """The words that could become a route's trigger, with their near misses, best first."""
    sharing: dict[tuple[str, str], list[NearMiss]] = defaultdict(list)
    for miss in misses:
        if miss.nearest.tier not in (*LEARNED_TIERS, "pattern"):  # their evidence is no keyword
            sharing[miss.nearest.name, miss.nearest.evidence[0]].append(miss)
    if not sharing:
        return []
    # A trigger outweighs examples, so it must not be a word of those that belong elsewhere.
    examples = {route.name: _stems(route.examples) for route in table.routes}
    examples[""] = _stems(table.abstain)
    triggers = {phrase(text) for route in table.routes for text in route.triggers}

    def is_free(route: str, word: str) -> bool:
        others = (text for name, text in examples.items() if name != route)
        return phrase(word) not in triggers and not any(_stems([word]) in text for text in others)

    free = [item for item in sharing.items() if is_free(*item[0])]
    return sorted(free, key=lambda item: -sum(miss.count for miss in item[1]))


def _stems(texts: Iterable[str]) -> str:
    return "\n".join(f" {' '.join(phrase(text))} " for text in texts)


def _by_example(misses: Sequence[NearMiss], table: RouteTable, build: Build) -> list[Group]:
    by_route: dict[str, list[NearMiss]] = defaultdict(list)
    for miss in misses:
        by_route[miss.nearest.name].append(miss)
    if not by_route:
        return []
    fixes = (_as_examples(route, own) for route, own in by_route.items())
    router = build(_with_fixes(table, fixes))  # all at once, because fitting takes seconds
    groups = []
    for route, own in by_route.items():
        fixed = tuple(miss for miss in own if sends(router, miss.query, route))
        groups.append(Group(route, fixed, _as_examples(route, fixed)))
        groups.append(Group(route, tuple(miss for miss in own if miss not in fixed), None))
    return [group for group in groups if group.misses]


def _as_examples(route: str, misses: Iterable[NearMiss]) -> Fix:
    return Fix(route, "examples", tuple(miss.query for miss in misses))


def _with_fixes(table: RouteTable, fixes: Iterable[Fix]) -> RouteTable:
    """The table as fixed. A route that was removed since a query was logged stays removed."""
    names = [route.name for route in table.routes]
    extras = (Route(fix.route, **{fix.key: fix.texts}) for fix in fixes)  # type: ignore[arg-type]
    return merge_routes(table, (extra for extra in extras if find_name(extra.name, names)))


def destination(router: Router, query: str) -> str | None:
    """The route that the query hits, or None if the router abstains."""
    hit = router.find(query).hit
    return hit.name if hit else None


def same_route(one: str | None, other: str | None) -> bool:
    """Whether both name one route, where None (an abstention) stands for General."""
    return (one or GENERAL).casefold() == (other or GENERAL).casefold()


def sends(router: Router, query: str, route: str | None) -> bool:
    return same_route(destination(router, query), route)
