"""PDF files hold only placed characters. Paragraphs, tables and headings come from layout."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

from tools.knowledge.passages import Block
from tools.knowledge.readers.pdf import layout
from tools.knowledge.readers.pdf.headers_footers import without_contents, without_running_lines
from tools.knowledge.readers.pdf.lines import Spelling, TextLine, read_pages, runs_of
from tools.knowledge.readers.tables import table_blocks
from tools.knowledge.readers.text import with_guessed_headings
from tools.knowledge.readers.typography import GUESSED_LEVEL, ends_sentence


@dataclass
class _Paragraph:
    lines: list[TextLine]
    page: int
    last_page: int


# The rows of a table, each with its page.
_Table = list[tuple[layout.Row, int]]


def read(path: Path) -> Iterable[Block]:
    drawn = read_pages(path)
    reasons = ((number, page.unread) for number, page in enumerate(drawn, 1))
    unread = [Block("", unread=f"page {n}, which {reason}") for n, reason in reasons if reason]
    sizes: Counter[float] = Counter()
    for line in (line for page in drawn for line in page.lines):
        sizes[line.size] += len(line.text)
    if not sizes:
        return unread
    body_size = sizes.most_common(1)[0][0]
    pages = without_contents(without_running_lines([*map(layout.page_rows, drawn)], body_size))
    spelling = Spelling(line.text for page in pages for row in page for line in row)
    blocks = list(_blocks(_parts(pages), spelling, body_size))
    marked = sum(block.level > 0 for block in blocks) > 1
    return [*(blocks if marked else with_guessed_headings(blocks)), *unread]


def _parts(pages: list[list[layout.Row]]) -> list[_Paragraph | _Table]:
    """The paragraphs and tables. Either may go on in the next column or on the next page."""
    parts: list[_Paragraph | _Table] = []
    for number, page in enumerate(pages, 1):
        # A table's last row may stand alone at the top of a page.
        if page and page[0][1:] and not page[0][0].table and parts and isinstance(parts[-1], list):
            _add_table(parts, [(page.pop(0), number)])
        for is_table, rows in groupby(page, lambda row: row[0].table):
            if is_table:
                _add_table(parts, [(row, number) for row in rows])
            else:
                for paragraph in _paragraphs([layout.merged(row, " | ") for row in rows], number):
                    _add(parts, paragraph)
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
    earlier = (p for p in reversed(parts[-8:]) if isinstance(p, list) or p.lines[-1].size > least)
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


def _add_table(parts: list[_Paragraph | _Table], table: _Table) -> None:
    """The rows go on with the table that ends the last page, if their columns line up."""
    if parts and isinstance(last := parts[-1], list) and last[-1][1] < table[0][1]:
        earlier, rows = ([row for row, _ in each] for each in (last[:1] + last[1:][-50:], table))
        repeated = [cell.text for cell in earlier[0]] == [cell.text for cell in rows[0]]
        # Words above figures head a new table.
        top, *later = map(layout.has_figure, rows)
        own, before, after = (len(layout.cell_columns(r)) for r in (rows, earlier, earlier + rows))
        headed = later and all(later) and not (top or repeated) and len(rows[0]) == own
        if before == after and not headed:
            last += table[repeated:]
            return
    parts.append(table)


def _table_blocks(table: _Table, spelling: Spelling) -> Iterator[Block]:
    columns = layout.cell_columns([row for row, _ in table])
    place = {id(cell): number for number, column in enumerate(columns) for cell in column}
    grid = [[""] * len(columns) for _ in table]
    for texts, (row, _) in zip(grid, table, strict=True):
        for cell in row:
            texts[place[id(cell)]] += f" {spelling.joined(cell.text.splitlines())}"
    blocks = (block for block in table_blocks(grid) if block.text)
    return (replace(block, page=page) for block, (_, page) in zip(blocks, table, strict=False))


def _blocks(parts: list[_Paragraph | _Table], spelling: Spelling, body: float) -> Iterator[Block]:
    sizes = sorted({p.lines[0].size for p in parts if isinstance(p, _Paragraph)}, reverse=True)
    for part in parts:
        if isinstance(part, list):
            yield from _table_blocks(part, spelling)
            continue
        line, words = part.lines[0], spelling.joined(line.text for line in part.lines)
        larger = line.size > 1.1 * body
        level = min(sizes.index(line.size) + 1, GUESSED_LEVEL) if larger else GUESSED_LEVEL
        stands_out = larger or (line.bold and line.size >= body and len(words) < 80)
        has_letters = sum(map(str.isalpha, words)) > 1
        heading = stands_out and has_letters and not ends_sentence(words.rstrip("?？"))
        yield Block(words, level if heading else 0, part.page, part.last_page)
