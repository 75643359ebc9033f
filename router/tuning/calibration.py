"""Chooses the gates: a grid search for the most coverage with few enough wrong routes."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any, NamedTuple

from common.errors import InputError
from router.engine import Router
from router.routes import Gates
from router.tuning.acceptance import Trial, allowed_count, case_warnings, run_trials
from router.tuning.cases import Case
from router.tuning.checks import Finding

SCORE_STEP = 0.5
CONFIDENCES = [step / 100 for step in range(101)]
MAX_OBSTACLES = 5

Cell = tuple[int, int]
"""A setting of the gates, as steps along the score and the confidence."""


class Outcome(NamedTuple):
    """How many cases some gates send to the right route, and how many to a wrong one."""

    right: int
    wrong: int


@dataclass(frozen=True)
class Calibration:
    """`gates` is None if each setting that routes a case rightly also routes too many wrongly."""

    gates: Gates | None
    outcome: Outcome
    current_gates: Gates
    current: Outcome
    total: int
    routable: int  # the cases that have a route: coverage is the share of these that reach it
    allowed_wrong: int
    trade_off: tuple[Outcome, ...]  # each gain in coverage, with the fewest wrong routes for it
    obstacles: tuple[Trial, ...]  # the cases whose wrong best route scores highest
    warnings: tuple[Finding, ...]

    def to_dict(self) -> dict[str, Any]:
        def figures(outcome: Outcome) -> dict[str, float]:
            return {**outcome._asdict(), "coverage": outcome.right / self.routable}

        return {
            "reached": self.gates is not None,
            "gates": asdict(self.gates) if self.gates else None,
            **figures(self.outcome),
            "total": self.total,
            "allowed_wrong": self.allowed_wrong,
            "current": {"gates": asdict(self.current_gates), **figures(self.current)},
            "trade_off": [figures(outcome) for outcome in self.trade_off],
            "obstacles": [trial.to_dict() for trial in self.obstacles],
            "warnings": [asdict(finding) for finding in self.warnings],
        }


def calibrate(router: Router, cases: Iterable[Case], *, max_wrong: float = 0.0) -> Calibration:
    """The best gates for these cases. `max_wrong` is the share of them that may be misrouted."""
    trials = run_trials(router, cases)
    routable = sum(trial.case.route is not None for trial in trials)
    if not routable:
        raise InputError(
            "Every case abstains, so there is nothing to cover. Add some with a route."
        )
    allowed = allowed_count(max_wrong, len(trials))
    grid = _grid(trials)
    trade_off = _trade_off(grid.values())
    best = max((each for each in trade_off if each.wrong <= allowed), default=Outcome(0, 0))
    gates = _middle({cell for cell in grid if grid[cell] == best}) if best.right else None
    hits = [trial.is_right for trial in trials if trial.got]
    warnings = case_warnings(router.table, trials)
    if routable == len(trials):
        advice = "No case abstains, so the gates may come out too low. Add some with route: null."
        warnings += (Finding("warning", trials[0].case.where, advice),)
    return Calibration(
        gates=gates,
        outcome=best,
        current_gates=router.gates,
        current=Outcome(hits.count(True), hits.count(False)),
        total=len(trials),
        routable=routable,
        allowed_wrong=allowed,
        trade_off=trade_off,
        obstacles=_obstacles(trials),
        warnings=warnings,
    )


def _grid(trials: Sequence[Trial]) -> dict[Cell, Outcome]:
    """The outcome of every setting. Gates never change the ranking, so one run is enough."""
    leaders = [(trial.leader, trial.case.route) for trial in trials if trial.leader]
    steps = 1 + max((math.floor(leader.score / SCORE_STEP) for leader, _ in leaders), default=0)
    right = [[0] * (len(CONFIDENCES) + 1) for _ in range(steps + 1)]
    wrong = [[0] * (len(CONFIDENCES) + 1) for _ in range(steps + 1)]
    # Count each case at the strictest gates that admit it, then sum towards the looser ones.
    for leader, route in leaders:
        s, c = math.floor(leader.score / SCORE_STEP), bisect_right(CONFIDENCES, leader.confidence)
        if s >= 0:
            (right if leader.name == route else wrong)[s][c - 1] += 1
    grid = {}
    for s, c in product(reversed(range(steps)), reversed(range(len(CONFIDENCES)))):
        for counts in (right, wrong):
            counts[s][c] += counts[s + 1][c] + counts[s][c + 1] - counts[s + 1][c + 1]
        grid[s, c] = Outcome(right[s][c], wrong[s][c])
    return grid


def _trade_off(outcomes: Iterable[Outcome]) -> tuple[Outcome, ...]:
    gains: list[Outcome] = []
    for outcome in sorted(set(outcomes), key=lambda each: (each.wrong, -each.right)):
        if outcome.right > (gains[-1].right if gains else 0):
            gains.append(outcome)
    return tuple(gains)


def _middle(region: set[Cell]) -> Gates:
    """The gates farthest from the region's edge, found by removing its border again and again."""
    # At a confidence of a half or less, even a tie between two routes would pass.
    region = {(s, c) for s, c in region if CONFIDENCES[c] > 0.5} or region
    while inner := {
        (s, c) for s, c in region if {(s - 1, c), (s + 1, c), (s, c - 1), (s, c + 1)} <= region
    }:
        region = inner
    centre = [sum(axis) / len(region) for axis in zip(*region, strict=True)]
    s, c = min(sorted(region), key=lambda cell: math.dist(cell, centre))
    return Gates(s * SCORE_STEP, CONFIDENCES[c])


def _obstacles(trials: Sequence[Trial]) -> tuple[Trial, ...]:
    wrong = [(t.leader, t) for t in trials if t.leader and t.leader.name != t.case.route]
    wrong.sort(key=lambda pair: -pair[0].score * pair[0].confidence)
    return tuple(trial for _, trial in wrong[:MAX_OBSTACLES])
