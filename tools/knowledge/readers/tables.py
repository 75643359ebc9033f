"""Tables of any format, written as one line a row under their header, and CSV files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from common.files import read_text
from tools.knowledge.passages import Block
from tools.knowledge.readers.typography import ends_sentence

# None stands for a cell that is merged with the one to its left.
Row = Sequence[str | None]
# Whole rows are often merged, far past the table's edge.
MAX_SPAN = 100

_SAMPLE_ROWS = 1000


def table_blocks(rows: Iterable[Row]) -> Iterator[Block]:
    """The header is the first row that is over half full. Rows above it are titles.

    A row that is one merged cell names a section, and goes with the header of the rows under it.
    """
    filled = [row for row in map(_tidied, rows) if any(row)]
    used = sorted({column for row in filled for column, cell in enumerate(row) if cell})
    # Long notes and totals may stray beside a table, so most rows decide how wide it is.
    widths = sorted(_width(row) for row in filled if _width(row) > 1) or [1]
    width = widths[len(widths) // 2]
    top = next((n for n, row in enumerate(filled) if 2 * _width(row) > width), 0)
    # A header may leave its first cell empty, where a title would start.
    if width == 2 and top and filled[top - 1][used[0]] == "":
        top -= 1
    yield Block("")
    for row in filled[:top]:
        yield Block(_line(row, used) if _width(row) > 1 else "".join(filter(None, row)))
    # A header cell that spans columns leaves it to the next row to tell them apart.
    spans = filled and any(filled[top][c] is None for c in used if c < len(filled[top]))
    depth = 2 if spans and not any(map(_section, filled[top + 1 : top + 2])) else 1
    header = "\n".join(_line(row, used) for row in filled[top : top + depth])
    yield Block(header, header=header)
    # Where each section repeats the header, the first one's name stands above it.
    section = _section(filled[top - 1]) if top and any(map(_section, filled[top:])) else ""
    for row in filled[top + depth :]:
        section = (opened := _section(row)) or section
        carried = f"{header}\n{section}" if section and not opened else header
        yield Block(_line(row, used), header=carried)
    yield Block("")


def _section(row: Row) -> str:
    if None not in row or _width(row) > 1:
        return ""
    text = "".join(filter(None, row))
    return text if row[row.index(None) - 1] and not ends_sentence(text) else ""


def _tidied(row: Row) -> Row:
    return [cell and " ".join(cell.split()).replace("|", r"\|") for cell in row]


def _width(row: Row) -> int:
    """How many columns a row fills. A title that is merged across the table counts as one."""
    return 1 if sum(map(bool, row)) == 1 else sum(map(bool, _spread(row)))


def _spread(row: Row) -> list[str]:
    cells = [""]
    for cell in row:
        cells.append(cells[-1] if cell is None else cell)
    return cells[1:]


def _line(row: Row, used: Sequence[int]) -> str:
    cells = _spread(row) if _width(row) > 1 else [cell or "" for cell in row]
    shown = [cells[column] for column in used if column < len(cells)]
    while not shown[-1]:
        shown.pop()
    return " | ".join(shown).strip()


def read_csv(path: Path) -> Iterator[Block]:
    # Excel takes a first line such as `sep=;` as a hint, and does not show it.
    text, hinted = re.subn(r'(?i)\A"?sep=.?"?\n', "", read_text(path))
    # In a tie the comma loses, because it also occurs in sentences and figures.
    separator = max("\t;,|", key=lambda each: _evenness(text, each))
    rows = list(_rows(text, separator))
    yield from table_blocks(row for row, _ in rows)
    line, between_cells = 1 + hinted, re.compile(f"[{separator}](?! )")
    for row, source in rows:
        # A stray quote may be closed by another, such as the inch mark of 12", rows later.
        widths = [len(between_cells.findall(each)) + 1 for each in source.split("\n")]
        if len(widths) > 1 < len(row) and set(widths) == {len(row)}:
            lines = f"lines {line} to {line + len(widths) - 1}"
            yield Block("", unread=f"the rows of {lines}, which quotes join into one cell")
        line += len(widths)


def _evenness(text: str, separator: str) -> int:
    """How many rows split alike. `csv.Sniffer` gives up at a title or an empty row."""
    sample = islice(_rows(text, separator), _SAMPLE_ROWS)
    widths = Counter(len(row) for row, _ in sample if len(row) > 1)
    return max(widths.values(), default=0)


def _rows(text: str, separator: str) -> Iterator[tuple[list[str], str]]:
    """Each row's cells and source. A quote that does not close at a cell's end is plain text.

    The `csv` module would take all later rows for that cell, and refuses a long cell.
    """
    cell = rf'(?: *"((?:[^"]++|"")*+)" *|([^{separator}\n]*))([{separator}\n]|\Z)'
    row, start = [], 0
    for found in re.finditer(cell, text):
        row.append(found[2] if found[1] is None else found[1].replace('""', '"'))
        if found[3] != separator:
            yield row, text[start : found.start(3)]
            row, start = [], found.end()
