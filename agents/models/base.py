"""The one narrow interface between agents and whatever writes their text."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from common.errors import FrontdeskError
from tools import Tool

Message = dict[str, Any]
"""An OpenAI-style chat message."""


class ModelError(FrontdeskError):
    """The model gave no answer."""


class ContextFullError(ModelError):
    """The request is longer than the model can read."""


@dataclass(frozen=True)
class Text:
    """The next piece of an answer."""

    text: str


@dataclass(frozen=True)
class Notice:
    """Something the user should know that is not part of the answer."""

    text: str


class StandingNotice(Notice):
    """A lasting fact about a model, which it yields with every request that the fact applies to.

    Chats share a model, so it cannot know who has been told. A chat or a run shows it once.
    """

    __hash__ = Notice.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Notice) and other.text == self.text

    def __repr__(self) -> str:
        return repr(Notice(self.text))


@dataclass(frozen=True)
class Usage:
    """Tokens, and their cost. A cost of None is unknown, which is not the same as free."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    def tokens(self) -> dict[str, int]:
        return {"input_tokens": self.input_tokens, "output_tokens": self.output_tokens}

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


@dataclass(frozen=True)
class Reply:
    """A whole reply. `message` can be sent back as it is; `cut` says why it ended early."""

    message: Message
    usage: Usage = Usage()
    cut: str = ""

    @property
    def text(self) -> str:
        return self.message.get("content") or ""

    def as_answer(self, text: str) -> Message:
        """The message that ends a turn: with this text, its reasoning, and no call left open."""
        return {**{k: v for k, v in self.message.items() if k != "tool_calls"}, "content": text}


Events = Generator[Text | Notice, None, Reply]


@runtime_checkable
class Model(Protocol):
    name: str
    identity: str
    """Unlike the name, it changes when another model is put behind that name."""
    context_tokens: int
    """How many tokens a request may hold, with room left for the reply."""

    def stream(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        temperature: float | None = None,
        schema: Mapping[str, Any] | None = None,
        max_tokens: int | None = None,
    ) -> Events:
        """Yield the text as it arrives, and return the whole reply. `schema` asks for JSON."""
        ...


class Limited:
    """A model whose replies stop at `max_tokens`."""

    def __init__(self, model: Model, max_tokens: int | None) -> None:
        self.name, self.identity = model.name, model.identity
        self.context_tokens, self.is_embedded = model.context_tokens, is_embedded(model)
        self._model, self._max_tokens = model, max_tokens

    def stream(self, messages: Sequence[Message], **options: Any) -> Events:
        return self._model.stream(messages, **{**options, "max_tokens": self._max_tokens})


def is_embedded(model: Model) -> bool:
    """Whether it runs on this machine. Such a model is small and slow, so it is given less."""
    return getattr(model, "is_embedded", False)


def complete(model: Model, messages: Sequence[Message], **options: Any) -> Reply:
    """The whole reply, for a caller that shows nothing while it waits."""
    stream = model.stream(messages, **options)
    while True:
        try:
            next(stream)
        except StopIteration as finished:
            reply: Reply = finished.value
            return reply
