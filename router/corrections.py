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
    """Finds the correction closest to a query, by Jaccard similarity over an inverted index."""

    def __init__(self, routes: Iterable[Route]) -> None:
        self._all = sorted(
            (Correction(shorten(text), route) for route in routes for text in route.corrections),
            key=lambda each: (each.query, each.route.name),
        )
        self._exact = {query_key(each.query): number for number, each in enumerate(self._all)}
        self._terms = [_terms(analyse(each.query)) for each in self._all]
        self._index: dict[str, list[int]] = defaultdict(list)
        for number, terms in enumerate(self._terms):
            for term in terms:
                self._index[term].append(number)

    def closest(self, query: Analysis, exclude: Collection[str]) -> Correction | None:
        if not self._all:
            return None
        terms = _terms(query)
        shared = Counter(number for term in terms for number in self._index.get(term, ()))
        jaccard = {n: count / len(terms | self._terms[n]) for n, count in sorted(shared.items())}
        if (same := self._exact.get(query_key(query.text))) is not None:
            jaccard[same] = math.inf
        close = (
            number
            for number, share in jaccard.items()
            if share > CLOSE and self._all[number].route.name not in exclude
        )
        best = max(close, key=jaccard.__getitem__, default=None)
        return None if best is None else self._all[best]


def shared_words(query: Analysis, correction: Correction) -> list[str]:
    """The query's words that the correction has too. The rest may be another user's secret."""
    terms = _terms(analyse(correction.query))
    pairs = zip(query.words, query.stems, strict=True)
    return list(dict.fromkeys(word for word, stem in pairs if stem in terms))


def _terms(query: Analysis) -> set[str]:
    """The content words, and single CJK characters too, as one edit changes two pairs."""
    characters = {stem for stem in query.stems if is_cjk(stem)} - STOP_WORDS
    return content_words(query.stems) | characters
