"""The results and events of a run, and the database that saves them so that it can resume."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from sqlite3 import Row
from typing import Any, Literal

from agents.models.base import Notice, Usage
from common.database import Database, StoreError
from common.errors import FrontdeskError, InputError
from common.files import make_private_folder
from common.names import unknown
from tools.calling import ToolCall

Status = Literal["ok", "failed", "skipped"]

_MIGRATIONS = (
    (
        """CREATE TABLE runs (
            id TEXT PRIMARY KEY, time REAL NOT NULL, status TEXT NOT NULL, start TEXT NOT NULL
        )""",
        """CREATE TABLE steps (
            run TEXT NOT NULL, id TEXT NOT NULL, summary TEXT NOT NULL, outputs TEXT NOT NULL,
            PRIMARY KEY (run, id)
        )""",
    ),
)


@dataclass(frozen=True)
class StepResult:
    status: Status
    outputs: Mapping[str, Any] = field(default_factory=dict)
    error: str = ""
    reason: str = ""  # why it did not run
    stand_in: str = ""  # the fallback whose outputs these are
    seconds: float = 0.0
    usage: Usage = Usage()

    @property
    def stops_the_run(self) -> bool:
        return self.status == "failed" and not self.stand_in

    def to_dict(self) -> dict[str, Any]:
        notes = {"error": self.error, "reason": self.reason, "fallback": self.stand_in}
        return {"status": self.status, **{k: v for k, v in notes.items() if v}, **self.outputs}


@dataclass(frozen=True)
class Run:
    """A run that has ended. `output` is None if it failed, or if the file names none."""

    id: str
    output: str | None
    steps: Mapping[str, StepResult]
    error: str = ""
    saved: bool = False  # whether it can be resumed

    @property
    def status(self) -> Status:
        return "failed" if self.error else "ok"

    @property
    def usage(self) -> Usage:
        return sum((step.usage for step in self.steps.values()), Usage())

    def to_dict(self) -> dict[str, Any]:
        """The shape that `run --json` prints."""
        usage = self.usage
        return {
            "run": self.id,
            "status": self.status,
            "output": self.output,
            "steps": {id: step.to_dict() for id, step in self.steps.items()},
            "error": self.error or None,
            "usage": {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens},
        }


@dataclass(frozen=True)
class RunStarted:
    id: str
    finished: int  # steps that an earlier try has done
    saved: bool


@dataclass(frozen=True)
class StepStarted:
    id: str


@dataclass(frozen=True)
class StepEnded:
    id: str
    result: StepResult


RunEvent = RunStarted | StepStarted | StepEnded | Notice | Usage | ToolCall


class BusyError(FrontdeskError):
    """Another process is working on the run."""


@dataclass(frozen=True)
class Start:
    """What a run was started with."""

    workflow: str
    file: str
    digest: str
    inputs: Mapping[str, Any]


@dataclass(frozen=True)
class SavedRun:
    id: str
    time: float
    status: str  # ok, failed, running or interrupted
    start: Start
    steps: Mapping[str, StepResult]


class RunStore:
    def __init__(self, home: Path) -> None:
        self._database = Database(home / "runs.db", _MIGRATIONS)
        self._locks = home / "locks"

    @contextmanager
    def hold(self, id: str, timeout: float = 1.0) -> Iterator[None]:
        """Lock a run against other processes. The system unlocks it if this one is killed."""
        from filelock import FileLock, Timeout

        lock = FileLock(self._locks / f"run-{id}", timeout=timeout, mode=0o600)
        try:
            make_private_folder(self._locks)
            lock.acquire()
        except Timeout as error:
            raise BusyError(f"Run {id} is going on in another process. Let it end.") from error
        except OSError as error:
            raise StoreError(
                f"Cannot write in {self._locks}: {error.strerror}. "
                "Free some space, or set FRONTDESK_HOME to a folder you can write to."
            ) from error
        try:
            yield
        finally:
            lock.release()

    def begin(self, id: str, start: Start) -> None:
        with self._database.write() as connection:
            connection.execute(
                "INSERT INTO runs VALUES (?, ?, 'running', ?) "
                "ON CONFLICT (id) DO UPDATE SET status = 'running'",
                (id, time.time(), json.dumps(asdict(start))),
            )

    def save_step(self, run: str, id: str, result: StepResult) -> None:
        summary = asdict(replace(result, outputs={}))
        with self._database.write() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?)",
                (run, id, json.dumps(summary), json.dumps(result.outputs)),
            )

    def end(self, id: str, status: str) -> None:
        with self._database.write() as connection:
            connection.execute("UPDATE runs SET status = ? WHERE id = ?", (status, id))
        if status == "ok":  # no step is left that two processes could both run
            self._remove_lock(id)

    def get(self, id: str) -> SavedRun:
        """One run, with its steps' outputs."""
        with self._database.read() as connection:
            row = connection.execute("SELECT * FROM runs WHERE id = ?", [id.strip()]).fetchone()
            if row is None:
                known = connection.execute("SELECT id FROM runs ORDER BY time DESC LIMIT 10")
                raise InputError(unknown("run", id, (found for (found,) in known)))
        return self._saved(row, with_outputs=True)

    def latest(self, limit: int) -> list[SavedRun]:
        """The newest runs, without their steps' outputs."""
        with self._database.read() as connection:
            query = "SELECT * FROM runs ORDER BY time DESC LIMIT ?"
            rows = connection.execute(query, [limit]).fetchall()
        return [self._saved(row, with_outputs=False) for row in rows]

    def delete(self, id: str) -> None:
        id = self.get(id).id
        with self.hold(id), self._database.write() as connection:
            connection.execute("DELETE FROM steps WHERE run = ?", [id])
            connection.execute("DELETE FROM runs WHERE id = ?", [id])
        self._remove_lock(id)

    def _saved(self, row: Row, *, with_outputs: bool) -> SavedRun:
        outputs = "outputs" if with_outputs else "'{}'"
        with self._database.read() as connection:
            query = f"SELECT id, summary, {outputs} FROM steps WHERE run = ? ORDER BY rowid"
            found = connection.execute(query, [row["id"]]).fetchall()
        try:
            steps = {id: _step(json.loads(summary), json.loads(out)) for id, summary, out in found}
            start = Start(**json.loads(row["start"]))
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(
                f"Run {row['id']} in {self._database.path} is damaged and was not changed. "
                "Restore the file, or move it away to start anew."
            ) from error
        status = row["status"]
        if status == "running":
            with suppress(BusyError, StoreError), self.hold(row["id"], timeout=0):
                status = "interrupted"
        return SavedRun(row["id"], row["time"], status, start, steps)

    def _remove_lock(self, id: str) -> None:
        with suppress(OSError):
            (self._locks / f"run-{id}").unlink()


def _step(summary: dict[str, Any], outputs: dict[str, Any]) -> StepResult:
    return StepResult(**{**summary, "usage": Usage(**summary["usage"]), "outputs": outputs})
