"""Orders a page's lines and finds its tables, by place: programs draw cells in any order.

A band is the lines that stand level, and a gutter is a blank strip between columns.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, groupby, pairwise
from statistics import median

from tools.knowledge.readers.pdf.lines import FIGURE, MARKER, DrawnPage, Rules, TextLine, runs_of

# A line of text, or the cells of a table's row that are not empty.
Row = list[TextLine]
Lines = list[TextLine]

_LABEL = re.compile(rf"{MARKER}|\d{{1,2}}(\.\d+)*\.?")


def page_rows(page: DrawnPage) -> list[Row]:
    rows = runs_of(page.lines, lambda a, b: abs(a.y - b.y) < b.size / 2 and b.left > a.left)
    # A wide gap parts no cells after a bullet or a number, nor in a justified line.
    for above, row in pairwise(rows[:1] + rows):
        label, text = row[0].text, row[-1]
        listed = not label[-1].isdigit() or text.bold or text.wide or text.text[-1] == "."
        flush = abs(above[0].left - row[0].left) + abs(above[-1].right - text.right) < 1
        words = not any(n.wide or re.search(r"\d", n.text) for n in row)
        if len(row) == 2 and _LABEL.fullmatch(label) and listed and not text.text[0].isdigit():
            row[:] = [replace(text, text=f"{label} {text.text}", left=row[0].left)]
        elif flush and words and len(above) == 1:
            row[:] = [merged(row, " ")]
    return list(_in_order([*chain(*rows)], page.rules))


def merged(lines: Lines, separator: str) -> TextLine:
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    return replace(lines[0], text=separator.join(n.text for n in lines), left=left, right=right)


def has_figure(lines: Lines) -> bool:
    return any(FIGURE.fullmatch(line.text) for line in lines)


def columns_of(lines: Lines) -> list[Lines]:
    """The lines between one gutter and the next, from left to right and from the top down."""
    columns: list[Lines] = []
    edge = 0.0
    for line in sorted(lines, key=lambda line: line.left):
        if not columns or line.left > edge:
            columns.append([])
            edge = line.right
        columns[-1].append(line)
        edge = max(edge, line.right)
    return [sorted(column, key=lambda line: -line.y) for column in columns]


def cell_columns(rows: list[Row]) -> list[Lines]:
    """A table's columns. A header that is aligned otherwise than its cells may be beside them."""
    number = {id(cell): n for n, row in enumerate(rows) for cell in row}
    columns: list[Lines] = [[]]
    for column in reversed(columns_of([*chain(*rows)])):
        own, beside = ({number[id(cell)] for cell in each} for each in (column, columns[0]))
        one = not beside or (not own & beside and 0 in own | beside)
        columns[:1] = [column + columns[0]] if one else [column, columns[0]]
    return columns


def _bands(lines: Lines) -> list[Lines]:
    ordered = sorted(lines, key=lambda line: (-round(line.y), line.left))
    return runs_of(ordered, lambda a, b: a.y - b.y < 0.7 * min(a.size, b.size))


def _gathered(lines: Lines, joins: Callable[[Lines, Lines], bool]) -> list[Lines]:
    """The bands in groups. A group takes in the one above it while `joins(upper, lower)`."""
    groups: list[Lines] = []
    for group in _bands(lines):
        while groups and joins(groups[-1], group):
            group = groups.pop() + group
        groups.append(group)
    return groups


def _share_gutter(upper: Lines, lower: Lines) -> bool:
    return upper[-1].y - lower[0].y < 3 * lower[0].size and len(columns_of(upper + lower)) > 1


def _share_columns(upper: Lines, lower: Lines) -> bool:
    most = max(len(columns_of(upper)), len(columns_of(lower)))
    heading = lower[0].size > 1.1 * max(line.size for line in upper)
    kept = 1 < most <= len(columns_of(upper + lower))
    return kept and not heading and _share_gutter(upper, lower)


def _in_order(lines: Lines, rules: Rules) -> Iterator[Row]:
    for region in _gathered(lines, _share_gutter):
        for column in (columns := _text_columns(region)):
            yield from _in_order(column, rules)
        for part in [] if columns else _gathered(region, _share_columns):
            yield from _table(part, rules)


def _text_columns(region: Lines) -> list[Lines]:
    """The region in parts that are read one after the other, or none if it may be a table."""
    for left, right in pairwise(columns_of(region)):
        edge, few = max(line.right for line in left), min(left, right, key=len)
        drawn = _sides(sorted(region, key=lambda line: line.order), edge)
        others = {round(n.y) + off for n in {*region} - {*few} for off in range(-2, 3)}
        offset = len(few) > 2 and sum(round(line.y) in others for line in few) < 0.7 * len(few)
        prose = _is_prose(left), _is_prose(right)
        # Most programs draw column after column. Some draw across them, as they would a table.
        if len(drawn) <= 3 + len(few) // 6 and (any(prose) or offset):
            return drawn
        if 2 * len(drawn) > len(left + right) and all(prose):
            return _sides(sorted(region, key=lambda line: line.left), edge)
    return []


def _sides(lines: Lines, edge: float) -> list[Lines]:
    return [list(side) for _, side in groupby(lines, lambda line: line.left > edge)]


def _is_prose(column: Lines) -> bool:
    return 3 * sum(a.wide and b.continues(a) for a, b in pairwise(column)) >= len(column)


def _table(region: Lines, rules: Rules) -> Iterator[Row]:
    """A table's rows, with any lines above and below it. If in doubt, plain lines."""
    rows = _rows(region, rules)
    divided = [n for n, row in enumerate(rows) if len(columns_of(row)) > 1]
    sure = divided and 2 * len(divided) > divided[-1] - divided[0] and len(_bands(region)) > 1
    for number, row in enumerate(rows):
        if sure and divided[0] <= number <= divided[-1]:
            yield [replace(merged(c, "\n"), table=1 + region[0].order) for c in columns_of(row)]
        else:
            yield from (sorted(band, key=lambda line: line.left) for band in _bands(row))


def _rows(region: Lines, rules: Rules) -> list[Lines]:
    """A band joins the row above it only on a sign that their cells go on."""
    place = {line: n for n, column in enumerate(columns_of(region)) for line in column}
    drawn = sorted(region, key=lambda line: line.order)
    runs = runs_of(drawn, lambda a, b: (place[a], -a.y) < (place[b], -b.y))
    row_by_row = all(min(n.y for n in a) > max(n.y for n in b) for a, b in pairwise(runs))

    def parted(a: TextLine, b: TextLine) -> bool:
        across = (span for y in range(round(b.y), round(a.y)) for span in rules.get(y, ()))
        return any(start < b.left < end for start, end in across)

    steps = [(a[-1], b[0]) for a, b in pairwise(_bands(region))]
    ruled = [step for step in steps if parted(*step)]
    pitch = median([a.y - b.y for a, b in (ruled if 3 * len(ruled) > len(steps) else steps)] or [0])

    def goes_on(upper: Lines, lower: Lines) -> bool:
        above = {place[line]: line for line in upper}
        pairs = [(above[place[line]], line) for line in lower if place[line] in above]
        if parted(upper[-1], lower[0]) or any(
            has_figure([a]) and has_figure([b]) for a, b in pairs
        ):
            return False
        if runs[1:] and row_by_row and min(n.order for n in lower) < max(n.order for n in upper):
            return True  # They were drawn cell by cell.
        gap = (upper[-1].y - lower[0].y) / (em := lower[0].size)
        header = all(n.bold for n in upper + lower) and len(pairs) > 1 and not region[-1].bold
        alone = len(lower) == 1 and (place[lower[0]] > 0 or lower[0].text[0].islower())
        return gap < 1.6 and bool(pairs) and (header or alone or gap < min(0.92 * pitch / em, 1.3))

    return _gathered(region, goes_on)
