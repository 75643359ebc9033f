"""Word files, as they would print with every tracked change accepted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import docx
from docx.oxml import OxmlElement, parse_xml

from tools.knowledge.passages import Block
from tools.knowledge.readers.equations import MATH, equation
from tools.knowledge.readers.tables import MAX_SPAN, Row, table_blocks
from tools.knowledge.readers.typography import guessed_level, lowered, numeral, raised

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

# Word's names for properties, such as `strike` or `numId`, and their values.
Properties = dict[str, str]

# A fallback repeats a text box for old versions of Word, and `rt` is a pronunciation guide.
_HIDDEN = ("}del", "}moveFrom", "}Fallback", "}rt", "Pr")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOL_FONT = dict(zip("-£°±³´¸¹»m", "−≤°±≥×÷≠≈µ", strict=True))
_SHIFTS = {"superscript": raised, "subscript": lowered}


def read(path: Path) -> Iterator[Block]:
    document = docx.Document(str(path))
    return _Document(document).blocks(document.element.body)


def properties_of(properties: Any) -> Properties:
    """The settings in an element such as `rPr`. One that has no value is switched on."""
    if properties is None:
        return {}
    # Tracked changes keep the former properties, which no longer count.
    settings = [*properties, *properties.iterfind(f"{W}numPr/*")]
    return {each.tag.removeprefix(W): each.get(f"{W}val", "1") for each in settings}


def is_on(settings: Properties, *names: str) -> bool:
    return any(settings.get(name, "0") not in ("0", "false", "off") for name in names)


class Styles:
    def __init__(self, styles: Any) -> None:
        self._elements = {s.get(f"{W}styleId"): s for s in styles.iterfind(f"{W}style")}
        self._resolved: dict[str | None, Properties] = {}

    def __getitem__(self, name: str | None) -> Properties:
        if name not in self._resolved:
            self._resolved[name] = {}  # Ends the search if styles are based on each other.
            if (style := self._elements.get(name)) is not None:
                own = properties_of(style)
                inherited = self[own.get("basedOn")] | {"name": own.get("name", "").lower()}
                if heading := re.fullmatch(r"heading ([1-9])", inherited["name"]):
                    inherited["outlineLvl"] = str(int(heading[1]) - 1)
                paragraph, run = (properties_of(style.find(W + tag)) for tag in ("pPr", "rPr"))
                self._resolved[name] = inherited | paragraph | run
        return self._resolved[name]


class Numbers:
    """Word stores no numbers, only lists: they are counted in reading order."""

    def __init__(self, numbering: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists = {n.get(f"{W}numId"): n for n in numbering.iterfind(f"{W}num")}
        self._patterns = {
            each.get(f"{W}abstractNumId"): each for each in numbering.iterfind(f"{W}abstractNum")
        }
        # Lists of one pattern count together, but each may restart the count when it first appears.
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[str, int]] = set()

    def next(self, paragraph: Properties) -> str:
        name = paragraph.get("numId", "")
        if (pattern := self._pattern(name)) is None:
            return ""
        overrides = self._lists[name].findall(f"{W}lvlOverride")
        defined = [*pattern.iterfind(f"{W}lvl"), *self._lists[name].iterfind(f"*/{W}lvl")]
        levels = defaultdict(dict, {int(e.get(f"{W}ilvl")): properties_of(e) for e in defined})
        depth = int(paragraph.get("ilvl", 0))
        counts = self._counts[pattern]
        for override in overrides:
            level = int(override.get(f"{W}ilvl"))
            start = properties_of(override).get("startOverride")
            if start and level <= depth and (name, level) not in self._restarted:
                self._restarted.add((name, level))
                counts[level] = int(start) - (level == depth)
        for level in range(depth + 1):
            counts.setdefault(level, int(levels[level].get("start", 0)) - (level == depth))
        counts[depth] += 1
        for level in [n for n in counts if n > depth and levels[n].get("lvlRestart") != "0"]:
            del counts[level]

        def shown(placeholder: re.Match[str]) -> str:
            level = int(placeholder[1]) - 1
            style = "decimal" if is_on(levels[depth], "isLgl") else levels[level].get("numFmt", "")
            return numeral(counts.get(level, 1), style)

        if levels[depth].get("numFmt") == "bullet":
            return "-"
        return re.sub(r"%([1-9])", shown, levels[depth].get("lvlText", ""))

    def _pattern(self, name: str) -> Any:
        pattern = self._patterns.get(properties_of(self._lists.get(name)).get("abstractNumId"))
        if style := properties_of(pattern).get("numStyleLink"):
            linked = self._lists.get(self._styles[style].get("numId"))
            return self._patterns.get(properties_of(linked).get("abstractNumId"))
        return pattern


def _within(parent: Any, *tags: str) -> Iterator[Any]:
    """The outermost elements of these kinds, through links, content controls and other wrappers."""
    for child in parent.iterchildren("*"):
        if child.tag in tags:
            yield child
        elif not child.tag.endswith(_HIDDEN):
            yield from _within(child, *tags)


class _Document:
    def __init__(self, document: Any) -> None:
        parts = {link.reltype.rpartition("/")[2]: link for link in document.part.rels.values()}

        def part(name: str) -> Any:
            found = parts.get(name)
            return parse_xml(found.target_part.blob) if found else OxmlElement(f"w:{name}")

        self._styles = Styles(part("styles"))
        self._numbers = Numbers(part("numbering"), self._styles)
        self._notes = {
            (f"{note.tag}Reference", note.get(f"{W}id")): note
            for note in [*part("footnotes"), *part("endnotes")]
        }

    def blocks(self, parent: Any) -> Iterator[Block]:
        for element in _within(parent, f"{W}p", f"{W}tbl", f"{W}sdt"):
            if element.tag == f"{W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{W}tbl":
                yield from self._table(element)
            else:
                control = properties_of(element.find(f"*/{W}docPartObj"))
                if control.get("docPartGallery") != "Table of Contents":
                    yield from self.blocks(element)

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        own = properties_of(paragraph.find(f"{W}pPr"))
        style = self._styles[own.get("pStyle")] | own
        if re.fullmatch(r"toc (\d|heading)", style.get("name", "")):
            return
        asides: list[Block] = []
        runs = list(self._runs(paragraph, style, asides))
        text = "".join(
            _SHIFTS.get(shift or "", str)("".join(text for text, _ in same))
            for shift, same in groupby(runs, lambda run: run[1].get("vertAlign"))
        ).strip()
        mark = style | properties_of(paragraph.find(f"{W}pPr/{W}rPr"))
        removed = is_on(mark, "del", "moveFrom", "vanish")
        number = self._numbers.next(style) if text or not removed else ""
        bold = all(is_on(settings, "b") for text, settings in runs if text.strip())
        guessed = guessed_level(text) if bold else 0
        yield Block(text and f"{number} {text}".lstrip(), _level(style) or guessed)
        yield from asides

    def _runs(
        self, parent: Any, style: Properties, asides: list[Block]
    ) -> Iterator[tuple[str, Properties]]:
        """Each visible stretch of text. Footnotes and text boxes go to `asides`."""
        for run in _within(parent, f"{W}r", f"{MATH}oMath"):
            if run.tag == f"{MATH}oMath":
                yield " ".join(equation(run).split()), {}
                continue
            own = properties_of(run.find(f"{W}rPr"))
            settings = style | self._styles[own.get("rStyle")] | own
            if is_on(settings, "vanish", "strike", "dstrike"):
                continue
            for child in run.iterchildren("*"):
                if child.tag == f"{W}ruby":
                    yield from self._runs(child, style, asides)
                elif text := _characters(child):
                    yield text, settings
                elif child.tag != f"{W}rPr":
                    asides.extend(self._aside(child))

    def _aside(self, element: Any) -> Iterator[Block]:
        if (note := self._notes.pop((element.tag, element.get(f"{W}id")), None)) is not None:
            yield Block(f"Note: {self._text(note)}")
        for box in _within(element, f"{W}txbxContent"):
            # A heading in a box does not head the text that follows the box.
            yield from (Block(block.text, header=block.header) for block in self.blocks(box))

    def _table(self, table: Any) -> Iterator[Block]:
        rows = [(row, list(_within(row, f"{W}tc"))) for row in _within(table, f"{W}tr")]
        if all(len(cells) == 1 for _, cells in rows):
            # One column is a frame around text.
            yield from self.blocks(table)
            return
        grid: list[Row] = [[]]
        for row, cells in rows:
            indent = _count(properties_of(row.find(f"{W}trPr")), "gridBefore")
            texts: list[str | None] = [""] * indent
            for cell in cells:
                settings, above = properties_of(cell.find(f"{W}tcPr")), grid[-1][len(texts) :]
                continued = settings.get("vMerge", "restart") != "restart" and above
                texts.append(above[0] if continued else self._text(cell))
                texts += [None] * (_count(settings, "gridSpan") - 1)
            grid.append(texts)
        yield from table_blocks(grid)

    def _text(self, parent: Any) -> str:
        return " ".join(block.text for block in self.blocks(parent)).strip()


def _characters(element: Any) -> str:
    name = element.tag.removeprefix(W)
    if name == "sym":
        known = _SYMBOL_FONT if element.get(f"{W}font") == "Symbol" else {}
        return known.get(chr(int(element.get(f"{W}char", "0"), 16) & 0xFF), " ")
    return element.text or "" if name == "t" else _CHARACTERS.get(name, "")


def _level(style: Properties) -> int:
    """Word counts outline levels from 0, and 9 is body text. Our level 1 is the title."""
    outline = int(style.get("outlineLvl", 9))
    return 1 if style.get("name") == "title" else outline + 2 if outline < 9 else 0


def _count(settings: Properties, name: str) -> int:
    return min(int(settings.get(name, 0)), MAX_SPAN)
