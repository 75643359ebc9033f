"""Trains the classifier on the routes' texts, and caches the result on disk.

NumPy and scikit-learn are imported only for a fit, so a start with a cached model stays quick.
"""

import hashlib
import json
import math
import os
import re
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import common.text
from common.callbacks import Progress
from common.errors import InputError
from common.files import make_private_folder
from common.lazy import lazy
from common.text import STOP_WORDS, analyse, content_words, phrase
from router.classifier import NORMS, Model, Svm, Topic, features
from router.normalize import shorten, vocabulary
from router.packed import UNIT, Weights
from router.routes import RouteTable

MAX_SENTENCE = 400  # characters
MAX_SENTENCES = 20_000  # of one route's documents, for its topic
MAX_SAMPLE = 1_000  # of those, and of its taught questions, for its SVMs
MAX_WORK = 100_000_000  # texts times SVMs: some ten minutes
SVM_C = 1.5  # high enough that a single example can outweigh similar ones of other routes
BLANK_WEIGHT = 100.0  # of the empty text, which teaches every SVM that no evidence means no
UNKNOWN = 1.3  # an unknown feature's idf, as a multiple of the highest possible
ON_TOPIC = 2.0  # a built-in example with this score in a route's topic is not used against it
EVERYDAY_WORDS = 5_000  # the least size assumed for everyday text, however little is given
SOURCES = 3  # documents remembered for each word of a topic
KEPT = 12  # cached models; the least recently used go first
LOCK_WAIT = 120  # seconds; after that, fit without waiting for the other process

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？；])|\n")
_LIST_SEPARATOR = re.compile(r"[,;，；、和与及]|\b(?:and|or)\b")


class Quotable(Protocol):
    @property
    def file(self) -> str: ...
    @property
    def headings(self) -> Sequence[str]: ...
    @property
    def text(self) -> str: ...


class Documents(Protocol):
    """A route's documents. `passages` is called only when there is something to fit.

    They may also have `questions()`, which gives a `Sample` for each question that they answer.
    """

    def fingerprint(self) -> str:
        """Changes whenever the passages do."""

    def passages(self) -> Iterable[Quotable]: ...


class Sample(NamedTuple):
    """A training text. An example has no `document`."""

    text: str
    document: str = ""


@dataclass
class RouteTexts:
    """What one route is trained on."""

    name: str
    kind: str  # a key of `KINDS`
    description: str
    examples: list[str]
    model_written: int  # how many of the examples; they mostly reword the route's other texts
    documents: Documents | None

    @lazy
    def texts(self) -> list[str]:
        """The name, the description and each item that it lists, then the examples."""
        about = [self.name, self.description, *_LIST_SEPARATOR.split(self.description)]
        useful = [t.strip() for t in about if not STOP_WORDS.issuperset(analyse(t).stems)]
        return [*(_tidy(useful) or [self.name]), *self.examples]

    def questions(self) -> list[Sample]:
        """The questions that a model wrote about the documents, in `shuffled` order."""
        files = dict(getattr(self.documents, "questions", list)())
        return [Sample(text[:MAX_SENTENCE], files[text]) for text in shuffled(files)]

    def sentences(self) -> list[Sample]:
        """The documents' headings and sentences, alternating, each in `shuffled` order."""
        headings: dict[str, str] = {}
        sentences: dict[str, str] = {}
        for passage in self.documents.passages() if self.documents else ():
            for heading in passage.headings:
                headings.setdefault(heading, passage.file)
            for sentence in _SENTENCE_END.split(passage.text):
                if any(map(str.isalpha, sentence)):
                    sentences.setdefault(sentence.strip()[:MAX_SENTENCE], passage.file)
        placed = sorted(
            (place, text, files[text])
            for files in (headings, sentences)
            for place, text in enumerate(shuffled(files))
        )
        return [Sample(text, document) for _, text, document in placed[:MAX_SENTENCES]]


class TrainingSet(NamedTuple):
    """All the routes' texts, sorted, so that their order in a file changes nothing."""

    routes: list[RouteTexts]
    counter_examples: list[str]
    built_in_counter_examples: list[str]  # those of them that a custom route may overrule


def training_set(table: RouteTable, documents: Mapping[str, Documents]) -> TrainingSet:
    routes = []
    other_kind = "custom" if any(route.yields for route in table.routes) else "plain"
    for route in sorted(table.candidates, key=lambda route: route.name):
        learned = route.model_written + route.model_labelled + route.corrections
        examples = _tidy([*route.examples, *learned])
        own, kind = documents.get(route.name), "built-in" if route.yields else other_kind
        if examples or own or any(map(str.isalpha, route.description)):
            written = len(set(route.model_written).intersection(examples))
            routes.append(RouteTexts(route.name, kind, route.description, examples, written, own))
    general = [route for route in table.routes if route.is_general]
    counter = [*table.counter_examples, *(text for route in general for text in route.corrections)]
    built_in = (text for route in general if route.yields for text in route.examples)
    return TrainingSet(routes, _tidy(counter), _tidy(built_in))


def shuffled(texts: Iterable[str]) -> list[str]:
    """The texts in order of their hash: the first few are a fair sample, stable under edits."""
    return sorted(texts, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))


def _tidy(texts: Iterable[str]) -> list[str]:
    return sorted({shorten(text) for text in texts if text.strip()})


class _Task(NamedTuple):
    """One SVM's labels, as numbers of texts. A text that is not listed is a negative example."""

    svm: Svm | None  # None for the counter-examples
    positive: range
    ignored: Sequence[int]


def fit(data: TrainingSet, progress: Callable[[int, int], None]) -> Model:
    """One linear SVM for each task, one against the rest. The same data gives the same model."""
    import numpy as np
    from scipy.sparse import csr_matrix, vstack

    steps = len(data.routes) + 1
    texts, tasks = _tasks(data)
    if len(texts) * len(tasks) > MAX_WORK:
        raise InputError(
            f"{len(texts):,} examples times {len(tasks):,} routes is over the limit of "
            f"{MAX_WORK:,}. Use fewer examples, or give some routes triggers instead."
        )
    names, idf, matrix = _tf_idf(texts)
    # Class weights: a small route counts as if it were half the size of the largest.
    balanced_size = max(len(route.texts) for route in data.routes) / 2
    columns, bias = [csr_matrix(np.rint(UNIT * idf**2), dtype=np.int32)], []
    for done, task in enumerate(tasks, 1):
        coefficients, intercept = _fit_svm(matrix, task, balanced_size)
        columns.append(csr_matrix(np.rint(UNIT * idf * coefficients), dtype=np.int32))
        bias.append(round(UNIT * intercept))
        progress(max(done * steps // len(tasks), 1), steps)
    table = vstack(columns, format="csr").tocsc()[
        :, sorted(range(len(names)), key=names.__getitem__)
    ]
    ends = array("i", (2 * table.indptr).astype(np.int32).tobytes())
    cells = array("i", np.stack([table.indices, table.data], axis=1, dtype=np.int32).tobytes())
    unknown = round(UNIT * (UNKNOWN * _idf(0, len(texts))) ** 2)
    weights = Weights(bias, unknown, sorted(names), ends, cells)
    svms = [task.svm for task in tasks if task.svm]
    return Model(svms, _common_names(data), sorted(vocabulary(texts)), weights)


def _tasks(data: TrainingSet) -> tuple[list[str], list[_Task]]:
    """Every text, and a task for each SVM. The last is that of the counter-examples."""
    sentences = [route.sentences() for route in data.routes]
    questions = [route.questions() for route in data.routes]
    groups = [
        [*route.texts, *(each.text for each in asked[:MAX_SAMPLE] + own[:MAX_SAMPLE])]
        for route, asked, own in zip(data.routes, questions, sentences, strict=True)
    ]
    texts = [text for group in [*groups, data.counter_examples] for text in group]
    starts = [0, *accumulate(map(len, groups))]
    built_in = {text for route in data.routes if route.kind == "built-in" for text in route.texts}
    built_in.update(data.built_in_counter_examples)
    everyday = {n: _content_words(text) for n, text in enumerate(texts) if text in built_in}

    tasks = []
    for route, asked, own, (start, end) in zip(
        data.routes, questions, sentences, pairwise(starts), strict=True
    ):
        others = {n: words for n, words in everyday.items() if not start <= n < end}
        # Taught questions are examples too. Like `model_written`, they raise no threshold.
        examples = range(start, start + len(route.texts) + len(asked[:MAX_SAMPLE]))
        all_own, size = range(start, end), len(route.texts) - route.model_written
        if route.kind == "custom":
            topic, on_topic = _fit_topic(route, asked, others)
            svm = Svm(route.name, route.kind, size, topic)
            tasks.append(_Task(svm, examples, [*all_own, *on_topic]))
        else:
            tasks.append(_Task(Svm(route.name, route.kind, len(examples)), examples, all_own))
        if own:
            topic, on_topic = _fit_topic(route, asked + own, others)
            svm = Svm(route.name, "documents", size + len(own[:MAX_SAMPLE]), topic)
            tasks.append(_Task(svm, all_own, on_topic))
    return texts, [*tasks, _Task(None, range(starts[-1], len(texts)), ())]


def _fit_topic(
    route: RouteTexts, sentences: list[Sample], everyday: Mapping[int, set[str]]
) -> tuple[Topic, list[int]]:
    """The route's topic, and the numbers of the `everyday` texts that turn out to be on it."""
    counts: Counter[str] = Counter()
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for text, document in [*map(Sample, route.texts), *sentences]:
        counts.update(words := _content_words(text))
        for word in words if document else ():
            uses[word][document] += 1
    sources = {word: [name for name, _ in own.most_common(SOURCES)] for word, own in uses.items()}
    # Witten-Bell smoothing: the more often a word has been new, the likelier the next is new.
    total = counts.total()
    novelty = len(counts) / (len(counts) + total) if counts else 1.0

    def against(texts: Iterable[Collection[str]]) -> Topic:
        elsewhere = Counter(word for words in texts for word in words)
        size, weights = max(elsewhere.total(), EVERYDAY_WORDS), {}
        for word, count in counts.items():
            # The power keeps a common word such as `tell` from counting after a single use.
            ratio = count / total * size / (elsewhere[word] ** 1.5 + 0.5)
            weights[word] = round(math.log(novelty + (1 - novelty) * ratio), 2)
        return Topic(weights, math.log(novelty), sources)

    draft = against(everyday.values())
    on_topic = {n for n, words in everyday.items() if draft.score(words) > ON_TOPIC}
    return against(words for n, words in everyday.items() if n not in on_topic), sorted(on_topic)


def _content_words(text: str) -> set[str]:
    return content_words(analyse(text).stems)


def _fit_svm(matrix: Any, task: _Task, balanced_size: float) -> tuple[Any, float]:
    """The coefficients and the intercept. With nothing to learn from, it rejects every query."""
    import numpy as np
    from sklearn.svm import LinearSVC

    if not (task.positive and matrix.nnz):
        return np.zeros(matrix.shape[1]), -1.0
    labels, importance = np.zeros(matrix.shape[0], bool), np.ones(matrix.shape[0])
    importance[list(task.ignored)] = 0
    labels[task.positive] = True
    importance[task.positive] = max(1, balanced_size / len(task.positive)) if task.svm else 1
    importance[-1] = BLANK_WEIGHT
    svm = LinearSVC(C=SVM_C, dual=True, tol=0.01, max_iter=10_000, random_state=0)
    svm.fit(matrix, labels, sample_weight=importance)
    return svm.coef_[0], svm.intercept_[0]


def _tf_idf(texts: Sequence[str]) -> tuple[list[str], Any, Any]:
    """The features, their idf, and a matrix with a row for each text and a blank last row."""
    import numpy as np
    from scipy.sparse import csr_matrix

    numbers: dict[str, int] = {}
    found, counts, ends = array("i"), array("i"), [0]
    for block in (block for text in texts for block in features(analyse(text))):
        for feature, times in sorted(Counter(block).items()):
            found.append(numbers.setdefault(feature, len(numbers)))
            counts.append(times)
        ends.append(len(found))
    frequencies = np.bincount(found, minlength=len(numbers))
    idf = np.array([_idf(n, len(texts)) for n in frequencies.tolist()])
    blocks = csr_matrix((counts, found, ends), (len(ends) - 1, len(numbers)), dtype=float)
    lengths = np.sqrt(blocks @ idf**2) / np.tile(NORMS, len(texts))
    values = blocks.data * idf[blocks.indices] / np.repeat(lengths, np.diff(ends))
    rows = [*ends[:: len(NORMS)], len(found)]
    matrix = csr_matrix((values, found, rows), (len(texts) + 1, len(numbers)))
    return list(numbers), idf, matrix.sorted_indices()


def _idf(frequency: int, texts: int) -> float:
    """The smoothed idf of a feature that `frequency` of the texts have, damped by a power."""
    return math.pow(1 + math.log((1 + texts) / (1 + frequency)), 0.75)


def _common_names(data: TrainingSet) -> list[str]:
    """The routes' names that other routes' examples use too, such as `time`."""

    def spaced(texts: Iterable[str]) -> str:
        return "\n".join(f" {' '.join(phrase(text))} " for text in texts)

    own = {route.name: spaced(route.texts) for route in data.routes}
    everything = "\n".join([*own.values(), spaced(data.counter_examples)])
    sought = {name: spaced([name]) for name in own}
    return [name for name in own if everything.count(sought[name]) > own[name].count(sought[name])]


def load_or_fit(data: TrainingSet, folder: Path | None, progress: Progress | None) -> Model:
    """The model from the cache folder, or else a new one, which is saved there if possible."""
    folder = Path(folder or _default_folder())
    path = folder / f"examples-{_cache_key(data)}.weights"
    if model := _read(path):
        return model

    from filelock import FileLock

    def report(done: int, total: int) -> None:
        if progress:
            read = any(route.documents for route in data.routes)
            progress("Learning from documents" if read else "Learning from examples", done, total)

    with ExitStack() as stack:
        with suppress(OSError):
            make_private_folder(folder)
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=LOCK_WAIT, mode=0o600))
        if model := _read(path):  # another process has just fitted it
            return model
        report(0, len(data.routes) + 1)
        model = fit(data, report)
        with suppress(OSError):
            _write(path, model)
            by_use = sorted(folder.glob("examples-*.weights"), key=lambda p: -p.stat().st_mtime)
            for old in by_use[KEPT:]:
                old.unlink()
                old.with_suffix(".lock").unlink(missing_ok=True)
        return model


def _default_folder() -> Path:
    if home := os.environ.get("FRONTDESK_HOME"):
        return Path(home).expanduser() / "cache"
    from platformdirs import user_cache_path

    return user_cache_path("frontdesk")


def _cache_key(data: TrainingSet) -> str:
    """A hash of the data and of the router's code, so that a new version fits anew."""
    routes = [
        [r.name, r.kind, r.description, r.examples, r.model_written]
        + ([r.documents.fingerprint()] if r.documents else [])
        for r in data.routes
    ]
    sources = [Path(common.text.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
    content = [json.dumps([routes, *data[1:]]).encode(), *map(Path.read_bytes, sources)]
    return hashlib.sha256(b"".join(content)).hexdigest()[:32]


def _write(path: Path, model: Model) -> None:
    """A checksum, a line of JSON, a line of features, then the numbers. Never a pickle."""
    bias, unknown, names, ends, cells = model.weights
    header = json.dumps([model.svms, model.common_names, model.vocabulary, bias, unknown])
    body = "\n".join([header, "\t".join(names), ""]).encode() + bytes(ends) + bytes(cells)
    path.touch(mode=0o600)
    path.write_bytes(zlib.crc32(body).to_bytes(4) + body)


def _read(path: Path) -> Model | None:
    """The model in the file, or None if it is missing, damaged or half written."""
    try:
        view = memoryview(data := path.read_bytes())
    except OSError:
        return None
    if len(data) <= 4 or zlib.crc32(view[4:]) != int.from_bytes(view[:4]):
        return None
    with suppress(OSError):
        os.utime(path)  # marks it as recently used
    first = data.index(b"\n", 4)
    second = data.index(b"\n", first + 1)
    stored, common_names, words, bias, unknown = json.loads(data[4:first])
    svms = [Svm(route, kind, size, topic and Topic(*topic)) for route, kind, size, topic in stored]
    names = data[first + 1 : second].decode().split("\t") if second > first + 1 else []
    numbers = view[second + 1 :].cast("i")
    weights = Weights(bias, unknown, names, numbers[: len(names) + 1], numbers[len(names) + 1 :])
    return Model(svms, common_names, words, weights)
