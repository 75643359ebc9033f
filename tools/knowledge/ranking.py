"""Adds up the retrievers' scores, picks the best passages, and judges their relevance."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tools.knowledge.index import Excerpt
from tools.knowledge.lexical import Scores, WordIndex, WordScores

# How much the earlier turns count, latest first, and a reply beside its query.
RECENCY, REPLY = (1.0, 0.5, 0.25), 0.6
# At this total term weight, a question gets half the boost from the conversation.
_SELF_CONTAINED = 2.0

# The more passages there are, the better the best of them matches by chance. So the threshold
# of relevance rises with the number of passages, interpolated between these points.
KEYWORD_THRESHOLDS = {30: 0.16, 1500: 0.28}
HYBRID_THRESHOLDS = {10: 0.34, 1500: 0.69}
RARE_WORD = 1.2  # at this weight, a word is rare both in its language and in the folder
WHOLE_QUESTION = 0.5  # of the most that a passage could score
NEAR_THE_BEST = 0.5  # of its score


@dataclass(frozen=True)
class Hit:
    """A passage by its `number` in the folder. Its `score` adds each retriever's share."""

    number: int
    excerpt: Excerpt
    shares: Mapping[str, float]

    @property
    def score(self) -> float:
        return sum(self.shares.values())


def fuse(
    excerpts: Sequence[Excerpt], retrieved: Mapping[str, Scores], files: Container[str], limit: int
) -> list[Hit]:
    """The best passages. Scores are added, not ranks: `relevant` needs their absolute size."""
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


def relevant(hits: Sequence[Hit], words: WordScores, threshold: float) -> dict[int, str]:
    """The hits that are kept, by number and best first, with the reason for each.

    A hit is kept if it passes a test of `_reason`, or scores near the best one that does.
    """
    reasons = {hit.number: why for hit in hits if (why := _reason(hit, words, threshold))}
    best = next((hit.score for hit in hits if hit.number in reasons), np.inf)
    kept = [h.number for h in hits if h.number in reasons or h.score >= NEAR_THE_BEST * best]
    return {number: reasons.get(number, "near the best") for number in kept}


def threshold_for(passages: int, *, meaning: bool) -> float:
    table = HYBRID_THRESHOLDS if meaning else KEYWORD_THRESHOLDS
    return float(np.interp(np.log(passages or 1), np.log(list(table)), list(table.values())))


def conversation_scores(
    index: WordIndex, history: Sequence[tuple[str, str]], max_score: float, limit: float
) -> Scores:
    """A boost of up to `limit` for the passages that the last turns were about.

    A question with more term weight of its own (`max_score`) gets less, as it may be a new subject.
    """
    scores = np.zeros(index.size, np.float32)
    for weight, (query, reply) in zip(RECENCY, reversed(history), strict=False):
        asked, answered = index.search(query).normalized(), index.search(reply).normalized()
        scores += weight * (asked + REPLY * answered)
    scores *= limit / max(limit, scores.max(initial=0)) / (1 + (max_score / _SELF_CONTAINED) ** 2)
    return scores


def _descending(scores: Scores) -> Iterator[int]:
    """The indices of the scores above 0, best first. Only the few that are read get sorted."""
    above = np.inf
    for share in 0.8, 0.5, 0:
        floor = share * scores.max(initial=0)
        (band,) = np.nonzero((scores > floor) & (scores <= above))
        yield from band[np.argsort(-scores[band], kind="stable")].tolist()
        above = floor


def _reason(hit: Hit, words: WordScores, threshold: float) -> str:
    if hit.score >= threshold:
        return "score"
    # Words that are common in the folder score little, yet they may be the whole question.
    if words.scores[hit.number] > WHOLE_QUESTION * words.max_score:
        return "whole question"
    heaviest = max([RARE_WORD, *words.weights.values()])
    if any(words.weights[term] == heaviest for term in words.matched(hit.number)):
        return "rare word"
    return ""
