"""Adds up the retrievers' scores, picks the best passages, and judges their relevance."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tools.knowledge.index import Excerpt
from tools.knowledge.lexical import Scores, WordIndex, WordScores

# How much the earlier turns count, latest first, and a reply beside its query.
RECENCY, REPLY = (1.0, 0.5, 0.25), 0.6
# A question that asks this much stands half on its own.
_SELF_CONTAINED = 2.0


@dataclass(frozen=True)
class Hit:
    """A passage by its `number` in the folder. Its `score` is the sum of its `shares`."""

    number: int
    excerpt: Excerpt
    shares: Mapping[str, float]

    @property
    def score(self) -> float:
        return sum(self.shares.values())


def conversation_scores(
    index: WordIndex, history: Sequence[tuple[str, str]], asked: float, most: float
) -> Scores:
    """A lift of up to `most` for the passages that the last turns were about.

    The more a question asks by itself, the less it is lifted, so a new subject is not dragged back.
    """
    scores = np.zeros(index.size, np.float32)
    for weight, (query, reply) in zip(RECENCY, reversed(history), strict=False):
        scores += weight * (
            index.search(query).strengths() + REPLY * index.search(reply).strengths()
        )
    scores *= most / max(most, scores.max(initial=0)) / (1 + (asked / _SELF_CONTAINED) ** 2)
    return scores


def fuse(
    excerpts: Sequence[Excerpt],
    retrieved: Mapping[str, Scores],
    files: Container[str],
    limit: int,
) -> list[Hit]:
    """The best passages. Scores are added, not ranks: the gate must know how good they are."""
    total = np.sum(list(retrieved.values()), axis=0)
    hits: dict[tuple[str, ...], Hit] = {}
    for number in _descending(total):
        if (excerpt := excerpts[number]).file in files:
            shares = {name: float(scores[number]) for name, scores in retrieved.items()}
            # A copy of a passage would only take the place of another.
            hits.setdefault((*excerpt.headings[-1:], excerpt.text), Hit(number, excerpt, shares))
        if len(hits) == limit:
            break
    return list(hits.values())


def _descending(scores: Scores) -> Iterator[int]:
    """The places of the scores above 0, best first. Only the few that are read get sorted."""
    above = np.inf
    for share in 0.8, 0.5, 0:
        floor = share * scores.max(initial=0)
        (band,) = np.nonzero((scores > floor) & (scores <= above))
        yield from band[np.argsort(-scores[band], kind="stable")].tolist()
        above = floor


# The more passages there are, the better the best of them matches by chance. So the score that
# is enough, given here by the number of passages, rises from a small folder to a large one.
BARS_BY_WORDS = {30: 0.16, 1500: 0.28}
BARS_WITH_MEANING = {10: 0.34, 1500: 0.69}
RARE_WORD = 1.2  # worth this much, a word is rare both in its language and in the folder
WHOLE_QUESTION = 0.5  # of the most that a passage could score
NEAR_THE_BEST = 0.5  # of its score


def bar_for(passages: int, *, meaning: bool) -> float:
    bars = BARS_WITH_MEANING if meaning else BARS_BY_WORDS
    return float(np.interp(np.log(passages or 1), np.log(list(bars)), list(bars.values())))


def admit(hits: Sequence[Hit], words: WordScores, bar: float) -> dict[int, str]:
    """The hits that are kept, by number and best first, with the reason for each.

    None is kept unless one has a reason of its own. Then those that score near it count too.
    """
    reasons = {hit.number: why for hit in hits if (why := _reason(hit, words, bar))}
    best = next((hit.score for hit in hits if hit.number in reasons), np.inf)
    kept = [h.number for h in hits if h.number in reasons or h.score >= NEAR_THE_BEST * best]
    return {number: reasons.get(number, "near the best") for number in kept}


def _reason(hit: Hit, words: WordScores, bar: float) -> str:
    if hit.score >= bar:
        return "score"
    # Words that fill the folder score little, yet they may be all that is asked.
    if words.scores[hit.number] > WHOLE_QUESTION * words.asked:
        return "whole question"
    telling = max([RARE_WORD, *words.worth.values()])
    if any(words.worth[term] == telling for term in words.matched(hit.number)):
        return "rare word"
    return ""
