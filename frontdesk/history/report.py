"""The routing report: counts and costs, alerts, and near misses with their fixes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from frontdesk.history.near_misses import Build, Group, find_near_misses, group_near_misses
from frontdesk.history.store import Entry, History, Selection, local_time
from router.routes import GENERAL, RouteTable

_HOUR, _DAY, _MONTH, _YEAR = 13, 10, 7, 4  # the length of each in "2026-03-01 14:30:00"
MAX_PERIODS = 31

ALERT_WINDOW = 50  # the latest decisions that alerts look at
MIN_FOR_ALERT = 10  # a rate of fewer decisions than this says nothing


@dataclass
class Tally:
    """The tokens, cost and time of some entries. Each entry is one part of a turn."""

    parts: int = 0
    unfinished: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    known_cost: float = 0.0
    unpriced: int = 0
    # Counted by their first three digits, so that memory does not grow with the history.
    latencies: Counter[float] = field(default_factory=Counter)

    def add(self, entry: Entry) -> None:
        self.parts += 1
        self.input_tokens += entry.input_tokens
        self.output_tokens += entry.output_tokens
        self.known_cost += entry.cost or 0.0
        finished = entry.outcome == "answered"
        # A reply that was cut off is charged for, but its tokens were never reported.
        self.unpriced += entry.cost is None or not finished
        if finished:
            self.latencies[float(f"{entry.latency_ms:.3g}")] += 1
        else:
            self.unfinished += 1

    @property
    def cost(self) -> float | None:
        """None if the cost of any part is unknown."""
        return None if self.unpriced else self.known_cost

    def latency_ms(self, share: float) -> float | None:
        """A percentile: the time within which this share of the answers was complete."""
        wanted = math.ceil(share * self.latencies.total())
        for latency, count in sorted(self.latencies.items()):
            if (wanted := wanted - count) <= 0:
                return latency
        return None


@dataclass(frozen=True)
class Period:
    start: str
    total: int
    fallback_rate: float


@dataclass(frozen=True)
class Totals:
    """Specialists and rules come most used first, and periods oldest first."""

    overall: Tally
    by_specialist: dict[str, Tally]
    by_rule: dict[str, int]
    fallback_rate: float
    periods: tuple[Period, ...]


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


def add_up(entries: Iterable[Entry]) -> Totals:
    overall = Tally()
    by_specialist: dict[str, Tally] = defaultdict(Tally)
    by_rule: Counter[str] = Counter()
    by_hour: Counter[str] = Counter()
    fallbacks: Counter[str] = Counter()
    for entry in entries:
        overall.add(entry)
        by_specialist[entry.specialist].add(entry)
        by_rule[entry.rule] += 1
        hour = local_time(entry.time)[:_HOUR]
        by_hour[hour] += 1
        fallbacks[hour] += entry.fell_back
    return Totals(
        overall,
        dict(sorted(by_specialist.items(), key=lambda item: (-item[1].parts, item[0]))),
        dict(by_rule.most_common()),
        fallbacks.total() / (overall.parts or 1),
        _periods(by_hour, fallbacks),
    )


def find_alerts(
    newest_first: Iterable[Entry], max_fallback_rate: float, max_whitelist: int
) -> dict[str, str]:
    """A message for each threshold that is exceeded, by the kind of alert."""
    recent = list(islice(newest_first, ALERT_WINDOW))
    fallbacks = sum(entry.fell_back for entry in recent)
    refused = [entry for entry in recent if entry.rule == "whitelist"]
    alerts = {}
    if len(recent) >= MIN_FOR_ALERT and fallbacks / len(recent) > max_fallback_rate:
        alerts["fallback"] = (
            f"The fallback rate is {fallbacks / len(recent):.0%} over the last {len(recent)} "
            f"queries, above {max_fallback_rate:.0%}. The routes may lack words that you use."
        )
    if len(refused) > max_whitelist:
        alerts["whitelist"] = (
            f"The whitelist sent {len(refused)} of the last {len(recent)} queries to General, "
            f"more than {max_whitelist}. The latest: {refused[0].reason}."
        )
    return alerts


def _periods(by_hour: Counter[str], fallbacks: Counter[str]) -> tuple[Period, ...]:
    """Hours within one day. Beyond that days, months or years: the finest that fit a screen."""

    def count(length: int) -> int:
        return len({hour[:length] for hour in by_hour})

    length = next((size for size in (_DAY, _MONTH) if count(size) <= MAX_PERIODS), _YEAR)
    if count(_DAY) == 1:
        length = _HOUR
    parts: Counter[str] = Counter()
    fell: Counter[str] = Counter()
    for hour in sorted(by_hour):
        start = f"{hour}:00" if length == _HOUR else hour[:length]
        parts[start] += by_hour[hour]
        fell[start] += fallbacks[hour]
    return tuple(Period(start, total, fell[start] / total) for start, total in parts.items())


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
