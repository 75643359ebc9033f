"""The routing history on disk: each decision and each correction, and how to select some."""

import json
import re
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from common.database import Database, StoreError
from common.errors import InputError
from common.text import fold
from router.corrections import query_key
from router.decision import Candidate
from router.routes import GENERAL

if TYPE_CHECKING:
    from agents.assistant import Outcome

_PAGE = 200  # rows to a transaction, so that a slow reader never holds up a turn being logged

_MIGRATIONS = (
    (
        """CREATE TABLE decisions (
            id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, query TEXT NOT NULL,
            candidates TEXT NOT NULL, specialist TEXT NOT NULL, rule TEXT NOT NULL,
            reason TEXT NOT NULL, outcome TEXT NOT NULL, latency_ms REAL NOT NULL,
            input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, cost REAL
        )""",
        """CREATE TABLE corrections (
            id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, query TEXT NOT NULL,
            route TEXT NOT NULL, source TEXT NOT NULL
        )""",
    ),
)

_SECONDS = {
    ("s", "sec", "second", "秒"): 1,
    ("m", "min", "minute", "分钟"): 60,
    ("h", "hr", "hour", "小时"): 3_600,
    ("d", "day", "天"): 86_400,
    ("w", "week", "周"): 7 * 86_400,
    ("mo", "month", "个月"): 30 * 86_400,
    ("y", "year"): 365 * 86_400,
}
_DAYS_AGO = {"today": 0, "今天": 0, "yesterday": 1, "昨天": 1}
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(\D+?)s?(?: ago|前)?")
# Only with the year first: 01/02/2026 is a different day in different countries.
_DATE = re.compile(r"^(\d{4})[-/.年](\d\d?)(?:[-/.月](\d\d?)日?|月?$)")


@dataclass(frozen=True)
class Entry:
    """One part of a turn: where it went, why, and what it took."""

    query: str
    candidates: tuple[Candidate, ...]
    specialist: str
    rule: str
    reason: str
    outcome: str = "answered"  # or "unfinished": it failed or was interrupted
    latency_ms: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    time: float = field(default_factory=time.time)
    id: int | None = None

    @property
    def fell_back(self) -> bool:
        """Whether it went to General without a person having asked for that."""
        return self.specialist.casefold() == GENERAL and self.rule not in ("forced", "picked")

    @property
    def routed_by_attachment(self) -> bool:
        """Attachments are not logged, so such a decision cannot be made again."""
        return self.reason.startswith("in the attachment")


@dataclass(frozen=True)
class Correction:
    """Where a person says that a query belongs."""

    query: str
    route: str


@dataclass(frozen=True)
class Selection:
    """A filter on the history. A field that is None matches everything."""

    since: float | None = None
    before: float | None = None
    text: str | None = None
    specialist: str | None = None
    rule: str | None = None
    id: int | None = None

    def sql(self) -> str:
        """A condition whose parameters are named after the fields."""
        conditions = {
            "since": "time >= :since",
            "before": "time < :before",
            "text": "instr(fold(query), fold(:text))",
            "specialist": "fold(specialist) = fold(:specialist)",
            "rule": "rule = :rule",
            "id": "id = :id",
        }
        given = [sql for name, sql in conditions.items() if getattr(self, name) is not None]
        return " AND ".join(given) or "TRUE"


EVERYTHING = Selection()


class History:
    """Decisions and corrections in SQLite, for any thread or process. Reading creates no file."""

    def __init__(self, path: Path) -> None:
        self._database = Database(path, _MIGRATIONS)
        self._waiting: deque[tuple[dict[str, Any], list[Exception]]] = deque()
        self._writing = threading.Lock()

    def observe(self, outcome: "Outcome") -> None:
        """Log one step of a turn. A specialist that the user picked counts as a correction."""
        step, usage = outcome.step, outcome.usage
        entry = Entry(
            step.query,
            step.decision.ranked,
            step.specialist,
            step.rule,
            step.reason,
            "answered" if outcome.part else "unfinished",
            outcome.seconds * 1000,
            usage.input_tokens,
            usage.output_tokens,
            usage.cost,
        )
        self.log(entry)
        if step.rule == "picked":
            self.correct(step.query, step.specialist, "picked")

    def log(self, entry: Entry) -> None:
        """Store an entry, or raise.

        Each transaction waits for the disk, so threads that log at once share one. Whoever gets
        the lock writes all waiting rows, and passes a failure on to the owner of each.
        """
        row = asdict(entry)
        row["candidates"] = json.dumps(row["candidates"], ensure_ascii=False)
        insert = f"INSERT INTO decisions ({', '.join(row)}) VALUES (:{', :'.join(row)})"
        own_errors: list[Exception] = []
        self._waiting.append((row, own_errors))
        with self._writing:
            if batch := [self._waiting.popleft() for _ in range(len(self._waiting))]:
                try:
                    with self._database.write() as connection:
                        connection.executemany(insert, [waiting for waiting, _ in batch])
                except Exception as error:  # noqa: BLE001 - each thread raises it below
                    for _, errors in batch:
                        errors.append(error)
        if own_errors:
            raise own_errors[0]

    def correct(self, query: str, route: str, source: str) -> None:
        """Record where a person says a query belongs. `source` is "wrong" or "picked"."""
        with self._database.write() as connection:
            connection.execute(
                "INSERT INTO corrections (time, query, route, source) VALUES (?, ?, ?, ?)",
                (time.time(), query, route, source),
            )

    def entries(self, selection: Selection = EVERYTHING) -> Iterator[Entry]:
        """Newest first, read a page at a time."""
        page = (
            f"SELECT * FROM decisions WHERE id < :below AND {selection.sql()} "
            f"ORDER BY id DESC LIMIT {_PAGE}"
        )
        below = 2**63 - 1
        while True:
            with self._connect() as connection:
                rows = connection.execute(page, {**asdict(selection), "below": below}).fetchall()
            yield from map(self._decode, rows)
            if len(rows) < _PAGE:
                return
            below = rows[-1]["id"]

    def count(self, selection: Selection = EVERYTHING) -> int:
        with self._connect() as connection:
            counted = f"SELECT count(*) FROM decisions WHERE {selection.sql()}"
            return int(connection.execute(counted, asdict(selection)).fetchone()[0])

    def corrections(self) -> dict[str, Correction]:
        """The latest correction of each query, by its `query_key`."""
        with self._connect() as connection:
            rows = connection.execute("SELECT query, route FROM corrections ORDER BY id")
            return {query_key(query): Correction(query, route) for query, route in rows}

    def delete(self, selection: Selection) -> tuple[int, int]:
        """Delete entries and the corrections of their queries. Returns how many of each."""
        if not self._database.path.exists():
            return 0, 0
        where, values = selection.sql(), asdict(selection)
        corrected = f"query_key(query) IN (SELECT query_key(query) FROM decisions WHERE {where})"
        if (selection.specialist, selection.rule, selection.id) == (None, None, None):
            corrected += f" OR {where}"  # a correction has a time and a text of its own
        with self._connect(writing=True) as connection:
            corrections = connection.execute(f"DELETE FROM corrections WHERE {corrected}", values)
            entries = connection.execute(f"DELETE FROM decisions WHERE {where}", values)
            return entries.rowcount, corrections.rowcount

    @contextmanager
    def _connect(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        with self._database.write() if writing else self._database.read() as connection:
            connection.create_function("fold", 1, fold, deterministic=True)
            connection.create_function("query_key", 1, query_key, deterministic=True)
            yield connection

    def _decode(self, row: sqlite3.Row) -> Entry:
        values: dict[str, Any] = dict(zip(row.keys(), row, strict=True))
        try:
            values["candidates"] = tuple(
                Candidate(c["name"], c["score"], c["confidence"], c["tier"], tuple(c["evidence"]))
                for c in json.loads(row["candidates"])
            )
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"Entry {row['id']} of {self._database.path} is damaged. "
                f"Remove it with: frontdesk history --delete --id {row['id']}"
            ) from error
        return Entry(**values)


def parse_moment(typed: str) -> float:
    """The timestamp for `7d`, `12 hours`, `yesterday`, `2026-03-01` or `2026-03-01 14:30`."""
    text = fold(typed).strip()
    if text in _DAYS_AGO:
        midnight = datetime.combine(datetime.now().date(), datetime.min.time())
        return (midnight - timedelta(days=_DAYS_AGO[text])).timestamp()
    if duration := _DURATION.fullmatch(text):
        for names, seconds in _SECONDS.items():
            if duration[2] in names:
                return max(0.0, time.time() - float(duration[1]) * seconds)
    iso = _DATE.sub(lambda date: f"{date[1]}-{date[2]:0>2}-{date[3] or 1:0>2}", text)
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(iso.upper()).timestamp()
    raise InputError(
        f"'{typed}' is not a time. Write how long ago (30m, 12h, 7d, 2w), 'today', "
        "or a date with the year first (2026-03-01, '2026-03-01 14:30')."
    )


def local_time(timestamp: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(timestamp))
