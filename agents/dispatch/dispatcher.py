"""Gathers what the rules need, and asks a person or a model when a rule calls for one."""

import hashlib
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from agents import prompts
from agents.context import without_names
from agents.dispatch.follow_up import (
    Features,
    Thread,
    awaits_answer,
    features,
    fitted_weights,
    is_quick,
    open_threads,
)
from agents.dispatch.intents import find_intents
from agents.dispatch.rules import AskPerson, Policy, Situation, decide, whitelist
from agents.dispatch.understanding import Interpreter
from agents.events import Event, Relay
from agents.models.base import Notice
from agents.turns import Answer, Part, Query, Request, Rule, Step, Turn
from common.errors import FrontdeskError, InputError
from common.names import find_name
from router import Router
from router.decision import Candidate, Decision
from router.routes import GENERAL

MAX_CACHED_TURNS = 10_000  # about 5 MB

_Kept = tuple[slice, str, Rule, tuple[tuple[str, float], ...]]  # the last: the routes' scores


class ReplayCache:
    """Who had a turn, by a digest of all that led to it. It holds none of the words."""

    def __init__(self) -> None:
        self._kept: OrderedDict[bytes, list[_Kept]] = OrderedDict()
        self._lock = threading.Lock()

    def steps(self, digest: bytes, text: str, plan: Callable[[], list[Step]]) -> list[Step]:
        """What `plan` gives for the query `text`, as far as later turns depend on it."""
        with self._lock:
            kept = self._kept.pop(digest, None)
        kept = kept or [_without_words(step, text) for step in plan()]
        with self._lock:
            self._kept[digest] = kept
            if len(self._kept) > MAX_CACHED_TURNS:
                self._kept.popitem(last=False)
        return [_restored(each, text) for each in kept]


def _without_words(step: Step, text: str) -> _Kept:
    scores = tuple((each.name, each.score) for each in step.decision.ranked)
    return _place(step.query, text), step.specialist, step.rule, scores


def _restored(kept: _Kept, text: str) -> Step:
    place, specialist, rule, scores = kept
    ranked = tuple(Candidate(name, score, 0, "examples", ()) for name, score in scores)
    return Step(text[place], specialist, rule, "", Decision(True, None, ranked, "an earlier turn"))


def _place(clause: str, text: str) -> slice:
    start = text.find(clause)
    return slice(start, start + len(clause)) if start >= 0 else slice(None)


Pick = Callable[[Sequence[str]], str]
"""Asks a person to choose one of some specialists."""

_MENTION = re.compile(r"\s*[@＠]([a-z][a-z0-9_-]*+|\w++)(?:[\s:：,，]+|$|(?=[^\x00-\x7f]))", re.I)


@dataclass(frozen=True)
class Dispatcher:
    router: Router
    specialists: Collection[str]
    policy: Policy = Policy()
    pick: Pick | None = None
    interpreter: Interpreter | None = None
    private: Collection[str] = ()
    splits: bool = True

    def plan(self, query: Query, past: Sequence[Part]) -> Generator[Event, None, list[Step]]:
        """Who answers what, in order. Every name in the result is a registered specialist."""
        situation = self.situation_of(query, past)
        while not isinstance(verdict := decide(situation), list):
            if isinstance(verdict, AskPerson):
                assert self.pick
                verdict = [situation.send(self.pick(verdict.choices), "picked", "you picked it")]
                break
            situation = yield from self._consult(situation)
        return [whitelist(step, self.specialists) for step in verdict]

    def replay(
        self,
        exchanges: Iterable[tuple[str | Query, str]],
        *,
        split: bool = False,
        cache: ReplayCache | None = None,
    ) -> list[Turn]:
        """The turns that a chat of these queries and replies would hold. Nobody is asked.

        With `split`, a query is divided as in a live chat. The reply cannot be, so each part has
        all of it, unless that would show it what a private specialist said.
        """
        unaided = replace(self, pick=None, interpreter=None, splits=split)
        turns: list[Turn] = []
        past: list[Part] = []
        so_far = hashlib.sha256()

        def plan(query: Query) -> list[Step]:
            return Relay(unaided.plan(query, past)).finish()

        for asked, reply in exchanges:
            query = Query(asked) if isinstance(asked, str) else asked
            so_far.update(ascii((query.text, query.attachment, query.to)).encode())
            anew = partial(plan, query)
            steps = cache.steps(so_far.digest(), query.text, anew) if cache else anew()
            so_far.update(ascii(reply).encode())
            for step in steps:
                seen = all(self.may_see(step.specialist, other) for other in steps)
                context = query.attachment and prompts.attached(query.attachment)
                message = prompts.user_message(Request(step.query, context))
                past.append(Part(step, Answer.of(message, reply if seen else "…")))
            turns.append(Turn(query, tuple(past[-len(steps) :])))
        return turns

    def may_see(self, specialist: str, step: Step) -> bool:
        return specialist == step.specialist or not find_name(step.specialist, self.private)

    def reroute(self, step: Step) -> Step:
        """Route a query once more, without the specialist that handed it back."""
        decision = self.router.find(step.query, exclude=[step.specialist])
        name = decision.hit.name if decision.hit else GENERAL
        reason = f"{step.specialist} says this is outside its field"
        return whitelist(Step(step.query, name, "handed_back", reason, decision), self.specialists)

    def situation_of(self, query: Query, past: Sequence[Part]) -> Situation:
        text, forced = self._addressee(query)
        decision, scores = self.router.evaluate(text)
        if decision.abstained and query.attachment:
            # By its name alone, any .txt would go to Code.
            attached = self.router.find(without_names(query.attachment))
            if attached.hit:
                decision = replace(attached, reason=f"in the attachment: {attached.reason}")
        last = past[-1] if past else None
        return Situation(
            text,
            decision,
            self.router.gates,
            self.policy,
            costs={route.name: route.cost for route in self.router.table.routes},
            forced=forced,
            intents=find_intents(text, self.router.find) if self.splits else (),
            last=last,
            last_is_private=bool(last and find_name(last.step.specialist, self.private)),
            threads=() if forced else self._threads(query, decision, scores, past),
            weights=fitted_weights(),
            has_attachment=bool(query.attachment),
            can_interrupt=self.pick is not None,
            min_confidence=self.interpreter.min_confidence if self.interpreter else None,
        )

    def _threads(
        self,
        query: Query,
        decision: Decision,
        all_scores: Callable[[], dict[str, float]],
        past: Sequence[Part],
    ) -> tuple[tuple[Thread, Features], ...]:
        threads = [each for each in open_threads(past) if each.specialist in self.specialists]
        if query.attachment:  # "what is this?" then means the attachment, unless one was asked for
            threads = list(filter(awaits_answer, threads))
        if not threads or is_quick(query.text):
            return ()
        scores, table = all_scores(), self.router.table
        return tuple((t, features(query.text, t, decision, scores, table)) for t in threads)

    def _addressee(self, query: Query) -> tuple[str, str | None]:
        """The text to answer, and the name that the user chose by `@name` or otherwise."""
        mention = _MENTION.match(query.text)
        if not mention or not find_name(mention[1], self.specialists):  # `@property`, perhaps
            return query.text, query.to
        name, rest = mention[1], query.text[mention.end() :]
        if not rest.strip() and not query.attachment:
            raise InputError(f"Write your question after @{name}.")
        return rest, name

    def _consult(self, situation: Situation) -> Generator[Event, None, Situation]:
        assert self.interpreter
        try:
            understanding, usage = self.interpreter.describe(situation.query)
        except FrontdeskError as error:
            yield Notice(f"The understanding model was no help. {error}")
            return replace(situation, min_confidence=None)
        yield usage
        return replace(situation, understanding=understanding)
