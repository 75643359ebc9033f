"""Cuts a document into passages: one for each heading, or several if it is long."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

MAX_PASSAGE_CHARS = 1200
_MAX_HEADING_CHARS = 200

# Where a long text may be cut, best first: paragraph, sentence, line, word.
_BREAKS = [re.compile(mark) for mark in (r"\n\s*\n", r"[.!?]\s|[。！？；]", r"\n", r"\s")]


@dataclass(frozen=True)
class Block:
    """A heading, whose level is 1 or more, or a stretch of text. Only a PDF has pages."""

    text: str
    level: int = 0
    page: int = 0


@dataclass(frozen=True)
class Passage:
    headings: tuple[str, ...]
    text: str
    page: int = 0

    @property
    def place(self) -> str:
        """Where a reader can find it in its file."""
        return f"page {self.page}" if self.page else " > ".join(self.headings)


def passages(blocks: Iterable[Block]) -> Iterator[Passage]:
    for (headings, page), section in groupby(_paragraphs(blocks), lambda p: (p.headings, p.page)):
        for piece in _pieces("\n".join(paragraph.text for paragraph in section).strip()):
            yield Passage(headings, piece, page)


def _paragraphs(blocks: Iterable[Block]) -> Iterator[Passage]:
    """Each stretch of text under the headings above it."""
    above: list[Block] = []
    bare: Block | None = None
    for block in blocks:
        if block.level and 0 < len(block.text.strip()) <= _MAX_HEADING_CHARS:
            # A heading with nothing under it may be all that the document says on a matter.
            if bare and bare.level >= block.level:
                yield Passage(_titles(above[:-1]), bare.text, bare.page)
            above = [*(heading for heading in above if heading.level < block.level), block]
            bare = block
        else:
            bare = None if block.text.strip() else bare
            yield Passage(_titles(above), block.text, block.page)
    if bare:
        yield Passage(_titles(above[:-1]), bare.text, bare.page)


def _titles(headings: Iterable[Block]) -> tuple[str, ...]:
    return tuple(" ".join(heading.text.split()) for heading in headings)


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + MAX_PASSAGE_CHARS
        if end < len(text):
            half = start + MAX_PASSAGE_CHARS // 2
            cuts = ([found.end() for found in mark.finditer(text, half, end)] for mark in _BREAKS)
            end = next((found[-1] for found in cuts if found), end)
        if piece := text[start:end].strip():
            yield piece
        start = end
