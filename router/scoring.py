"""From evidence to a score, from scores to confidences, and through the gates."""

import math
from collections.abc import Collection, Mapping, Sequence

from common.text import phrase
from router.decision import Candidate, Decision, Tier
from router.keywords import WEIGHTS, Evidence
from router.routes import Gates

SPREAD = 4.0  # a lead of this many points makes a route e times as likely as its rival
SUPPORT = 0.4  # how much the weaker of keywords and examples adds to the stronger
FITS = 22.0  # points by resemblance from which a route fits
FITS_IF_NAMED = 15.0  # if its name or a word of its description occurs
FITS_IF_CLAIMED = 12.5  # and the rival's keyword has that word too
GIVEN_WAY = 5.0  # points
SURE = Gates(score=24, confidence=0.9)  # above both, words decide alone
RIVAL = 10.0  # points; but not against a user's route that has so many
_TOP = 46  # what patterns approach, having no tier above them
_HEADROOM: dict[Tier, float] = {
    tier: min((above for above in WEIGHTS.values() if above > weight), default=_TOP) / weight - 1
    for tier, weight in WEIGHTS.items()
}


def keyword_score(matches: Sequence[Evidence]) -> float:
    """The first and strongest match sets the score. The rest never lift it to the next tier."""
    best = matches[0]
    total = sum(match.score for match in matches)
    return best.score * (1 + _HEADROOM[best.tier] * (1 - best.score / total))


def combine(keywords: float, examples: float) -> float:
    """The stronger sets the score. The other settles a tie, such as a trigger for each route."""
    return max(keywords, examples) + SUPPORT * min(keywords, examples)


def give_way(
    scores: dict[str, float],
    yielding: Collection[str],
    matches: Mapping[str, Sequence[Evidence]],
    learned: Mapping[str, float],
    *,
    by_meaning: bool,
) -> None:
    """Where another route fits too, put the yielding ones far enough behind for it to pass."""
    others = scores.keys() - yielding
    limit = max(max(scores[name] for name in others) - GIVEN_WAY, 0)
    for name in scores.keys() & yielding:
        rival = matches[name][0] if name in matches else None
        if scores[name] > limit and any(
            learned.get(other, 0) >= _needed(matches.get(other, ()), rival, by_meaning)
            for other in others
        ):
            scores[name] = limit


def _needed(matches: Sequence[Evidence], rival: Evidence | None, by_meaning: bool) -> float:
    """The points by resemblance that a route needs beside its `matches`, to fit against `rival`."""
    if any(match.tier not in ("name", "description") for match in matches):
        return 0
    if rival and rival.tier == "pattern":
        return math.inf  # it has found the query's form, such as a sum, whatever the topic
    # `expense claim` is no evidence against a route whose description says `Expenses`.
    claimed = {word for match in matches for word in phrase(match.text)}
    if rival and not claimed.isdisjoint(phrase(rival.text)):
        return FITS_IF_CLAIMED
    return FITS_IF_NAMED if matches and not by_meaning else FITS


def leaves_doubt(scores: Mapping[str, float], topical: Collection[str]) -> bool:
    """Whether words alone should not decide. The gates play no part, so they can be tuned."""
    if not scores:
        return True
    best = max(sorted(scores), key=scores.__getitem__)
    is_rivalled = best not in topical and any(scores.get(name, 0) >= RIVAL for name in topical)
    return is_rivalled or scores[best] <= SURE.score or confidences(scores)[best] <= SURE.confidence


def confidences(scores: Mapping[str, float]) -> dict[str, float]:
    """Each route's share of the odds. "No route" competes too, with a score of 0."""
    odds = {name: math.exp(score / SPREAD) for name, score in scores.items()}
    total = 1 + math.fsum(odds.values())
    return {name: value / total for name, value in odds.items()}


def decide(ranked: tuple[Candidate, ...], gates: Gates) -> Decision:
    if not ranked:
        return Decision(True, None, ranked, "no route matched")
    best = ranked[0]
    if gates.admit(best):
        return Decision(False, best, ranked, f"{best.name} passed both gates")
    failed = []
    if best.score < gates.score:
        failed.append(f"the score gate ({best.score:g} < {gates.score:g})")
    if best.confidence < gates.confidence:
        failed.append(f"the confidence gate ({best.confidence:g} < {gates.confidence:g})")
    return Decision(True, None, ranked, f"{best.name} failed {' and '.join(failed)}")
