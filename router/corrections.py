"""Corrections: a person has said where a query belongs, so it and its close variants go there."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from common.text import STOP_WORDS, Analysis, analyse, content_words, fold, is_cjk
from router.normalize import shorten
from router.routes import Route

CLOSE = 0.5  # two queries are close if they share more than this of all their content words


def query_key(query: str) -> str:
    """The same for queries that differ only in case, width, spacing or closing punctuation."""
    return " ".join(fold(query).split()).rstrip("?!.。 ")


class Correction(NamedTuple):
    query: str
    route: Route


class Corrections:
    """Indexed by word, so a query is compared only with those that share one."""

    def __init__(self, routes: Iterable[Route]) -> None:
        self._all = sorted(
            (Correction(shorten(text), route) for route in routes for text in route.corrections),
            key=lambda each: (each.query, each.route.name),
        )
        self._exact = {query_key(each.query): number for number, each in enumerate(self._all)}
        self._marks = [_marks(analyse(each.query)) for each in self._all]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, marks in enumerate(self._marks):
            for mark in marks:
                self._holders[mark].append(number)

    def closest(self, query: Analysis, exclude: Collection[str]) -> Correction | None:
        if not self._all:
            return None
        marks = _marks(query)
        shared = Counter(number for mark in marks for number in self._holders.get(mark, ()))
        likeness = {n: count / len(marks | self._marks[n]) for n, count in sorted(shared.items())}
        if (same := self._exact.get(query_key(query.text))) is not None:
            likeness[same] = math.inf
        close = (
            number
            for number, share in likeness.items()
            if share > CLOSE and self._all[number].route.name not in exclude
        )
        best = max(close, key=likeness.__getitem__, default=None)
        return None if best is None else self._all[best]


def shared_words(query: Analysis, correction: Correction) -> list[str]:
    """The query's own words, for the correction may hold more than whoever asks should see."""
    marks = _marks(analyse(correction.query))
    pairs = zip(query.words, query.stems, strict=True)
    return list(dict.fromkeys(word for word, stem in pairs if stem in marks))


def _marks(query: Analysis) -> set[str]:
    """The content words. CJK characters count alone too, for a small change breaks two pairs."""
    characters = {stem for stem in query.stems if is_cjk(stem)} - STOP_WORDS
    return content_words(query.stems) | characters
