"""PDF files hold only placed characters. Paragraphs, tables and headings come from layout."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

from tools.knowledge.passages import Block
from tools.knowledge.readers.pdf.headers_footers import (
    Page,
    without_contents,
    without_running_lines,
)
from tools.knowledge.readers.pdf.layout import Row, Span, has_figure, merged, page_rows
from tools.knowledge.readers.pdf.lines import Spelling, TextLine, read_pages, runs_of
from tools.knowledge.readers.tables import table_blocks
from tools.knowledge.readers.text import with_guessed_headings
from tools.knowledge.readers.typography import GUESSED_LEVEL, PICTURES, ends_sentence


@dataclass
class _Paragraph:
    lines: list[TextLine]
    page: int
    last_page: int


@dataclass
class _Table:
    """Each row has its page, and the columns as they stand there."""

    rows: list[tuple[Row, int, list[Span]]]


def read(path: Path) -> Iterable[Block]:
    drawn = read_pages(path)
    unread = [
        Block("", unread=f"page {number}, which {page.unread}")
        for number, page in enumerate(drawn, 1)
        if page.unread
    ]
    unread += [Block("", unread=PICTURES) for page in drawn if page.has_picture]
    sizes: Counter[float] = Counter()
    for line in (line for page in drawn for line in page.lines):
        sizes[line.size] += len(line.text)
    if not sizes:
        return unread
    body_size = sizes.most_common(1)[0][0]
    pages = without_contents(without_running_lines([*map(page_rows, drawn)], body_size))
    spelling = Spelling(line.text for page in pages for row in page for line in row)
    blocks = list(_blocks(_parts(pages), spelling, body_size))
    marked = sum(block.level > 0 for block in blocks) > 1
    return [*(blocks if marked else with_guessed_headings(blocks)), *unread]


def _parts(pages: list[Page]) -> list[_Paragraph | _Table]:
    """The paragraphs and tables. Either may go on in the next column or on the next page."""
    parts: list[_Paragraph | _Table] = []
    for number, page in enumerate(pages, 1):
        # A table's last row may stand alone at the top of a page.
        if page and len(page[0]) > 1 and not page[0][0].table and _extend(parts, page[:1], number):
            page = page[1:]
        for table, alike in groupby(page, lambda row: row[0].table):
            rows = list(alike)
            if not table:
                for paragraph in _paragraphs([merged(row, " | ") for row in rows], number):
                    _add(parts, paragraph)
            elif not _extend(parts, rows, number):
                columns = _columns(rows)
                parts.append(_Table([(row, number, columns) for row in rows]))
    return parts


def _paragraphs(lines: list[TextLine], page: int) -> Iterator[_Paragraph]:
    for stack in runs_of(lines, _is_under):
        edge = max(line.right for line in stack)
        pitch = min((above.y - below.y for above, below in pairwise(stack)), default=0)
        for run in runs_of(stack, partial(_wraps, edge=edge, pitch=pitch)):
            yield _Paragraph(run, page, page)


def _is_under(last: TextLine, line: TextLine) -> bool:
    overlap = line.left < last.right and last.left < line.right
    shifted = last.left - line.left > 5 * line.size
    return overlap and not shifted and 0.7 * line.size < last.y - line.y < 2.6 * line.size


def _wraps(last: TextLine, line: TextLine, edge: float, pitch: float) -> bool:
    """Whether `line` is there because its first word did not fit on the last."""
    if not line.is_like(last) or last.y - line.y > 1.25 * pitch:
        return False
    word = line.text.split()[0] if line.text[0].isascii() else line.text[:2]
    full = last.right + (line.right - line.left) * len(word) / len(line.text) + line.size > edge
    if line.text[0].islower():
        return full or last.wide or " " not in last.text or last.text[-1] in "-\xad"
    open_ended = last.text[-1] in "-\xad" or (last.text.isalpha() and last.text.islower())
    return open_ended or (full and last.wide and not ends_sentence(last.text))


def _add(parts: list[_Paragraph | _Table], paragraph: _Paragraph) -> None:
    """Joins a sentence that goes on in the next column or page, past any footnotes."""
    least = 0.95 * paragraph.lines[0].size
    earlier = (p for p in reversed(parts[-8:]) if isinstance(p, _Table) or p.lines[-1].size > least)
    if isinstance(open_ := next(earlier, None), _Paragraph) and _goes_on(open_, paragraph):
        open_.lines += paragraph.lines
        open_.last_page = paragraph.page
    else:
        parts.append(paragraph)


def _goes_on(earlier: _Paragraph, later: _Paragraph) -> bool:
    last, line = earlier.lines[-1], later.lines[0]
    if later.page != earlier.last_page + 1:
        return line.y > last.y + line.size / 4 and last.wide and line.continues(last)
    unfinished = line.is_like(last) and last.wide and last.text[-1].islower()
    is_prose = len(earlier.lines) > 1 or line.text[0].isdigit()
    return line.continues(last) or (unfinished and is_prose)


def _columns(rows: list[Row]) -> list[Span]:
    """The narrowest cells that stand side by side. A wider cell is merged across columns."""
    columns: list[Span] = []
    for cell in sorted((cell for row in rows for cell in row), key=lambda c: (c.right, -c.left)):
        if not columns or cell.left >= columns[-1][1]:
            columns.append((cell.left, cell.right))
    return columns


def _under(left: float, right: float, columns: list[Span]) -> list[int]:
    return [n for n, (start, end) in enumerate(columns) if left < end and start < right]


def _extend(parts: list[_Paragraph | _Table], rows: list[Row], page: int) -> bool:
    """Adds the rows to the table that ends the last page, if they belong to it."""
    if not (parts and isinstance(table := parts[-1], _Table)) or table.rows[-1][1] != page - 1:
        return False
    columns, own = table.rows[-1][2], _columns(rows)
    top = zip(rows, (row for row, _, _ in table.rows), strict=False)
    same = [[cell.text for cell in a] == [cell.text for cell in b] for a, b in top]
    repeated = [*same, False].index(False)
    places = [_under(*column, columns) for column in own]
    fits = all(len(at) == 1 for at in places) and len({at[0] for at in places}) == len(own)
    # Words above figures, or bold type above plain, head a new table.
    first, *later = map(has_figure, rows)
    bold = all(cell.bold for cell in rows[0]) and not all(cell.bold for cell in rows[-1])
    headed = len(rows[0]) == len(own) and (bold or (later and all(later) and not first))
    if repeated and len(own) == len(columns):
        columns = own
    elif not fits or (headed and not repeated):
        return False
    table.rows += [(row, page, columns) for row in rows[repeated:]]
    return True


def _table_blocks(table: _Table, spelling: Spelling) -> list[Block]:
    grid = []
    for row, _, columns in table.rows:
        cells: list[str | None] = [""] * len(columns)
        for cell in row:
            first, *rest = _under(cell.left, cell.right, columns) or [len(columns) - 1]
            text = f"{cells[first] or ''} {spelling.joined(cell.text.splitlines())}"
            cells[first : first + 1 + len(rest)] = [text, *(None for _ in rest)]
        grid.append(cells)
    # Counted from the end, because a header of two rows is one block.
    blocks = [block for block in table_blocks(grid) if block.text]
    pages = [page for _, page, _ in table.rows][-len(blocks) :]
    return [
        replace(block, page=page, header=block.header if grid[1:] else "")
        for block, page in zip(blocks, pages, strict=False)
    ]


def _blocks(parts: list[_Paragraph | _Table], spelling: Spelling, body: float) -> Iterator[Block]:
    sizes = sorted({p.lines[0].size for p in parts if isinstance(p, _Paragraph)}, reverse=True)
    for part in parts:
        if isinstance(part, _Table):
            yield from _table_blocks(part, spelling)
            continue
        line, words = part.lines[0], spelling.joined(line.text for line in part.lines)
        larger = line.size > 1.1 * body
        level = min(sizes.index(line.size) + 1, GUESSED_LEVEL) if larger else GUESSED_LEVEL
        stands_out = larger or (line.bold and line.size >= body and len(words) < 80)
        has_letters = sum(map(str.isalpha, words)) > 1
        heading = stands_out and has_letters and not ends_sentence(words.rstrip("?？"))
        yield Block(words, level if heading else 0, part.page, part.last_page)
