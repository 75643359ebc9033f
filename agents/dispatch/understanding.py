"""A model's description of a query on which the router abstained. The rules decide from it."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

from agents.models.base import Message, Model, ModelError, Usage, complete
from agents.models.response import find_json
from agents.prompts import in_language_of
from common.config import Document
from common.database import Database, StoreError
from common.errors import InputError
from common.schema import between, bind
from router.routes import RouteTable

_MIGRATIONS = (("CREATE TABLE understood (key TEXT PRIMARY KEY, description TEXT NOT NULL)",),)
_MAX_QUERY_CHARS = 4_000

_FIELDS: dict[str, dict[str, Any]] = {
    "candidates": {"type": "array", "items": {"type": "string"}},
    "reason": {"type": "string"},
    "confidence": {"type": "number"},
    "complexity": {"type": "string", "enum": ["simple", "moderate", "complex"]},
    "needs_context": {"type": "boolean"},
    "question": {"type": "string"},
}
_SCHEMA = {
    "type": "object",
    "properties": _FIELDS,
    "required": list(_FIELDS),
    "additionalProperties": False,
}
_PROMPT = """Describe the user's query. Do not answer it. The specialists are:
{specialists}
Reply with one JSON object:
- "candidates": the names of the specialists that fit, best first, or [] if none does
- "reason": why, in a few words
- "confidence": from 0 to 1
- "complexity": "simple", "moderate" or "complex"
- "needs_context": true if the query refers to something that it does not contain
- "question": if so, what to ask the user, in their language; otherwise \"\""""


@dataclass(frozen=True)
class Understanding:
    confidence: Annotated[float, between(0, 1)]
    candidates: tuple[str, ...] = ()
    reason: str = "a model's reading"
    complexity: str = "simple"
    needs_context: bool = False
    question: str = ""

    def clarifying_question(self, query: str) -> str:
        return self.question or in_language_of(
            query, "What does this refer to? Please tell me more.", "你指的是什么？请再多说一点。"
        )


class Interpreter:
    """Asks the model once for each query, and stores the description for next time."""

    def __init__(
        self, model: Model, routes: RouteTable, store: Path, min_confidence: float
    ) -> None:
        self.min_confidence = min_confidence
        self._model = model
        self._routes = routes
        self._database = Database(store, _MIGRATIONS)

    def describe(self, query: str) -> tuple[Understanding, Usage]:
        stated = [{k: v for k, v in vars(route).items() if v} for route in self._routes.candidates]
        asked = [query, self._model.identity, stated]
        # Only a pattern's regex is hashed, so giving it a name keeps the stored descriptions.
        key = hashlib.sha256(json.dumps(asked, default=attrgetter("regex")).encode()).hexdigest()
        with self._database.read() as connection:
            row = connection.execute("SELECT * FROM understood WHERE key = ?", [key]).fetchone()
        if row:
            return _parse(row["description"]), Usage()
        reply = complete(self._model, self._messages(query), temperature=0, schema=_SCHEMA)
        understanding = _parse(reply.text)
        with suppress(StoreError), self._database.write() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO understood VALUES (?, ?)",
                [key, json.dumps(asdict(understanding))],
            )
        return understanding, reply.usage

    def _messages(self, query: str) -> list[Message]:
        routes = self._routes.candidates
        specialists = "\n".join(f"- {route.name}: {route.description}" for route in routes)
        return [
            {"role": "system", "content": _PROMPT.format(specialists=specialists)},
            {"role": "user", "content": query[:_MAX_QUERY_CHARS]},
        ]


def _parse(text: str) -> Understanding:
    data = find_json(text)
    if not isinstance(data, dict):
        raise ModelError("Its reply held no JSON object.")
    try:
        return bind(Understanding, Document({key: data.get(key) for key in _FIELDS}))
    except InputError as error:
        raise ModelError("Its reply was not the description that was asked for.") from error
