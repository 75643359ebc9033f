"""Web pages, less their navigation and whatever a browser would not show. No script is run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from common.errors import InputError
from common.files import MAX_FILE_BYTES
from tools.knowledge.passages import Block
from tools.knowledge.readers.css import Style, Styles
from tools.knowledge.readers.tables import MAX_SPAN, Row, table_blocks
from tools.knowledge.readers.typography import (
    GUESSED_LEVEL,
    PICTURES,
    guessed_level,
    in_font,
    linked,
    lowered,
    numeral,
    raised,
)

_HIDDEN = """script, style, template, noscript, iframe, option:not([selected]), annotation, rt, rp,
    s, del, strike, dialog:not([open]),
    nav, [role=navigation], [role=banner], [role=contentinfo], [role=search],
    footer:not(article *, section *, main *, blockquote *), a.headerlink, div.toc, div#toc,
    svg > :not(title), sup > a[href^='#'], a[href^='#'] > sup"""
_BLOCKS = set(
    """address article aside blockquote body button caption center dd details div dl dt fieldset
    figcaption figure footer form header hr li main p section summary tbody td tfoot th thead tr
    ul""".split()  # noqa: SIM905
)
_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
# After a whole number, 1 and 1/2 would read as 11/2 without the space.
_MATH = {
    "mfrac": " {}/{} ",
    "msup": "{}^{} ",
    "msub": "{}_{} ",
    "msubsup": "{}_{}^{} ",
    "mroot": " {}^(1/{}) ",
}
_NESTING = re.compile(r"<(/?)(?:div|span|section|blockquote|[uo]l|table|font|b|i)[\s>]", re.I)
_MAX_OPEN_TAGS = 3000
_ICONS = {"✓": r"-(check|tick)(mark)?\b", "✗": r"-(times|xmark|cross|x)\b"}
_TAB_LEVEL = GUESSED_LEVEL + 1


def read(path: Path) -> Iterator[Block]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
    _, markup = html_to_unicode(None, path.read_bytes())
    # Parsing time is quadratic in the depth, so this is not left to Python's own limit.
    depths = accumulate(-1 if closing else 1 for closing in _NESTING.findall(markup))
    if any(depth > _MAX_OPEN_TAGS for depth in depths):
        raise RecursionError
    page = LexborHTMLParser(markup)
    if page.body is None:
        return
    drawn = page.css_first("svg text")
    _apply_styles(page)
    if drawn or page.css_first("img:not([alt], [title], [aria-label])"):
        yield Block("", unread=PICTURES)
    yield from _blocks(page.body)


def _apply_styles(page: LexborHTMLParser) -> None:
    """Removes what is hidden, and leaves what else the styles say in attributes."""
    styles = Styles(page)
    gone = page.css(_HIDDEN)
    # An entry in a table of contents is nothing but a link within the page.
    for link in page.css("li > a[href^='#']:first-child"):
        if link.parent and not link.parent.text(deep=False).strip():
            gone.append(link)
    # A page that is hidden whole is waiting for its script to show it.
    for node in page.css("body *"):
        style = styles[node]
        struck = "line-through" in style.get("text-decoration", "")
        if style.get("display") == "none":
            gone.append(node)
        elif struck or style.get("visibility") in ("hidden", "collapse"):
            # It keeps its place, so that no cell moves into another column.
            inside = node.traverse(include_text=True)
            gone += [each for each in inside if each.tag in ("-text", "img", "input", "i")]
        if label := styles.labels.get(node.mem_id):
            node.attrs["tab-label"] = label
        parent = node.parent or node
        own_font = style.get("font-family") or node.attributes.get("face")
        if font := own_font or parent.attributes.get("face"):
            node.attrs["face"] = font
        if _has_own_box(style, styles[parent]) and node.tag not in (*_BLOCKS, "sup", "sub"):
            node.insert_before(" ")
            node.insert_after(" ")
        if position := style.get("vertical-align"):
            node.attrs["valign"] = position
    for node in {node.mem_id: node for node in gone}.values():
        node.decompose(recursive=False)


def _has_own_box(style: Style, parent: Style) -> bool:
    """Whether an element stands apart from the text beside it, though no space is between them."""
    is_item = parent.get("display", "").endswith(("flex", "grid"))
    return is_item or style.get("display", "").startswith(("block", "flex", "grid", "table"))


def _blocks(parent: LexborNode) -> Iterator[Block]:
    for inline, run in groupby(_content(parent), lambda item: isinstance(item, str)):
        if not inline:
            yield from (item for item in run if isinstance(item, Block))
        elif text := re.sub(r" *\n *", "\n", re.sub(" +", " ", "".join(map(str, run)))).strip():
            yield Block(text)


def _content(parent: LexborNode) -> Iterator[str | Block]:
    """Text that flows along a line, and blocks that interrupt it."""
    font = parent.attributes.get("face")
    for node in parent.iter(include_text=True):
        if node.is_text_node:
            yield in_font(re.sub(r"\s+", " ", node.text_content or ""), font)
        elif not node.is_element_node:
            continue
        elif (text := _inline(node)) is not None:
            yield text
        elif node.tag in _BLOCKS and (label := node.attributes.get("tab-label")):
            yield from _tab(label, list(_blocks(node)))
        elif level := _level(node):
            yield Block(_text(node), level)
        elif node.tag == "pre":
            yield Block(node.text().strip("\n"))
        elif node.tag in ("ol", "table"):
            yield from (_numbered if node.tag == "ol" else _table)(node)
        elif node.tag in _BLOCKS:
            yield from list(_blocks(node)) or [Block("")]
        elif node.tag == "a":
            yield from _link(list(_content(node)), node.attributes.get("href") or "")
        else:
            yield from _content(node)


def _inline(node: LexborNode) -> str | None:
    """What stands for an element that is more than its text, such as a check box. Or else None."""
    tag, attributes = node.tag or "", node.attributes
    if tag == "br":
        return "\n"
    # Common style sheets put <sup> on the baseline, and then raise it by other means.
    if positions := {tag, attributes.get("valign")} & {"sup", "super", "sub"}:
        return (lowered if "sub" in positions else raised)(_text(node))
    if tag == "msqrt":
        return f"√({_text(node)})"
    if tag in _MATH:
        parts = [_text(part) for part in node.iter()]
        operands = (part if part.isalnum() else f"({part})" for part in parts)
        return _MATH[tag].format(*operands, "", "", "")
    if tag == "input":
        if (kind := (attributes.get("type") or "text").lower()) in ("checkbox", "radio"):
            return "☑ " if "checked" in attributes else "☐ "
        return attributes.get("value") if kind in ("text", "number", "date") else ""
    if tag in ("img", "svg", "i", "span") and not node.text().strip():
        names = (attributes.get(name) for name in ("alt", "aria-label", "title"))
        marks = (m for m, name in _ICONS.items() if re.search(name, attributes.get("class") or ""))
        return f" {name} " if (name := next(filter(None, [*names, *marks]), None)) else None
    return None


def _link(content: list[str | Block], address: str) -> Iterator[str | Block]:
    if all(isinstance(item, str) for item in content):
        yield linked("".join(map(str, content)), address)
    else:
        yield from (*content, linked("link", address).removeprefix("link"))


def _tab(label: str, blocks: list[Block]) -> Iterator[Block]:
    """A tab's label heads its text, and all headings in it, until the tab ends."""
    if not (blocks and blocks[0].level and blocks[0].text == label):
        yield Block(label, _TAB_LEVEL)
    for block in blocks:
        level, closes = (n and n + _TAB_LEVEL for n in (block.level, block.closes))
        yield replace(block, level=level, closes=closes)
    yield Block("", closes=_TAB_LEVEL)


def _text(node: LexborNode) -> str:
    return " ".join(block.text for block in _blocks(node)).strip()


def _level(node: LexborNode) -> int:
    if heading := re.fullmatch(r"h([1-6])", node.tag or ""):
        return int(heading[1])
    bold = node.css_first("b, strong") if node.tag == "p" else None
    text = bold.text().strip() if bold else None
    return guessed_level(text) if text and text == node.text().strip() else 0


def _numbered(items: LexborNode) -> Iterator[Block]:
    step = -1 if "reversed" in items.attributes else 1
    count = sum(item.tag == "li" for item in items.iter())
    number = _number(items, "start", count if step < 0 else 1)
    style = _NUMERALS.get(items.attributes.get("type") or "", "")
    for item in items.iter():
        first, *rest = list(_blocks(item)) or [Block("")]
        if item.tag == "li":
            number = _number(item, "value", number)
            first = Block(first.text and f"{numeral(number, style)}. {first.text}", first.level)
            number += step
        yield from (first, *rest)


def _table(table: LexborNode) -> Iterator[Block]:
    if table.css_first("td table, td h1, td h2, td h3") or not table.css_first("tr > * + *"):
        # Such a table only lays the page out.
        yield from _blocks(table)
        return
    yield from (Block(_text(caption)) for caption in table.css("caption"))
    grid: list[Row] = []
    reaching: dict[int, tuple[int, str | None]] = {}  # By column: to which row, and with what text.
    for number, row in enumerate(table.css("tr")):
        texts = {column: text for column, (last, text) in reaching.items() if last > number}
        column = 0
        for cell in (cell for cell in row.iter() if cell.tag in ("td", "th")):
            while column in texts:
                column += 1
            for text in [_text(cell), *[None] * (min(_number(cell, "colspan", 1), MAX_SPAN) - 1)]:
                texts[column] = text
                reaching[column] = number + (_number(cell, "rowspan", 1) or MAX_SPAN), text
                column += 1
        grid.append([texts.get(column, "") for column in range(max(texts, default=0) + 1)])
    yield from table_blocks(grid)


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = (node.attributes.get(attribute) or "").strip()
    return int(value) if value.removeprefix("-").isdecimal() else default
