"""The dispatch rules. Each is a pure function, and the first with a verdict decides."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from agents import prompts
from agents.dispatch.follow_up import Features, Thread, explain, needs_last_turn, weigh
from agents.dispatch.intents import asks_for_a_person
from agents.dispatch.understanding import Understanding
from agents.recall import asks_about_the_chat
from agents.turns import Part, Rule, Step
from common.names import find_name
from common.schema import between
from router.decision import LEARNED_TIERS, Candidate, Decision
from router.routes import GENERAL, Gates

ORDINARY_COST = 1.0


@dataclass(frozen=True)
class Policy:
    """The `dispatch` section of the settings."""

    interrupt_cost: Annotated[float, between(0)] = 0.9
    assume: Literal["general", "leader"] = "general"
    refer: bool | None = None  # None: on, except for an embedded model


@dataclass(frozen=True)
class Situation:
    """All that a rule may look at."""

    query: str
    decision: Decision
    gates: Gates = field(default_factory=Gates)
    policy: Policy = Policy()
    costs: Mapping[str, float] = field(default_factory=dict)
    contacts: Mapping[str, str] = field(default_factory=dict)  # people to ask, by specialist
    forced: str | None = None
    intents: tuple[tuple[str, Decision], ...] = ()  # the clauses, if they go to different routes
    last: Part | None = None
    last_is_private: bool = False
    hit_is_private: bool = False
    threads: tuple[tuple[Thread, Features], ...] = ()  # that the query may continue
    weights: Features = field(default_factory=dict)
    has_attachment: bool = False
    can_interrupt: bool = False
    min_confidence: float | None = None  # of the understanding model; None if there is none
    understanding: Understanding | None = None

    def send(self, specialist: str, rule: Rule, reason: str) -> Step:
        weighed = (explain(thread, found, self.weights) for thread, found in contenders(self))
        return Step(self.query, specialist, rule, reason, self.decision, weighed="\n".join(weighed))

    @property
    def rivals(self) -> list[Candidate]:
        """The candidates that pass the score gate, when there is more than one."""
        passing = [c for c in self.decision.ranked if c.score >= self.gates.score]
        return passing if len(passing) > 1 else []


@dataclass(frozen=True)
class AskPerson:
    choices: tuple[str, ...]


@dataclass(frozen=True)
class AskModel:
    pass


Verdict = list[Step] | AskPerson | AskModel


def recall(s: Situation) -> Verdict | None:
    open_to_general = s.forced is None or s.forced.casefold() == GENERAL
    possible = s.last and open_to_general and not s.has_attachment
    if possible and asks_about_the_chat(s.query, has_specialist=bool(s.decision.hit)):
        return [Step(s.query, GENERAL, "recall", "it asks about the conversation", s.decision)]
    return None


def contact(s: Situation) -> Verdict | None:
    if not (s.contacts and asks_for_a_person(s.query)):
        return None
    named = s.decision.hit and s.decision.hit.tier not in LEARNED_TIERS and s.decision.hit.name
    name = s.forced or named or (s.last.step.specialist if s.last else GENERAL)
    own = find_name(name, s.contacts)
    listed = [f"{who} ({other})" for other, who in s.contacts.items()]
    text = prompts.contact(s.query, s.contacts[own] if own else ", ".join(listed))
    if s.decision.hit and s.hit_is_private and not s.forced:
        name = s.decision.hit.name  # the rest of the query must stay out of others' histories
    return [Step(s.query, name, "contact", "it asks for a person", s.decision, question=text)]


def forced(s: Situation) -> Verdict | None:
    if s.forced is None:
        return None
    step = s.send(s.forced, "forced", "you chose it")
    return [_with_last(s, step) if needs_last_turn(s.query) and not s.has_attachment else step]


def split(s: Situation) -> Verdict | None:
    return [
        Step(clause, decision.hit.name, "split", f"part {n} of {len(s.intents)}", decision)
        for n, (clause, decision) in enumerate(s.intents, 1)
        if decision.hit
    ] or None


def contenders(s: Situation) -> list[tuple[Thread, Features]]:
    """The threads that could take the query from the router's choice."""
    leader = s.decision.hit.name if s.decision.hit else None
    if s.last and s.last.step.specialist == leader:
        return []
    return [(thread, found) for thread, found in s.threads if thread.specialist != leader]


def follow_up(s: Situation) -> Verdict | None:
    odds = [(weigh(found, s.weights), thread) for thread, found in contenders(s)]
    most, thread = max(odds, key=lambda each: each[0], default=(0, None))
    if thread and most > 0:
        goes = "goes back to" if thread.interlude else "stays with"
        reason = f"it reads as a follow-up, so it {goes} {thread.specialist}"
        return [replace(s.send(thread.specialist, "follow_up", reason), hand_over=thread.interlude)]
    name = s.last.step.specialist if s.last else ""
    if not s.decision.hit and any(rival.name == name for rival in s.rivals):
        return [s.send(name, "follow_up", f"a close call, so it stays with {name}")]
    return None


def hit(s: Situation) -> Verdict | None:
    if not s.decision.hit:
        return None
    step = s.send(s.decision.hit.name, "hit", s.decision.reason)
    own = next((thread for thread, _ in s.threads if thread.specialist == step.specialist), None)
    # A specialist that takes its thread up again is shown the exchanges in between, if those were
    # only calculations or the query refers to them.
    if own and (not own.interrupted or needs_last_turn(s.query)):
        step = replace(step, hand_over=own.interlude)
    return [step]


def ambiguous(s: Situation) -> Verdict | None:
    if not s.rivals:
        return None
    leader, second = s.rivals[:2]
    names = tuple(rival.name for rival in s.rivals)
    uncertainty = second.score / leader.score if leader.score else 1.0  # 1 in a tie
    cost = max(s.costs.get(name, ORDINARY_COST) for name in names)
    if s.can_interrupt and cost * uncertainty > s.policy.interrupt_cost:
        return AskPerson((*names, GENERAL))
    cheap = s.costs.get(leader.name, ORDINARY_COST) <= ORDINARY_COST
    guess = leader.name if s.policy.assume == "leader" and cheap else GENERAL
    how = " or ".join(f"@{name}" for name in names)
    reason = f"could be {' or '.join(names)}; assuming {guess}. Start with {how} to choose"
    return [s.send(guess, "assumed", reason)]


def understood(s: Situation) -> Verdict | None:
    if s.min_confidence is None or s.last_is_private:  # the query may belong to that thread
        return None
    if (seen := s.understanding) is None:
        return AskModel()
    if seen.confidence < s.min_confidence:
        return None
    name = seen.candidates[0] if seen.candidates else GENERAL
    reason = f"{seen.reason} (confidence {seen.confidence:.2f}, {seen.complexity})"
    step = s.send(name, "understood", reason)
    if not seen.needs_context or s.has_attachment:
        return [step] if name != GENERAL else None
    if s.last is None:
        return [replace(step, question=seen.clarifying_question(s.query))]
    return [_with_last(s, step)]


def fallback(s: Situation) -> Verdict:
    return [s.send(GENERAL, "fallback", s.decision.reason)]


RULES: tuple[Callable[[Situation], Verdict | None], ...] = (
    recall,
    contact,
    forced,
    split,
    follow_up,
    hit,
    ambiguous,
    understood,
    fallback,
)


def decide(situation: Situation) -> Verdict:
    return next(verdict for rule in RULES if (verdict := rule(situation)))


def whitelist(step: Step, specialists: Collection[str]) -> Step:
    """A name that is not a registered specialist goes to General, wherever it came from."""
    if name := find_name(step.specialist, specialists):
        return replace(step, specialist=name)
    reason = f"'{step.specialist[:40]}' is not a specialist (known: {', '.join(specialists)})"
    return replace(step, specialist=GENERAL, rule="whitelist", reason=reason)


def _with_last(s: Situation, step: Step) -> Step:
    """The step, set to hand over the last exchange if another, non-private specialist had it."""
    if not s.last or s.last_is_private or find_name(step.specialist, [s.last.step.specialist]):
        return step
    reason = f"{step.reason}; it is handed the last exchange, with {s.last.step.specialist}"
    return replace(step, reason=reason, hand_over=1)
