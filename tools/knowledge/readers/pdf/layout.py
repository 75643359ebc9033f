"""Puts a page's lines in reading order, and finds its tables.

Places decide, because a program may draw cells in any order. Rules mark the cells of some tables.
Elsewhere a gutter, which is a blank strip down several lines, parts columns of text or of cells.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, pairwise
from operator import attrgetter
from statistics import median

from tools.knowledge.readers.pdf.lines import (
    FIGURE,
    ITEM,
    MARKER,
    NEAR,
    PROSE_WIDTH,
    DrawnPage,
    Rule,
    TextLine,
    between,
    runs_of,
)
from tools.knowledge.readers.typography import ends_sentence

# A line of text, or the cells of a table's row that are not empty.
Row = list[TextLine]
Lines = list[TextLine]
Span = tuple[float, float]

_LABEL = re.compile(rf"{MARKER}|\d{{1,2}}(\.\d+)*\.?")
# A page with more pairs of a horizontal and a vertical rule is a drawing.
_MAX_CROSSINGS = 250_000
_ORDER = attrgetter("order")


def page_rows(page: DrawnPage) -> list[Row]:
    lines, tables = page.lines, {}
    for horizontal, vertical in _grids(page):
        inside = {line for line in lines if _is_inside(line, horizontal, vertical)}
        if rows := _ruled_table(inside, horizontal, vertical):
            # One line stands in for the table while the page is put in order.
            placeholder = replace(merged([cell for row in rows for cell in row]), text="|")
            tables[placeholder] = rows
            lines = [*(line for line in lines if line not in inside), placeholder]
    bands = _bands(_whole_lines(lines))
    gaps = [(a[-1].y - b[0].y) / b[0].size for a, b in pairwise(bands)]
    # A running header or footer stands apart, and is no row of the table next to it.
    head, foot = (len(g) > 1 and g[0] > max(2.7, 1.5 * g[1]) for g in (gaps, gaps[::-1]))
    parts = bands[:head], bands[head : len(bands) - foot], bands[len(bands) - foot :]
    ordered = (row for part in parts for row in _in_order([*chain(*part)], page.horizontal))
    rows = [each for row in ordered for each in tables.get(row[0], [row])]
    return [*rows, *([line] for line in page.rotated)]


def merged(lines: Lines, separator: str = "\n") -> TextLine:
    text, (left, right) = separator.join(line.text for line in lines), _extent(lines)
    return replace(lines[0], text=text, left=left, right=right, bold=all(n.bold for n in lines))


def has_figure(lines: Lines) -> bool:
    return any(FIGURE.fullmatch(line.text) for line in lines)


def _extent(lines: Lines) -> Span:
    return min(line.left for line in lines), max(line.right for line in lines)


def _bands(lines: Iterable[TextLine]) -> list[Lines]:
    """The lines that stand level with each other, from the top down."""
    ordered = sorted(lines, key=lambda line: (-round(line.y), line.left))
    return runs_of(ordered, lambda a, b: a.y - b.y < 0.7 * min(a.size, b.size))


def _columns(lines: Lines) -> list[Lines]:
    """The lines between one gutter and the next, from left to right."""
    columns: list[Lines] = []
    edge = -math.inf
    for line in sorted(lines, key=attrgetter("left")):
        if line.left > edge:
            columns.append([])
        columns[-1].append(line)
        edge = max(edge, line.right)
    return [sorted(column, key=lambda line: -line.y) for column in columns]


def _cell(lines: Lines, span: Span, table: int) -> TextLine:
    levels = runs_of(sorted(lines, key=lambda n: -n.y), lambda a, b: a.y - b.y < b.size / 2)
    cell = merged([merged(sorted(level, key=attrgetter("left")), " ") for level in levels])
    return replace(cell, left=span[0], right=span[1], table=table)


def _grids(page: DrawnPage) -> list[tuple[list[Rule], list[Rule]]]:
    """The horizontal and the vertical rules of each set that touch."""
    if len(page.horizontal) * len(page.vertical) > _MAX_CROSSINGS:
        return []
    grids: list[tuple[list[Rule], set[Rule]]] = []
    for rule in page.horizontal:
        across = between(page.vertical, rule.start - NEAR, rule.end + NEAR)
        own, crossed = [rule], {v for v in across if v.start - NEAR <= rule.at <= v.end + NEAR}
        for grid in [grid for grid in grids if grid[1] & crossed]:
            grids.remove(grid)
            own, crossed = own + grid[0], crossed | grid[1]
        grids += [(own, crossed)] if crossed else []
    return [(own, list(crossed)) for own, crossed in grids]


def _reach(rules: list[Rule]) -> Span:
    return min(rule.start for rule in rules), max(rule.end for rule in rules)


def _is_inside(line: TextLine, horizontal: list[Rule], vertical: list[Rule]) -> bool:
    (left, right), (low, high) = _reach(horizontal), _reach(vertical)
    return not line.table and left - NEAR < line.left < right and low < line.y < high


def _borders(at: float, span: Span, rules: list[Rule], outer: Span) -> Span:
    """The nearest rule on each side of `at` that runs along all of `span`."""
    borders = [r.at for r in rules if r.start - NEAR <= span[0] and span[1] <= r.end + NEAR]
    before = max((border for border in borders if border < at), default=outer[0])
    return before, min((border for border in borders if border >= at), default=outer[1])


def _ruled_table(lines: set[TextLine], horizontal: list[Rule], vertical: list[Rule]) -> list[Row]:
    """The rows, or none if the rules only frame text. A cell is in each row that it covers."""
    cells: dict[tuple[Span, Span], Lines] = {}
    width, height = _reach(horizontal), _reach(vertical)
    for line in lines:
        y = line.y + line.size / 3
        left, right = _borders(line.left + 2, (y, y), vertical, width)
        span = left + NEAR / 2, right - NEAR / 2
        cells.setdefault((span, _borders(y, span, horizontal, height)), []).append(line)
    if any(len(_columns([n for n in own if n.text[1:]])) > 1 for own in cells.values()):
        return []  # Some columns have no rule between them.
    rows, table = [], 1 + min(map(_ORDER, lines), default=0)
    tops = sorted({top for _, (_, top) in cells}, reverse=True)
    for level in runs_of(tops, lambda a, b: a - b <= NEAR):
        covering = ((x, y) for x, y in cells if y[1] in level or y[0] + NEAR < level[-1] <= y[1])
        row = [(x, cells[x, y]) for x, y in sorted(covering)]
        whole = [line for _, own in row for line in own]
        for part in map(set, _bands(whole) if _are_records([own for _, own in row]) else [whole]):
            rows.append([_cell(some, x, table) for x, own in row if (some := [*part & {*own}])])
    divided = sum(len(row) > 1 for row in rows)
    return [*filter(None, rows)] if divided > 1 or (divided and len(lines) < 20) else []


def _are_records(cells: list[Lines]) -> bool:
    """Whether the lines between two rules are several rows, as in a bank statement."""
    if len(cells) < 2 or len(cells[0]) < 2:
        return False
    levels = [{round(line.y) for line in cell} for cell in cells]
    figures = ({round(n.y) for n in cell if FIGURE.fullmatch(n.text)} for cell in cells[1:])
    alike = len(levels[0]) > 2 and all(level == levels[0] for level in levels)
    listed = alike and not any(n.text[0].islower() or n.wide for n in cells[0])
    return listed or any(len(level & levels[0]) > 1 for level in figures)


def _whole_lines(lines: Lines) -> Iterator[TextLine]:
    """Wide gaps part no cells after a bullet or a number, nor in a justified line."""
    rows = runs_of(lines, lambda a, b: abs(a.y - b.y) < b.size / 2 and b.left > a.left)
    for n, row in enumerate(rows):
        label, text = row[0], row[-1]
        near = len(row) == 2 and text.left - label.right < 4 * text.size and not text.table
        beside = [other for other in rows[max(n - 1, 0) : n + 2] if other is not row]
        flush = any(math.dist(_extent(row), _extent(other)) < 1 for other in beside)
        in_columns = any(_lefts(row) == _lefts(other) for other in beside)
        small = label.text[0].islower() or all(piece.text[0].islower() for piece in row[1:])
        words = small and not has_figure(row) and not any(piece.wide for piece in row[1:])
        sentence = any(each[0].text[0].islower() for each in rows[n : n + 2])
        may_be_cell = not (text.wide or text.bold or ends_sentence(text.text))
        if near and label.text[-1].isdigit() and may_be_cell:
            near = not in_columns and sum(abs(line.y - label.y) < 1 for line in lines) == 2
        if near and _LABEL.fullmatch(label.text) and not text.text[0].isdigit():
            yield replace(text, text=f"{label.text} {text.text}", left=label.left)
        elif row[1:] and words and sentence and flush and not in_columns:
            yield merged(row, " ")
        else:
            yield from row


def _lefts(row: Row) -> list[tuple[int, float]]:
    return [(round(line.left), line.size) for line in row]


def _regions(lines: Lines, fits: Callable[[Lines, Lines], bool]) -> list[Lines]:
    """Runs of bands that share gutters. A band outside any such run is a region of its own."""

    def joins(upper: Lines, lower: Lines) -> bool:
        return upper[-1].y - lower[0].y < 4 * lower[0].size and fits(upper, lower)

    regions: list[Lines] = []
    for region in _bands(lines):
        while regions and joins(regions[-1], region):
            region = regions.pop() + region
        regions.append(region)
    return regions


def _share_gutter(upper: Lines, lower: Lines) -> bool:
    return len(_columns(upper + lower)) > 1


def _share_columns(upper: Lines, lower: Lines) -> bool:
    """Whether no line bridges a gutter, and no heading, header or ruled table comes between."""
    most, top = max(len(_columns(upper)), len(_columns(lower))), _bands(lower)[0]
    heading = top[0].size > 1.1 * max(line.size for line in upper)
    bold = all(line.bold for line in top) and not any(line.bold for line in upper[-2:])
    caption = upper[1:] and upper[-1].left < upper[0].left + NEAR and upper[-1].y < upper[-2].y
    header = len(top) > 1 and (bold or (caption and has_figure(upper) and not has_figure(top)))
    tables = any(line.table for line in upper + lower)
    return 1 < most <= len(_columns(upper + lower)) and not (heading or header or tables)


def _in_order(lines: Lines, rules: list[Rule]) -> Iterator[Row]:
    regions = [(region, _text_columns(region)) for region in _regions(lines, _share_gutter)]
    for in_columns, alike in groupby(regions, lambda each: bool(each[1])):
        if in_columns:
            for column in (column for _, columns in alike for column in columns):
                yield from _in_order(column, rules)
        else:
            for part in _regions([n for region, _ in alike for n in region], _share_columns):
                yield from _unruled_table(part, rules)


def _text_columns(region: Lines) -> list[Lines]:
    """The region in parts that are read one after the other, or none if it may be a table."""
    columns = _columns(region)
    wide = all(right - left > PROSE_WIDTH * region[0].size for left, right in map(_extent, columns))
    for left, right in pairwise(columns):
        edge, few = _extent(left)[1], min(left, right, key=len)
        others = {round(n.y) + off for n in {*region} - {*few} for off in range(-2, 3)}
        offset = len(few) > 2 and sum(round(line.y) in others for line in few) < 0.7 * len(few)
        turns = len(_sides(sorted(left + right, key=_ORDER), edge)) - 1
        prose = _is_prose(left), _is_prose(right)
        if turns <= 2 + len(few) // 6:  # drawn column after column
            text = any(prose) or any(ITEM.match(line.text) for line in right)
            sentences = len(few) > 1 and wide and any(ends_sentence(n.text) for n in few)
            if offset or sentences or (text and (len(few) > 2 or not columns[2:])):
                drawn = _sides(sorted(region, key=_ORDER), edge)
                return drawn if len(drawn) > 2 else sorted(drawn, key=_extent)
        elif 2 * turns >= len(left + right) and (all(prose) or (wide and offset)):  # across
            return _sides(sorted(region, key=attrgetter("left")), edge)
    return []


def _sides(lines: Lines, edge: float) -> list[Lines]:
    return [list(side) for _, side in groupby(lines, lambda line: line.left > edge)]


def _is_prose(column: Lines) -> bool:
    """Whether a third of the lines fill the column and break off in a sentence."""
    left, right = _extent(column)
    full = (pair for pair in pairwise(column) if pair[0].right > right - (right - left) / 4)
    return 3 * sum(a.wide and b.continues(a) for a, b in full) >= len(column)


def _unruled_table(region: Lines, rules: list[Rule]) -> Iterator[Row]:
    """A table's rows, with any lines above and below it. If in doubt, plain lines."""
    columns, bands = _columns(region), _bands(region)
    place = {line: number for number, column in enumerate(columns) for line in column}
    rows = _joined_bands(bands, place, rules)
    divided = [n for n, row in enumerate(rows) if len({place[line] for line in row}) > 1]
    if not divided or len(bands) == 1 or 2 * len(divided) <= divided[-1] - divided[0]:
        # The pieces of one line stay together, but two ruled tables may stand side by side.
        level = runs_of(region, lambda a, b: a.y - b.y < b.size / 2 and not a.table + b.table)
        yield from (sorted(row, key=attrgetter("left")) for row in level)
        return
    start, end = divided[0], divided[-1] + 1
    # A last row may have one cell, where a note or a page number would stand further off.
    pitch = 1.2 * max((a[-1].y - b[0].y for a, b in pairwise(rows[start:end])), default=0)
    while rows[end:] and place[rows[end][0]] and rows[end - 1][-1].y - rows[end][0].y < pitch:
        end += 1
    spans = [*map(_extent, _under_headers(rows[start:end]))]
    table = 1 + rows[start][0].order if end > start + 1 or len(rows[start]) > len(spans) else 0
    yield from ([line] for row in rows[:start] for line in row)
    for row in rows[start:end]:
        cells = (([n for n in row if span[0] <= n.left <= span[1]], span) for span in spans)
        yield [_cell(lines, span, table) for lines, span in cells if lines]
    yield from ([line] for row in rows[end:] for line in row)


def _under_headers(rows: list[Lines]) -> list[Lines]:
    """The columns. A header that is aligned otherwise than its cells may stand beside them."""
    number = {line: n for n, row in enumerate(rows) for line in row}
    columns: list[Lines] = []
    headed = not has_figure(rows[0])
    for column in reversed(_columns(list(number))):
        own = {number[line] for line in column}
        beside = {number[line] for line in columns[0]} if columns else set()
        if headed and beside and not own & beside and 0 in own | beside and len(own | beside) > 2:
            column += columns.pop(0)
        columns.insert(0, column)
    return columns


def _is_cell_by_cell(place: dict[TextLine, int]) -> bool:
    """Whether the table was drawn as it is read, so that the order tells where a row ends."""
    rows = runs_of(sorted(place, key=_ORDER), lambda a, b: (place[a], -a.y) < (place[b], -b.y))
    return len(rows) > 1 and all(
        min(line.y for line in a) > max(line.y for line in b) for a, b in pairwise(rows)
    )


def _joined_bands(bands: list[Lines], place: dict[TextLine, int], rules: list[Rule]) -> list[Lines]:
    """The rows of a table. A band joins the one above only on a sign that its cells go on."""
    (left, right), gaps = _extent(list(place)), [(a[-1].y, b[0].y) for a, b in pairwise(bands)]
    long = [r for r in rules if min(r.end, right) - max(r.start, left) > (right - left) / 2]
    ruled = [high - low for high, low in gaps if between(long, low, high)]
    pitch = median(ruled if len(ruled) > 2 else [high - low for high, low in gaps] or [0])
    cell_by_cell = _is_cell_by_cell(place)

    def goes_on(upper: Lines, lower: Lines) -> bool:
        above, below = {place[n]: n for n in upper}, {place[n]: n for n in reversed(lower)}
        pairs = [(above[column], below[column]) for column in above.keys() & below.keys()]
        gap, em = upper[-1].y - lower[0].y, lower[0].size
        figures = any(FIGURE.fullmatch(a.text) and FIGURE.fullmatch(b.text) for a, b in pairs)
        if figures or between(long, lower[0].y, upper[-1].y):
            return False
        if cell_by_cell and min(map(_ORDER, lower)) < max(map(_ORDER, upper)):
            return True
        if not pairs or gap > 1.6 * em or not all(b.is_like(a) for a, b in pairs):
            return False
        bold = all(line.bold for line in upper + lower) and not all(n.bold for n in bands[-1])
        header = upper[0] is bands[0][0] and bold and len(above) > 1 and {*below} != {0}
        (a, b), alone = pairs[0], len(below) == 1 and 0 not in below
        next_drawn = cell_by_cell and alone and b.order == a.order + 1
        runs_on = all(b.continues(a) and (a.wide or " " in a.text) for a, b in pairs)
        tight = gap < min(0.92 * pitch, 1.3 * em)
        return header or tight or next_drawn or (runs_on and len(pairs) == 1)

    rows: list[Lines] = []
    for row in bands:
        while rows and goes_on(rows[-1], row):
            row = rows.pop() + row
        rows.append(row)
    return rows
