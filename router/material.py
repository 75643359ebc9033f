"""What routes learn from: their names, descriptions, examples, corrections and documents."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from common.text import STOP_WORDS, analyse
from router.routes import RouteTable

MAX_QUERY = 2_000  # characters; of a longer query or example, only the head and the tail count
MAX_SENTENCE = 400  # characters
MAX_SENTENCES = 20_000  # of one route's documents

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？；])|\n")
_BETWEEN_THINGS = re.compile(r"[,;，；、和与及]|\b(?:and|or)\b")


class Quotable(Protocol):
    @property
    def file(self) -> str: ...
    @property
    def headings(self) -> Sequence[str]: ...
    @property
    def text(self) -> str: ...


class Documents(Protocol):
    """A route's documents. `passages` is called only when there is something to fit."""

    def fingerprint(self) -> str:
        """Changes whenever the passages do."""

    def passages(self) -> Iterable[Quotable]: ...


class Sample(NamedTuple):
    """Something to learn from. An example has no `document`."""

    text: str
    document: str = ""


@dataclass(frozen=True)
class Subject:
    """One route's material."""

    name: str
    description: str
    examples: list[str]
    documents: Documents | None
    yields: bool
    rewordings: int  # of the examples: a model's mostly say again what the route has

    @cached_property
    def texts(self) -> list[str]:
        """The name, the description and each thing that it lists, then the examples."""
        about = [self.name, self.description, *_BETWEEN_THINGS.split(self.description)]
        telling = [t.strip() for t in about if not STOP_WORDS.issuperset(analyse(t).stems)]
        return [*(_tidy(telling) or [self.name]), *self.examples]

    def sentences(self) -> list[Sample]:
        """The documents' headings and sentences by turns, each in the order of `sample`."""
        headings: dict[str, str] = {}
        sentences: dict[str, str] = {}
        for passage in self.documents.passages() if self.documents else ():
            for heading in passage.headings:
                headings.setdefault(heading, passage.file)
            for sentence in _SENTENCE_END.split(passage.text):
                if any(map(str.isalpha, sentence)):
                    sentences.setdefault(sentence.strip()[:MAX_SENTENCE], passage.file)
        placed = sorted(
            (place, text, kind[text])
            for kind in (headings, sentences)
            for place, text in enumerate(sample(kind))
        )
        return [Sample(text, document) for _, text, document in placed[:MAX_SENTENCES]]


@dataclass(frozen=True)
class Material:
    """In one order, so that the order in a file changes nothing."""

    subjects: list[Subject]
    counter_examples: list[str]
    yielding_counter_examples: list[str]  # those of them that a nearby route need not refuse
    has_yielding: bool

    def is_topical(self, subject: Subject) -> bool:
        """Whether it is a user's route beside ready-made ones, which were not written with it."""
        return self.has_yielding and not subject.yields

    def worth_fitting(self) -> "Material":
        """Elsewhere than beside ready-made routes, a description alone serves as keywords."""
        kept = [s for s in self.subjects if s.examples or s.documents or self.has_yielding]
        return replace(self, subjects=kept)

    def key(self) -> str:
        subjects = [
            [s.name, s.description, s.examples, s.yields, s.rewordings]
            + ([s.documents.fingerprint()] if s.documents else [])
            for s in self.subjects
        ]
        content = json.dumps(vars(self) | {"subjects": subjects})
        return hashlib.sha256(content.encode()).hexdigest()


def gather(table: RouteTable, documents: Mapping[str, Documents]) -> Material:
    subjects = []
    for route in sorted(table.candidates, key=lambda route: route.name):
        examples = _tidy([*route.examples, *route.model_written, *route.corrections])
        own = documents.get(route.name)
        if examples or own or any(map(str.isalpha, route.description)):
            reworded = len(set(route.model_written).intersection(examples))
            subjects.append(
                Subject(route.name, route.description, examples, own, route.yields, reworded)
            )
    general = [route for route in table.routes if route.is_general]
    counter = [*table.counter_examples, *(text for route in general for text in route.corrections)]
    yielding = (text for route in general if route.yields for text in route.examples)
    has_yielding = any(route.yields for route in table.routes)
    return Material(subjects, _tidy(counter), _tidy(yielding), has_yielding)


def shorten(text: str) -> str:
    if len(text) <= MAX_QUERY:
        return text
    half = MAX_QUERY // 2
    return f"{text[:half]}\n{text[1 - half :]}"


def sample(texts: Iterable[str]) -> list[str]:
    """In an order that makes any first few a fair sample.

    It goes by content, so an edit leaves the rest of a sample, and its vectors, alone.
    """
    return sorted(texts, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))


def _tidy(texts: Iterable[str]) -> list[str]:
    return sorted({shorten(text) for text in texts if text.strip()})
