from agents.models.base import Notice, Text
from tools import tool

HELLO = [{"role": "user", "content": "Hello"}]


@tool
def stock(item: str) -> int:
    """How many of an item are in stock."""
    return 3


def drain(stream):
    """The text that was shown, the notices, and the reply."""
    events = []
    while True:
        try:
            events.append(next(stream))
        except StopIteration as finished:
            shown = "".join(event.text for event in events if isinstance(event, Text))
            notices = [event.text for event in events if isinstance(event, Notice)]
            return shown, notices, finished.value


def called(reply):
    functions = [call["function"] for call in reply.message.get("tool_calls", [])]
    return [(function["name"], function["arguments"]) for function in functions]
