"""A request's stop sequences. Services differ in what they take, so they are applied here."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from agents.context import estimate_tokens
from agents.events import Relay
from agents.models.base import Events, Limited, Message, Model, Reply, Text, Usage


class Cutter:
    """Passes text on up to the first stop sequence, which may span several pieces."""

    def __init__(self, stops: Sequence[str]) -> None:
        self.stopped = False
        self.passed = ""
        self._stops, self._held = stops, ""

    def feed(self, piece: str, *, last: bool = False) -> str:
        """The text that is now safe to show. What may be the start of a stop is held back."""
        text = "" if self.stopped else self._held + piece
        if found := [at for stop in self._stops if (at := text.find(stop)) >= 0]:
            self.stopped, end = True, min(found)
        else:
            begun = (n for s in self._stops for n in range(len(s)) if text.endswith(s[:n]))
            end = len(text) if last else len(text) - max(begun, default=0)
        self.passed, self._held = self.passed + text[:end], text[end:]
        return text[:end]


class Stopping(Limited):
    """A model whose call ends at a stop sequence, so that the turn still finishes as usual."""

    def __init__(self, model: Model, stops: Sequence[str]) -> None:
        super().__init__(model, None)
        self._stops = stops

    def stream(self, messages: Sequence[Message], **options: Any) -> Events:
        cutter = Cutter(self._stops)
        with closing(super().stream(messages, **options)) as events:
            for event in (relay := Relay(events)):
                if not isinstance(event, Text):
                    yield event
                elif text := cutter.feed(event.text):
                    yield Text(text)
                if cutter.stopped:  # the service reports its tokens only at the end
                    message = {"role": "assistant", "content": cutter.passed}
                    tokens = estimate_tokens(messages), estimate_tokens([message])
                    return Reply(message, Usage(*tokens, cost=None))
        if text := cutter.feed("", last=True):
            yield Text(text)
        return relay.result
