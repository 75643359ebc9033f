"""What the examples tier sees of a text: three blocks of features, each scaled on its own."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

from common.text import BREAKS, STOP_WORDS, is_cjk

NUMBER = "0"
LENGTHS = (1.0, 0.5, 1.0)  # of the blocks: terms, loose pairs, pieces
MAX_PAIRED = 8
MAX_LETTERS = 24

_RUNS = [
    [slice(start, start + n) for n in (2, 3, 4) for start in range(length - n + 1)]
    for length in range(MAX_LETTERS + 3)
]


def content(stems: Iterable[str]) -> list[str]:
    """The stems without punctuation, and with every number alike."""
    return [NUMBER if word.isdigit() else word for word in stems if word not in BREAKS]


def terms(stems: Sequence[str]) -> set[str]:
    """The stems and their pairs. The first and the last word pair with the text's ends."""
    return {*stems, *map(" ".join, pairwise(["^", *stems, "$"]))} if stems else set()


def telling(stems: Sequence[str]) -> set[str]:
    """The stems that can say something of a topic. Of CJK text, pairs of characters."""
    found = {word for word in stems if len(word) > 1 and not word.isdigit()} - STOP_WORDS
    for pair in pairwise(stems):
        if is_cjk(pair[0]) and is_cjk(pair[1]) and STOP_WORDS.isdisjoint(pair):
            found.add("".join(pair))
    return found


def loose_pairs(stems: Sequence[str]) -> set[str]:
    """Pairs of telling words, however far apart and in either order."""
    paired = [word for word in stems if len(word) > 1 and word not in STOP_WORDS]
    return set(map("&".join, combinations(sorted(set(paired[:MAX_PAIRED])), 2)))


def pieces(word: str) -> set[str]:
    """Runs of 2 to 4 letters, which let a misspelt or derived word count for something.

    A CJK character is its own piece: unlike most of its pairs, it has probably been seen before.
    """
    if len(word) == 1 or word.isdigit():
        return {"~" + word} if is_cjk(word) else set()
    marked = f"<{word[:MAX_LETTERS]}>"
    return {"~" + marked[run] for run in _RUNS[len(marked)]}


def feature_idf(holders: int, examples: int) -> float:
    """The idf of a feature that so many of the examples have."""
    return math.pow(1 + math.log((1 + examples) / (1 + holders)), 0.75)
