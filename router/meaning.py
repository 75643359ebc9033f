"""Meaning: a second opinion, from kernel ridge regression over an encoder's vectors.

This module loads NumPy, so it is imported only when words have left doubt.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from common.callbacks import Encoder, Vectors
from common.text import analyse, is_cjk
from router.material import Material, Sample, Subject, sample

MAX_TEXTS = 4_000  # in all; solving for them takes about a second
MAX_SENTENCES = 150  # of one route's documents, for each costs a call of the encoder
SHARPNESS = 3.0  # of the kernel
RIDGE = 0.3
NEAR = 0.45  # a yielding counter-example with this cosine to a route's centre is dropped
NO_LEAD = -0.6  # by words, of a route that has only a description and was not fitted


class Blend(NamedTuple):
    """The weights of three opinions of a route, and what their sum must reach."""

    words: float
    ridge: float
    nearest: float
    bar: float


# Among routes of every size, one close text says more than it does among like ones.
TOPICAL = Blend(words=0.5, ridge=2.9, nearest=1.9, bar=1.78)
UNSPACED = TOPICAL._replace(bar=1.9)  # unrelated CJK texts lie closer than English ones
YIELDING = TOPICAL._replace(bar=2.65)
PLAIN = Blend(words=0.5, ridge=1.9, nearest=0.7, bar=1.55)
FEW = 3.3  # lowers the bar by this over the root of a route's number of texts
FEWEST = 7  # texts; with fewer, it goes no lower
REWORDED = 0.8  # how much of a text that only rewords others does not count


class Opinion(NamedTuple):
    lead: float
    nearest: Sample


class Meaning:
    def __init__(self, material: Material, encoder: Encoder) -> None:
        self._names = [subject.name for subject in material.subjects]
        self._blends = [_blend(subject, material) for subject in material.subjects]
        self._rewordings = [subject.rewordings * REWORDED for subject in material.subjects]
        *self._texts, counter = _choose_texts(material)
        texts = [each.text for group in [*self._texts, counter] for each in group]
        sizes = np.array([len(group) for group in self._texts])
        self._ends = np.cumsum(sizes)
        *groups, others = np.split(np.asarray(encoder(texts), np.float32), self._ends)

        # Some encoders give even unrelated texts a cosine of 0.7. That level is taken as 0.
        some = np.concatenate([*groups, others])[:: len(texts) // 300 + 1]
        self._floor = float(np.clip(np.quantile(some @ some.T, 0.1), 0, 0.8))
        yielding = set(material.yielding_counter_examples)
        dropped = np.zeros(len(others), bool)
        for subject, group in zip(material.subjects, groups, strict=True):
            if material.is_topical(subject):
                centre = group.sum(axis=0)
                dropped |= self._cosines(others, centre / np.linalg.norm(centre)) > NEAR
        dropped &= np.array([each.text in yielding for each in counter], bool)
        self._vectors = np.concatenate([*groups, others[~dropped]])
        self._weights = _solve(_kernel(self._cosines(self._vectors, self._vectors.T)), sizes)

    def weigh(self, vector: Vectors, leads: Mapping[str, float]) -> dict[str, Opinion]:
        """Each route's lead over its bar, from the query's vector and its `leads` by words."""
        cosines = self._cosines(self._vectors, np.asarray(vector, np.float32))
        ridge = (_kernel(cosines) @ self._weights).tolist()
        opinions = {}
        for number, own in enumerate(np.split(cosines, self._ends)[:-1]):
            name, blend, nearest = self._names[number], self._blends[number], own.argmax()
            total = (
                blend.words * leads.get(name, NO_LEAD)
                + blend.ridge * ridge[number]
                + blend.nearest * float(own[nearest])
            )
            bar = blend.bar - FEW / math.sqrt(max(len(own) - self._rewordings[number], FEWEST))
            opinions[name] = Opinion(total - bar, self._texts[number][nearest])
        return opinions

    def _cosines(self, vectors: Vectors, others: Vectors) -> Vectors:
        return np.asarray((vectors @ others - self._floor) / (1 - self._floor), np.float32)


def _blend(subject: Subject, material: Material) -> Blend:
    if material.is_topical(subject):
        words = analyse("\n".join(subject.texts)).words
        return UNSPACED if 2 * sum(map(is_cjk, words)) > len(words) else TOPICAL
    return YIELDING if subject.yields else PLAIN


def _choose_texts(material: Material) -> list[list[Sample]]:
    """Those of each route, then the counter-examples. Past the limit, the largest groups shrink."""
    groups = [
        [*map(Sample, sample(subject.texts)), *subject.sentences()[:MAX_SENTENCES]]
        for subject in material.subjects
    ]
    groups.append(list(map(Sample, sample(material.counter_examples))))
    sizes = np.array([len(group) for group in groups])
    limits = range(min(sizes.max(), MAX_TEXTS), 1, -1)
    most = next((n for n in limits if np.minimum(sizes, n).sum() <= MAX_TEXTS), 1)
    return [group[:most] for group in groups]


def _kernel(cosines: Vectors) -> Vectors:
    return np.asarray(np.exp(SHARPNESS * (cosines - 1)), np.float32)


def _solve(kernel: Vectors, sizes: NDArray[np.int_]) -> Vectors:
    """The weights that give a route 1 on its own texts and 0 on all others, nearly."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    targets = np.zeros((len(kernel), len(sizes)), np.float32)
    targets[np.arange(len(owners)), owners] = 1
    # Balance, as in the fit by words: a small route's texts are fitted more closely.
    slack = np.ones(len(kernel))
    slack[: len(owners)] = np.minimum(1, 2 * sizes / sizes.max())[owners]
    kernel[np.diag_indices_from(kernel)] += RIDGE * slack
    return np.linalg.solve(kernel, targets)
