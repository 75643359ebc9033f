"""Regular expressions in routes. One that could "run away" (backtrack for ever) is timed."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Annotated, ClassVar

from common.errors import InputError
from common.text import simplify

MAX_PATTERN = 2_000  # characters
MAX_SHOWN = 60  # characters of a match
TIME_LIMIT = 0.1  # seconds for a pattern that can run away; past it, the pattern does not match
MAX_WAYS = 20_000  # of matching at one position; a pattern with more can run away
MAX_ROUNDS = 50_000  # repetitions in nested counts such as (a{99}){99}: `regex` expands them all

Search = Callable[[str], re.Match[str] | None]

_FULL_WIDTH = re.compile(r"\\\\|\\?([\uff01-\uff5e])")
_INSIDE_WORD = re.compile("[a-z]{2}")


def _check(expression: str) -> None:
    if len(expression) > MAX_PATTERN:
        raise InputError(f"This is over the limit of {MAX_PATTERN:,} characters. Split it up.")
    try:
        compile_pattern(expression)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(
            f"The pattern '{expression}' is not a valid regular expression: {error}. "
            "Put a backslash before a sign that is meant as itself."
        ) from error


@dataclass(frozen=True)
class Pattern:
    """A regular expression. `lint` checks that it `matches` and `rejects` what it says."""

    SHORTHAND: ClassVar = "regex"

    regex: Annotated[str, _check]
    name: str = ""
    matches: tuple[str, ...] = ()
    rejects: tuple[str, ...] = ()
    timed: bool = True  # false where its author has made sure that it cannot run away

    def searcher(self) -> Search:
        """A function that searches a folded text, and never takes long over it."""
        if not (self.timed and _can_run_away(self.regex)):
            return compile_pattern(self.regex).search
        timed = _timed(self.regex)

        def search(text: str) -> re.Match[str] | None:
            try:
                return timed(text)
            except TimeoutError:
                return None

        return search


@lru_cache(maxsize=1_000)  # each is compiled when it is checked, and again for use
def compile_pattern(expression: str) -> re.Pattern[str]:
    """The pattern for searching folded text, whatever case, width or script it was written in."""
    if not expression.isascii():
        expression = _FULL_WIDTH.sub(_narrow, expression)
        # The ends of a range such as [一-龜] stay as they are.
        expression = re.sub(r"(?<!-)[^\0-~]+(?!-)", lambda run: simplify(run[0]), expression)
    of_groups = math.prod(map(int, re.findall(r"\)\s*\{([1-9]\d*)", expression)))
    if of_groups * max(map(int, re.findall(r"[^)]\{(\d+)", expression)), default=1) > MAX_ROUNDS:
        raise re.error(f"its counts multiply to over {MAX_ROUNDS:,}")
    # Folded text has no capitals, and a search that need not ignore case is much quicker.
    literal = re.sub(r"\\[ABDSWZ]|\(\?P", "", expression)
    has_capitals = literal != literal.lower() or re.search(r"\\[ux0-7]", literal)
    return re.compile(expression, re.IGNORECASE if has_capitals else 0)


def shown(match: re.Match[str]) -> str:
    """The group `evidence`, or else the match, with any word that it cuts through made whole."""
    start, end = match.span("evidence" if match.groupdict().get("evidence") else 0)
    text = match.string
    while start and _INSIDE_WORD.match(text, start - 1):
        start -= 1
    while _INSIDE_WORD.match(text, end - 1):
        end += 1
    return text[start:end].strip()[:MAX_SHOWN]


def runs_away(expression: str) -> bool:
    """Whether the search runs out of time on a text that repeats one of the pattern's words."""
    search = _timed(expression)
    words = dict.fromkeys(["a", "1", " ", "a1", *re.findall(r"\w+|[,.;-]", expression)[:16]])
    try:
        for word in words:
            search(f"{(word * 400)[:400]}\0{expression}")  # a near match, which forces backtracking
    except TimeoutError:
        return True
    return False


def _can_run_away(expression: str) -> bool:
    """Whether it repeats a group, or its choices multiply. This errs towards yes."""
    signs = re.sub(r"\\.|\(\?", "", expression)
    ways = 2_000 ** len(re.findall(r"[*+]|,\d*\}", signs))
    ways *= 2 ** signs.count("?") * math.prod(part.count("|") + 1 for part in signs.split(")"))
    return ways > MAX_WAYS or bool(re.search(r"\)\s*[*+{]", signs))


def _timed(expression: str) -> Search:
    import regex  # the standard library cannot stop a search

    compiled = regex.compile(compile_pattern(expression).pattern, regex.IGNORECASE)
    return partial(compiled.search, timeout=TIME_LIMIT)


def _narrow(match: re.Match[str]) -> str:
    return re.escape(chr(ord(match[1]) - 0xFEE0)) if match[1] else match[0]
