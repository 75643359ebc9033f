"""Turns corrections into examples, and finds out what that would do before anything is saved."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from router.decision import Candidate
from router.engine import MAX_QUERY, Router
from router.history.fixes import (
    Build,
    Fix,
    destination,
    same_route,
    sends,
    with_fixes,
)
from router.history.overlay import taught, without_examples
from router.history.store import Correction, query_key
from router.routes import GENERAL, Route, RouteTable
from router.text import STOP_WORDS, fold, phrase
from router.tuning.cases import Case
from router.tuning.trials import run_trials

MAX_ADVISED = 20  # each piece of advice is tried in a router of its own
MAX_QUOTED = 60  # characters of a query in a piece of advice

_WORD = r"[a-z]+|[\u3400-\u9fff]{2}"


@dataclass(frozen=True)
class Broken:
    """A case that is routed rightly now, and would not be."""

    query: str
    route: str | None
    got: str | None
    where: str


@dataclass(frozen=True)
class Ineffective:
    """A correction that its example does not bring about, and the `fixes` that would."""

    query: str
    route: str
    got: str | None
    reason: str
    fixes: tuple[Fix, ...]


def untaught(corrections: Iterable[Correction], overlay: RouteTable) -> list[Correction]:
    """Those that the overlay lacks, or holds under another route."""
    held = {key: correction.route.casefold() for key, correction in taught(overlay).items()}
    return [
        correction
        for correction in map(_shortened, corrections)
        if (key := query_key(correction.query)) and held.get(key) != correction.route.casefold()
    ]


def _shortened(correction: Correction) -> Correction:
    """The router reads only both ends of a long query, and the overlay is read at every start."""
    query, half = correction.query, MAX_QUERY // 2
    if len(query) <= MAX_QUERY:
        return correction
    return replace(correction, query=f"{query[:half]}\n{query[1 - half :]}")


def teach(overlay: RouteTable, corrections: Sequence[Correction]) -> RouteTable:
    """The overlay with each query as an example of its route. General's are counter-examples."""
    overlay = without_examples(overlay, {query_key(each.query) for each in corrections})
    routes = {route.name.casefold(): route for route in overlay.routes}
    for correction in corrections:
        routes.setdefault(correction.route.casefold(), Route(correction.route))
    fixes = (Fix(each.route, "examples", (each.query,)) for each in corrections)
    overlay = with_fixes(replace(overlay, routes=tuple(routes.values())), fixes)
    return replace(overlay, routes=tuple(r for r in overlay.routes if r != Route(r.name)))


def as_case(correction: Correction) -> Case:
    route = None if same_route(correction.route, GENERAL) else correction.route
    return Case(correction.query, route, "an earlier correction")


def find_broken(cases: Sequence[Case], before: Router, after: Router) -> list[Broken]:
    return [
        Broken(trial.case.query, trial.case.route, trial.got, trial.case.where)
        for trial in (run_trials(after, cases) if cases else ())
        if not trial.is_right and sends(before, trial.case.query, trial.case.route)
    ]


def find_ineffective(
    corrections: Iterable[Correction], router: Router, build: Build
) -> list[Ineffective]:
    found: list[Ineffective] = []
    for correction in corrections:
        query, route = correction.query, correction.route
        if sends(router, query, route):
            continue
        working = (
            fixes
            for fixes in (_remedies(correction, router) if len(found) < MAX_ADVISED else ())
            if sends(build(with_fixes(router.table, fixes)), query, route)
        )
        got, reason = destination(router, query), _obstacle(correction, router)
        found.append(Ineffective(query, route, got, reason, next(working, ())))
    return found


def _rivals(correction: Correction, router: Router) -> list[Candidate]:
    """The routes that stand in the way, strongest first."""
    rivals: list[Candidate] = []
    while True:
        decision = router.find(correction.query, exclude=[rival.name for rival in rivals])
        strong = (c for c in decision.ranked if c.score >= router.gates.score)
        rival = next((c for c in strong if not same_route(c.name, correction.route)), None)
        if rival is None or (decision.hit and decision.hit != rival):
            return rivals
        rivals.append(rival)


def _obstacle(correction: Correction, router: Router) -> str:
    for rival in _rivals(correction, router):
        if rival.tier != "examples":
            return f"the {rival.tier} '{rival.evidence[0]}' of {rival.name} outweighs an example"
    return router.find(correction.query).reason


def _remedies(correction: Correction, router: Router) -> Iterator[tuple[Fix, ...]]:
    """Things to try, the mildest first: rule the rivals out, then give the route a trigger too."""
    rivals = _rivals(correction, router)
    word = rivals[0].evidence[0] if rivals else ""
    for text in _phrases_around(word, correction.query):
        exclusions = tuple(Fix(rival.name, "not_for", (text,)) for rival in rivals)
        if exclusions:
            yield exclusions
        if not same_route(correction.route, GENERAL):
            yield *exclusions, Fix(correction.route, "triggers", (text,))


def _phrases_around(word: str, query: str) -> Iterator[str]:
    """Parts of the query that say more than the word: it and a neighbour, then its first line."""
    folded, sought = fold(query).strip(), re.escape(fold(word))
    for pattern in rf"{sought}[a-z]*+ ?({_WORD})", rf"({_WORD}) ?{sought}[a-z]*":
        found = re.search(pattern, folded) if word else None
        if found and STOP_WORDS.isdisjoint(phrase(found[1])):
            yield found[0]
    line = folded.partition("\n")[0]
    yield line if len(line) <= MAX_QUOTED else line[:MAX_QUOTED].rsplit(" ", 1)[0]
