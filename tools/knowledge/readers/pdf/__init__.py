"""PDF files hold only placed characters. Paragraphs, tables and headings come from layout."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

from tools.knowledge.passages import Block
from tools.knowledge.readers.pdf.headers_footers import without_contents, without_running_lines
from tools.knowledge.readers.pdf.lines import Spelling, TextLine, read_lines, runs_of
from tools.knowledge.readers.text import with_guessed_headings
from tools.knowledge.readers.typography import GUESSED_LEVEL, ends_sentence

_MARKER = r"[-–•·▪◦*\uf000-\uf0ff]|\(?(\d{1,3}|[a-z]|[ivx]{2,4})[.)]|第\w{1,6}[章节条]"
_ITEM = re.compile(rf"({_MARKER})\s|（?[\d一二三四五六七八九十]{{1,3}}[、）]")
_LABEL = re.compile(rf"{_MARKER}|\d{{1,2}}(\.\d+)*\.?")
# In ems. A shorter line is a cell or a label, and was not broken for lack of room.
_PROSE_WIDTH = 10


@dataclass
class _Paragraph:
    lines: list[TextLine]
    page: int
    last_page: int


def read(path: Path) -> Iterable[Block]:
    drawn = read_lines(path)
    sizes: Counter[float] = Counter()
    for line in (line for page in drawn for line in page):
        sizes[line.size] += len(line.text)
    if not sizes:
        return []
    body_size = sizes.most_common(1)[0][0]
    pages = without_contents(without_running_lines([*map(_rows, drawn)], body_size))
    spelling = Spelling(line.text for page in pages for row in page for line in row)
    paragraphs = (
        paragraph
        for number, page in enumerate(pages, 1)
        for paragraph in _paragraphs(list(_reading_order(page)), number)
    )
    blocks = list(_blocks(_side_by_side(_rejoined(paragraphs)), spelling, body_size))
    marked = sum(block.level > 0 for block in blocks) > 1
    return blocks if marked else with_guessed_headings(blocks)


def _rows(lines: list[TextLine]) -> list[list[TextLine]]:
    rows = runs_of(lines, lambda a, b: abs(a.y - b.y) < b.size / 2 and b.left > a.left)
    # A bullet or a number, a tab, and its text are not two cells.
    for row in rows:
        if len(row) == 2 and _LABEL.fullmatch(row[0].text) and not row[1].text[0].isdigit():
            row[:] = [replace(row[1], text=f"{row[0].text} {row[1].text}", left=row[0].left)]
    return rows


def _reading_order(page: list[list[TextLine]]) -> Iterator[TextLine]:
    """Most programs draw column after column. Some draw across them, as they would a table."""
    for _, alike in groupby(page, len):
        rows = list(alike)
        columns = list(zip(*rows, strict=True))
        prose = len(rows) > 1 and all(map(_is_prose, columns))
        yield from (line for lines in (columns if prose else rows) for line in lines)


def _is_prose(lines: tuple[TextLine, ...]) -> bool:
    run_on = sum(_is_wide(above) and _runs_on(above, below) for above, below in pairwise(lines))
    return 3 * run_on >= len(lines)


def _is_wide(line: TextLine) -> bool:
    return line.right - line.left > _PROSE_WIDTH * line.size


def _runs_on(last: TextLine, line: TextLine) -> bool:
    """Whether the words alone suggest that a sentence goes on. Chinese has no capital letters."""
    opening = line.text[0]
    small = opening.islower() or (opening.isalpha() and not opening.isupper() and _is_wide(last))
    return _alike(last, line) and small and not ends_sentence(last.text)


def _alike(last: TextLine, line: TextLine) -> bool:
    same = abs(last.size - line.size) < 0.6 and (last.bold == line.bold or line.text[0].islower())
    return same and not _ITEM.match(line.text)


def _paragraphs(lines: list[TextLine], page: int) -> Iterator[_Paragraph]:
    for stack in runs_of(lines, _is_under):
        edge = max(line.right for line in stack)
        pitch = min((above.y - below.y for above, below in pairwise(stack)), default=0)
        for run in runs_of(stack, partial(_wraps, edge=edge, pitch=pitch)):
            yield _Paragraph(run, page, page)


def _is_under(last: TextLine, line: TextLine) -> bool:
    overlap = line.left < last.right and last.left < line.right
    # A table's next row starts far to the left of its last cell.
    shifted = last.left - line.left > 5 * line.size
    return overlap and not shifted and 0.7 * line.size < last.y - line.y < 2.6 * line.size


def _wraps(last: TextLine, line: TextLine, edge: float, pitch: float) -> bool:
    """Whether `line` is there because its first word did not fit on the last."""
    if not _alike(last, line) or last.y - line.y > 1.25 * pitch:
        return False
    word = line.text.split()[0] if line.text[0].isascii() else line.text[:2]
    full = last.right + (line.right - line.left) * len(word) / len(line.text) + line.size > edge
    if line.text[0].islower():
        return full or _is_wide(last) or " " not in last.text or last.text[-1] in "-\xad"
    open_ended = last.text[-1] in "-\xad" or (last.text.isalpha() and last.text.islower())
    return open_ended or (full and _is_wide(last) and not ends_sentence(last.text))


def _rejoined(paragraphs: Iterable[_Paragraph]) -> list[_Paragraph]:
    """Joins a sentence that goes on in the next column or page, past any footnotes."""
    kept: list[_Paragraph] = []
    for paragraph in paragraphs:
        line = paragraph.lines[0]
        earlier = (each for each in reversed(kept[-8:]) if each.lines[-1].size > 0.95 * line.size)
        if (open_ := next(earlier, None)) and _goes_on(open_, paragraph):
            open_.lines += paragraph.lines
            open_.last_page = paragraph.page
        else:
            kept.append(paragraph)
    return kept


def _goes_on(earlier: _Paragraph, later: _Paragraph) -> bool:
    last, line = earlier.lines[-1], later.lines[0]
    if later.page != earlier.last_page + 1:
        # A table's next cell also starts higher up, but not above a cell of a line or two.
        higher = line.y > earlier.lines[-1 if len(earlier.lines) > 2 else 0].y + 1.5 * line.size
        return higher and _is_wide(last) and _is_wide(line) and _runs_on(last, line)
    unfinished = _alike(last, line) and _is_wide(last) and last.text[-1].islower()
    is_prose = len(earlier.lines) > 1 or line.text[0].isdigit()
    return _runs_on(last, line) or (unfinished and is_prose)


def _side_by_side(paragraphs: list[_Paragraph]) -> list[list[_Paragraph]]:
    """Paragraphs that stand beside each other are the cells of a row."""
    rows: list[list[_Paragraph]] = []
    for paragraph in paragraphs:
        row, line = rows[-1] if rows else [], paragraph.lines[0]
        if row and _is_beside(row, paragraph):
            row.append(paragraph)
            # The first cell's upper lines were taken for paragraphs of their own.
            while len(rows) > 1 and len(rows[-2]) == 1 and _is_beside(rows[-2], paragraph):
                row[0].lines[:0] = rows.pop(-2)[0].lines
        elif len(row) > 1 and _is_under(row[-1].lines[-1], line) and _is_right_of(row[0], line):
            row[-1].lines += paragraph.lines
        else:
            rows.append([paragraph])
    return rows


def _is_right_of(cell: _Paragraph, line: TextLine) -> bool:
    return line.left > cell.lines[0].right


def _is_beside(row: list[_Paragraph], paragraph: _Paragraph) -> bool:
    cell, line = row[-1], paragraph.lines[0]
    lines = [each for cell in row for each in cell.lines]
    bottom, top = min(each.y for each in lines), max(each.y for each in lines)
    # The row may so far be only the last line of a first cell that has several.
    level = bottom - line.size < line.y and paragraph.lines[-1].y < top + 4 * line.size
    columns = all(len(each.lines) > 1 and _is_wide(each.lines[0]) for each in (row[0], paragraph))
    beside = cell.page == paragraph.page and level and _is_right_of(cell, line)
    return beside and not (columns and len(row) == 1)


def _blocks(rows: list[list[_Paragraph]], spelling: Spelling, body: float) -> Iterator[Block]:
    def text(paragraph: _Paragraph) -> str:
        return spelling.joined(line.text for line in paragraph.lines)

    sizes = sorted({row[0].lines[0].size for row in rows}, reverse=True)
    for tabular, alike in groupby(rows, lambda row: len(row) > 1):
        group = list(alike)
        if not tabular:
            for (each,) in group:
                line, words = each.lines[0], text(each)
                larger = line.size > 1.1 * body
                level = min(sizes.index(line.size) + 1, GUESSED_LEVEL) if larger else GUESSED_LEVEL
                stands_out = larger or (line.bold and line.size >= body and len(words) < 80)
                has_letters = sum(map(str.isalpha, words)) > 1
                heading = stands_out and has_letters and not ends_sentence(words.rstrip("?？"))
                yield Block(words, level if heading else 0, each.page, each.last_page)
            continue
        columns = max(group, key=len)
        header = ""
        for row in group:
            cells = [""] * len(columns)
            for cell in row:
                column = row.index(cell) if len(row) == len(columns) else _column(cell, columns)
                cells[column] = f"{cells[column]} {text(cell)}".strip()
            words = " | ".join(cells).rstrip(" |")
            # A long table repeats its header on each page.
            if words != header:
                header = header or words
                yield Block(words, page=row[0].page, header=header)


def _column(cell: _Paragraph, columns: list[_Paragraph]) -> int:
    """Empty cells are not drawn, so a cell's position gives its column."""

    def distance(number: int) -> float:
        own, other = cell.lines[0], columns[number].lines[0]
        return min(abs(own.left - other.left), abs(own.right - other.right))

    return min(range(len(columns)), key=distance)
