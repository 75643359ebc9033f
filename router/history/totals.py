"""Counts, rates and costs, added up in one pass over the history."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from router.history.moments import local_time
from router.history.store import Entry

_HOUR, _DAY, _MONTH, _YEAR = 13, 10, 7, 4  # the length of each in "2026-03-01 14:30:00"
MAX_PERIODS = 31


@dataclass
class Tally:
    """What some parts took, together."""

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
        """The time within which this share of the answers was complete."""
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
