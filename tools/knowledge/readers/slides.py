"""PowerPoint files: each slide that is shown, under its title and from the top down."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.oxml import parse_xml
from xlfmt import format_value

from tools.knowledge.passages import Block
from tools.knowledge.readers.equations import equation
from tools.knowledge.readers.tables import Row, table_blocks
from tools.knowledge.readers.typography import lowered, numeral, raised

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_MARGINS = ("dt", "ftr", "sldNum")
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}


def read(path: Path) -> Iterator[Block]:
    for number, slide in enumerate(Presentation(str(path)).slides, 1):
        if slide.element.get("show") not in ("0", "false"):
            blocks = sorted(_shapes(slide.shapes), key=lambda block: not block.level)
            yield from (replace(block, part=f"slide {number}") for block in blocks)


def _shapes(shapes: Any) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        element = shape.element
        role = next(iter(element.xpath("*/p:nvPr/p:ph/@type")), "")
        if role in _MARGINS or element.xpath("*/p:cNvPr[@hidden='1' or @hidden='true']"):
            continue
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes)
        elif getattr(shape, "has_table", False):
            yield from table_blocks(_table(shape.table))
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)
        elif (diagram := element.find(".//{*}relIds")) is not None:
            yield Block(_text(parse_xml(shape.part.related_part(diagram.get(f"{_R}dm")).blob)))
        else:
            yield Block(_text(element), int(role in ("title", "ctrTitle")))
    # python-pptx passes over a shape that holds an equation.
    for choice in shapes._spTree.iterfind("{*}AlternateContent/{*}Choice"):
        yield Block(_text(choice))


def _table(table: Any) -> Iterator[Row]:
    above: list[str | None] = []
    for row in table.rows:
        cells = [cell._tc for cell in row.cells]
        above = [
            None if cell.hMerge else above[column] if cell.vMerge else _text(cell)
            for column, cell in enumerate(cells)
        ]
        yield above


def _chart(chart: Any) -> Iterator[Block]:
    """Its titles, then the figures that it draws, one row a series."""
    yield Block(_text(chart.element))
    for plot in chart.plots:
        rows = [["Series", *plot.categories]]
        for series in plot.series:
            code = series._element.findtext("{*}val//{*}formatCode") or "General"
            figures = ("" if each is None else format_value(each, code) for each in series.values)
            rows.append([series.name, *figures])
        yield from table_blocks(rows)


def _text(shape: Any) -> str:
    lines = []
    counts: dict[int, int] = {}
    for paragraph in shape.iter(f"{_A}p"):
        if not (line := "".join(map(_run, paragraph)).strip()):
            continue
        settings = paragraph.find(f"{_A}pPr")
        depth = 0 if settings is None else int(settings.get("lvl", 0))
        numbered = paragraph.find(f"{_A}pPr/{_A}buAutoNum")
        count = counts.get(depth)
        counts = {level: count for level, count in counts.items() if level < depth}
        if numbered is not None:
            counts[depth] = int(numbered.get("startAt", 1)) if count is None else count + 1
            line = f"{_number(counts[depth], numbered.get('type', ''))} {line}"
        lines.append(line)
    return "\n".join(lines)


def _number(count: int, scheme: str) -> str:
    """A scheme has a name such as `alphaLcParenR`."""
    style = next((style for name, style in _NUMERALS.items() if scheme.startswith(name)), "")
    frames = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
    frame = re.search("|".join(frames), scheme)
    return (frames[frame[0]] if frame else "{}.").format(numeral(count, style))


def _run(run: Any) -> str:
    if run.tag == f"{_A}br":
        return "\n"
    if run.tag.endswith("}m"):
        return equation(run[0])
    text, settings = run.findtext(f"{_A}t") or "", run.find(f"{_A}rPr")
    if settings is None:
        return text
    if settings.get("strike", "noStrike") != "noStrike":
        return ""
    shift = float(settings.get("baseline", "0").rstrip("%"))
    return raised(text) if shift > 0 else lowered(text) if shift < 0 else text
