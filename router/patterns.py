"""Regular expressions, as routes use them."""

import re
from collections.abc import Callable
from functools import lru_cache

TIME_LIMIT = 0.1  # seconds for a pattern that can run away; past it, the pattern does not match

Search = Callable[[str], re.Match[str] | None]

_FULL_WIDTH = re.compile(r"\\\\|\\?([\uff01-\uff5e])")
_REPEATED_GROUP = re.compile(r"\)\s*(?:[*+]|\{\d*,\}|\{[\d,]*\d\d\})")
_OPEN_REPEAT = re.compile(r"(?:\\.|\[[^\]]*\]|[^\\])([*+]|\{\d*,\})?")


@lru_cache(maxsize=1_000)  # each is compiled when it is checked, and again for use
def compile_pattern(pattern: str) -> re.Pattern[str]:
    """The pattern, ready for folded text: either letter case and either width will do."""
    pattern = _FULL_WIDTH.sub(_narrow, pattern)
    # Folded text has no capitals, and a search that need not ignore case is much quicker.
    literal = re.sub(r"\\[ABDSWZ]|\(\?P", "", pattern)
    has_capitals = literal != literal.lower() or re.search(r"\\[ux0-7]", literal)
    return re.compile(pattern, re.IGNORECASE if has_capitals else 0)


def searcher(pattern: str) -> Search:
    """A function that searches a text for the pattern, and never takes long over it."""
    compiled = compile_pattern(pattern)
    open_repeats = sum(map(bool, _OPEN_REPEAT.findall(pattern)))
    wildcards = pattern.count(".*") + pattern.count(".+")
    if open_repeats < 3 and wildcards < 2 and not _REPEATED_GROUP.search(pattern):
        return compiled.search

    import regex  # the standard library cannot stop a search

    stoppable = regex.compile(compiled.pattern, regex.IGNORECASE)

    def search(text: str) -> re.Match[str] | None:
        try:
            found: re.Match[str] | None = stoppable.search(text, timeout=TIME_LIMIT)
        except TimeoutError:
            return None
        return found

    return search


def _narrow(match: re.Match[str]) -> str:
    return re.escape(chr(ord(match[1]) - 0xFEE0)) if match[1] else match[0]
