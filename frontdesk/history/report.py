"""The history read out: the report with its alerts and near misses, and rows for export."""

import csv
import io
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from typing import Any

from common.text import fold
from frontdesk.history import near_misses
from frontdesk.history.gaps import Gaps, Referral, Subject
from frontdesk.history.near_misses import Build, Group, same_route
from frontdesk.history.store import WITHHELD, Correction, Entry, Selection, local_time
from router.corrections import query_key
from router.routes import GENERAL, Gates, RouteTable

_HOUR, _DAY, _MONTH, _YEAR = 13, 10, 7, 4  # the length of each in "2026-03-01 14:30:00"
MAX_PERIODS = 31

ALERT_WINDOW = 50  # the latest decisions that alerts look at
MIN_FOR_ALERT = 10  # a rate of fewer decisions than this says nothing

MAX_CELL = 32_000  # characters; a spreadsheet spills a longer text into the next rows
_AS_LOGGED = ("query", "specialist", "rule", "reason", "outcome", "input_tokens", "output_tokens")
_LEADER = ("leader", "score", "confidence")
_LATER = ("user", "referred_by", "unanswered", "flagged")  # last, so that older columns stay put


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
    model_rate: float  # the share that needed a model to be routed


@dataclass(frozen=True)
class Totals:
    """Specialists and rules come most used first, and periods oldest first."""

    overall: Tally
    by_specialist: dict[str, Tally]
    by_rule: dict[str, int]
    fallback_rate: float
    model_rate: float
    periods: tuple[Period, ...]
    gaps: Gaps


@dataclass(frozen=True)
class Report:
    totals: Totals
    groups: tuple[Group, ...]
    alerts: tuple[str, ...]
    referrals: list[Referral]
    unanswered: list[Subject]

    def to_dict(self) -> dict[str, Any]:
        """The shape that `report --json` prints."""
        totals = self.totals
        return {
            "total": totals.overall.parts,
            "by_specialist": {name: own.parts for name, own in totals.by_specialist.items()},
            "by_rule": totals.by_rule,
            "fallback_rate": totals.fallback_rate,
            "model_rate": totals.model_rate,
            "over_time": [asdict(period) for period in totals.periods],
            **_usage(totals.overall),
            "usage_by_specialist": {name: _usage(t) for name, t in totals.by_specialist.items()},
            "near_misses": [
                {"query": m.query, "nearest": g.route, "score": m.nearest.score, "count": m.count}
                for g in self.groups
                for m in g.misses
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
            "referrals": [
                {"from": r.source, "to": r.target, "count": r.count, "queries": r.queries}
                for r in self.referrals
            ],
            "unanswered": [asdict(q) for subject in self.unanswered for q in subject.questions],
            "unanswered_subjects": [
                {
                    "specialist": subject.specialist,
                    "subject": subject.word,
                    "count": subject.count,
                    "queries": [question.query for question in subject.questions],
                }
                for subject in self.unanswered
            ],
            "alerts": list(self.alerts),
        }


def make_report(
    entries: Callable[[Selection], Iterable[Entry]],
    corrections: Mapping[str, Correction],
    since: float | None,
    table: RouteTable,
    build: Build,
    alerts: Iterable[str],
) -> Report:
    totals = add_up(entries(Selection(since)))
    groups = []
    if totals.fallback_rate:
        to_general = entries(Selection(since, specialist=GENERAL))
        misses = near_misses.find_near_misses(to_general, corrections, build(table))
        groups = near_misses.group_near_misses(misses, table, build)
    gaps = totals.gaps
    return Report(totals, tuple(groups), tuple(alerts), gaps.referrals(), gaps.subjects())


def withhold_private(
    entries: Iterable[Entry],
    private: Iterable[str],
    corrections: Mapping[str, Correction],
    gates: Gates,
) -> Iterator[Entry]:
    """The entries, less all that quotes a query that a private specialist had, or should have."""
    names = {name.casefold() for name in private}
    corrected = {key for key, each in corrections.items() if each.route.casefold() in names}
    for entry in entries:
        nearest = entry.candidates[0].name if near_misses.came_near(entry, gates) else ""
        if (
            entry.private
            or names & {name.casefold() for name in (entry.specialist, entry.referred_by, nearest)}
            or (corrected and query_key(entry.query) in corrected)
        ):
            bare = tuple(replace(candidate, evidence=()) for candidate in entry.candidates)
            entry = replace(entry, query=WITHHELD, reason=WITHHELD, candidates=bare, sources=())
        yield entry


def add_up(entries: Iterable[Entry]) -> Totals:
    overall = Tally()
    by_specialist: dict[str, Tally] = defaultdict(Tally)
    by_rule: Counter[str] = Counter()
    by_hour: Counter[str] = Counter()
    fallbacks: Counter[str] = Counter()
    by_model: Counter[str] = Counter()
    gaps = Gaps()
    for entry in entries:
        overall.add(entry)
        by_specialist[entry.specialist].add(entry)
        by_rule[entry.rule] += 1
        hour = local_time(entry.time)[:_HOUR]
        by_hour[hour] += 1
        fallbacks[hour] += entry.fell_back
        by_model[hour] += entry.needed_model
        gaps.add(entry)
    return Totals(
        overall,
        dict(sorted(by_specialist.items(), key=lambda item: (-item[1].parts, item[0]))),
        dict(by_rule.most_common()),
        fallbacks.total() / (overall.parts or 1),
        by_model.total() / (overall.parts or 1),
        _periods(by_hour, fallbacks, by_model),
        gaps,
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


def _periods(
    by_hour: Counter[str], fallbacks: Counter[str], by_model: Counter[str]
) -> tuple[Period, ...]:
    """Hours within one day. Beyond that days, months or years: the finest that fit a screen."""

    def count(length: int) -> int:
        return len({hour[:length] for hour in by_hour})

    length = next((size for size in (_DAY, _MONTH) if count(size) <= MAX_PERIODS), _YEAR)
    if count(_DAY) == 1:
        length = _HOUR
    parts: Counter[str] = Counter()
    fell: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for hour in sorted(by_hour):
        start = f"{hour}:00" if length == _HOUR else hour[:length]
        parts[start] += by_hour[hour]
        fell[start] += fallbacks[hour]
        asked[start] += by_model[hour]
    return tuple(Period(start, n, fell[start] / n, asked[start] / n) for start, n in parts.items())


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


def csv_lines(entries: Iterable[Entry]) -> Iterator[str]:
    """A header, then a row for each entry. An unknown cost is an empty cell."""
    yield _line(["id", "time", *_AS_LOGGED, "cost", "latency_ms", *_LEADER, *_LATER, "sources"])
    for entry in entries:
        logged = (getattr(entry, name) for name in _AS_LOGGED)
        top = entry.candidates[0] if entry.candidates else None
        leader = (top.name, top.score, top.confidence) if top else (None, None, None)
        start = entry.id, local_time(entry.time), *logged, entry.cost, round(entry.latency_ms)
        later = (getattr(entry, name) for name in _LATER)
        yield _line([*start, *leader, *later, "; ".join(entry.sources)])


def _line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    writer = csv.writer(line, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue()


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    text = text[:MAX_CELL]
    return f"'{text}" if fold(text).lstrip().startswith(("=", "+", "-", "@")) else text


def as_cases(
    newest_first: Iterable[Entry], corrections: Mapping[str, Correction]
) -> Iterator[dict[str, str | None]]:
    """Each query once, with its correction, or else the route that the router last chose."""
    seen: set[int] = set()  # hashes, so that the queries need not stay in memory
    for entry in newest_first:
        key = query_key(entry.query)
        if key in corrections:
            route = corrections[key].route
        elif entry.rule in ("hit", "split", "fallback") and not entry.routed_by_attachment:
            route = entry.specialist
        else:
            continue
        if key and hash(key) not in seen:
            seen.add(hash(key))
            yield {"query": entry.query, "route": None if same_route(route, None) else route}
