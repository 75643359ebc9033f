"""Runs labelled cases through a router, and accepts or rejects it on the result."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from common.errors import InputError
from common.names import unknown
from common.text import fold, phrase
from router.decision import Candidate, Decision
from router.engine import Router
from router.routes import Gates, RouteTable
from router.tuning.cases import Case
from router.tuning.checks import Finding


@dataclass(frozen=True)
class Trial:
    """A case, and the router's decision on it."""

    case: Case
    decision: Decision

    @property
    def leader(self) -> Candidate | None:
        return self.decision.ranked[0] if self.decision.ranked else None

    @property
    def got(self) -> str | None:
        return self.decision.hit.name if self.decision.hit else None

    @property
    def is_right(self) -> bool:
        return self.got == self.case.route

    def to_dict(self) -> dict[str, Any]:
        return {
            "where": self.case.where,
            "query": self.case.query,
            "expected": self.case.route,
            "got": self.got,
            "decision": self.decision.to_dict(),
        }


def run_trials(router: Router, cases: Iterable[Case]) -> list[Trial]:
    """A trial for each case. Its route's name is spelt as in the table, so that the two compare."""
    routes = router.table.candidates
    names: dict[str, str | None] = {"abstain": None}
    names |= {fold(route.name).strip(): route.name for route in routes}
    trials = []
    for case in cases:
        key = "abstain" if case.route is None else fold(case.route).strip()
        if key not in names:
            problem = unknown("route", str(case.route), (route.name for route in routes))
            raise InputError(f"{case.where or 'A case'}: {problem} For none, write null.")
        route = case.route and names[key]
        trials.append(Trial(Case(case.query, route, case.where), router.find(case.query)))
    if not trials:
        raise InputError("There are no cases. Add some, each with a query and a route.")
    return trials


def case_warnings(table: RouteTable, trials: Sequence[Trial]) -> tuple[Finding, ...]:
    """Warnings for cases that are also training examples, or that contradict each other."""
    examples = {
        phrase(text): route.name
        for route in table.routes
        for text in (*route.examples, *route.corrections, *route.model_labelled)
    }
    examples |= dict.fromkeys(map(phrase, table.abstain), "abstain")
    first: dict[str, Case] = {}
    found = []
    for case in (trial.case for trial in trials):
        if (stems := phrase(case.query)) and stems in examples:
            message = f"'{case.query}' is also an example of {examples[stems]}. Reword the case."
            found.append(Finding("warning", case.where, message))
        if (twin := first.setdefault(case.query.casefold(), case)).route != case.route:
            message = f"'{case.query}' has another route at {twin.where}. Keep one of them."
            found.append(Finding("warning", case.where, message))
    return tuple(found)


def allowed_count(rate: float, total: int) -> int:
    """How many of `total` cases a rate allows, rounded down."""
    if not 0 <= rate <= 1:
        raise InputError(f"The rate {rate:g} is out of range. Use 0 to 1, such as 0.02 for 2%.")
    return int(round(rate * total, 9))  # 0.29 * 100 is a little under 29


FRAGILE = {"score": 2.0, "confidence": 0.05}
"""A case nearer than this to a gate may change sides after a small edit to the routes."""


@dataclass(frozen=True)
class RouteScore:
    """`route` is None for abstention. A ratio is None where there is nothing to divide by."""

    route: str | None
    cases: int
    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class Confusion:
    expected: str | None
    got: str | None
    count: int


@dataclass(frozen=True)
class Margin:
    """How far a gate is from the nearest case that it gets right, on one of its sides."""

    side: str  # "answering" or "abstaining"
    gate: str  # "score" or "confidence"
    margin: float
    fragile: bool
    query: str


@dataclass(frozen=True)
class Acceptance:
    total: int
    allowed_failures: int
    gates: Gates
    routes: tuple[RouteScore, ...]
    confusions: tuple[Confusion, ...]
    failures: tuple[Trial, ...]
    margins: tuple[Margin, ...]
    warnings: tuple[Finding, ...]

    @property
    def passed(self) -> bool:
        return len(self.failures) <= self.allowed_failures

    @property
    def fragile(self) -> bool:
        return any(margin.fragile for margin in self.margins)

    def to_dict(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            "fragile": self.fragile,
            "total": self.total,
            "allowed_failures": self.allowed_failures,
            "gates": asdict(self.gates),
            "routes": [asdict(score) for score in self.routes],
            "confusions": [asdict(confusion) for confusion in self.confusions],
            "failures": [trial.to_dict() for trial in self.failures],
            "margins": [asdict(margin) for margin in self.margins],
            "warnings": [asdict(finding) for finding in self.warnings],
        }


def holdout(router: Router, cases: Iterable[Case], *, tolerance: float = 0.0) -> Acceptance:
    """Judge the router as it is. `tolerance` is the share of the cases that may fail."""
    trials = run_trials(router, cases)
    failures = tuple(trial for trial in trials if not trial.is_right)
    confused = Counter((trial.case.route, trial.got) for trial in failures)
    return Acceptance(
        total=len(trials),
        allowed_failures=allowed_count(tolerance, len(trials)),
        gates=router.gates,
        routes=_scores(trials, [*(route.name for route in router.table.candidates), None]),
        confusions=tuple(Confusion(*pair, count) for pair, count in confused.most_common()),
        failures=failures,
        margins=_margins(trials, router.gates),
        warnings=case_warnings(router.table, trials),
    )


def _scores(trials: Sequence[Trial], routes: Iterable[str | None]) -> tuple[RouteScore, ...]:
    expected = Counter(trial.case.route for trial in trials)
    got = Counter(trial.got for trial in trials)
    right = Counter(trial.got for trial in trials if trial.is_right)
    precision = {route: right[route] / count for route, count in got.items()}
    recall = {route: right[route] / count for route, count in expected.items()}
    return tuple(RouteScore(r, expected[r], precision.get(r), recall.get(r)) for r in routes)


def _margins(trials: Sequence[Trial], gates: Gates) -> tuple[Margin, ...]:
    margins = []
    for trial in trials:
        if not (trial.leader and trial.is_right):
            continue
        above = {gate: getattr(trial.leader, gate) - getattr(gates, gate) for gate in FRAGILE}
        if not trial.got:
            # One gate is enough to stop a case, so only the one that it fails by most counts.
            firmest = min(above, key=lambda gate: above[gate] / FRAGILE[gate])
            above = {firmest: above[firmest]}
        side = "answering" if trial.got else "abstaining"
        for gate, distance in above.items():
            size = round(abs(distance), 4)
            margins.append(Margin(side, gate, size, size < FRAGILE[gate], trial.case.query))
    margins.sort(key=lambda each: each.margin, reverse=True)
    nearest = {(each.side, each.gate): each for each in margins}
    return tuple(nearest[key] for key in sorted(nearest, reverse=True))
