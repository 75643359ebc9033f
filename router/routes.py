"""What a routes file holds, and how it is read."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

from common.config import Document, Keys, fold_key, load
from common.errors import InputError
from common.schema import between, bind
from router.decision import Candidate
from router.patterns import Pattern

GENERAL = "general"
MAX_ROUTES = 10_000
MAX_NAME = 200
MAX_PHRASE = 2_000  # characters in a trigger, template, skill or exclusion

_LIST_MARK = re.compile(r"[，、;；]|(?<!\d),|,(?!\d{3}\b)")  # but not the comma in 1,000


def split_list(text: str) -> list[str]:
    """The phrases in one item, for people type `lease, landlord` and `[租约、房东]`."""
    return [part.strip() for part in _LIST_MARK.split(text) if part.strip()] or [text]


def _check_name(name: str) -> None:
    if not name.strip() or len(name) > MAX_NAME:
        raise InputError(f"A route's name must have 1 to {MAX_NAME} characters. Change it.")


def _check_phrase(text: str) -> None:
    if len(text) > MAX_PHRASE:
        raise InputError(f"This is over the limit of {MAX_PHRASE:,} characters. Split it up.")


_Phrases = tuple[Annotated[str, _check_phrase], ...]


@dataclass(frozen=True)
class Route:
    """One destination, and the evidence that leads to it."""

    name: Annotated[str, _check_name]
    description: str = ""
    triggers: _Phrases = ()
    patterns: tuple[Pattern, ...] = ()
    templates: _Phrases = ()
    skills: _Phrases = ()
    examples: tuple[str, ...] = ()
    not_for: _Phrases = ()
    cost: Annotated[float, between(0)] = 1.0  # of a wrong guess; only the dispatcher reads it
    hints: tuple[Pattern, ...] = ()  # patterns that only strengthen the examples' score
    not_for_patterns: tuple[Pattern, ...] = ()
    corrections: tuple[str, ...] = ()  # examples that decide a close query, whatever else matches
    model_written: tuple[str, ...] = ()  # examples that `teach` had a model write
    yields: bool = False  # marks a built-in route, which loses to any other where both fit
    model_labelled: tuple[str, ...] = ()  # examples: users' queries that a model referred here

    def __post_init__(self) -> None:
        for key in ("triggers", "skills", "not_for"):
            phrases = tuple(part for text in getattr(self, key) for part in split_list(text))
            object.__setattr__(self, key, phrases)  # the way to set a frozen field

    @property
    def is_general(self) -> bool:
        """General is the fallback, never a candidate."""
        return self.name.strip().casefold() == GENERAL


class Kind(NamedTuple):
    """The tuned numbers that differ between kinds of route."""

    # For the classifier:
    threshold: float  # the decision value that a route with one text must reach
    rise: float  # added to that, times the log of the number of texts…
    lowest: float  # …but kept between this
    highest: float  # and this
    topic: float  # the weight of the topic's score
    cjk: float  # added to the threshold for a CJK query, where unrelated words share characters
    # For meaning:
    ridge: float = 0  # the weight of the regression
    nearest: float = 0  # the weight of the cosine to the route's nearest text
    meaning: float = 0  # the threshold
    meaning_cjk: float = 0  # the same for a route in CJK, where unrelated texts lie closer


# A route that `yields` is built-in. Beside such routes the others are custom, and else plain.
# Documents are not worded as queries are, so they get a second SVM, with more weight on the topic.
# fmt: off
KINDS = {
    #             threshold  rise  lowest    highest topic  cjk   ridge nearest meaning meaning_cjk
    "plain":     Kind(-0.65, 0.10, -math.inf, -0.25, 0,     0,    1.9,  0.7,    1.55,   1.55),
    "built-in":  Kind(-0.65, 0.10, -math.inf, -0.25, 0,     0,    2.9,  1.9,    2.65,   2.65),
    "custom":    Kind(-1.00, 0.23, -0.65,     -0.05, 0.06,  0.15, 2.9,  1.9,    1.78,   1.90),
    "documents": Kind(-1.26, 0.18, -0.70,      0.00, 0.20,  0),
}
# fmt: on


@dataclass(frozen=True)
class Gates:
    """What the leading candidate needs to be a hit."""

    score: Annotated[float, between(0)] = 15.0
    confidence: Annotated[float, between(0, 1)] = 0.6

    def admit(self, candidate: Candidate) -> bool:
        return candidate.score >= self.score and candidate.confidence >= self.confidence


@dataclass(frozen=True)
class RouteTable:
    """Routes, their gates, and examples of queries that belong to none of them."""

    routes: tuple[Route, ...]
    gates: Gates = field(default_factory=Gates)
    abstain: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.routes) > MAX_ROUTES:
            raise InputError(f"Over the limit of {MAX_ROUTES:,} routes. Use fewer.")

    @property
    def candidates(self) -> tuple[Route, ...]:
        """The routes that can win: all but General."""
        return tuple(route for route in self.routes if not route.is_general)

    @property
    def counter_examples(self) -> tuple[str, ...]:
        general = (route for route in self.routes if route.is_general)
        return (*self.abstain, *(text for r in general for text in r.examples + r.model_labelled))


def read_table(path: Path) -> RouteTable:
    """The table in a YAML or JSON file."""
    return bind_table(load(path))


def bind_table(document: Document) -> RouteTable:
    """The table in a document: a mapping with `routes`, or a bare list of routes."""
    if isinstance(document.data, list | tuple):
        lines = {("routes", *keys): line for keys, line in document.lines.items()}
        document = Document({"routes": document.data}, document.source, lines)
    table = bind(RouteTable, document)
    first: dict[str, str] = {}
    for keys, route in zip(route_keys(document), table.routes, strict=True):
        name, where = route.name.strip().casefold(), document.where(*keys, "name")
        if name in first:
            raise InputError(
                f"{where}: Duplicate route name '{route.name}', also at {first[name]}. "
                "Rename one, or merge them."
            )
        first[name] = where
    return table


def route_keys(document: Document) -> list[Keys]:
    """The keys that lead to each route, in a file that may be a bare list or have empty rows."""
    rows = document.data
    if top := ("routes",) if isinstance(rows, Mapping) else ():
        rows = next(value for key, value in rows.items() if fold_key(key) == "routes")
    if isinstance(rows, Mapping):
        return [top]
    return [(*top, index) for index, row in enumerate(rows) if row is not None]
