"""The signal with which a specialist returns a query that is outside its field."""

from collections.abc import Generator
from dataclasses import replace

from agents.events import Event, HandedBack, Relay
from agents.models.base import Notice, Reply, Text

SIGNAL = "NOT_MY_FIELD"
OFFER = f"Only if a request is clearly outside your field, reply {SIGNAL} and nothing else."


def watch(stream: Generator[Text | Notice, None, Reply]) -> Generator[Event, None, Reply]:
    """Pass a model's stream on, with the signal turned from text into a `HandedBack`."""
    held = ""
    for event in (relay := Relay(stream)):
        if not isinstance(event, Text):
            yield event
            continue
        held += event.text
        if SIGNAL in held:
            yield HandedBack()
            held = held.replace(SIGNAL, "")
        # What may turn out to be the start of the signal waits for the next piece.
        safe = next(i for i in range(len(held) + 1) if SIGNAL.startswith(held[i : i + len(SIGNAL)]))
        # So do the brackets or quotes that a model may put before it.
        if held[:safe].strip(" \n[(*`\"'"):
            yield Text(held[:safe])
            held = held[safe:]
    if held:
        yield Text(held)
    reply = relay.result
    if SIGNAL in reply.text:
        return replace(reply, message={**reply.message, "content": reply.text.replace(SIGNAL, "")})
    return reply
