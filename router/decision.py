"""What the router answers."""

from dataclasses import dataclass
from typing import Any, Literal

Tier = Literal[
    "pattern",
    "trigger",
    "name",
    "partial",
    "template",
    "skill",
    "description",
    "examples",
    "documents",
    "meaning",
]
LEARNED_TIERS: tuple[Tier, ...] = ("examples", "documents", "meaning")
"""These measure similarity, so any text gets some score in them."""


@dataclass(frozen=True)
class Candidate:
    """A route with some evidence. `tier` is the kind of its strongest piece."""

    name: str
    score: float
    confidence: float
    tier: Tier
    evidence: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"evidence": list(self.evidence)}


@dataclass(frozen=True)
class Decision:
    """A chosen route (a hit) or none (an abstention), with the best few candidates either way."""

    abstained: bool
    hit: Candidate | None
    ranked: tuple[Candidate, ...]
    reason: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "abstained": self.abstained,
            "hit": self.hit.to_dict() if self.hit else None,
            "ranked": [candidate.to_dict() for candidate in self.ranked],
            "reason": self.reason,
        }
