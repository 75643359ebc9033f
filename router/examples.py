"""The learned tiers: how much a query resembles each route's examples and documents."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

from common.text import STOP_WORDS, Analysis, is_cjk, stem
from router.coefficients import Coefficients, Column
from router.decision import Tier
from router.features import (
    LENGTHS,
    content,
    feature_idf,
    loose_pairs,
    pieces,
    telling,
    terms,
)
from router.rows import ONE, Memo, Rows

CEILING = 30.0  # below a trigger, so that resemblance alone never outweighs one
STEEPNESS = 2.5
REACH = 0.5  # a route whose margin is further behind the best is no rival
LEAD = 0.2  # by how much a route's margin must beat that of the counter-examples
HINT = 3.0  # a hint makes a route this many times as likely
UNKNOWN = 1.3  # how much more an unknown feature dilutes a query than the rarest known one
SHOWN = 3  # words of evidence
WARM_AFTER = 50  # queries; a process that has had so many will have more, so it prepares for them
_NO_RIVAL = -100 * ONE


class _Standard(NamedTuple):
    """What a column must reach. The more texts it has, the more a query resembles one by chance."""

    bar: float  # with one text
    rise: float  # times the log of the number of texts
    highest: float
    lowest: float = -math.inf  # under it, a query that shares no word would come close
    topic: float = 0.0  # the weight of the topic's score beside the margin
    is_cjk: float = 0.0  # added for a CJK query, for unrelated words share characters


PLAIN = _Standard(bar=-0.65, rise=0.1, highest=-0.25)
TOPICAL = _Standard(bar=-1.0, rise=0.23, highest=-0.05, lowest=-0.65, topic=0.06, is_cjk=0.15)
# Documents are not worded as queries are, so their margin says less and their topic more.
DOCUMENTS = _Standard(bar=-1.26, rise=0.18, highest=0.0, lowest=-0.7, topic=0.2)


class Resemblance(NamedTuple):
    """How far each route is above its bar, and which column of a route with a topic says so."""

    leads: dict[str, float]
    columns: dict[str, int]


class Examples:
    """Scores queries against what was fitted."""

    def __init__(self, fitted: Coefficients) -> None:
        self.common_names = set(fitted.common_names)
        self.vocabulary = fitted.vocabulary
        self._columns = fitted.columns
        # An unknown feature has mass and no weights, which makes a foreign query score low.
        unknown = (UNKNOWN * feature_idf(0, fitted.texts)) ** 2
        self._rows = Rows(fitted.features, fitted.ends, fitted.pairs, fitted.bias, unknown)
        kept = self._rows.capacity // 2
        self._spelling = Memo(lambda word: self._rows.add(pieces(word)), kept).__getitem__
        self._word_weights = Memo(self._weigh_word, kept).__getitem__
        self._pair_weights = Memo(self._weigh_pair, kept).__getitem__
        self._characters = (feature for feature in fitted.features if len(feature) == 1)
        self._routes = [column.route for column in fitted.columns]
        self._bars = [int(_bar(column) * ONE) for column in fitted.columns]
        self._topics = {n: column.topic for n, column in enumerate(fitted.columns) if column.topic}
        self._plain = {name: n for n, name in enumerate(self._routes) if n not in self._topics}
        self._asked = count()

    def compare(
        self, query: Analysis, wanted: Iterable[str], ruled_out: Collection[str]
    ) -> Resemblance:
        """For the `wanted` routes, those with a topic, and the best of the others."""
        if next(self._asked) == WARM_AFTER and self._rows.pack_all():
            for word in chain(self.vocabulary, self._characters):
                self._spelling(word)
                self._word_weights(word)
        margins = self._margins(query)
        veto = margins.pop() + int(LEAD * ONE)  # the counter-examples' column
        plain, bars = self._plain, self._bars
        rivals = margins
        if self._topics or ruled_out:
            rivals = margins.copy()
            for number in [*self._topics, *(plain[name] for name in ruled_out if name in plain)]:
                rivals[number] = _NO_RIVAL
        floor = max(max(rivals) - int(REACH * ONE), _NO_RIVAL)
        numbers = [number for number, margin in enumerate(rivals) if margin > floor]
        numbers += [plain[name] for name in wanted if name in plain and name not in ruled_out]
        leads = {
            self._routes[n]: (margins[n] - (bars[n] if bars[n] > veto else veto)) / ONE
            for n in numbers
        }
        found = Resemblance(leads, {})
        for number, lead in self._topical_leads(query, margins) if self._topics else ():
            name = self._routes[number]
            if name not in ruled_out and lead > leads.get(name, -math.inf):
                leads[name], found.columns[name] = lead, number
        return found

    def _topical_leads(self, query: Analysis, margins: list[int]) -> Iterator[tuple[int, float]]:
        words, has_cjk = telling(query.stems), any(map(is_cjk, query.words))
        for number, topic in self._topics.items():
            standard = _standard(self._columns[number])
            lead = (margins[number] - self._bars[number]) / ONE - has_cjk * standard.is_cjk
            yield number, lead + standard.topic * topic.score(words)

    def evidence(
        self, query: Analysis, found: Resemblance, names: Iterable[str]
    ) -> dict[str, tuple[Tier, list[str]]]:
        """For each route, the words that pull hardest towards it, after their document's name."""
        weights = self._telling_words(query)
        reasons: dict[str, tuple[Tier, list[str]]] = {}
        for name in names:
            number = found.columns[name] if name in found.columns else self._plain[name]
            words = _heaviest(weights, number) or _heaviest(self._all_words(query), number)
            topic = self._topics.get(number)
            document = topic and topic.document(telling(query.stems))
            reasons[name] = ("documents", [document, *words]) if document else ("examples", words)
        return reasons

    def _margins(self, query: Analysis) -> list[int]:
        stems = content(query.stems)
        spelling = sum(map(self._spelling, set(query.words)))
        blocks = self._rows.add(terms(stems)), self._rows.add(loose_pairs(stems)), spelling
        return self._rows.margins(blocks, LENGTHS)

    def _telling_words(self, query: Analysis) -> dict[str, Sequence[int]]:
        """Each word but stop words, with its weights. Of CJK text, the known pairs are words."""
        found = {word: pulls for word in query.words if (pulls := self._word_weights(word))}
        if not query.text.isascii():
            for pair in filter(self._rows.get, map(" ".join, pairwise(query.words))):
                if pulls := self._pair_weights(pair):
                    found[pair.replace(" ", "")] = pulls
        return found

    def _weigh_pair(self, pair: str) -> Sequence[int]:
        parts = pair.split(" ")
        if all(map(is_cjk, parts)) and STOP_WORDS.isdisjoint(parts):
            return self._rows.weights(self._rows.add([pair, *parts]))
        return ()

    def _weigh_word(self, word: str) -> Sequence[int]:
        if len(word) == 1 or stem(word) in STOP_WORDS:
            return ()
        return self._rows.weights(self._rows.add([stem(word)]) + self._spelling(word))

    def _all_words(self, query: Analysis) -> dict[str, Sequence[int]]:
        return {
            word: self._rows.weights(self._rows.add(content([stem(word)]))) for word in query.words
        }


def _heaviest(words: Mapping[str, Sequence[int]], column: int) -> list[str]:
    """The words with the largest positive weights in the column."""
    pulls = [(-weights[column], word) for word, weights in words.items() if weights[column] > 0]
    return [word for _, word in sorted(pulls)[:SHOWN]]


def points(leads: Mapping[str, float]) -> dict[str, float]:
    """A route that just reaches its bar gets half the ceiling, which is the default score gate."""
    half, slope = CEILING / 2, STEEPNESS / 2
    return {name: half + half * math.tanh(slope * lead) for name, lead in leads.items()}


def with_hint(score: float) -> float:
    """The score with its odds multiplied: a middling one gains most, and none tops the ceiling."""
    return CEILING * HINT * score / (HINT * score + CEILING - score)


def _standard(column: Column) -> _Standard:
    return DOCUMENTS if column.of_documents else TOPICAL if column.topic else PLAIN


def _bar(column: Column) -> float:
    standard = _standard(column)
    bar = standard.bar + standard.rise * math.log(column.size)
    return min(max(bar, standard.lowest), standard.highest)
