"""Rebuilds the turns of a conversation from its queries and replies, without asking any model."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import cast

from agents import prompts
from agents.dispatch.dispatcher import Dispatcher
from agents.events import Relay
from agents.turns import Answer, Part, Query, Request, Rule, Step, Turn
from common.names import find_name
from router.decision import Candidate, Decision

MAX_CACHED_TURNS = 10_000  # about 5 MB

Authors = Sequence[tuple[str, str]]
"""The specialist and the rule of each part of a turn, as they were recorded."""

_CachedStep = tuple[slice, str, Rule, tuple[tuple[str, float], ...]]  # ends with the scores


class ReplayCache:
    """Which specialist answered a turn, by a hash of the chat so far. It stores no chat text."""

    def __init__(self) -> None:
        self._kept: OrderedDict[bytes, list[_CachedStep]] = OrderedDict()
        self._lock = threading.Lock()

    def steps(self, digest: bytes, query: Query, plan: Callable[[Query], list[Step]]) -> list[Step]:
        """The query's steps, reduced to what later turns need. If none are kept, `plan` runs."""
        with self._lock:
            kept = self._kept.pop(digest, None)
        kept = kept or [_to_cache(step, query.text) for step in plan(query)]
        with self._lock:
            self._kept[digest] = kept
            if len(self._kept) > MAX_CACHED_TURNS:
                self._kept.popitem(last=False)
        return [_from_cache(each, query.text) for each in kept]


def _to_cache(step: Step, text: str) -> _CachedStep:
    scores = tuple((each.name, each.score) for each in step.decision.ranked)
    start = text.find(step.query)
    place = slice(start, start + len(step.query)) if start >= 0 else slice(None)
    return place, step.specialist, step.rule, scores


def _from_cache(kept: _CachedStep, text: str) -> Step:
    place, specialist, rule, scores = kept
    ranked = tuple(Candidate(name, score, 0, "examples", ()) for name, score in scores)
    return Step(text[place], specialist, rule, "", Decision(True, None, ranked, "an earlier turn"))


def replay(
    dispatcher: Dispatcher,
    exchanges: Iterable[tuple[str | Query, str]],
    *,
    split: bool = False,
    cache: ReplayCache | None = None,
    authors: Sequence[Authors | None] | None = None,
) -> list[Turn]:
    """The turns of a chat with these queries and replies.

    The rules say who had each, unless `authors` knows. A turn that `authors` does not know has no
    parts if it could have been private. With `split`, a query is divided as in a live chat. A reply
    cannot be divided, so each part gets all of it, unless that would reveal a private answer.
    """
    rules_only = replace(dispatcher, pick=None, interpreter=None, splits=split)
    turns: list[Turn] = []
    past: list[Part] = []
    so_far = hashlib.sha256(ascii(dispatcher.specialists).encode())

    def plan(query: Query) -> list[Step]:
        return Relay(rules_only.plan(query, past)).finish()

    for number, (asked, reply) in enumerate(exchanges):
        query = Query(asked) if isinstance(asked, str) else asked
        if known := authors and authors[number]:
            query = replace(query, to=None)  # that is whom the client asks now
        so_far.update(ascii((query.text, query.attachment, query.to)).encode())
        steps = cache.steps(so_far.digest(), query, plan) if cache else plan(query)
        if known:
            steps = _as_recorded(dispatcher, query, steps, known)
        elif authors is not None:
            steps = _unless_private(dispatcher, query, steps)
        so_far.update(ascii((reply, [(step.specialist, step.rule) for step in steps])).encode())
        parts = []
        for step in steps:
            seen = all(dispatcher.may_see(step.specialist, other) for other in steps)
            context = prompts.attached(query.attachment) if query.attachment and seen else ""
            message = prompts.user_message(Request(step.query, context))
            parts.append(Part(step, Answer.of(message, reply if seen else "…")))
            if query.images and seen:
                parts[-1].answer.messages[0]["images"] = list(query.images)
        past += parts
        turns.append(Turn(query, tuple(parts)))
    return turns


def _as_recorded(
    dispatcher: Dispatcher, query: Query, steps: list[Step], authors: Authors
) -> list[Step]:
    """The steps with their true specialists. None are left if one of those is out of reach now."""
    if not all(find_name(name, dispatcher.specialists) for name, _ in authors):
        return []
    if len(steps) != len(authors):  # so there is no telling which clause went where
        private = {name: rule for name, rule in authors if dispatcher.is_private(name)}
        if len(private) > 1:
            return []
        whole = steps[0] if len(steps) == 1 else replace(steps[0], query=query.text)
        steps, authors = [whole], list(private.items()) or authors[-1:]
    pairs = zip(steps, authors, strict=True)
    return [replace(step, specialist=name, rule=cast(Rule, rule)) for step, (name, rule) in pairs]


def _unless_private(dispatcher: Dispatcher, query: Query, steps: list[Step]) -> list[Step]:
    """The steps of a turn that is not on record, or none if that could reveal a private turn.

    A client may have sent it to any specialist, unless its text says `@name`.
    """
    private = list(filter(dispatcher.is_private, dispatcher.specialists))
    if not private or dispatcher.addressee(replace(query, to=None))[1]:
        return steps
    only_one_could = all(step.specialist == name for step in steps for name in private)
    return steps if only_one_could else []
