"""Fits the routes' material: tf-idf, then one linear SVM for each column."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.svm import LinearSVC

from common.errors import InputError
from common.text import analyse, phrase
from router.coefficients import Coefficients, Column
from router.features import LENGTHS, content, feature_idf, loose_pairs, pieces, telling, terms
from router.material import Material, Sample, Subject
from router.normalize import vocabulary
from router.rows import UNIT
from router.topics import make_topic

MAX_WORK = 100_000_000  # texts times columns: some ten minutes
MAX_SAMPLE = 1_000  # of one route's headings and sentences; its topic reads them all
SVM_C = 1.5  # high enough for one example to overturn the others' opinion of it
BLANK_WEIGHT = 100.0
NEAR = 2.0  # a ready-made example with this score in a route's topic is no counter-example to it


class _Lesson(NamedTuple):
    """What one column is taught, as numbers of texts. The rest count against it unless spared."""

    column: Column | None  # None for the counter-examples
    wanted: range
    spared: Sequence[int]


def fit(material: Material, progress: Callable[[int, int], None]) -> Coefficients:
    """The same material always gives the same coefficients."""
    steps = len(material.subjects) + 1
    texts, lessons = _plan(material)
    if len(texts) * len(lessons) > MAX_WORK:
        raise InputError(
            f"{len(texts):,} examples times {len(lessons):,} routes is over the limit of "
            f"{MAX_WORK:,}. Use fewer examples, or give some routes triggers instead."
        )
    features, idf, matrix = _vectorise(texts)
    # Balance: a small class counts as if it were half the size of the largest route.
    full = max(len(subject.texts) for subject in material.subjects) / 2
    places, bias = [csr_matrix(np.rint(UNIT * idf**2), dtype=np.int32)], []
    for done, lesson in enumerate(lessons, 1):
        weights, intercept = _separate(matrix, lesson, full)
        places.append(csr_matrix(np.rint(UNIT * idf * weights), dtype=np.int32))
        bias.append(round(UNIT * intercept))
        progress(max(done * steps // len(lessons), 1), steps)
    order = sorted(range(len(features)), key=features.__getitem__)
    table = vstack(places, format="csr").tocsc()[:, order]
    pairs = np.stack([table.indices, table.data], axis=1, dtype=np.int32)
    return Coefficients(
        [lesson.column for lesson in lessons if lesson.column],
        _common_names(material),
        sorted(vocabulary(texts)),
        len(texts),
        bias,
        [features[number] for number in order],
        array("i", (2 * table.indptr).astype(np.int32).tobytes()),
        array("i", pairs.tobytes()),
    )


def _plan(material: Material) -> tuple[list[str], list[_Lesson]]:
    """Every text, and a lesson for each column. The last is that of the counter-examples."""
    sentences = [subject.sentences() for subject in material.subjects]
    groups = [
        [*subject.texts, *(each.text for each in own[:MAX_SAMPLE])]
        for subject, own in zip(material.subjects, sentences, strict=True)
    ]
    texts = [text for group in [*groups, material.counter_examples] for text in group]
    starts = [0, *accumulate(map(len, groups))]
    ready_made = {*material.yielding_counter_examples}
    ready_made.update(t for subject in material.subjects if subject.yields for t in subject.texts)
    everyday = {n: _telling(text) for n, text in enumerate(texts) if text in ready_made}

    lessons = []
    for subject, own, start, end in zip(
        material.subjects, sentences, starts, starts[1:], strict=False
    ):
        others = {n: words for n, words in everyday.items() if not start <= n < end}
        examples = range(start, start + len(subject.texts))
        if material.is_topical(subject):
            lessons.append(_topical(subject, [], examples, range(start, end), others))
        else:
            column = Column(subject.name, len(examples))
            lessons.append(_Lesson(column, examples, range(start, end)))
        if own:
            lessons.append(_topical(subject, own, range(start, end), (), others))
    return texts, [*lessons, _Lesson(None, range(starts[-1], len(texts)), ())]


def _topical(
    subject: Subject,
    sentences: list[Sample],
    wanted: range,
    spared: Sequence[int],
    everyday: dict[int, set[str]],
) -> _Lesson:
    """Ready-made examples stand for everyday text, less those that are on the route's topic."""
    texts = [*map(Sample, subject.texts), *sentences]
    words = [(_telling(text), document) for text, document in texts]
    counts = Counter(word for each in everyday.values() for word in each)
    draft = make_topic(words, counts)
    near = [number for number, each in everyday.items() if draft.score(each) > NEAR]
    topic = make_topic(words, counts - Counter(word for n in near for word in everyday[n]))
    column = Column(subject.name, len(wanted) - subject.rewordings, bool(sentences), topic)
    return _Lesson(column, wanted, [*spared, *near])


def _telling(text: str) -> set[str]:
    return telling(analyse(text).stems)


def _separate(matrix: Any, lesson: _Lesson, full: float) -> tuple[Any, float]:
    """A column's weights and intercept. With nothing to go on, it says no to everything."""
    if not (lesson.wanted and matrix.nnz):
        return np.zeros(matrix.shape[1]), -1.0
    labels, importance = np.zeros(matrix.shape[0], bool), np.ones(matrix.shape[0])
    importance[list(lesson.spared)] = 0
    labels[lesson.wanted] = True
    importance[lesson.wanted] = max(1, full / len(lesson.wanted)) if lesson.column else 1
    importance[-1] = BLANK_WEIGHT
    svm = LinearSVC(C=SVM_C, dual=True, tol=0.01, max_iter=10_000, random_state=0)
    svm.fit(matrix, labels, sample_weight=importance)
    return svm.coef_[0], svm.intercept_[0]


def _vectorise(texts: Sequence[str]) -> tuple[list[str], Any, Any]:
    """The features, their idf, and a row for each text with each block scaled to its length.

    The last row is blank. It belongs to no route, and teaches each that knowing nothing means no.
    """
    numbers: dict[str, int] = {}
    found, counts, ends = array("i"), array("i"), [0]
    for block in (block for text in texts for block in _blocks(text)):
        for feature, times in sorted(Counter(block).items()):
            found.append(numbers.setdefault(feature, len(numbers)))
            counts.append(times)
        ends.append(len(found))
    holders = np.bincount(found, minlength=len(numbers))
    idf = np.array([feature_idf(n, len(texts)) for n in holders.tolist()])
    blocks = csr_matrix((counts, found, ends), (len(ends) - 1, len(numbers)), dtype=float)
    norms = np.sqrt(blocks @ idf**2) / np.tile(LENGTHS, len(texts))
    values = blocks.data * idf[blocks.indices] / np.repeat(norms, np.diff(ends))
    rows = [*ends[:: len(LENGTHS)], len(found)]
    matrix = csr_matrix((values, found, rows), (len(texts) + 1, len(numbers)))
    return list(numbers), idf, matrix.sorted_indices()


def _blocks(text: str) -> Iterator[Iterable[str]]:
    analysed = analyse(text)
    stems = content(analysed.stems)
    yield terms(stems)
    yield loose_pairs(stems)
    yield (piece for word in set(analysed.words) for piece in pieces(word))


def _common_names(material: Material) -> list[str]:
    """The names that other routes' examples use too, such as `time`."""

    def spaced(texts: Iterable[str]) -> str:
        return "\n".join(f" {' '.join(phrase(text))} " for text in texts)

    own = {subject.name: spaced(subject.texts) for subject in material.subjects}
    everything = "\n".join([*own.values(), spaced(material.counter_examples)])
    sought = {name: spaced([name]) for name in own}
    return [name for name in own if everything.count(sought[name]) > own[name].count(sought[name])]
