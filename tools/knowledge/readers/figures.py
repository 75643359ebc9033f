"""Figures in Office files: a number as its format shows it, and a chart as a table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, zip_longest
from typing import Any

from xlfmt import format_value

from tools.knowledge.passages import Block
from tools.knowledge.readers.office import TRUE
from tools.knowledge.readers.tables import table_blocks

# What xlfmt lacks: a language's tag, Chinese weekdays, noon and escapes, an era's years, and d.m.y.
_LOCAL = re.compile(
    r'"[^"]*"|\\.|\[[^]]*\]|general|a{3,4}|上午/下午|!\.|g*e+(?![+-])|(?<=[]dmyhs])\.(?![0#?])',
    re.I,
)
_SPELLINGS = {"上午/下午": "AM/PM", "!.": "\\.", ".": "\\."}
# A longer chart has a row for each point, because a passage can end only between rows.
_MAX_ACROSS = 12


def formatted(value: str, code: str, date1904: bool) -> str:
    """What is no number, such as `#N/A`, or has a format that fails, comes back as it is."""

    def known(found: re.Match[str]) -> str:
        if (token := found[0].lower()).startswith("[$-"):
            return ""
        if not token.startswith("aaa"):
            era = token.endswith("e") and token[0] in "ge"
            return "yyyy" if era else _SPELLINGS.get(token, found[0])
        day = "六日一二三四五"[(int(float(value)) + 1462 * date1904) % 7]
        return f'"星期{day}"' if len(token) == 4 else f'"周{day}"'

    with suppress(ValueError, ArithmeticError):
        if (plain := _LOCAL.sub(known, code)).lower() in ("", "general"):
            # How Excel rounds these depends on the column's width, so all 15 digits are given.
            return value if value.isdecimal() else f"{float(value):.15g}"
        return str(format_value(float(value), plain, date1904)).strip()
    return value


def chart_tables(chart: Any) -> Iterator[Block]:
    """The figures that a chart of any type draws. Series with the same categories share a table."""
    tables: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for series in chart.xpath("//*[local-name()='ser' or local-name()='series']"):
        if series.get("hidden") in TRUE or series.getparent().tag.rpartition("}")[2][:4] == "filt":
            continue
        name = " ".join(v.text or "" for v in series.iterfind("{*}tx//{*}v")) or "Values"
        data = {child.tag.rpartition("}")[2]: child for child in series}
        if "dataId" in data:  # Newer types, such as the waterfall, keep their data apart.
            apart = chart.find(f".//{{*}}data[@id='{int(data['dataId'].get('val'))}']")
            data = {"cat" if each.get("type") == "cat" else "val": each for each in apart}
        points = {role: _points(each, chart) for role, each in data.items()}
        if not (values := points.get("val") or points.get("yVal")):
            if "val" in data or "yVal" in data:
                raise LookupError("the chart keeps no copy of its figures")
            continue
        labels = points.get("cat") or points.get("xVal") or map(str, range(1, len(values) + 1))
        rows = tables[("x" if "yVal" in data else "Series", *labels)]
        rows.append([name, *values])
        if sizes := points.get("bubbleSize"):
            rows.append([f"{name} (size)", *sizes])
    for header, rows in tables.items():
        down = header[0] == "x" or len(header) > _MAX_ACROSS + 1
        yield from table_blocks(
            zip_longest(header, *rows, fillvalue="") if down else [header, *rows]
        )


def _points(source: Any, chart: Any) -> list[str]:
    """Each point's text. Categories of several levels are joined, outermost first: `2027 Q1`."""
    count = min(max((int(p.get("idx")) + 1 for p in source.iter("{*}pt")), default=0), 1_048_576)
    date1904 = any(e.get("val", "1") in TRUE for e in chart.iterfind("{*}date1904"))
    code = source.findtext(".//{*}formatCode") or "General"
    if source.tag.endswith("}cat") and chart.find(".//{*}dateAx") is not None:
        code = "yyyy-mm-dd" if code == "General" else code
    numeric = next(source.iter("{*}numCache", "{*}numLit", "{*}numDim"), None) is not None
    levels: list[list[str]] = []
    for level in source.findall(".//{*}lvl") or [source]:
        texts = [""] * count
        for point in level.iter("{*}pt"):
            text = point.findtext("{*}v") or point.text or ""
            # The regional short date is stored in its American form.
            own = point.get("formatCode", level.get("formatCode", code))
            own = "yyyy-mm-dd" if own == "m/d/yyyy" else own
            texts[int(point.get("idx"))] = formatted(text, own, date1904) if numeric else text
        # An outer level names only the first point of each group.
        spread: Iterator[str] = accumulate(texts, lambda last, text: text or last)
        levels.insert(0, list(spread) if levels else texts)
    return [" ".join(texts).strip() for texts in zip(*levels, strict=True)]
