"""Reads a reply as it streams for `[n]` citations, and for the signal that there is no answer."""

import re
from collections.abc import Collection

from agents.prompts import NOT_IN_DOCUMENTS

# [1], [1, 2], [1-3], [^1] or 【1】, but not the start of a link, as in [1](…).
_CITATION = r" ?[\[【]\^?(\d{1,3}(?: ?[,，、–-] ?\d{1,3}){,9})[\]】](?!\()"
_BRACKETS = r"[\[(*`\"“]{,3}"  # that a model may put before the signal
_SPELLINGS = [NOT_IN_DOCUMENTS.replace("_", gap) for gap in ("_", "\\_", " ")]
_WORDS = "|".join(map(re.escape, _SPELLINGS))
_SIGNAL = rf"{_BRACKETS}(?:{_WORDS})[\])*`\"”:：.。,，]{{,5}}\s{{,9}}"
_MARK = re.compile(rf"{_SIGNAL}|`{{1,9}}|{_CITATION}")  # backticks open and close code
_SIGNAL_START = "|".join(re.escape(each[:n]) for each in _SPELLINGS for n in range(len(each)))
_CITATION_START = r"[\[【][\d,，、 ^–-]{,40}"
_UNFINISHED = re.compile(
    rf"(?:{_MARK.pattern}| ?{_CITATION_START}| ?{_BRACKETS}(?:{_SIGNAL_START}))\Z"
)


class CitationReader:
    """Gives back a reply's text without the signal, and without numbers that no passage has.

    With `documents_only`, all that follows the signal is dropped too. Code is left alone.
    """

    def __init__(self, passages: Collection[int], documents_only: bool) -> None:
        self.text, self.signalled = "", False
        self.cited: list[int] = []
        self._passages, self._documents_only = passages, documents_only
        self._held, self._in_code = "", False

    def feed(self, piece: str, *, last: bool = False) -> str:
        """The text that can be shown now. What may be the start of a mark waits for the rest."""
        self._held += piece
        unfinished = not last and _UNFINISHED.search(self._held)
        end = unfinished.start() if unfinished else len(self._held)
        ready, self._held = _MARK.sub(self._replace, self._held[:end]), self._held[end:]
        if self.signalled and self._documents_only:
            self.text = ready = ""
        self.text += ready
        return ready

    def _replace(self, mark: re.Match[str]) -> str:
        if any(each in mark[0] for each in _SPELLINGS):
            self.signalled = True
            return ""
        self._in_code ^= mark[0].startswith("`")
        numbers = _numbers(mark)
        if self._in_code or not numbers or 0 in numbers:
            return mark[0]
        known = [number for number in numbers if number in self._passages]
        self.cited += known
        # A list or a large number may be data, and so may an index, as in a[9].
        before = (self.text[-1:] + mark.string[: mark.start() + mark[0].startswith(" ")])[-1:]
        is_data = len(numbers) > 1 or numbers[0] > 99 or (before.isascii() and before.isalpha())
        return mark[0] if known or is_data else ""


def without_citations(text: str, cited: Collection[int]) -> str:
    """The text without its citations of these passages."""

    def remove(mark: re.Match[str]) -> str:
        return "" if any(number in cited for number in _numbers(mark)) else mark[0]

    return re.sub(rf"`+[^`]*`+|{_CITATION}", remove, text)


def _numbers(mark: re.Match[str]) -> list[int]:
    spans = re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", mark[1] or "")
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]
