"""Scores a query by meaning: kernel ridge regression over an encoder's vectors.

NumPy is imported only when the encoder is asked, which most queries never need.
"""

import math
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from common.callbacks import Encoder, Vectors
from common.lazy import lazy
from common.text import analyse, is_cjk
from router.routes import KINDS
from router.training import RouteTexts, Sample, TrainingSet, shuffled

MAX_TEXTS = 4_000  # in all; solving for them takes about a second
MAX_SENTENCES = 150  # of one route's documents, and as many taught questions: each is encoded
SHARPNESS = 3.0  # of the kernel
RIDGE = 0.3  # the regularisation
ON_TOPIC = 0.45  # a built-in counter-example with this cosine to a custom route's centre is dropped
WORDS = 0.5  # the weight of the classifier's margin
NO_MARGIN = -0.6  # stands in for that margin, for a route that has only a description
FEW = 3.3  # lowers the threshold by this over the square root of a route's number of texts
FEWEST = 7  # texts; with fewer, it goes no lower
MODEL_WRITTEN = 0.8  # the part of a model-written example that is not counted in that number


class Score(NamedTuple):
    """How far a route is above its threshold, and its text that is nearest to the query."""

    margin: float
    nearest: Sample


class SemanticScorer:
    """Encodes the routes' texts when first asked. Threads may share it."""

    def __init__(self, data: TrainingSet, encoder: Encoder, warn: Callable[[str], None]) -> None:
        self._data, self._encoder, self._warn = data, encoder, warn
        self._first_failure = threading.Lock()  # taken once, and never released

    def score(self, query: str, margins: Mapping[str, float]) -> dict[str, Score]:
        """Each route's score, given the classifier's `margins`. Empty if the encoder fails."""
        try:
            [vector] = self._encoder([query])
            return self._regression.score(vector, margins)
        except Exception as error:  # noqa: BLE001 - a program's own encoder may raise anything
            if self._first_failure.acquire(blocking=False):
                self._warn(f"The encoder failed, so words alone decide. {error}")
            return {}

    def prepare(self) -> None:
        with suppress(Exception):  # `score` will try again, and report it
            _ = self._regression

    @lazy
    def _regression(self) -> "_Regression":
        return _Regression(self._data, self._encoder)


class _Regression:
    """Fitted to give each route about 1 on its own texts, and 0 on all others."""

    def __init__(self, data: TrainingSet, encoder: Encoder) -> None:
        import numpy as np

        self._routes = data.routes
        *self._texts, counter = _choose_texts(data)
        self._thresholds = list(map(_threshold, data.routes, map(len, self._texts)))
        texts = [each.text for group in [*self._texts, counter] for each in group]
        sizes = np.array([len(group) for group in self._texts])
        self._ends = np.cumsum(sizes)
        *groups, others = np.split(np.asarray(encoder(texts), np.float32), self._ends)

        # Some encoders give even unrelated texts a cosine of 0.7. That level is taken as 0.
        some = np.concatenate([*groups, others])[:: len(texts) // 300 + 1]
        self._floor = float(np.clip(np.quantile(some @ some.T, 0.1), 0, 0.8))
        built_in = set(data.built_in_counter_examples)
        dropped = np.zeros(len(others), bool)
        for route, group in zip(data.routes, groups, strict=True):
            if route.kind == "custom":
                centre = group.sum(axis=0)
                dropped |= self._cosines(others, centre / np.linalg.norm(centre)) > ON_TOPIC
        dropped &= np.array([each.text in built_in for each in counter], bool)
        self._vectors = np.concatenate([*groups, others[~dropped]])

        kernel = np.exp(SHARPNESS * (self._cosines(self._vectors, self._vectors.T) - 1))
        owners = np.repeat(np.arange(len(sizes)), sizes)
        targets = np.zeros((len(kernel), len(sizes)), np.float32)
        targets[np.arange(len(owners)), owners] = 1
        # Class weights: a small route's texts are regularised less, and so fitted more closely.
        slack = np.ones(len(kernel))
        slack[: len(owners)] = np.minimum(1, 2 * sizes / sizes.max())[owners]
        kernel[np.diag_indices_from(kernel)] += RIDGE * slack
        self._weights = np.linalg.solve(kernel, targets)

    def score(self, vector: Vectors, margins: Mapping[str, float]) -> dict[str, Score]:
        """Blends the classifier's margin, the regression, and the cosine to the nearest text."""
        import numpy as np

        cosines = self._cosines(self._vectors, np.asarray(vector, np.float32))
        ridge = (np.exp(SHARPNESS * (cosines - 1)) @ self._weights).tolist()
        scores = {}
        for n, own in enumerate(np.split(cosines, self._ends)[:-1]):
            name, kind, nearest = self._routes[n].name, KINDS[self._routes[n].kind], own.argmax()
            total = WORDS * margins.get(name, NO_MARGIN) + kind.ridge * ridge[n]
            total += kind.nearest * float(own[nearest])
            scores[name] = Score(total - self._thresholds[n], self._texts[n][nearest])
        return scores

    def _cosines(self, vectors: Vectors, others: Vectors) -> Vectors:
        return ((vectors @ others - self._floor) / (1 - self._floor)).astype("float32", copy=False)


def _threshold(route: RouteTexts, texts: int) -> float:
    kind, words = KINDS[route.kind], analyse("\n".join(route.texts)).words
    threshold = kind.meaning_cjk if 2 * sum(map(is_cjk, words)) > len(words) else kind.meaning
    return threshold - FEW / math.sqrt(max(texts - route.model_written * MODEL_WRITTEN, FEWEST))


def _choose_texts(data: TrainingSet) -> list[list[Sample]]:
    """Each route's texts, then the counter-examples. Past the limit, the largest groups shrink."""
    groups = [
        [
            *map(Sample, shuffled(route.texts)),
            *route.questions()[:MAX_SENTENCES],
            *route.sentences()[:MAX_SENTENCES],
        ]
        for route in data.routes
    ]
    groups.append(list(map(Sample, shuffled(data.counter_examples))))
    sizes = [len(group) for group in groups]
    limits = range(min(max(sizes), MAX_TEXTS), 1, -1)
    most = next((n for n in limits if sum(min(size, n) for size in sizes) <= MAX_TEXTS), 1)
    return [group[:most] for group in groups]
