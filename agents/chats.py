"""Saved chats. One row holds one whole turn, so a crash never leaves half of one."""

import copy
import json
import re
import secrets
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from agents.models.base import Message, Usage
from agents.turns import Answer, Part, Query, Step, Turn
from common.database import Backend, Database, StoreError, insert
from router.decision import Candidate, Decision
from tools.calling import ToolCall
from tools.knowledge import Citation

TITLE_CHARS = 40

_MIGRATIONS = (
    (
        """CREATE TABLE turns (
            id INTEGER PRIMARY KEY AUTOINCREMENT, chat TEXT NOT NULL, time REAL NOT NULL,
            query TEXT NOT NULL, turn TEXT NOT NULL
        )""",
        "CREATE INDEX turns_by_chat ON turns (chat, id)",
    ),
    ("""ALTER TABLE turns ADD COLUMN "user" TEXT NOT NULL DEFAULT ''""",),
)


@dataclass(frozen=True)
class ChatSummary:
    name: str
    turns: int
    time: float
    title: str


class ChatStore:
    """One user's chats: at first those of the home folder's owner, whose name is empty."""

    def __init__(self, path: Path, backend: Backend = Database) -> None:
        self.database = backend(path, _MIGRATIONS)
        self._user = ""

    def of(self, user: str) -> Self:
        """That user's chats, which are apart from all others of the same name."""
        theirs = copy.copy(self)
        theirs._user = user
        return theirs

    def summaries(self) -> list[ChatSummary]:
        """Every chat, the most recently used first."""
        with self.database.read() as connection:
            rows = connection.execute(
                """SELECT chat, count(*), max(time), (
                    SELECT query FROM turns WHERE chat = own.chat AND "user" = :user AND query != ''
                    ORDER BY id LIMIT 1
                ) FROM turns AS own WHERE "user" = :user GROUP BY chat ORDER BY max(id) DESC""",
                {"user": self._user},
            )
            return [
                ChatSummary(name, n, last, title_of(first or "")) for name, n, last, first in rows
            ]

    def load(self, chat: str, known: dict[int, Turn]) -> dict[int, Turn]:
        """A chat's turns by id, in order. Those already `known` are not read again."""
        with self.database.read() as connection:
            every = 'SELECT id FROM turns WHERE chat = ? AND "user" = ? ORDER BY id'
            one = "SELECT turn FROM turns WHERE id = ?"
            try:
                return {
                    id: known.get(id) or _decode(connection.execute(one, [id]).fetchone()[0])
                    for (id,) in connection.execute(every, [chat, self._user]).fetchall()
                }
            except (ValueError, KeyError, TypeError) as error:
                raise StoreError(
                    f"The chat '{chat}' in {self.database} is damaged and was not changed. "
                    "Restore it from a backup, or use another chat."
                ) from error

    def add(self, chat: str, turn: Turn, replacing: int | None = None) -> int:
        row = {"chat": chat, "user": self._user, "query": turn.query.text[:200]}
        with self.database.write() as connection:
            connection.execute("DELETE FROM turns WHERE id = ?", [replacing])
            return insert(connection, "turns", **row, time=time.time(), turn=_encode(turn))

    def remove(self, turn_id: int) -> None:
        self._change("DELETE FROM turns WHERE id = ?", turn_id)

    def rename(self, chat: str, name: str) -> None:
        self._change("UPDATE turns SET chat = ? WHERE chat = ?", name, chat)

    def delete(self, chat: str) -> int:
        return self._change("DELETE FROM turns WHERE chat = ?", chat)

    def _change(self, sql: str, *values: object) -> int:
        """Run a statement on this user's rows alone, and return how many it changed."""
        with self.database.write() as connection:
            return int(connection.execute(f'{sql} AND "user" = ?', [*values, self._user]).rowcount)


class Transcript:
    """One chat's turns. Without a store, or when the store fails, it goes on in memory."""

    def __init__(self, store: ChatStore | None = None, name: str | None = None) -> None:
        self.name = name or _new_name()
        self._store = store
        self._saved: dict[int, Turn] = {}
        self._unsaved: list[Turn] = []

    @property
    def turns(self) -> list[Turn]:
        return [*self._saved.values(), *self._unsaved]

    @property
    def last(self) -> Turn | None:
        return next(reversed(self._unsaved), None) or next(reversed(self._saved.values()), None)

    def keep_in(self, store: ChatStore) -> None:
        """Save it from the next turn on, the earlier ones included."""
        self._store = store

    def refresh(self) -> None:
        """Catch up with the store, where another process may have added turns."""
        if self._store:
            self._saved = self._store.load(self.name, self._saved)

    def add(self, turn: Turn, replacing: Turn | None = None) -> None:
        """Keep a turn, and save it after any that could not be saved before."""
        old_id = self._forget(replacing) if replacing else None
        self._unsaved.append(turn)
        while self._store and self._unsaved:
            self._saved[self._store.add(self.name, self._unsaved[0], old_id)] = self._unsaved[0]
            del self._unsaved[0]

    def remove(self, turn: Turn) -> None:
        if (turn_id := self._forget(turn)) and self._store:
            self._store.remove(turn_id)

    def clear(self) -> str | None:
        """Start afresh. Saved turns move to a chat of their own, whose name is returned."""
        kept_as = None
        if self._store and self._saved:
            self._store.rename(self.name, kept_as := _new_name())
        self._saved, self._unsaved = {}, []
        return kept_as

    def _forget(self, turn: Turn) -> int | None:
        self._unsaved = [other for other in self._unsaved if other is not turn]
        turn_id = next((id for id, other in self._saved.items() if other is turn), None)
        if turn_id:
            del self._saved[turn_id]
        return turn_id


def history_of(specialist: str, parts: list[Part]) -> list[Message]:
    """One specialist's own messages: it never sees another's."""
    own = (part for part in parts if part.step.specialist == specialist)
    return [message for part in own for message in part.answer.messages]


def title_of(first_query: str) -> str:
    """Its first line with a word in it, less `@name`, and cut after a whole word if it is long."""
    lines = re.sub(r"^\s*[@＠][\w-]+\b", "", first_query, flags=re.ASCII).splitlines()
    worded = (line for line in lines if re.search(r"\w", line) and not line.startswith("```"))
    title = " ".join(next(worded, "(untitled)").lstrip("#:：,， ").split())
    if len(title) <= TITLE_CHARS:
        return title
    return re.sub(r" [!-~]{,20}$", "", title[:TITLE_CHARS]).rstrip(",;:，；：") + "…"


def _new_name() -> str:
    return f"{time.strftime('%m%d-%H%M')}-{secrets.token_hex(3)}"


def _encode(turn: Turn) -> str:
    # A tool's return value may be any object. Its text is what the model saw, and is kept.
    parts = tuple(
        replace(part, tool_calls=tuple(replace(call, value=None) for call in part.tool_calls))
        for part in turn.parts
    )
    return json.dumps(asdict(replace(turn, parts=parts)))


def _decode(text: str) -> Turn:
    data = json.loads(text)
    parts = (
        Part(
            Step(**{**part["step"], "decision": _decision(part["step"]["decision"])}),
            Answer(**{**part["answer"], "messages": tuple(part["answer"]["messages"])}),
            tuple(ToolCall(**call) for call in part["tool_calls"]),
            tuple(Citation(**citation) for citation in part["citations"]),
            Usage(**part["usage"]),
        )
        for part in data["parts"]
    )
    query = Query(**data["query"])
    return Turn(replace(query, images=tuple(query.images)), tuple(parts), data.get("id", ""))


def _decision(data: dict[str, Any]) -> Decision:
    ranked = tuple(Candidate(**{**c, "evidence": tuple(c["evidence"])}) for c in data["ranked"])
    return Decision(data["abstained"], ranked[0] if data["hit"] else None, ranked, data["reason"])
