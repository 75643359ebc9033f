"""Tables of any format, written as one line a row under their header, and CSV files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from common.files import read_text
from tools.knowledge.passages import Block

# None stands for a cell that is merged with the one to its left.
Row = Sequence[str | None]
# Whole rows are often merged, far past the table's edge.
MAX_SPAN = 100

_SAMPLE_CHARS = 100_000


def table_blocks(rows: Iterable[Row]) -> Iterator[Block]:
    """The header is the first row that is over half full. Rows above it are titles."""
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
        yield Block(" ".join(filter(None, row)))
    # A header cell that spans columns leaves it to the next row to tell them apart.
    depth = 2 if filled and any(filled[top][c] is None for c in used if c < len(filled[top])) else 1
    header = "\n".join(_line(row, used) for row in filled[top : top + depth])
    yield Block(header, header=header)
    for row in filled[top + depth :]:
        yield Block(_line(row, used), header=header)
    yield Block("")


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
    text = re.sub(r'(?i)\A"?sep=.?"?\n', "", read_text(path))
    # In a tie the comma loses, because it also occurs in sentences and figures.
    separator = max("\t;,|", key=lambda each: _evenness(text[:_SAMPLE_CHARS], each))
    return table_blocks(_rows(text, separator))


def _evenness(text: str, separator: str) -> int:
    """How many rows split alike. `csv.Sniffer` gives up at a title or an empty row."""
    widths = Counter(len(row) for row in _rows(text, separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
