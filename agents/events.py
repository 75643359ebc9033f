"""What happens during a turn. The core yields these, and never prints."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from agents.models.base import Notice, Text, Usage
from agents.turns import Step, Turn
from tools.calling import ToolCall
from tools.knowledge import Citation

E = TypeVar("E")
R = TypeVar("R")


@dataclass(frozen=True)
class Routed:
    """A query, or one part of it, has its specialist."""

    step: Step


@dataclass(frozen=True)
class ToolStarted:
    """A model asked for a tool. The finished `ToolCall` follows."""

    name: str
    arguments: str | Mapping[str, Any]


@dataclass(frozen=True)
class Sourced:
    """The passages that the answer just given was based on."""

    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class HandedBack:
    """The specialist says that the query is outside its field."""


@dataclass(frozen=True)
class Done:
    turn: Turn


Event = Routed | Text | ToolStarted | ToolCall | Sourced | Notice | Usage | HandedBack | Done


class Relay(Generic[E, R]):
    """Lets a `for` loop read a generator's events and then its return value, as `.result`."""

    result: R

    def __init__(self, events: Generator[E, None, R]) -> None:
        self._events = events

    def __iter__(self) -> Generator[E, None, None]:
        self.result = yield from self._events

    def finish(self) -> R:
        for _ in self:
            pass
        return self.result
