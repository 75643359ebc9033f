"""The dispatch rules. Each is a pure function, and the first with a verdict decides."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from agents.dispatch.continuation import continues, points_back
from agents.dispatch.understanding import Understanding
from agents.turns import Part, Rule, Step
from common.schema import between
from router.decision import Candidate, Decision
from router.routes import GENERAL, Gates

ORDINARY_COST = 1.0


@dataclass(frozen=True)
class Policy:
    """The `dispatch` section of the settings."""

    interrupt_cost: Annotated[float, between(0)] = 0.9
    assume: Literal["general", "leader"] = "general"


@dataclass(frozen=True)
class Situation:
    """All that a rule may look at."""

    query: str
    decision: Decision
    gates: Gates = field(default_factory=Gates)
    policy: Policy = Policy()
    costs: Mapping[str, float] = field(default_factory=dict)
    forced: str | None = None
    intents: tuple[tuple[str, Decision], ...] = ()  # the clauses, if they route apart
    last: Part | None = None
    has_attachment: bool = False
    can_interrupt: bool = False
    min_confidence: float | None = None  # that a model must have; None: none is consulted
    understanding: Understanding | None = None

    def send(self, specialist: str, rule: Rule, reason: str) -> Step:
        return Step(self.query, specialist, rule, reason, self.decision)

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


def forced(s: Situation) -> Verdict | None:
    if s.forced is None:
        return None
    step = s.send(s.forced, "forced", "you chose it")
    last = None if s.has_attachment else s.last
    if last and last.step.specialist != s.forced and points_back(s.query, last):
        reason = f"you chose it; it is handed the last exchange, with {last.step.specialist}"
        step = replace(step, reason=reason, hand_over=True)
    return [step]


def several_intents(s: Situation) -> Verdict | None:
    return [
        Step(clause, decision.hit.name, "split", f"part {n} of {len(s.intents)}", decision)
        for n, (clause, decision) in enumerate(s.intents, 1)
        if decision.hit
    ] or None


def hit(s: Situation) -> Verdict | None:
    return [s.send(s.decision.hit.name, "hit", s.decision.reason)] if s.decision.hit else None


def follow_up(s: Situation) -> Verdict | None:
    if s.last is None:
        return None
    name = s.last.step.specialist
    if any(rival.name == name for rival in s.rivals):
        return [s.send(name, "follow_up", f"a close call, so it stays with {name}")]
    if s.has_attachment:  # "what is this?" then means the attachment
        return None
    leans_to_it = any(
        c.name == name and c.score >= s.gates.score / 2 for c in s.decision.ranked[:1]
    )
    if cue := continues(s.query, s.last, leans_to_it):
        return [s.send(name, "follow_up", f"{cue}, so it stays with {name}")]
    return None


def ambiguous(s: Situation) -> Verdict | None:
    if not s.rivals:
        return None
    leader, second = s.rivals[:2]
    names = tuple(rival.name for rival in s.rivals)
    uncertainty = second.score / leader.score if leader.score else 1.0  # 1 in a dead heat
    cost = max(s.costs.get(name, ORDINARY_COST) for name in names)
    if s.can_interrupt and cost * uncertainty > s.policy.interrupt_cost:
        return AskPerson((*names, GENERAL))
    cheap = s.costs.get(leader.name, ORDINARY_COST) <= ORDINARY_COST
    guess = leader.name if s.policy.assume == "leader" and cheap else GENERAL
    how = " or ".join(f"@{name}" for name in names)
    reason = f"could be {' or '.join(names)}; assuming {guess}. Start with {how} to choose"
    return [s.send(guess, "assumed", reason)]


def understood(s: Situation) -> Verdict | None:
    if s.min_confidence is None:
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
    if s.last.step.specialist != name:
        step = replace(step, reason=f"{reason}; it is handed the last exchange", hand_over=True)
    return [step]


def fallback(s: Situation) -> Verdict:
    return [s.send(GENERAL, "fallback", s.decision.reason)]


RULES: tuple[Callable[[Situation], Verdict | None], ...] = (
    forced,
    several_intents,
    hit,
    follow_up,
    ambiguous,
    understood,
    fallback,
)


def decide(situation: Situation) -> Verdict:
    return next(verdict for rule in RULES if (verdict := rule(situation)))


def registered(name: str, specialists: Collection[str]) -> str | None:
    """A specialist's name as it is registered, whatever letter case it was typed in."""
    return next((known for known in specialists if known.casefold() == name.casefold()), None)


def whitelist(step: Step, specialists: Collection[str]) -> Step:
    """A name that is not a registered specialist goes to General, wherever it came from."""
    if name := registered(step.specialist, specialists):
        return replace(step, specialist=name)
    reason = f"'{step.specialist[:40]}' is not a specialist (known: {', '.join(specialists)})"
    return replace(step, specialist=GENERAL, rule="whitelist", reason=reason)
