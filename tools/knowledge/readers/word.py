"""Word files, as they would print with every tracked change accepted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from tools.knowledge.passages import Block
from tools.knowledge.readers.equations import MATH, equation
from tools.knowledge.readers.office import Part, R, or_unread
from tools.knowledge.readers.slides import drawing
from tools.knowledge.readers.tables import MAX_SPAN, Row, table_blocks
from tools.knowledge.readers.typography import (
    PICTURES,
    guessed_level,
    in_font,
    linked,
    numeral,
    shifted,
)

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

# Word's names for properties, such as `strike` or `numId`, and their values.
Properties = dict[str, str]

# A fallback repeats a text box for old versions of Word, and `rt` is a pronunciation guide.
_HIDDEN = ("}del", "}moveFrom", "}Fallback", "}rt", "Pr")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(part: Part) -> Iterator[Block]:
    document = _Document(part)
    yield from document.blocks(part.xml)
    yield from document.unread


def properties_of(properties: Any) -> Properties:
    """The settings in an element such as `rPr`. One that has no value is switched on."""
    if properties is None:
        return {}
    # Tracked changes keep the former properties, which no longer count.
    settings = [*properties, *properties.iterfind(f"{W}numPr/*")]
    found = {each.tag.removeprefix(W): each.get(f"{W}val", "1") for each in settings}
    for fonts in properties.iterfind(f"{W}rFonts"):
        if font := fonts.get(f"{W}asciiTheme") or fonts.get(f"{W}ascii") or fonts.get(f"{W}hAnsi"):
            found["font"] = font
    return found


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
        both = [*pattern.iterfind(f"{W}lvl"), *self._lists[name].iterfind(f"*/{W}lvl")]
        defined = {int(each.get(f"{W}ilvl")): each for each in both}
        levels = defaultdict(dict, {level: properties_of(each) for level, each in defined.items()})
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
            font = properties_of(defined[depth].find(f"{W}rPr")).get("font")
            bullet = in_font(levels[depth].get("lvlText", ""), font)
            return bullet if bullet in tuple("✓✔✗✘☐☑☒") else "-"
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
        if child.tag in tags or f"{{*}}{child.tag.rpartition('}')[2]}" in tags:
            yield child
        elif not child.tag.endswith(_HIDDEN):
            yield from _within(child, *tags)


class _Document:
    def __init__(self, part: Part) -> None:
        self.unread: list[Block] = []
        self._part = part
        self._fields: list[str] = []
        self._styles = Styles(part.optional("styles", self.unread))
        self._numbers = Numbers(part.optional("numbering", self.unread), self._styles)
        self._notes = {
            (f"{note.tag}Reference", note.get(f"{W}id")): note
            for kind in ("footnotes", "endnotes")
            for note in part.optional(kind, self.unread)
        }

    def blocks(self, parent: Any) -> Iterator[Block]:
        for element in _within(parent, f"{W}p", f"{W}tbl", f"{W}sdt", f"{W}altChunk"):
            if element.tag == f"{W}p":
                yield from or_unread("a paragraph", self._paragraph(element))
            elif element.tag == f"{W}tbl":
                yield from or_unread("a table", self._table(element))
            elif element.tag == f"{W}altChunk":
                yield from drawing(element, self._part)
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
        text = _joined(runs)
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
            if address := self._address(run):
                settings["link"] = address
            if is_on(settings, "vanish", "strike", "dstrike"):
                continue
            for child in run.iterchildren("*"):
                if child.tag == f"{W}ruby":
                    yield from self._runs(child, style, asides)
                elif text := _characters(child, settings.get("font")):
                    yield text, settings
                elif child.tag != f"{W}rPr":
                    asides.extend(self._aside(child))

    def _address(self, run: Any) -> str:
        """Where a run links to: by an element around it, or by a field that has not yet ended."""
        for mark in run.iterchildren(f"{W}fldChar", f"{W}instrText"):
            if mark.get(f"{W}fldCharType") == "begin":
                self._fields.append("")
            elif mark.get(f"{W}fldCharType") == "end":
                del self._fields[-1:]
            elif self._fields:
                self._fields[-1] += mark.text or ""
        fields = list(self._fields)
        for link in run.iterancestors(f"{W}hyperlink", f"{W}fldSimple"):
            # A note has relationships of its own.
            kind = run.getroottree().getroot().tag.removeprefix(W)
            part = self._part if kind == "document" else self._part.related(kind)
            if address := part.address(link.get(f"{R}id")):
                return "#".join(filter(None, (address, link.get(f"{W}anchor"))))
            fields.append(link.get(f"{W}instr", ""))
        found = re.search(r'HYPERLINK\s+(?:"([^"]+)|([^\s"\\]+))', " ".join(fields))
        return found[1] or found[2] if found else ""

    def _aside(self, element: Any) -> Iterator[Block]:
        if (note := self._notes.pop((element.tag, element.get(f"{W}id")), None)) is not None:
            yield Block(f"Note: {self._text(note)}")
        kinds = ("{*}chart", "{*}relIds", "{*}pic", "{*}OLEObject")
        for inner in _within(element, f"{W}txbxContent", *kinds):
            if inner.tag == f"{W}txbxContent":
                # A heading in a box does not head the text that follows the box.
                yield from (replace(block, level=0) for block in self.blocks(inner))
            else:
                yield from drawing(inner, self._part)
        if element.tag == f"{W}pict" and element.find(".//{*}imagedata") is not None:
            yield Block("", unread=PICTURES)  # as Word wrote them before 2007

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
        blocks = list(self.blocks(parent))
        self.unread += [block for block in blocks if block.unread]
        return " ".join(block.text for block in blocks).strip()


def _characters(element: Any, font: str | None) -> str:
    name = element.tag.removeprefix(W)
    if name == "sym":
        symbol = in_font(chr(int(element.get(f"{W}char", "20"), 16)), element.get(f"{W}font"))
        return re.sub("[\uf000-\uf0ff]", "�", symbol)
    if (box := element.find(f"{W}ffData/{W}checkBox")) is not None:
        state = properties_of(box)
        return "☑" if is_on(state, "checked" if "checked" in state else "default") else "☐"
    if (menu := element.find(f"{W}ffData/{W}ddList")) is not None:
        entries = [entry.get(f"{W}val", "") for entry in menu.iterfind(f"{W}listEntry")] or [""]
        return str(entries[int(properties_of(menu).get("result", 0))])
    return in_font(element.text or "", font) if name == "t" else _CHARACTERS.get(name, "")


def _joined(runs: list[tuple[str, Properties]]) -> str:
    """A paragraph's text. What is a point or more off the rest is a superscript or subscript."""

    def height(settings: Properties) -> float:
        value = settings.get("position", "0")  # In half-points, unless it has a unit.
        return float(value.removesuffix("pt")) / (1 if value.endswith("pt") else 2)

    def position(run: tuple[str, Properties]) -> str | None:
        rise = height(run[1]) - baseline
        if abs(rise) < 1:
            return run[1].get("vertAlign")
        return "superscript" if rise > 0 else "subscript"

    baseline = min((height(each) for text, each in runs if text.strip()), key=abs, default=0)
    pieces = []
    for link, same in groupby(runs, lambda run: run[1].get("link", "")):
        texts = (shifted("".join(text for text, _ in on), at) for at, on in groupby(same, position))
        pieces.append(linked("".join(texts), link))
    return "".join(pieces).strip()


def _level(style: Properties) -> int:
    """Word counts outline levels from 0, and 9 is body text. Our level 1 is the title."""
    outline = int(style.get("outlineLvl", 9))
    return 1 if style.get("name") == "title" else outline + 2 if outline < 9 else 0


def _count(settings: Properties, name: str) -> int:
    return min(int(settings.get(name, 0)), MAX_SPAN)
