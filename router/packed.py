"""A faster `classifier.decision_values`. The router can be understood without this module.

Importing NumPy would slow every start, so Python's big integers serve as vectors. A feature's row
is packed into one integer, 32 bits to a number. Adding two such integers adds all their numbers at
once, and exactly, so the order of adding never changes a result.
"""

import math
from array import array
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple, TypeVar

UNIT = 2**9  # stored numbers are whole multiples of 1/UNIT
_SCALE = 2**13  # turns the fractions that rows are multiplied by into whole numbers
ONE = UNIT * _SCALE  # a decision value of 1
_BITS = 32
_MASK = 2**_BITS - 1
_SIGN = 2 ** (_BITS - 1)
_CACHED_CELLS = 8_000_000  # of packed rows: 32 MB
_WARM_AFTER = 50  # queries; a process that has had so many will have more, so it fills its caches

T = TypeVar("T")


class Weights(NamedTuple):
    """A sparse matrix. A feature's row is its squared idf, then idf × weight for each SVM."""

    bias: list[int]  # each SVM's intercept
    unknown: int  # the squared idf of a feature that has no row
    features: list[str]  # sorted
    ends: Sequence[int]  # 0, then where each feature's row ends in `cells`
    cells: Sequence[int]  # place, number, place, number… for the numbers that are not 0

    def row(self, feature: str) -> dict[int, int]:
        """The feature's numbers by their place in the row. Empty if it is unknown."""
        number = bisect_left(self.features, feature)
        if self.features[number : number + 1] != [feature]:
            return {}
        cells = self.cells[self.ends[number] : self.ends[number + 1]]
        return dict(zip(cells[::2], cells[1::2], strict=True))


class PackedScorer:
    """Packs each row on first use. `words` are those that queries are likely to contain."""

    def __init__(self, weights: Weights, words: Iterable[str]) -> None:
        self._weights, self._words, self._unknown = weights, words, weights.unknown
        self._blank = array("I", [_SIGN]) * (len(weights.bias) + 1)
        self._signs = int.from_bytes(self._blank, "little")
        self._bias = sum(n * _SCALE << _BITS * place for place, n in enumerate(weights.bias))
        self._capacity = min(_CACHED_CELLS // len(self._blank), 100_000)  # rows
        self._cached: list[Callable[[str], object]] = []
        self._queries = count()
        self.row: Callable[[str], int | None] = lru_cache(self._capacity)(self._pack)

    def cached(self, function: Callable[[str], T]) -> Callable[[str], T]:
        """The function of a word, with a cache that is filled once the process is busy."""
        self._cached.append(cached := lru_cache(self._capacity // 2)(function))
        return cached

    def add(self, features: Collection[str]) -> int:
        """The sum of the features' rows."""
        known = [*filter(None, map(self.row, features))]
        return sum(known, self._unknown * (len(features) - len(known)))

    def decision_values(self, blocks: Iterable[int], norms: Iterable[float]) -> list[int]:
        """Each SVM's decision value times `ONE`. A block is a sum of rows, scaled to its norm."""
        if next(self._queries) == _WARM_AFTER and len(self._weights.features) <= self._capacity:
            self.row = {feature: self._pack(feature) for feature in self._weights.features}.get
            for word in self._words:
                for function in self._cached:
                    function(word)
        total = self._bias
        for row, norm in zip(blocks, norms, strict=True):
            if squares := row & _MASK:
                total += (row >> _BITS) * round(_SCALE * norm / math.sqrt(squares / UNIT))
        return self._unpack(total).tolist()

    def weights(self, row: int) -> Sequence[int]:
        """Each SVM's number in a packed row."""
        return self._unpack(row >> _BITS)

    def _pack(self, feature: str) -> int:
        cells = self._blank[:]
        for place, number in self._weights.row(feature).items():
            cells[place] += number
        return int.from_bytes(cells, "little") - self._signs

    def _unpack(self, number: int) -> "array[int]":
        # A negative number borrows from the next place. Adding a sign bit to each pays that back.
        signed = (number + self._signs) ^ self._signs
        return array("i", signed.to_bytes(4 * len(self._blank), "little"))[:-1]
