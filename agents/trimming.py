"""Choosing how much of a history goes into a request. The history itself is never cut."""

import json
from collections.abc import Sequence

from agents.models.base import Message


def estimate_tokens(messages: Sequence[Message]) -> int:
    """Three bytes a token is about right for Chinese, and errs on the safe side for English."""
    return sum(
        len(json.dumps(m, ensure_ascii=False).encode(errors="replace")) // 3 for m in messages
    )


def newest_turns(history: Sequence[Message], budget: int) -> Sequence[Message]:
    """The newest whole turns that fit, so that no tool result is parted from its call."""
    start = len(history)
    for index in reversed(range(len(history))):
        budget -= estimate_tokens([history[index]])
        if budget < 0:
            break
        if history[index]["role"] == "user":
            start = index
    return history[start:]
