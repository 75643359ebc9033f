"""The routing report: totals, near misses with their fixes, and alerts."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from router.history.fixes import Build
from router.history.near_misses import Group, find_near_misses, group_near_misses
from router.history.store import History, Selection
from router.history.totals import Tally, Totals, add_up
from router.routes import GENERAL, RouteTable


@dataclass(frozen=True)
class Report:
    totals: Totals
    groups: tuple[Group, ...]
    alerts: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The shape that `report --json` prints."""
        totals = self.totals
        return {
            "total": totals.overall.parts,
            "by_specialist": {name: own.parts for name, own in totals.by_specialist.items()},
            "by_rule": totals.by_rule,
            "fallback_rate": totals.fallback_rate,
            "over_time": [asdict(period) for period in totals.periods],
            **_usage(totals.overall),
            "usage_by_specialist": {name: _usage(t) for name, t in totals.by_specialist.items()},
            "near_misses": [
                {
                    "query": miss.query,
                    "nearest": group.route,
                    "score": miss.nearest.score,
                    "count": miss.count,
                }
                for group in self.groups
                for miss in group.misses
            ],
            "near_miss_groups": [
                {
                    "nearest": group.route,
                    "count": group.count,
                    "queries": [miss.query for miss in group.misses],
                    "fix": {group.fix.key: list(group.fix.texts)} if group.fix else None,
                }
                for group in self.groups
            ],
            "alerts": list(self.alerts),
        }


def make_report(
    history: History, since: float | None, table: RouteTable, build: Build, alerts: Iterable[str]
) -> Report:
    totals = add_up(history.entries(Selection(since)))
    groups = []
    if totals.fallback_rate:
        to_general = history.entries(Selection(since, specialist=GENERAL))
        misses = find_near_misses(to_general, history.corrections(), build(table))
        groups = group_near_misses(misses, table, build)
    return Report(totals, tuple(groups), tuple(alerts))


def _usage(tally: Tally) -> dict[str, Any]:
    return {
        "unfinished": tally.unfinished,
        "latency_ms": {"median": tally.latency_ms(0.5), "p95": tally.latency_ms(0.95)},
        "input_tokens": tally.input_tokens,
        "output_tokens": tally.output_tokens,
        "cost": tally.cost,
        "known_cost": tally.known_cost,
        "unpriced": tally.unpriced,
    }
