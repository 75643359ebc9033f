"""The routing history: each decision, the feedback on it, and who gave each reply."""

import json
import re
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from common.database import Backend, Database, StoreError, insert, insert_sql
from common.errors import InputError
from common.text import fold
from router.corrections import query_key
from router.decision import Candidate
from router.routes import GENERAL

if TYPE_CHECKING:
    from agents.assistant import Outcome

WITHHELD = "(private)"  # what a report has in place of a private query
_PAGE = 200  # rows to a transaction, so that a slow reader never holds up a turn being logged
_EXPIRY_INTERVAL = 3_600  # seconds between looks for rows that are past `keep_days`

TABLES = ("decisions", "corrections", "replies")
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
    (
        "ALTER TABLE decisions ADD COLUMN sources TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE decisions ADD COLUMN unanswered INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE decisions ADD COLUMN referred_by TEXT NOT NULL DEFAULT ''",
        """ALTER TABLE decisions ADD COLUMN "user" TEXT NOT NULL DEFAULT ''""",
        "ALTER TABLE decisions ADD COLUMN private INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE decisions ADD COLUMN turn_id TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE decisions ADD COLUMN flagged INTEGER NOT NULL DEFAULT 0",
        """UPDATE decisions SET referred_by = replace(reason, ' says this is outside its field', '')
            WHERE rule = 'handed_back' AND reason LIKE '% says this is outside its field'""",
        "CREATE INDEX decisions_by_turn ON decisions (turn_id)",
        """ALTER TABLE corrections ADD COLUMN "user" TEXT NOT NULL DEFAULT ''""",
        """CREATE TABLE replies (
            id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, digest TEXT NOT NULL,
            "user" TEXT NOT NULL, turn_id TEXT NOT NULL, steps TEXT NOT NULL
        )""",
        "CREATE INDEX replies_by_digest ON replies (digest)",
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
    sources: tuple[str, ...] = ()
    unanswered: bool = False  # the documents did not hold the answer
    referred_by: str = ""  # the specialist that passed the query on
    user: str = ""  # empty for the owner of the home folder
    private: bool = False  # a private specialist had the query
    turn_id: str = ""  # what feedback names the turn by
    flagged: bool = False  # its user said that the answer did not help

    @property
    def needed_model(self) -> bool:
        """Whether a model chose the specialist, where the rules could not."""
        return self.rule in ("referred", "handed_back", "understood")

    @property
    def fell_back(self) -> bool:
        """Whether it went to General without a person having asked for that."""
        asked_for = self.rule in ("forced", "picked", "contact")
        return self.specialist.casefold() == GENERAL and not asked_for

    @property
    def routed_by_attachment(self) -> bool:
        """Attachments are not logged, so such a decision cannot be made again."""
        return self.reason.startswith(("in the attachment", "with an attachment"))


@dataclass(frozen=True)
class Correction:
    """Where a person says that a query belongs."""

    query: str
    route: str


@dataclass(frozen=True)
class Authorship:
    """Who gave a reply: the specialist and the rule of each part. It holds no text."""

    steps: tuple[tuple[str, str], ...]
    turn_id: str = ""


@dataclass(frozen=True)
class Selection:
    """A filter on the history. A field that is None matches everything."""

    since: float | None = None
    before: float | None = None
    text: str | None = None
    specialist: str | None = None
    rule: str | None = None
    id: int | None = None
    user: str | None = None
    turn_id: str | None = None

    def sql(self) -> str:
        """A condition whose parameters are named after the fields. `admits` does the rest."""
        conditions = {
            "since": "time >= :since",
            "before": "time < :before",
            **{name: f'"{name}" = :{name}' for name in ("rule", "id", "user", "turn_id")},
        }
        given = [sql for name, sql in conditions.items() if getattr(self, name) is not None]
        return " AND ".join(given) or "TRUE"

    def admits(self, query: str, specialist: str = "") -> bool:
        """The filters that ignore case, width and script, which no database does as `fold` does."""
        if self.specialist is not None and fold(specialist) != fold(self.specialist):
            return False
        return self.text is None or fold(self.text) in fold(query)


EVERYTHING = Selection()
_COLUMNS = [column.name for column in fields(Entry)]


class History:
    """For any thread or process. Reading creates no file. Rows end after `keep_days`, if given."""

    def __init__(
        self, path: Path, backend: Backend = Database, keep_days: float | None = None
    ) -> None:
        self.database = backend(path, _MIGRATIONS)
        self._keep_days = keep_days
        self._next_expiry = 0.0
        self._waiting: deque[tuple[dict[str, Any], list[Exception]]] = deque()
        self._writing = threading.Lock()

    def observe(self, outcome: "Outcome") -> None:
        """Log one step of a turn. A specialist that the user picked counts as a correction."""
        step, part, usage = outcome.step, outcome.part, outcome.usage
        entry = Entry(
            step.query,
            step.decision.ranked,
            step.specialist,
            step.rule,
            step.reason,
            "answered" if part else "unfinished",
            outcome.seconds * 1000,
            usage.input_tokens,
            usage.output_tokens,
            usage.cost,
            sources=tuple(dict.fromkeys(c.source for c in part.citations)) if part else (),
            unanswered=bool(part and part.answer.unanswered),
            referred_by=step.referred_by,
            user=outcome.user,
            private=outcome.private,
            turn_id=outcome.turn_id,
        )
        self.log(entry)
        if step.rule == "picked":
            self.correct(step.query, step.specialist, "picked", outcome.user)

    def log(self, entry: Entry) -> None:
        """Store an entry, or raise.

        Each transaction waits for the disk, so threads that log at once share one. Whoever gets
        the lock writes all waiting rows, and passes a failure on to the owner of each.
        """
        self._expire()
        row = encode(entry)
        own_errors: list[Exception] = []
        self._waiting.append((row, own_errors))
        with self._writing:
            if batch := [self._waiting.popleft() for _ in range(len(self._waiting))]:
                try:
                    with self.database.write() as connection:
                        rows = [waiting for waiting, _ in batch]
                        connection.executemany(insert_sql("decisions", row), rows)
                except Exception as error:  # noqa: BLE001 - each thread raises it below
                    for _, errors in batch:
                        errors.append(error)
        if own_errors:
            raise own_errors[0]

    def correct(self, query: str, route: str, source: str, user: str = "") -> int:
        """Record where a person says a query belongs, and return the correction's id.

        `source` says how they said it, such as "wrong" or "picked".
        """
        row = {"query": query, "route": route, "source": source, "user": user}
        with self.database.write() as connection:
            return insert(connection, "corrections", time=time.time(), **row)

    def retract(self, correction: int) -> None:
        """Delete the correction with this id. An earlier one of its query then holds again."""
        with self.database.write() as connection:
            connection.execute("DELETE FROM corrections WHERE id = ?", [correction])

    def feedback(
        self, turn_id: str, user: str, specialist: str | None = None, helpful: bool | None = None
    ) -> bool:
        """Record a user's word on a turn. False if no such turn of theirs is logged.

        `specialist`, which the caller has checked, corrects the turn's last part.
        """
        own = Selection(user=user, turn_id=turn_id)
        if not (last := next(self.entries(own), None) if turn_id else None):
            return False
        if specialist:
            self.correct(last.query, specialist, "wrong", user)
        if helpful is not None:
            self.flag(own, not helpful)
        return True

    def flag(self, selection: Selection, flagged: bool) -> None:
        """Mark entries as unhelpful, or take the mark off."""
        changes = [[flagged, row["id"]] for row in self._rows(selection)]
        with self.database.write() as connection:
            connection.executemany("UPDATE decisions SET flagged = ? WHERE id = ?", changes)

    def record_reply(self, digest: str, user: str, authorship: Authorship) -> None:
        """Remember who gave a reply, for when a client sends it back with its next query."""
        row = {"digest": digest, "user": user, "turn_id": authorship.turn_id, "time": time.time()}
        with self.database.write() as connection:
            insert(connection, "replies", **row, steps=json.dumps(authorship.steps))

    def who_replied(self, digests: Sequence[str], user: str) -> dict[str, Authorship]:
        """The latest record of each digest that is known among this user's replies."""
        found = {}
        for start in range(0, len(digests), _PAGE):
            page = digests[start : start + _PAGE]
            sql = f"""SELECT digest, steps, turn_id FROM replies
                WHERE "user" = ? AND digest IN ({", ".join("?" * len(page))}) ORDER BY time, id"""
            with self.database.read() as connection:
                for digest, steps, turn_id in connection.execute(sql, [user, *page]):
                    found[digest] = Authorship(tuple(map(tuple, json.loads(steps))), turn_id)
        return found

    def entries(self, selection: Selection = EVERYTHING) -> Iterator[Entry]:
        """Newest first, read a page at a time."""
        return map(self._decode, self._rows(selection))

    def count(self, selection: Selection = EVERYTHING) -> int:
        if selection.text is not None or selection.specialist is not None:
            return sum(1 for _ in self._rows(selection))
        self._expire()
        with self.database.read() as connection:
            counted = f"SELECT count(*) FROM decisions WHERE {selection.sql()}"
            return int(connection.execute(counted, asdict(selection)).fetchone()[0])

    def corrections(self) -> dict[str, Correction]:
        """The latest correction of each query, by its `query_key`."""
        self._expire()
        with self.database.read() as connection:
            rows = connection.execute("SELECT query, route FROM corrections ORDER BY time, id")
            return {query_key(query): Correction(query, route) for query, route in rows}

    def delete(self, selection: Selection) -> tuple[int, int]:
        """Delete entries and the corrections of their queries. Returns how many of each."""
        entries, keys = [], set()
        for row in self._rows(selection):
            entries.append(row["id"])
            keys.add(query_key(row["query"]))
        values, corrections, replies = asdict(selection), set(), []
        with self.database.read() as connection:
            for id, query, user in connection.execute('SELECT id, query, "user" FROM corrections'):
                # The owner's correction quotes this user's query. Another user's quotes their own.
                if query_key(query) in keys and (
                    selection.user is None or user in ("", selection.user)
                ):
                    corrections.add(id)
            # Corrections and replies can be selected directly, unless a filter is for entries only.
            if selection == Selection(
                selection.since, selection.before, selection.text, user=selection.user
            ):
                where = selection.sql()
                rows = connection.execute(
                    f"SELECT id, query FROM corrections WHERE {where}", values
                )
                corrections |= {id for id, query in rows if selection.admits(query)}
                if selection.text is None:
                    rows = connection.execute(f"SELECT id FROM replies WHERE {where}", values)
                    replies = [id for (id,) in rows]
        doomed = {"decisions": entries, "corrections": [*corrections], "replies": replies}
        if any(doomed.values()):
            with self.database.write() as connection:
                for table, ids in doomed.items():
                    connection.executemany(f"DELETE FROM {table} WHERE id = ?", zip(ids))
        return len(entries), len(corrections)

    def _rows(self, selection: Selection) -> Iterator[dict[str, Any]]:
        self._expire()
        columns = ", ".join(f'"{name}"' for name in _COLUMNS)
        page = f"""SELECT {columns} FROM decisions WHERE id < :below AND {selection.sql()}
            ORDER BY id DESC LIMIT {_PAGE}"""
        values = {**asdict(selection), "below": 2**63 - 1}
        while True:
            with self.database.read() as connection:
                rows = [
                    dict(zip(_COLUMNS, r, strict=True)) for r in connection.execute(page, values)
                ]
            yield from (row for row in rows if selection.admits(row["query"], row["specialist"]))
            if len(rows) < _PAGE:
                return
            values["below"] = rows[-1]["id"]

    def _expire(self) -> None:
        if self._keep_days and (now := time.time()) >= self._next_expiry:
            self._next_expiry = now + _EXPIRY_INTERVAL
            oldest = now - self._keep_days * 86_400
            for table in TABLES:
                old = f"SELECT id FROM {table} WHERE time < ? LIMIT 10000"  # no long lock
                deleted = 1
                while deleted:
                    with self.database.write() as connection:
                        sql = f"DELETE FROM {table} WHERE id IN ({old})"
                        deleted = connection.execute(sql, [oldest]).rowcount

    def _decode(self, row: dict[str, Any]) -> Entry:
        try:
            row["candidates"] = tuple(
                Candidate(c["name"], c["score"], c["confidence"], c["tier"], tuple(c["evidence"]))
                for c in json.loads(row["candidates"])
            )
            row["sources"] = tuple(json.loads(row["sources"]))
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"Entry {row['id']} of {self.database} is damaged. "
                f"Remove it with: frontdesk history --delete --id {row['id']}"
            ) from error
        for name in "unanswered", "private", "flagged":
            row[name] = bool(row[name])
        return Entry(**row)


def encode(entry: Entry) -> dict[str, Any]:
    """An entry as a row of `decisions`, less the id, which the database gives it."""
    row = {name: value for name, value in asdict(entry).items() if name != "id"}
    return row | {
        key: json.dumps(row[key], ensure_ascii=False) for key in ("candidates", "sources")
    }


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
