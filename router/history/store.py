"""The SQLite file that holds each routing decision and each correction."""

import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from common.database import Database
from router.decision import Candidate

_MIGRATIONS = (
    (
        """CREATE TABLE decisions (
            id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, query TEXT NOT NULL,
            candidates TEXT NOT NULL, specialist TEXT NOT NULL, rule TEXT NOT NULL,
            reason TEXT NOT NULL, outcome TEXT NOT NULL, latency_ms REAL NOT NULL,
            input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, cost REAL
        )""",
        "CREATE INDEX decisions_by_time ON decisions (time)",
        """CREATE TABLE corrections (
            id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, query TEXT NOT NULL,
            route TEXT NOT NULL, source TEXT NOT NULL
        )""",
    ),
)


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


class History:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, _MIGRATIONS)

    def log(self, entry: Entry) -> None:
        row = asdict(entry)
        row["candidates"] = json.dumps(row["candidates"], ensure_ascii=False)
        with self._database.write() as connection:
            connection.execute(
                f"INSERT INTO decisions ({', '.join(row)}) VALUES (:{', :'.join(row)})", row
            )

    def correct(self, query: str, route: str, source: str) -> None:
        """Record where a person says a query belongs. `source` is "wrong" or "picked"."""
        with self._database.write() as connection:
            connection.execute(
                "INSERT INTO corrections (time, query, route, source) VALUES (?, ?, ?, ?)",
                (time.time(), query, route, source),
            )
