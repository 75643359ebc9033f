"""The routing report as one HTML page, which needs no script, font or network."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from frontdesk.history.near_misses import Fix
from frontdesk.history.report import Period, Report
from frontdesk.history.store import Correction, Entry, local_time
from router.corrections import query_key
from router.decision import Candidate
from router.routes import GENERAL, Gates

COLUMNS, ROWS = 60, 40  # of the plot; the queries in one cell become one dot
SCORE_RANGE = 3  # the plot ends at this many times the score gate
NEAREST = 5  # queries listed on each side of each gate

# Okabe and Ito's colours, which stay apart for colour-blind readers. The last is for all others.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999")
MAX_CONFUSED = 20  # rows and columns of the table of corrections


@dataclass
class Dot:
    """The latest query that fell in a cell of the plot, and how many did."""

    query: str
    leader: Candidate
    passed: bool
    count: int = 0


@dataclass
class Charts:
    gates: Gates
    traffic: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    dots: dict[tuple[int, int, bool], Dot] = field(default_factory=dict)
    nearest: dict[tuple[str, bool], list[Dot]] = field(default_factory=lambda: defaultdict(list))
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)  # went to, belongs to

    @property
    def top_score(self) -> float:
        return SCORE_RANGE * max(self.gates.score, 10)

    def plot(self, query: str, leader: Candidate) -> None:
        dot = Dot(query, leader, self.gates.admit(leader))
        column = round(min(leader.score / self.top_score, 1) * COLUMNS)
        self.dots.setdefault((column, round(leader.confidence * ROWS), dot.passed), dot).count += 1
        # A query is near a gate only if the other gate would let it through.
        if leader.confidence >= self.gates.confidence:
            self._keep_if_near("score", dot)
        if leader.score >= self.gates.score:
            self._keep_if_near("confidence", dot)

    def _keep_if_near(self, gate: str, dot: Dot) -> None:
        kept = self.nearest[gate, dot.passed]
        if all(other.query != dot.query for other in kept):
            kept.append(dot)
            kept.sort(key=lambda each: getattr(each.leader, gate), reverse=not dot.passed)
            del kept[NEAREST:]


def render(
    report: Report, charts: Charts, advice: Callable[[Fix], str], tips: Iterable[str]
) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    # Autoescaping keeps every query and name text.
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(count="{:,}".format, percent="{:.0%}".format, log=math.log10)
    names = report.totals.by_specialist
    confused = [pair for pair, _ in charts.confusion.most_common()]
    return templates.get_template("report.html").render(
        report=report,
        totals=report.totals,
        charts=charts,
        colours={name: COLOURS[min(rank, len(COLOURS) - 1)] for rank, name in enumerate(names)},
        went_to=[*dict.fromkeys(went for went, _ in confused)][:MAX_CONFUSED],
        belongs_to=[*dict.fromkeys(belongs for _, belongs in confused)][:MAX_CONFUSED],
        columns=COLUMNS,
        rows=ROWS,
        advice=advice,
        tips=tips,
        written=time.strftime("%Y-%m-%d %H:%M"),
    )


def gather(newest_first: Iterable[Entry], periods: Sequence[Period], gates: Gates) -> Charts:
    charts = Charts(gates)
    starts = {period.start.removesuffix(":00"): period.start for period in periods}
    length = len(next(iter(starts), ""))
    for entry in newest_first:
        charts.traffic[starts.get(local_time(entry.time)[:length], "")][entry.specialist] += 1
        if entry.candidates:
            charts.plot(entry.query, entry.candidates[0])
    return charts


def confusion(
    newest_first: Iterable[Entry], corrections: Mapping[str, Correction]
) -> Counter[tuple[str, str]]:
    """The corrected queries, counted by where they went and where they belong."""
    counts: Counter[tuple[str, str]] = Counter()
    waiting = dict(corrections)
    for entry in newest_first:
        if not waiting:
            break
        if correction := waiting.get(key := query_key(entry.query)):
            went = GENERAL if entry.rule == "picked" else entry.specialist  # the router abstained
            if went.casefold() != correction.route.casefold():
                counts[went, waiting.pop(key).route] += 1
    return counts
