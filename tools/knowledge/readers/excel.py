"""Excel workbooks: the visible cells of the visible sheets, as their formats show them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_ISO8601, to_excel
from xlfmt import format_value

from tools.knowledge.passages import Block
from tools.knowledge.readers.figures import formatted
from tools.knowledge.readers.office import TRUE, Part, R, or_unread, unescaped
from tools.knowledge.readers.slides import sheet_drawing
from tools.knowledge.readers.tables import MAX_SPAN, Row, table_blocks
from tools.knowledge.readers.typography import in_font, linked, shifted

_X = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_MAX_COLUMN = 16_384
# Formats that a file gives only by number. Those for dates follow the computer's region, which is
# not recorded: 01/02 would be a guess. From 27 to 58 they are East Asian, and given as in China.
_FORMATS = {
    **BUILTIN_FORMATS,
    **dict.fromkeys((14, 30, 71, 72, 73, 74, 81), "yyyy-mm-dd"),
    **dict.fromkeys((22, 34, 35, 55, 56, 75, 76, 77), "[<1]h:mm;yyyy-mm-dd h:mm"),
    **dict.fromkeys((27, 36, 50, 52, 57), "yyyy年m月"),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), "m月d日"),
    31: "yyyy年m月d日",
    32: "h时mm分",
    33: "h时mm分ss秒",
    44: "$#,##0.00;($#,##0.00)",  # openpyxl's copies of these two lack some punctuation.
    47: "mm:ss.0",
}

Font = dict[str, str]


def read(book: Part) -> Iterator[Block]:
    unread: list[Block] = []
    cells = _Cells(book, unread)
    for sheet in book.xml.iterfind(f"{_X}sheets/*"):
        if sheet.get("state", "visible") == "visible":
            part = f"sheet {sheet.get('name')}"
            blocks = list(or_unread(part, _sheet(book, sheet.get(f"{R}id"), cells)))
            title = [Block(sheet.get("name"), 1)] if any(block.text for block in blocks) else []
            yield from (replace(block, part=part) for block in title + blocks)
    yield from unread


class _Cells:
    """What a workbook's cells share: their strings, fonts and number formats."""

    def __init__(self, book: Part, unread: list[Block]) -> None:
        styles = book.optional("styles", unread)
        self._strings = list(book.optional("sharedStrings", unread))
        self._1904 = any(e.get("date1904") in TRUE for e in book.xml.iter(f"{_X}workbookPr"))
        codes = {str(number): code for number, code in _FORMATS.items()}
        codes |= {e.get("numFmtId"): e.get("formatCode") for e in styles.iterfind(f"{_X}numFmts/*")}
        fonts = {str(n): _font(font) for n, font in enumerate(styles.iterfind(f"{_X}fonts/*"))}
        self._styles = {
            str(n): (codes.get(xf.get("numFmtId")) or "General", fonts.get(xf.get("fontId"), {}))
            for n, xf in enumerate(styles.iterfind(f"{_X}cellXfs/*"))
        }

    def shown(self, cell: Any) -> tuple[str, bool]:
        """A cell's text, and whether it is bold."""
        code, font = self._styles.get(cell.get("s", "0"), ("General", {}))
        kind, value = cell.get("t", "n"), cell.findtext(f"{_X}v") or ""
        if kind == "inlineStr" or (kind == "s" and value):
            string = self._strings[int(value)] if kind == "s" else cell.find(f"{_X}is")
            # Text in several fonts is in runs. A pronunciation guide is not.
            runs = [] if string is None else [string, *string.iterfind(f"{_X}r")]
            value = "".join(
                _styled(run.findtext(f"{_X}t") or "", _font(run.find(f"{_X}rPr")) or font)
                for run in runs
            )
            return value and str(format_value(value, code)), font.get("b") in TRUE
        if not value and kind != "str" and (formula := cell.findtext(f"{_X}f")):
            value = f"={formula}"  # No spreadsheet program has worked it out yet.
        elif value and kind == "b":
            value = str(value in TRUE).upper()
        elif value and kind in ("n", "d"):
            if kind == "d":
                epoch = MAC_EPOCH if self._1904 else WINDOWS_EPOCH
                value = str(to_excel(from_ISO8601(value), epoch))  # type: ignore[no-untyped-call]
            value = formatted(value, code, self._1904)
        return _styled(value, font), font.get("b") in TRUE


def _font(font: Any) -> Font:
    return {} if font is None else {e.tag.removeprefix(_X): e.get("val", "1") for e in font}


def _styled(text: str, font: Font) -> str:
    text = in_font(unescaped(text), font.get("name") or font.get("rFont"))
    return "" if font.get("strike") in TRUE else shifted(text, font.get("vertAlign"))


def _sheet(book: Part, key: str, cells: _Cells) -> Iterator[Block]:
    """After an empty row, bold words start another table, unless figures follow at once."""
    rows = list(_rows(sheet := book.related(key), cells))
    table: list[Row] = []
    for index, (row, bold, after_gap) in enumerate(rows):
        alone = sum(map(bool, row)) == 1
        header = rows[index + 1][0] if alone and index + 1 < len(rows) else row
        if table and after_gap and bold and not any(cell[-1].isdigit() for cell in header if cell):
            yield from table_blocks(table)
            table = []
        # A bold cell on its own heads a section, as a merged one does.
        table.append([row[0], None] if bold and alone and row[0] else row)
    yield from table_blocks(table)
    if sheet.address("drawing"):
        yield from or_unread("a sheet's drawings", sheet_drawing(sheet.related("drawing")))


def _rows(sheet: Part, cells: _Cells) -> Iterator[tuple[Row, bool, bool]]:
    """Each visible row that has text, whether it starts in bold, and whether a gap is above it."""
    grid: dict[int, dict[int, str | None]] = defaultdict(dict)
    bold, hidden_rows, hidden_columns, number = dict[int, bool](), set(), set[int](), 0
    tags = [_X + tag for tag in ("row", "col", "mergeCell", "hyperlink")]
    # A row at a time: the whole sheet's tree would take ten times the memory.
    for _, element in etree.iterparse(BytesIO(sheet.read()), tag=tags, resolve_entities=False):
        hidden = element.get("hidden") in TRUE or "0" in (element.get("ht"), element.get("width"))
        if element.tag == f"{_X}row":
            number, column = int(element.get("r", number + 1)), 0
            if hidden:
                hidden_rows.add(number)
            for cell in element.iterfind(f"{_X}c"):
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                text, is_bold = cells.shown(cell)
                if text.strip():
                    grid[number][column] = text.strip()
                    bold.setdefault(number, is_bold)
            element.clear()
        elif element.tag == f"{_X}col":
            last = min(int(element.get("max")), _MAX_COLUMN) if hidden else 0
            hidden_columns.update(range(int(element.get("min")), last + 1))
        else:
            left, top, right, bottom = (n or 0 for n in range_boundaries(element.get("ref")))
            text = grid[top].get(left) or ""
            if element.tag == f"{_X}hyperlink":
                grid[top][left] = linked(text, sheet.address(element.get(f"{R}id")))
                continue
            covered = dict.fromkeys(range(left, min(right, left + MAX_SPAN) + 1))
            for each in range(top, min(bottom, number) + 1):
                grid[each] |= covered | {left: text}
    for number, texts in sorted(grid.items()):
        if number not in hidden_rows and any(texts.values()):
            row = [texts.get(n, "") for n in range(1, max(texts) + 1) if n not in hidden_columns]
            yield row, bold.get(number, False), not any(grid.get(number - 1, {}).values())
