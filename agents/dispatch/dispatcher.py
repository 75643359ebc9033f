"""Gathers what the rules need, and asks a person or a model when a rule calls for one."""

import re
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from agents.context import without_names
from agents.dispatch import follow_up
from agents.dispatch.intents import find_intents
from agents.dispatch.referral import MAX_CHOICES
from agents.dispatch.rules import AskPerson, Policy, Situation, decide, whitelist
from agents.dispatch.understanding import Interpreter
from agents.events import Event, Referral
from agents.models.base import Notice
from agents.turns import Part, Query, Rule, Step
from common.errors import FrontdeskError, InputError
from common.names import find_name
from common.text import fold
from router import Router
from router.decision import LEARNED_TIERS, Decision
from router.engine import Evaluation
from router.routes import GENERAL

_GENERAL_FIELD = "Small talk, general knowledge, and whatever is in nobody else's field"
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
    hidden: Collection[str] = ()  # routes that this user may not know of
    guest: bool = False  # the user is not the owner of the home folder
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

    def find(self, text: str, *exclude: str) -> Decision:
        """The router's decision, as far as this user may know it."""
        return self._redacted(self.router.find(text, exclude=[*self.hidden, *exclude]), text)

    def is_private(self, specialist: str) -> bool:
        return bool(find_name(specialist, self.private))

    def may_see(self, specialist: str, step: Step) -> bool:
        return specialist == step.specialist or not self.is_private(step.specialist)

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
            decision = self.find(step.query, sender)
            name = decision.hit.name if decision.hit else GENERAL
        rule: Rule = "referred" if sender == GENERAL else "handed_back"
        reason = f"{sender} passed it on"
        if referral.search:
            reason += f", to look for '{referral.search}'"
        allowed = [n for n in self.specialists if not (referral.specialist and n in self.workflows)]
        return whitelist(
            Step(step.query, name, rule, reason, decision, referred_by=sender), allowed
        )

    def situation_of(self, query: Query, past: Sequence[Part]) -> Situation:
        text, forced = self.addressee(query)
        decision, all_scores = self._evaluate(text)
        decision = self._redacted(decision, text)
        if decision.abstained and query.attachment:
            # File names are left out, or any .txt would go to Code.
            attached = self.find(without_names(query.attachment))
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
            intents=find_intents(text, self.find) if self.splits else (),
            last=last,
            last_is_private=bool(last and self.is_private(last.step.specialist)),
            hit_is_private=bool(decision.hit and self.is_private(decision.hit.name)),
            threads=tuple(with_features),
            weights=follow_up.fitted_weights(),
            has_attachment=bool(query.attachment),
            can_interrupt=self.pick is not None,
            min_confidence=self.interpreter.min_confidence if self.interpreter else None,
        )

    def _evaluate(self, text: str) -> Evaluation:
        """The router's scores, without specialists whose documents only resemble a calculation.

        Handbooks are full of dates and places, so "days until 1 March" would otherwise go to HR.
        """
        excluded = tuple(self.hidden)
        while True:
            found = self.router.evaluate(text, exclude=excluded)
            leader = next(iter(found.decision.ranked), None)
            by_likeness = leader and leader.tier in (*LEARNED_TIERS, "description")
            if not (leader and by_likeness and find_name(leader.name, self.with_documents)):
                return found
            if not follow_up.is_calculation(text):
                return found
            excluded += (leader.name,)

    def _redacted(self, decision: Decision, text: str) -> Decision:
        """The decision without evidence that quotes a private document or another's query."""
        if not self.guest:
            return decision
        ranked = tuple(
            replace(each, evidence=tuple(e for e in each.evidence if fold(e) in fold(text)))
            if each.tier in ("documents", "meaning") and self.is_private(each.name)
            else each
            for each in decision.ranked
        )
        return replace(decision, hit=decision.hit and ranked[0], ranked=ranked)

    def _threads(self, query: Query, past: Sequence[Part]) -> list[follow_up.Thread]:
        """The threads that the query could be a follow-up to."""
        threads = [t for t in follow_up.open_threads(past) if t.specialist in self.specialists]
        if query.attachment:  # "what is this?" then means the attachment, unless one was asked for
            threads = list(filter(follow_up.awaits_answer, threads))
        return [] if threads and follow_up.is_calculation(query.text) else threads

    def addressee(self, query: Query) -> tuple[str, str | None]:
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
