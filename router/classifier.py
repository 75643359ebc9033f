"""Scores a query against each route's examples and documents: tf-idf features and linear SVMs."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, combinations, pairwise
from typing import NamedTuple

from common.text import BREAKS, STOP_WORDS, Analysis, content_words, is_cjk, stem
from router.decision import Tier
from router.packed import ONE, UNIT, PackedScorer, Weights
from router.routes import KINDS

NORMS = (1.0, 0.5, 1.0)  # the Euclidean length to which each block of `features` is scaled
MAX_PAIRED = 8
MAX_LETTERS = 24  # of a word, for its character n-grams
MAX_BEHIND = 0.5  # a route whose decision value is further below the best does not compete
COUNTER_GAP = 0.2  # by how much a route's decision value must beat that of the counter-examples
SHOWN = 3  # words of evidence
_OUT = -100 * ONE  # lower than any decision value

_NGRAMS = [  # by a word's length
    [slice(start, start + n) for n in (2, 3, 4) for start in range(length - n + 1)]
    for length in range(MAX_LETTERS + 3)
]


def features(text: Analysis) -> list[Collection[str]]:
    """The text's features, in blocks that are scaled separately."""
    letters = [ngram for word in set(text.words) for ngram in char_ngrams(word)]
    return [word_ngrams(text.stems), loose_pairs(text.stems), letters]


def word_ngrams(stems: Iterable[str]) -> set[str]:
    """The stems and each pair of neighbours, with ^ and $ for the text's ends."""
    terms = _terms(stems)
    return {*terms, *map(" ".join, pairwise(["^", *terms, "$"]))} if terms else set()


def loose_pairs(stems: Sequence[str]) -> set[str]:
    """Pairs of content words, however far apart and in either order."""
    paired = [word for word in stems if len(word) > 1 and word not in STOP_WORDS]
    paired = [word for word in paired if not word.isdigit()]
    return set(map("&".join, combinations(sorted(set(paired[:MAX_PAIRED])), 2)))


def char_ngrams(word: str) -> set[str]:
    """Runs of 2 to 4 letters, so that a misspelt word still counts. A CJK character is its own."""
    if len(word) == 1 or word.isdigit():
        return {"~" + word} if is_cjk(word) else set()
    marked = f"<{word[:MAX_LETTERS]}>"
    return {"~" + marked[run] for run in _NGRAMS[len(marked)]}


def _terms(stems: Iterable[str]) -> list[str]:
    """The stems without punctuation, and with every number as 0."""
    return ["0" if word.isdigit() else word for word in stems if word not in BREAKS]


def decision_values(weights: Weights, query: Analysis) -> list[float]:
    """Each SVM's output: its intercept, plus its weights times the query's tf-idf vector.

    This is the definition. `Classifier` gets the same numbers faster from `PackedScorer`.
    """
    values = [bias / UNIT for bias in weights.bias]
    for block, norm in zip(features(query), NORMS, strict=True):
        rows = [weights.row(feature) for feature in block]
        # An unknown feature adds length but no weight, so an unfamiliar query scores low.
        length = math.sqrt(sum(row.get(0, weights.unknown) for row in rows) / UNIT)
        for svm in range(len(values)) if rows else ():
            values[svm] += norm * sum(row.get(svm + 1, 0) for row in rows) / UNIT / length
    return values


class Topic(NamedTuple):
    """A unigram model of the words that a route uses more than everyday text does.

    An SVM alone would send any ordinary sentence to a route with documents, and learns little from
    ten examples. Word counts have neither fault, so their score is added to the SVM's.
    """

    weights: dict[str, float]  # the log of how much likelier each word is here than elsewhere
    unseen: float  # the same for any other word
    sources: dict[str, list[str]]  # the documents that use a word most

    def score(self, words: Collection[str]) -> float:
        """Above 0 if the words are likelier in this topic than in everyday text."""
        total = math.fsum([self.weights.get(word, self.unseen) for word in words])
        return total / math.sqrt(len(words) or 1)

    def document(self, words: Iterable[str]) -> str | None:
        """The document that best fits the words. A word's vote halves at each of its sources."""
        votes: dict[str, float] = defaultdict(float)
        for word in sorted(words):
            for place, name in enumerate(self.sources.get(word, ())):
                votes[name] += max(self.weights[word], 0.1) / 2**place
        return max(votes, key=votes.__getitem__, default=None)


class Svm(NamedTuple):
    """What one SVM stands for. A route has one for its examples, and another for any documents."""

    route: str
    kind: str  # a key of `KINDS`
    size: int  # the texts that it was fitted on, less those that a model wrote
    topic: Topic | None = None

    @property
    def threshold(self) -> float:
        """The decision value to reach. With more texts, a query resembles one by chance."""
        kind = KINDS[self.kind]
        return min(max(kind.threshold + kind.rise * math.log(self.size), kind.lowest), kind.highest)


class Model(NamedTuple):
    """The result of training. The weights end with one more SVM, for the counter-examples."""

    svms: list[Svm]
    common_names: list[str]  # the routes' names that occur in another route's examples
    vocabulary: list[str]  # for correcting typos
    weights: Weights


class Margins(NamedTuple):
    """How far each route's decision value is above its threshold."""

    of_contenders: dict[str, float]
    of_all: Callable[[], dict[str, float]]  # on demand: there may be thousands of routes
    svms: dict[str, int]  # where a margin comes from an SVM with a topic, its number


class Classifier:
    """Scores queries with a trained model."""

    def __init__(self, model: Model) -> None:
        self.model = model
        characters = (feature for feature in model.weights.features if len(feature) == 1)
        self._scorer = scorer = PackedScorer(model.weights, chain(model.vocabulary, characters))
        self._letters = scorer.cached(lambda word: scorer.add(char_ngrams(word)))
        self._word_weights = scorer.cached(self._weigh_word)
        self._pair_weights = scorer.cached(self._weigh_pair)
        self._routes = [svm.route for svm in model.svms]
        self._thresholds = [int(svm.threshold * ONE) for svm in model.svms]
        self._topics = {n: svm.topic for n, svm in enumerate(model.svms) if svm.topic}
        self._plain = {name: n for n, name in enumerate(self._routes) if n not in self._topics}

    def decision_values(self, query: Analysis) -> list[int]:
        """What the function of that name returns, times `ONE`."""
        add, letters = self._scorer.add, sum(map(self._letters, set(query.words)))
        blocks = add(word_ngrams(query.stems)), add(loose_pairs(query.stems)), letters
        return self._scorer.decision_values(blocks, NORMS)

    def predict(
        self, query: Analysis, matched: Iterable[str], ruled_out: Collection[str]
    ) -> Margins:
        """The contenders are the best routes, the `matched` ones, and those with a topic."""
        values = self.decision_values(query)
        counter = values.pop() + int(COUNTER_GAP * ONE)
        plain, thresholds = self._plain, self._thresholds
        by_topic = self._topic_margins(query, values) if self._topics else {}

        def margins(names: Iterable[str]) -> tuple[dict[str, float], dict[str, int]]:
            found, svms = {}, {}
            for name in names:
                if name in plain and name not in ruled_out:
                    found[name] = (values[n := plain[name]] - max(thresholds[n], counter)) / ONE
            for n, margin in by_topic.items():
                if (name := self._routes[n]) not in ruled_out and margin > found.get(name, _OUT):
                    found[name], svms[name] = margin, n
            return found, svms

        for n in [*self._topics, *(plain[name] for name in ruled_out if name in plain)]:
            values[n] = _OUT
        lowest = max(values) - int(MAX_BEHIND * ONE)
        best = [
            self._routes[n] for n, value in enumerate(values) if value > lowest and value > _OUT
        ]
        contenders, svms = margins({*best, *matched})
        return Margins(contenders, lambda: margins(plain)[0], svms)

    def _topic_margins(self, query: Analysis, values: list[int]) -> dict[int, float]:
        words, has_cjk = content_words(query.stems), any(map(is_cjk, query.words))
        found = {}
        for n, topic in self._topics.items():
            kind = KINDS[self.model.svms[n].kind]
            margin = (values[n] - self._thresholds[n]) / ONE - has_cjk * kind.cjk
            found[n] = margin + kind.topic * topic.score(words)
        return found

    def evidence(
        self, query: Analysis, margins: Margins, names: Iterable[str]
    ) -> dict[str, tuple[Tier, list[str]]]:
        """For each route, the query's words that weigh most for it, after any document's name."""
        weights = self._weigh_content_words(query)
        reasons: dict[str, tuple[Tier, list[str]]] = {}
        for name in names:
            n = margins.svms[name] if name in margins.svms else self._plain[name]
            words = _heaviest(weights, n) or _heaviest(self._weigh_all_words(query), n)
            document = n in self._topics and self._topics[n].document(content_words(query.stems))
            reasons[name] = ("documents", [document, *words]) if document else ("examples", words)
        return reasons

    def _weigh_content_words(self, query: Analysis) -> dict[str, Sequence[int]]:
        """Each word's weight in every SVM. In CJK text, a known pair of characters is a word."""
        found = {word: weights for word in query.words if (weights := self._word_weights(word))}
        if not query.text.isascii():
            for pair in filter(self._scorer.row, map(" ".join, pairwise(query.words))):
                if weights := self._pair_weights(pair):
                    found[pair.replace(" ", "")] = weights
        return found

    def _weigh_pair(self, pair: str) -> Sequence[int]:
        parts = pair.split(" ")
        if all(map(is_cjk, parts)) and STOP_WORDS.isdisjoint(parts):
            return self._scorer.weights(self._scorer.add([pair, *parts]))
        return ()

    def _weigh_word(self, word: str) -> Sequence[int]:
        if len(word) == 1 or stem(word) in STOP_WORDS:
            return ()
        return self._scorer.weights(self._scorer.add([stem(word)]) + self._letters(word))

    def _weigh_all_words(self, query: Analysis) -> dict[str, Sequence[int]]:
        scorer = self._scorer
        return {word: scorer.weights(scorer.add(_terms([stem(word)]))) for word in query.words}


def _heaviest(words: Mapping[str, Sequence[int]], svm: int) -> list[str]:
    """The words with the largest positive weights in the SVM."""
    positive = [(-weights[svm], word) for word, weights in words.items() if weights[svm] > 0]
    return [word for _, word in sorted(positive)[:SHOWN]]
