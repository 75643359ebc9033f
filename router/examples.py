"""The examples tier: how much a query resembles each route's examples, by table look-up."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import count, pairwise

from router.features import LENGTHS, NUMBER, companions, content, pieces, rarity, terms
from router.text import STOP_WORDS, stem, unspaced
from router.weights import UNIT, ZERO, Weights

CEILING = 30.0  # below a trigger, so that examples alone never outweigh one
STEEPNESS = 2.5
UNKNOWN = 1.3  # how much more an unknown feature dilutes a query than the rarest known one
_SCALE = 2**14


_Sum = tuple[int, float]
"""Some features' rows added up, and the sum of their squared idf."""


class Examples:
    """Scores queries against compiled examples."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._column = {name: column for column, name in enumerate(weights.routes)}
        # Counted from 1, so that every known feature's number is true.
        self._number = dict(zip(weights.features, count(1), strict=False))
        mass = {n: rarity(n, weights.examples) ** 2 for n in set(weights.holders)}
        self._mass = [
            (UNKNOWN * rarity(0, weights.examples)) ** 2,
            *map(mass.__getitem__, weights.holders),
        ]
        self._zero = sum(ZERO << 32 * column for column in range(len(weights.routes) + 1))
        self._start = (weights.row(len(weights.features)) - self._zero) * _SCALE + self._zero
        # The more examples a route has, the more a foreign query resembles one of them by chance.
        each = weights.examples / len(weights.routes)
        self._threshold = min(-0.65 + 0.1 * math.log(each), -0.25)
        self.common_names = set(weights.common_names)
        # Words recur, so remember them: about 30 MB at most, however many routes there are.
        remember = lru_cache(min(20_000, 2_000_000 // len(weights.routes)))
        self._row = remember(lambda number: weights.row(number - 1) - self._zero)
        self._pieces = remember(lambda word: self._add(pieces(word)))
        self._pull = remember(self._pull_of)

    def scores(
        self, words: Sequence[str], wanted: Iterable[str], ruled_out: Collection[str], best: int
    ) -> dict[str, float]:
        """The scores of the `best` routes that are not ruled out, and of the `wanted` ones."""
        *margins, against = self._margins(content(words))
        for name in ruled_out:
            if name in self._column:
                margins[self._column[name]] = 0
        columns = {self._column[name] for name in wanted if name in self._column}
        lowest = sorted(margins)[-best:][0]
        columns.update([column for column, margin in enumerate(margins) if margin >= lowest][:best])
        # A route must clear the threshold, and the counter-examples' margin if that is higher.
        bar = max(ZERO + self._threshold * UNIT * _SCALE, against)
        return {
            self._weights.routes[column]: _squash((margins[column] - bar) / (UNIT * _SCALE))
            for column in columns
            if margins[column]
        }

    def evidence(self, words: Sequence[str], names: Iterable[str]) -> list[list[str]]:
        """For each route, the query's words that pull towards it, heaviest first."""
        shown = [word for word in words if len(word) > 1 and stem(word) not in STOP_WORDS]
        if not "".join(words).isascii():
            telling = [word if unspaced(word) and word not in STOP_WORDS else "" for word in words]
            shown += [first + second for first, second in pairwise(telling) if first and second]
        found = []
        pulls = {word: self._pull(word) for word in shown}
        for column in map(self._column.get, names):
            if column is None:
                found.append([])
            else:
                found.append(
                    _heaviest(pulls, column)
                    or _heaviest({word: self._pull(word) for word in words}, column)
                )
        return found

    def _margins(self, words: Sequence[str]) -> Sequence[int]:
        stems = list(map(stem, words))
        spelling = list(map(self._pieces, set(words)))
        letters = sum(row for row, _ in spelling), math.fsum(mass for _, mass in spelling)
        blocks = self._add(terms(stems)), self._add(companions(stems)), letters
        total = self._start
        for (row, mass), length in zip(blocks, LENGTHS, strict=True):
            if mass:
                total += row * round(_SCALE * length / math.sqrt(mass))
        return self._weights.columns(total)

    def _add(self, features: Collection[str]) -> _Sum:
        """Unknown features add only mass, which is what makes a foreign query score low."""
        known = list(filter(None, map(self._number.get, features)))
        unknown = (len(features) - len(known)) * self._mass[0]
        return sum(map(self._row, known)), math.fsum(map(self._mass.__getitem__, known)) + unknown

    def _pull_of(self, word: str) -> Sequence[int]:
        """How hard a word, or a pair of CJK characters, pulls towards each route."""
        if unspaced(word[0]):
            row = self._add({*word, " ".join(word)})[0]
        elif word.isdigit():
            row = self._add([NUMBER])[0]
        else:
            row = self._add([stem(word)])[0] + self._pieces(word)[0]
        return self._weights.columns(row + self._zero)


def _squash(lead: float) -> float:
    """From 0 to `CEILING`. A route that just reaches the bar gets half: the default score gate."""
    return CEILING / (1 + math.exp(-STEEPNESS * lead))


def _heaviest(pulls: dict[str, Sequence[int]], column: int) -> list[str]:
    weights = [(pull[column], word) for word, pull in pulls.items() if pull[column] > ZERO]
    return [word for _, word in sorted(weights, reverse=True)[:3]]
