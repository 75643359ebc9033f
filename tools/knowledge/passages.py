"""Cuts a document into passages: one for each heading, or several if it is long."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

MAX_PASSAGE_CHARS = 1200
_MAX_HEADING_CHARS = 200
_MAX_HEADER_CHARS = 2400

# Where a long text may be cut, best first: paragraph, sentence, line, word.
_BREAKS = [re.compile(mark) for mark in (r"\n\s*\n", r"[.!?]\s|[。！？；]", r"\n", r"\s")]
# A link in Markdown's form, with its text, or in HTML's, or a bare address after some words.
_LINK = re.compile(r"!?\[([^][]*)\]\((?:[^()]|\([^()]*\))*\)|</?a\b[^<>]*>|\s[<(]?https?://\S+")


@dataclass(frozen=True)
class Block:
    """A heading, whose level is 1 or more, or some lines of text, or one row of a table.

    Text flows from `page` to page, but never out of its `part`: `sheet Fees`, `slide 3`.
    A table's row has the table's `header`. In place of a part that it cannot read, a reader
    yields `Block("", unread="page 3, which may be scanned")`, and the user is told.
    A block that `closes` a level ends the sections of that level and deeper, as a tab's end does.
    """

    text: str
    level: int = 0
    page: int = 0
    last_page: int = 0
    part: str = ""
    header: str = ""
    unread: str = ""
    closes: int = 0


@dataclass(frozen=True)
class Passage:
    """`where` is its page, sheet or slide, in a format that has them."""

    headings: tuple[str, ...]
    text: str
    where: str = ""

    @property
    def place(self) -> str:
        """Where a reader can find it in its file."""
        return self.where or " > ".join(self.headings)


def passages(blocks: Iterable[Block]) -> Iterator[Passage]:
    for above, section in _sections(blocks):
        headings = tuple(" ".join(heading.text.split()) for heading in above)
        for text, first, last in _pieces(section):
            yield Passage(headings, text, _where(first, last))


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
    """The text between one heading and the next, with the headings above it."""
    above: list[Block] = []
    section: list[Block] = []
    previous, fresh = Block(""), False
    for block in blocks:
        # Twice, because a link may hold a picture.
        title = _LINK.sub(r"\1", _LINK.sub(r"\1", block.text)) if block.level else ""
        heading = 0 < len(title.strip()) <= _MAX_HEADING_CHARS
        level = block.closes or block.level
        # Without headings to go by, each page is a section.
        apart = block.part != previous.part or (
            not above and block.page > max(previous.page, previous.last_page)
        )
        if heading or apart or block.closes:
            if section or (fresh and (apart or above[-1].level >= level)):
                yield _closed(above, section)
            above = [] if apart else [each for each in above if each.level < level]
            section, fresh = [], heading
        if heading:
            above.append(replace(block, text=title))
            # A citation has no room for an address, so the text keeps it.
            section = [block] if re.search(r"://|mailto:|\]\([^#]", block.text) else []
        elif section or block.text.strip():
            section.append(block)
        previous = block
    if section or fresh:
        yield _closed(above, section)


def _closed(above: list[Block], section: list[Block]) -> tuple[list[Block], list[Block]]:
    # A heading with nothing under it may be all that the document says on a matter.
    return (above, section) if section else (above[:-1], above[-1:])


def _pieces(section: list[Block]) -> Iterator[tuple[str, Block, Block]]:
    """Texts of a passage's size, each with the blocks in which it starts and ends."""
    text = "\n".join(block.text for block in section).rstrip()
    starts = [0, *accumulate(len(block.text) + 1 for block in section)]

    def number_at(offset: int) -> int:
        return bisect_right(starts, offset) - 1

    start = 0
    while start < len(text):
        if text[start].isspace():
            start += 1
            continue
        first = section[number_at(start)]
        header = first.header[:_MAX_HEADER_CHARS]
        carried = f"{header}\n" if header and not text.startswith(header, start) else ""
        end = start + max(MAX_PASSAGE_CHARS - len(carried), MAX_PASSAGE_CHARS // 2)
        if end < len(text):
            row = number_at(end)
            between_rows = section[row].header and starts[row] > start
            end = starts[row] if between_rows else _best_break(text, start, end)
        piece = text[start:end].rstrip()
        yield carried + piece, first, section[number_at(start + len(piece) - 1)]
        start = end


def _best_break(text: str, start: int, end: int) -> int:
    cuts = ([cut.end() for cut in mark.finditer(text, (start + end) // 2, end)] for mark in _BREAKS)
    return next((found[-1] for found in cuts if found), end)


def _where(first: Block, last: Block) -> str:
    if not first.page:
        return first.part
    start, end = min(first.page, last.page), max(first.last_page, last.page, last.last_page)
    return f"pages {start}-{end}" if end > start else f"page {start}"
