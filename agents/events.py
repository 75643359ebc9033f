"""What happens during a turn. The core yields these, and never prints."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from agents.models.base import Notice, StandingNotice, Text, Usage
from agents.turns import Step, Turn
from tools.calling import ToolCall
from tools.knowledge import Citation

E = TypeVar("E")
R = TypeVar("R")


@dataclass(frozen=True)
class Routed:
    """The dispatcher has chosen a specialist for a query, or for one part of it."""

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
class Referral:
    """The specialist passes the query on. If it names nobody, the router chooses again."""

    specialist: str = ""
    search: str = ""  # words to look for in that specialist's documents


@dataclass(frozen=True)
class Done:
    turn: Turn


Event = Routed | Text | ToolStarted | ToolCall | Sourced | Notice | Usage | Referral | Done


def is_repeat(event: Event, shown: set[str]) -> bool:
    """Whether it is a `StandingNotice` among those `shown`. A new one is added to them."""
    if not isinstance(event, StandingNotice):
        return False
    repeated = event.text in shown
    shown.add(event.text)
    return repeated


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
