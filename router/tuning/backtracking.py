"""Finds regular expressions that can take exponential time, without running them.

That happens when a loop can read some text in two ways, as `(a+)+` can read `aa`: each further
round doubles the ways to try. So the pattern becomes a graph of its characters, and each loop is
searched for two paths that part and meet again while they read the same text.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, Literal

from router.patterns import compile_pattern

MANY = 15  # a bounded repeat with more rounds than this is as dangerous as an endless one
MAX_STEPS = 300_000

_SAMPLES = "".join(map(chr, range(128))) + "éя中。\u2028٣😀"


class _Ambiguous(Exception):
    pass


class _TooComplex(Exception):
    pass


@lru_cache(maxsize=1_000)
def exponential(pattern: str) -> Literal["yes", "maybe", "no"]:
    r"""`maybe` if only a guard such as `\b` stands in the way, or if there is too much to check."""
    if not re.search(r"\)\s*[*+{]", pattern):  # no group is repeated
        return "no"
    tree = _parser.parse(compile_pattern(pattern).pattern, re.IGNORECASE)
    try:
        if not _is_ambiguous(tree, guards_hold=False):
            return "no"
        return "yes" if _is_ambiguous(tree, guards_hold=True) else "maybe"
    except (_TooComplex, RecursionError):
        return "maybe"


def _is_ambiguous(tree: Any, *, guards_hold: bool) -> bool:
    try:
        _Graph(tree, guards_hold).sequence(tree)
    except _Ambiguous:
        return True
    return False


@lru_cache(maxsize=1_000)
def _matching(operator: Any, argument: Any, samples: str) -> frozenset[str]:
    """The samples that one character of a pattern, such as `[a-f]`, matches."""
    alone = _parser.SubPattern(_parser.State(), [(operator, argument)])
    return frozenset(_compiler.compile(alone, re.IGNORECASE | re.UNICODE).findall(samples))


@dataclass(frozen=True)
class _Piece:
    """In how many ways a piece of a pattern can match nothing, or start or end at a position."""

    empty: int = 1
    first: Counter[int] = field(default_factory=Counter)
    last: Counter[int] = field(default_factory=Counter)


class _Graph:
    """A position for each character of the pattern, and the ways from one to the next."""

    def __init__(self, tree: Any, guards_hold: bool) -> None:
        self.guards_hold = guards_hold
        # If two classes overlap, they share a sample or a character that the pattern names.
        codes = {int(code) for code in re.findall(r"\d+", str(tree))}
        self.samples = _SAMPLES + "".join(chr(code) for code in codes if 128 <= code <= 0x10FFFF)
        self.reads: list[tuple[Any, Any]] = []
        self.follows: list[Counter[int]] = []
        self.steps = 0

    def sequence(self, items: Any) -> _Piece:
        piece = _Piece()
        for operator, argument in items:
            piece = self.join(piece, self.item(operator, argument))
        return piece

    def item(self, operator: Any, argument: Any) -> _Piece:
        match str(operator):
            case "LITERAL" | "NOT_LITERAL" | "IN" | "ANY":
                return self.character(operator, argument)
            case "SUBPATTERN":
                return self.sequence(argument[-1])
            case "BRANCH":
                return _either([self.sequence(branch) for branch in argument[1]])
            case "GROUPREF_EXISTS":
                return _either([self.sequence(branch or ()) for branch in argument[1:]])
            case "MAX_REPEAT" | "MIN_REPEAT":
                return self.repeat(*argument)
            case "POSSESSIVE_REPEAT":  # never gives back what it read, so no second way leads on
                return _Piece(0, self.sequence(argument[-1]).first)
            case "ATOMIC_GROUP":
                return _Piece(0, self.sequence(argument).first)
            case "ASSERT" | "ASSERT_NOT":
                self.sequence(argument[1])
        return _Piece(empty=0 if self.guards_hold else 1)

    def character(self, operator: Any, argument: Any) -> _Piece:
        self.spend(50)
        self.reads.append((operator, tuple(argument) if isinstance(argument, list) else argument))
        self.follows.append(Counter())
        position = Counter([len(self.reads) - 1])
        return _Piece(0, position, position)

    def repeat(self, least: int, most: int, body: Any) -> _Piece:
        shortest, longest = body.getwidth()
        if most > MANY and (most - least > MANY or shortest != longest):
            start = len(self.reads)
            loop = self.sequence(body)
            self.link(loop, loop)
            if loop.first and loop.last:
                self.check(range(start, len(self.reads)))
            return _Piece(min(loop.empty + (least == 0), 1), loop.first, loop.last)
        piece = _Piece()
        for rounds_before in reversed(range(most)):
            self.spend(1)
            piece = self.join(self.sequence(body), piece)
            if rounds_before >= least:
                piece = _Piece(1, piece.first, piece.last)
        return piece

    def join(self, before: _Piece, after: _Piece) -> _Piece:
        self.link(before, after)
        return _Piece(
            min(before.empty * after.empty, 2),
            before.first + _times(after.first, before.empty),
            after.last + _times(before.last, after.empty),
        )

    def link(self, before: _Piece, after: _Piece) -> None:
        self.spend(len(before.last) * len(after.first))
        for position, ways in before.last.items():
            self.follows[position].update(_times(after.first, ways))

    def check(self, loop: range) -> None:
        """Walk two paths in step from each position, and object if they part and meet again."""
        reads = {position: _matching(*self.reads[position], self.samples) for position in loop}
        waiting = [(position, position) for position in loop]
        seen = set(waiting)
        while waiting:
            a, b = waiting.pop()
            self.spend(len(self.follows[a]) * len(self.follows[b]))
            for x, ways in self.follows[a].items():
                for y in self.follows[b]:
                    if x == y and (a != b or ways > 1):
                        raise _Ambiguous
                    if (x, y) not in seen and not reads[x].isdisjoint(reads[y]):
                        seen.add((x, y))
                        waiting.append((x, y))

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise _TooComplex


def _either(branches: list[_Piece]) -> _Piece:
    return _Piece(
        min(sum(branch.empty for branch in branches), 2),
        sum((branch.first for branch in branches), Counter()),
        sum((branch.last for branch in branches), Counter()),
    )


def _times(ways: Counter[int], factor: int) -> Counter[int]:
    return Counter({position: min(count * factor, 2) for position, count in ways.items() if factor})
