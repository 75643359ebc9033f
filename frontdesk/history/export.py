"""The history in other programs' formats: CSV for a spreadsheet, and cases for `holdout`."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping

from common.text import fold
from frontdesk.history.near_misses import same_route
from frontdesk.history.store import Correction, Entry, local_time
from router.corrections import query_key

MAX_CELL = 32_000  # characters; a spreadsheet spills a longer text into the next rows
_AS_LOGGED = ("query", "specialist", "rule", "reason", "outcome", "input_tokens", "output_tokens")


def csv_lines(entries: Iterable[Entry]) -> Iterator[str]:
    """A header, then a row for each entry. An unknown cost is an empty cell."""
    yield _line(["id", "time", *_AS_LOGGED, "cost", "latency_ms", "leader", "score", "confidence"])
    for entry in entries:
        leader = entry.candidates[0] if entry.candidates else None
        yield _line(
            [
                entry.id,
                local_time(entry.time),
                *(getattr(entry, name) for name in _AS_LOGGED),
                entry.cost,
                round(entry.latency_ms),
                *((leader.name, leader.score, leader.confidence) if leader else [None] * 3),
            ]
        )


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
