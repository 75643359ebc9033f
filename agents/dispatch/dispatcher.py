"""Gathers what the rules need, and asks a person or a model when a rule calls for one."""

import hashlib
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from agents import prompts
from agents.context import without_names
from agents.dispatch import follow_up
from agents.dispatch.intents import find_intents
from agents.dispatch.referral import MAX_CHOICES
from agents.dispatch.rules import AskPerson, Policy, Situation, decide, whitelist
from agents.dispatch.understanding import Interpreter
from agents.events import Event, Referral, Relay
from agents.models.base import Notice
from agents.turns import Answer, Part, Query, Request, Rule, Step, Turn
from common.errors import FrontdeskError, InputError
from common.names import find_name
from router import Router
from router.decision import LEARNED_TIERS, Candidate, Decision
from router.engine import Evaluation
from router.routes import GENERAL

_GENERAL_FIELD = "Small talk, general knowledge, and whatever is in nobody else's field"
MAX_CACHED_TURNS = 10_000  # about 5 MB

_CachedStep = tuple[slice, str, Rule, tuple[tuple[str, float], ...]]  # ends with the scores


class ReplayCache:
    """Which specialist answered a turn, by a hash of the chat so far. It stores no chat text."""

    def __init__(self) -> None:
        self._kept: OrderedDict[bytes, list[_CachedStep]] = OrderedDict()
        self._lock = threading.Lock()

    def steps(self, digest: bytes, query: Query, plan: Callable[[Query], list[Step]]) -> list[Step]:
        """The steps for the query, reduced to what later turns need. A miss calls `plan`."""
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


Pick = Callable[[Sequence[str]], str]
"""Asks a person to choose one of some specialists."""

_MENTION = re.compile(r"\s*[@＠]([a-z][a-z0-9_-]*+|\w++)(?:[\s:：,，]+|$|(?=[^\x00-\x7f]))", re.I)


@dataclass(frozen=True)
class Dispatcher:
    """Decides which specialist answers a query, from the router's decision and the chat."""

    router: Router
    specialists: Collection[str]
    policy: Policy = Policy()
    pick: Pick | None = None
    interpreter: Interpreter | None = None
    private: Collection[str] = ()
    splits: bool = True
    workflows: Collection[str] = ()  # they have side effects, so no model may start one
    with_documents: Collection[str] = ()
    contacts: Mapping[str, str] = field(default_factory=dict)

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
        """The turns of a chat with these queries and replies, without asking a person or a model.

        With `split`, a query is divided as in a live chat. A reply cannot be divided, so each part
        gets all of it, unless that would reveal a private specialist's answer.
        """
        rules_only = replace(self, pick=None, interpreter=None, splits=split)
        turns: list[Turn] = []
        past: list[Part] = []
        so_far = hashlib.sha256()

        def plan(query: Query) -> list[Step]:
            return Relay(rules_only.plan(query, past)).finish()

        for asked, reply in exchanges:
            query = Query(asked) if isinstance(asked, str) else asked
            so_far.update(ascii((query.text, query.attachment, query.to)).encode())
            steps = cache.steps(so_far.digest(), query, plan) if cache else plan(query)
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

    def colleagues(self, step: Step, tried: Collection[str]) -> dict[str, str]:
        """Those that the step's query may be referred to, with their descriptions."""
        routes = {route.name: route.description for route in self.router.table.candidates}
        nearest_first = dict.fromkeys([*(each.name for each in step.decision.ranked), *routes])
        known = {find_name(name, self.specialists): routes.get(name, "") for name in nearest_first}
        found = {n: about for n, about in known.items() if n and n not in self.workflows}
        found = dict(islice(found.items(), MAX_CHOICES)) | {GENERAL: _GENERAL_FIELD}
        return {name: about for name, about in found.items() if name not in tried}

    def refer(self, step: Step, referral: Referral) -> Step:
        """The step for a query that its specialist has passed on."""
        name, decision, sender = referral.specialist, step.decision, step.specialist
        if not name:
            decision = self.router.find(step.query, exclude=[sender])
            name = decision.hit.name if decision.hit else GENERAL
        rule: Rule = "referred" if sender == GENERAL else "handed_back"
        reason = f"{sender} passed it on" + f", to look for '{referral.search}'" * bool(
            referral.search
        )
        allowed = [n for n in self.specialists if not (referral.specialist and n in self.workflows)]
        return whitelist(
            Step(step.query, name, rule, reason, decision, referred_by=sender), allowed
        )

    def situation_of(self, query: Query, past: Sequence[Part]) -> Situation:
        text, forced = self._addressee(query)
        decision, all_scores = self._evaluate(text)
        if decision.abstained and query.attachment:
            # File names are left out, or any .txt would go to Code.
            attached = self.router.find(without_names(query.attachment))
            if attached.hit:
                decision = replace(attached, reason=f"in the attachment: {attached.reason}")
        last, table = past[-1] if past else None, self.router.table
        threads = [] if forced else self._threads(query, past)
        scores = all_scores() if threads else {}
        with_features = ((t, follow_up.features(text, t, decision, scores, table)) for t in threads)
        return Situation(
            text,
            decision,
            self.router.gates,
            self.policy,
            costs={route.name: route.cost for route in table.routes},
            contacts=self.contacts,
            forced=forced,
            intents=find_intents(text, self.router.find) if self.splits else (),
            last=last,
            last_is_private=bool(last and find_name(last.step.specialist, self.private)),
            threads=tuple(with_features),
            weights=follow_up.fitted_weights(),
            has_attachment=bool(query.attachment),
            can_interrupt=self.pick is not None,
            min_confidence=self.interpreter.min_confidence if self.interpreter else None,
        )

    def _evaluate(self, text: str) -> Evaluation:
        """Documents are full of dates and places, which must not draw "days until 1 March"."""
        excluded: list[str] = []
        while True:
            found = self.router.evaluate(text, exclude=excluded)
            leader = next(iter(found.decision.ranked), None)
            by_likeness = leader and leader.tier in (*LEARNED_TIERS, "description")
            if not (leader and by_likeness and find_name(leader.name, self.with_documents)):
                return found
            if not follow_up.is_calculation(text):
                return found
            excluded.append(leader.name)

    def _threads(self, query: Query, past: Sequence[Part]) -> list[follow_up.Thread]:
        """The threads that the query could be a follow-up to."""
        threads = [t for t in follow_up.open_threads(past) if t.specialist in self.specialists]
        if query.attachment:  # "what is this?" then means the attachment, unless one was asked for
            threads = list(filter(follow_up.awaits_answer, threads))
        return [] if threads and follow_up.is_calculation(query.text) else threads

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
