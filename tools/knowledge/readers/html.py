"""Web pages, less their navigation and whatever a browser would not show. No script is run."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, groupby
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from w3lib.encoding import html_to_unicode

from common.errors import InputError
from common.files import MAX_FILE_BYTES
from tools.knowledge.passages import Block
from tools.knowledge.readers.tables import MAX_SPAN, Row, table_blocks
from tools.knowledge.readers.typography import guessed_level, lowered, numeral, raised

_HIDDEN = """script, style, template, noscript, iframe, svg, select, annotation, rt, rp,
    s, del, strike, [hidden]:not([hidden=until-found]), dialog:not([open]),
    nav, [role=navigation], [role=banner], [role=contentinfo], [role=search],
    footer:not(article *, section *, main *, blockquote *), a.headerlink, div.toc, div#toc,
    sup > a[href^='#'], a[href^='#'] > sup"""
_HIDING = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|text-decoration[\w\s:-]{1,40}line-through", re.I
)
_BLOCKS = set(
    """address article aside blockquote body button caption center dd details div dl dt fieldset
    figcaption figure footer form header hr li main p section summary tbody td tfoot th thead tr
    ul""".split()  # noqa: SIM905
)
_NUMERALS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_MATH = {"mfrac": "/", "msup": "^", "msub": "_"}
_NESTING = re.compile(r"<(/?)(?:div|span|section|blockquote|[uo]l|table|font|b|i)[\s>]", re.I)
_MAX_OPEN_TAGS = 3000
_MAX_STYLE_RULES = 500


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
    for node in _hidden_nodes(page):
        # A page that is hidden whole is waiting for its script to show it.
        if node.tag not in ("html", "body"):
            node.decompose(recursive=False)
    yield from _blocks(page.body)


def _hidden_nodes(page: LexborHTMLParser) -> list[LexborNode]:
    nodes = page.css(_HIDDEN)
    nodes += [n for n in page.css("[style]") if _HIDING.search(n.attributes["style"] or "")]
    # An entry in a table of contents is nothing but a link within the page.
    for link in page.css("li > a[href^='#']:first-child"):
        if link.parent and not link.parent.text(deep=False).strip():
            nodes.append(link)
    for selector in list(_hiding_selectors(page))[:_MAX_STYLE_RULES]:
        with suppress(SelectolaxError):
            nodes += page.css(selector)
    return list({node.mem_id: node for node in nodes}.values())


def _hiding_selectors(page: LexborHTMLParser) -> Iterator[str]:
    """Rules within `@media` hold only for some readers, so they hide nothing here."""
    for sheet in page.css("style:not([media*=print])"):
        depth, selector, before = 0, "", ""
        for piece in re.split(r"([{}])", re.sub(r"(?s)/\*.*?(\*/|$)", "", sheet.text())):
            if piece == "{":
                depth, selector = depth + 1, before.rpartition(";")[2].strip()
            elif piece == "}":
                depth -= 1
                if not depth and _HIDING.search(before):
                    yield selector
            before = piece


def _blocks(parent: LexborNode) -> Iterator[Block]:
    for inline, run in groupby(_content(parent), lambda item: isinstance(item, str)):
        if not inline:
            yield from (item for item in run if isinstance(item, Block))
        elif text := re.sub(r" *\n *", "\n", re.sub(" +", " ", "".join(map(str, run)))).strip():
            yield Block(text)


def _content(parent: LexborNode) -> Iterator[str | Block]:
    """Text that flows along a line, and blocks that interrupt it."""
    for node in parent.iter(include_text=True):
        tag = node.tag or ""
        if tag == "-text":
            yield re.sub(r"\s+", " ", node.text_content or "")
        elif tag == "br":
            yield "\n"
        elif tag in ("sup", "sub"):
            yield (raised if tag == "sup" else lowered)(_text(node))
        elif tag in _MATH:
            parts = [_text(part) for part in node.iter()]
            yield _MATH[tag].join(part if part.isalnum() else f"({part})" for part in parts) + " "
        elif level := _level(node):
            yield Block(_text(node), level)
        elif tag == "pre":
            yield Block(node.text().strip("\n"))
        elif tag == "ol":
            yield from _numbered(node)
        elif tag == "table":
            yield from _table(node)
        elif tag in _BLOCKS:
            yield from list(_blocks(node)) or [Block("")]
        else:
            yield from _content(node)


def _text(node: LexborNode) -> str:
    return " ".join(block.text for block in _blocks(node)).strip()


def _level(node: LexborNode) -> int:
    if heading := re.fullmatch(r"h([1-6])", node.tag or ""):
        return int(heading[1])
    bold = node.css_first("b, strong") if node.tag == "p" else None
    text = bold.text().strip() if bold else None
    return guessed_level(text) if text and text == node.text().strip() else 0


def _numbered(items: LexborNode) -> Iterator[Block]:
    number = _number(items, "start", 1)
    style = _NUMERALS.get(items.attributes.get("type") or "", "")
    for item in items.iter():
        first, *rest = list(_blocks(item)) or [Block("")]
        if item.tag == "li":
            number = _number(item, "value", number)
            first = Block(first.text and f"{numeral(number, style)}. {first.text}", first.level)
            number += 1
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
        for cell in row.iter():
            while column in texts:
                column += 1
            for text in [_text(cell), *[None] * (min(_number(cell, "colspan", 1), MAX_SPAN) - 1)]:
                texts[column] = text
                reaching[column] = number + _number(cell, "rowspan", 1), text
                column += 1
        grid.append([texts.get(column, "") for column in range(max(texts, default=0) + 1)])
    yield from table_blocks(grid)


def _number(node: LexborNode, attribute: str, default: int) -> int:
    value = (node.attributes.get(attribute) or "").strip()
    return int(value) if value.isdecimal() else default
