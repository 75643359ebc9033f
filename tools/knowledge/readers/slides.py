"""PowerPoint files: each slide that is shown, under its title and from the top down."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from tools.knowledge.passages import Block
from tools.knowledge.readers.equations import equation
from tools.knowledge.readers.figures import chart_tables
from tools.knowledge.readers.office import TRUE, Part, R, or_unread, unescaped
from tools.knowledge.readers.tables import Row, table_blocks
from tools.knowledge.readers.typography import (
    MIN_PICTURE_AREA,
    PICTURES,
    guessed_level,
    in_font,
    linked,
    numeral,
    shifted,
)

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_MARGINS = ("dt", "ftr", "sldNum")
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}


class _Shape(NamedTuple):
    top: int
    left: int
    width: int
    height: int
    is_placeholder: bool
    blocks: list[Block]


def read(deck: Part) -> Iterator[Block]:
    for number, entry in enumerate(deck.xml.iterfind("{*}sldIdLst/*"), 1):
        part = f"slide {number}"
        for block in or_unread("all", _slide(deck, entry.get(f"{R}id"))):
            where = "" if block.unread in ("", PICTURES) else f" of {part}"
            yield replace(block, part=part, unread=block.unread + where)


def drawing(element: Any, part: Part) -> Iterator[Block]:
    """The charts and diagrams in an element of any Office file. Other objects are only named."""

    def graphic(link: Any) -> Iterator[Block]:
        source = part.related(link.get(f"{R}id") or link.get(f"{R}dm"))
        yield Block(_text(source.xml, source))
        yield from chart_tables(source.xml)

    for link in element.iter("{*}chart", "{*}relIds"):
        yield from or_unread("a chart" if link.get(f"{R}id") else "a diagram", graphic(link))
    if next(element.iter("{*}oleObj", "{*}OLEObject", "{*}altChunk"), None) is not None:
        yield Block("", unread="an embedded object")
    elif any(_area(picture) >= MIN_PICTURE_AREA for picture in element.iter("{*}pic")):
        yield Block("", unread=PICTURES)


def sheet_drawing(part: Part) -> Iterator[Block]:
    """The text boxes and charts that lie over a sheet."""
    for shape in part.xml.iter("{*}sp", "{*}graphicFrame", "{*}pic"):
        hidden = shape.find("*/{*}cNvPr").get("hidden") in TRUE
        if not (hidden or [*shape.iterancestors("{*}Fallback")]):
            yield from (Block(_text(shape, part)), *drawing(shape, part))


def _area(picture: Any) -> float:
    """In square points. A picture that takes its size from elsewhere counts as large."""
    size = picture.find("{*}spPr/{*}xfrm/{*}ext")
    return math.inf if size is None else float(size.get("cx")) * float(size.get("cy")) / 12_700**2


def _slide(deck: Part, key: str) -> Iterator[Block]:
    slide = deck.related(key)
    if slide.xml.get("show", "1") in TRUE:
        layout = slide.optional("slideLayout", [])
        blocks = _shapes(slide.xml.find("*/{*}spTree"), slide, layout)
        yield from sorted(blocks, key=lambda block: not block.level)


def _shapes(group: Any, slide: Part, layout: Any) -> Iterator[Block]:
    shapes = []
    # Newer kinds of shape come with a fallback for old versions of PowerPoint.
    for element in [*group, *group.iterfind("{*}AlternateContent/{*}Choice[1]/*")]:
        about, holder = element.find("*/{*}cNvPr"), element.find("*/{*}nvPr/{*}ph")
        role = "" if holder is None else holder.get("type", "body")
        if about is None or about.get("hidden") in TRUE or role in _MARGINS:
            continue
        blocks = list(or_unread("a shape", _shape(element, slide, layout)))
        if role in ("title", "ctrTitle"):
            yield from (replace(block, level=1) for block in blocks)
        elif role or any(block.text or block.unread for block in blocks):
            shapes.append(_Shape(*_box(element, holder, layout), bool(role), blocks))
    for shape in _reading_order(shapes):
        yield from shape.blocks


def _shape(element: Any, slide: Part, layout: Any) -> Iterator[Block]:
    if element.tag.endswith("}grpSp"):
        yield from _shapes(element, slide, layout)
    elif (table := element.find(f".//{_A}tbl")) is not None:
        yield from table_blocks(_table(table, slide))
    else:
        about = element.find("*/{*}cNvPr")
        address = _address(about, slide)
        yield Block(linked(_text(element, slide) or (address and about.get("name", "")), address))
        yield from drawing(element, slide)


def _box(element: Any, holder: Any, layout: Any) -> tuple[int, int, int, int]:
    """Top, left, width and height. A placeholder that was never moved has its layout's."""
    index = None if holder is None else holder.get("idx", "0")
    inherited = (e.find("../../..") for e in layout.iter("{*}ph") if e.get("idx", "0") == index)
    for shape in element, *inherited:
        if (corner := shape.find(".//{*}xfrm/{*}off")) is not None:
            size = corner.getparent().find("{*}ext")
            box = {**corner.attrib, **({} if size is None else size.attrib)}
            y, x, cx, cy = (int(float(box.get(name, 0))) for name in ("y", "x", "cx", "cy"))
            return y, x, cx, cy
    return 0, 0, 0, 0


def _reading_order(shapes: list[_Shape]) -> Iterator[_Shape]:
    """Row by row, but in a row of headings each is followed by the text under it."""
    rows: list[list[_Shape]] = []
    for shape in sorted(shapes, key=lambda shape: shape.top):
        if rows and shape.top - rows[-1][0].top <= min(shape.height, rows[-1][0].height) / 4:
            rows[-1] = sorted([*rows[-1], shape], key=lambda shape: shape.left)
        else:
            rows.append([shape])
    while rows:
        row = rows.pop(0)
        if rows and len(row) == len(rows[0]) and all(map(_heads, row, rows[0])):
            row = [shape for pair in zip(row, rows.pop(0), strict=True) for shape in pair]
        yield from row


def _heads(upper: _Shape, lower: _Shape) -> bool:
    texts = ["\n".join(block.text for block in shape.blocks) for shape in (upper, lower)]
    short = ["\n" not in text and guessed_level(text) for text in texts]
    by_layout = upper.is_placeholder and lower.is_placeholder and upper.height < lower.height
    aligned = abs(upper.left - lower.left) <= upper.width / 4
    return aligned and (by_layout or bool(short[0] and not short[1]))


def _table(table: Any, slide: Part) -> Iterator[Row]:
    above: dict[int, str | None] = {}
    for row in table.iterfind(f"{_A}tr"):
        for column, cell in enumerate(row.iterfind(f"{_A}tc")):
            if cell.get("vMerge") not in TRUE:
                above[column] = None if cell.get("hMerge") in TRUE else _text(cell, slide)
        yield list(above.values())


def _text(shape: Any, part: Part) -> str:
    lines = []
    counts: dict[int, int] = {}
    for paragraph in shape.iter(f"{_A}p"):
        links = groupby(paragraph, lambda run: _address(run.find(f"{_A}rPr"), part))
        line = "".join(linked("".join(map(_run, runs)), to) for to, runs in links).strip()
        if not line:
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
    text, settings = unescaped(run.findtext(f"{_A}t") or ""), run.find(f"{_A}rPr")
    if settings is None:
        return text
    if settings.get("strike", "noStrike") != "noStrike":
        return ""
    shift = float(settings.get("baseline", "0").rstrip("%"))
    fonts = {each.tag.removeprefix(_A): each.get("typeface") for each in settings}
    # The font for symbols draws only the characters of the private use area.
    symbols = fonts.get("sym") or fonts.get("latin")
    text = "".join(in_font(c, symbols if c >= "\uf000" else fonts.get("latin")) for c in text)
    position = "superscript" if shift > 0 else "subscript" if shift < 0 else None
    return shifted(text, position)


def _address(settings: Any, part: Part) -> str:
    """Where a click leads, unless that is another slide."""
    link = None if settings is None else settings.find(f"{_A}hlinkClick")
    if link is None or "jump" in link.get("action", ""):
        return ""
    return part.address(link.get(f"{R}id"))
