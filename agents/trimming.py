"""Choosing how much of a history goes into a request. The history itself is never cut."""

import json
from collections.abc import Sequence

from agents.models.base import Message


def estimate_tokens(messages: Sequence[Message]) -> int:
    """Three bytes a token is about right for Chinese, and errs on the safe side for English."""
    return sum(
        len(json.dumps(m, ensure_ascii=False).encode(errors="replace")) // 3 for m in messages
    )


def newest_turns(history: Sequence[Message], budget: int) -> list[Message]:
    """The newest whole turns that fit, so that no tool result is parted from its call.

    A turn that could never fit, such as a huge attachment, does not take the older ones with it.
    """
    kept: list[Sequence[Message]] = []
    end, left = len(history), budget
    for start in reversed(range(len(history))):
        if history[start]["role"] != "user":
            continue
        turn, end = history[start:end], start
        size = estimate_tokens(turn)
        if size <= left:
            kept.append(turn)
            left -= size
        elif size <= budget:
            break
    return [message for turn in reversed(kept) for message in turn]
