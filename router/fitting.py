"""Compiles examples into weights: tf-idf, then one linear SVM for each route."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from common.errors import InputError
from router.features import LENGTHS, companions, content, pieces, rarity, terms
from router.text import fold, phrase, stem, words
from router.weights import UNIT, ZERO, Weights

MAX_WEIGHTS = 100_000_000  # features times routes with examples; each takes 4 bytes
FIRMNESS = 1.5  # the SVM's C: firm enough for one example to overturn the others' opinion of it
BLANK_WEIGHT = 100.0

_Blocks = tuple[Counter[str], ...]


def fit(
    examples: Mapping[str, Sequence[str]],
    counter_examples: Sequence[str],
    progress: Callable[[int, int], None],
) -> Weights:
    """The weights for these routes. The same lists always give the same weights."""
    groups = [*([name, *own] for name, own in examples.items()), counter_examples]
    texts = [_blocks(text) for group in groups for text in group]
    holders = Counter(feature for blocks in texts for block in blocks for feature in block)
    if len(holders) * len(groups) > MAX_WEIGHTS:
        raise InputError(
            f"The examples need {len(holders) * len(groups):,} weights, over the limit of "
            f"{MAX_WEIGHTS:,}. Use fewer examples, or give some routes triggers instead."
        )
    features = sorted(holders)
    idf = {feature: rarity(holders[feature], len(texts)) for feature in features}
    # A blank text that belongs to no route teaches each of them that knowing nothing means no.
    matrix = _matrix([*texts, ()], idf)
    labels = np.array([*(i for i, group in enumerate(groups) for _ in group), -1])
    importance = np.where(labels < 0, BLANK_WEIGHT, 1.0)
    scale = UNIT * np.array([*idf.values(), 1.0])
    cells = np.full((len(features) + 1, len(groups)), ZERO, dtype=np.uint32)
    cells[-1] = ZERO - UNIT
    for column, group in enumerate(groups):
        progress(column, len(groups))
        if group and features:
            svm = LinearSVC(C=FIRMNESS, dual=True, tol=0.01, max_iter=10_000, random_state=0)
            svm.fit(matrix, labels == column, sample_weight=importance)
            cells[:, column] = ZERO + np.rint(np.append(svm.coef_, svm.intercept_) * scale)
    progress(len(groups), len(groups))
    common = _common_names(list(examples), groups)
    counts = [holders[feature] for feature in features]
    return Weights(list(examples), common, len(texts), features, counts, cells.data.cast("B"))


def _blocks(text: str) -> _Blocks:
    found = content(words(fold(text)))
    letters = Counter(piece for word in set(found) for piece in pieces(word))
    stems = list(map(stem, found))
    return Counter(terms(stems)), Counter(companions(stems)), letters


def _matrix(texts: Sequence[_Blocks], idf: Mapping[str, float]) -> Any:
    """One row for each text, with each block scaled to its length."""
    column = {feature: index for index, feature in enumerate(idf)}
    values: list[float] = []
    columns: list[int] = []
    starts = [0]
    for blocks in texts:
        for block, length in zip(blocks, LENGTHS, strict=False):
            norm = math.sqrt(math.fsum(n * idf[feature] ** 2 for feature, n in block.items()))
            values += [n * idf[feature] * length / norm for feature, n in block.items()]
            columns += map(column.__getitem__, block)
        starts.append(len(values))
    return csr_matrix((values, columns, starts), (len(texts), len(idf))).sorted_indices()


def _common_names(names: Sequence[str], groups: Sequence[Sequence[str]]) -> list[str]:
    """The names that other routes' examples use too, such as `time`."""
    texts = ["\n".join(f" {' '.join(phrase(text))} " for text in group) for group in groups]
    everything = "\n".join(texts)
    sought = {name: f" {' '.join(phrase(name))} " for name in names}
    return [
        name
        for name, own in zip(names, texts, strict=False)
        if everything.count(sought[name]) > own.count(sought[name])
    ]
