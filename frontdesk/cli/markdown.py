"""Draws Markdown while it streams, without dropping any text, and finds the code in it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import ClassVar, cast

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, ListElement, ListItem, Markdown, MarkdownElement, TableElement
from rich.segment import Segment, SegmentLines
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from common.errors import FrontdeskError
from frontdesk.cli import terminal

_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")

_ANY_FENCE = re.compile(r"([\s>]*(?:[-*+] +|\d+[.)] +)?)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_UNCLEAR = "It is unclear where the answer's code ends. It reads:\n"

# With these on, `List<String>`, `a[i](x)`, `\(`, `&amp;` and `>= 5` would not appear as written.
_LOSSY = [
    *("html_block", "html_inline", "link", "image", "reference", "autolink", "escape", "entity"),
    *("lheading", "blockquote"),
]
_PARSER = MarkdownIt("commonmark").enable("table").disable(_LOSSY)
_PARSER_WITHOUT_TABLES = MarkdownIt("commonmark").disable(_LOSSY)

_MARKUP = re.compile(r"(?:```|~~~) *[A-Za-z][\w+#.-]*|\\\||[\s*_#`~|:-]")
_CHINESE = r"\u3000-\u9fff\uff00-\uffef"
# How emphasis is set off, each as the text before it, within it and after it.
_EMPHASIS = {
    "*": (r"(^|[^\d)\s]\s+|^\s+|[(“（：，。])$", r"[^\W\d]", r"$|\s+(?![\d(])|[)”.,;:!?）：，。]"),
    "**": (
        rf"""(^|\s|[(\["'“—{_CHINESE}])$""",
        r"""[^)\]},;"']|["']\w""",
        rf"(?![\w$]|[-(]\d)|[{_CHINESE}]",
    ),
}


class MarkdownStream:
    """Prints each block once it is complete. Until then, its last lines are a live preview."""

    def __init__(self) -> None:
        self._lines: list[str] = []  # of the unfinished block
        self._partial = ""
        self._fence = ""  # the line that opened the code block we are in
        self._printed_any = False

    def feed(self, text: str) -> None:
        *lines, self._partial = (self._partial + terminal.clean(text)).split("\n")
        for line in lines:
            self._add(line)
        terminal.show(self)

    def finish(self) -> None:
        self._add(self._partial)
        self._print_block()
        self._partial = self._fence = ""

    def _add(self, line: str) -> None:
        after_gap = self._lines and not self._lines[-1].strip()
        if after_gap and not self._fence and line[:1].strip():
            self._print_block()
        self._lines.append(line)
        if not self._fence:
            self._fence = line if _FENCE.match(line) else ""
        elif _closes(line, self._fence):
            self._fence = ""

    def _print_block(self) -> None:
        block, self._lines = "\n".join(self._lines), []
        terminal.hide()
        if block.strip():
            if self._printed_any:
                terminal.result()
            terminal.draw(LosslessMarkdown(block))
            self._printed_any = True

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """Only as much as fits the screen, so a long block costs no more than a short one."""
        rows = max(console.height - 2, 1)
        tail = [*self._lines[-rows:], self._partial[-rows * options.max_width :]]
        if self._fence and not any(map(_FENCE.match, tail[:-1])):
            tail.insert(0, self._fence)
        drawn = console.render_lines(LosslessMarkdown("\n".join(tail)), options, pad=False)
        gap: list[list[Segment]] = [[]] if self._printed_any else []
        yield SegmentLines([*gap, *drawn][-rows:], new_lines=True)


def _closes(line: str, opener: str) -> bool:
    marker = _FENCE.match(opener)
    return bool(marker and line.strip().startswith(marker[1]) and len(set(line.strip())) == 1)


class _Code(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        # No padding and no background, so that it can be copied from the screen.
        code = str(self.text).rstrip()
        yield Syntax(code, self.lexer_name, theme="ansi_dark", word_wrap=True)


class _Table(TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class _Item(ListItem):
    """Keeps its own mark: a number may be a year, and a bullet a minus sign."""

    mark = ""

    @classmethod
    def create(cls, markdown: Markdown, token: Token) -> "_Item":
        item = cls()
        item.mark = f" {token.info}{token.markup} "
        return item

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        inner = options.update(width=options.max_width - len(self.mark))
        first, *rest = console.render_lines(self.elements, inner, pad=False) or [[]]
        mark = Segment(self.mark, console.get_style("markdown.item.bullet"))
        indent = Segment(" " * len(self.mark))
        yield SegmentLines([[mark, *first], *([indent, *line] for line in rest)], new_lines=True)


class _List(ListElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from self.items


class LosslessMarkdown(Markdown):
    """Unlike rich's own Markdown, it shows every character that is not markup."""

    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
        "bullet_list_open": _List,
        "ordered_list_open": _List,
        "list_item_open": _Item,
    }

    def __init__(self, text: str) -> None:
        super().__init__("")
        self.markup = text
        self.parsed = _parse(text)
        for block in self.parsed:
            block.children = block.children and list(_keep_text(block))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """What does not survive the layout, such as a table too wide, is shown as it came."""
        drawn = cast(list[Segment], list(super().__rich_console__(console, options)))
        lines = Segment.split_and_crop_lines(drawn, options.max_width, pad=False)
        shown = Counter("".join(segment.text for line in lines for segment in line))
        yield from [Text(self.markup)] if Counter(_MARKUP.sub("", self.markup)) - shown else drawn


def _parse(text: str) -> list[Token]:
    """The text's tokens. In a table row with too many cells, `||` and bars in code are text."""
    lines = text.split("\n")
    if not (misfits := list(_misfit_rows(tokens := _PARSER.parse(text), lines))):
        return tokens
    for n in misfits:
        lines[n] = re.sub(r"`[^`]*`|\|\|", lambda bars: bars[0].replace("|", r"\|"), lines[n])
    tokens = _PARSER.parse("\n".join(lines))
    return _PARSER_WITHOUT_TABLES.parse(text) if any(_misfit_rows(tokens, lines)) else tokens


def _misfit_rows(tokens: list[Token], lines: list[str]) -> Iterator[int]:
    def cells(line: str) -> int:
        return len(escapedSplit(line.strip().removeprefix("|").removesuffix("|")))

    for token in tokens:
        if token.type == "table_open" and token.map:
            rule, end = token.map[0] + 1, token.map[1]
            yield from (n for n in range(rule + 1, end) if cells(lines[n]) != cells(lines[rule]))


def _keep_text(block: Token) -> Iterator[Token]:
    """Keep line breaks, indents, and the marks in `2*3*4` and `__init__`, which are no emphasis."""
    tokens, indents = block.children or [], iter(re.findall(r"\n([ \t]*)", block.content))
    # What each token adds to the text around a mark. Other marks add nothing.
    texts = ["\n" if token.type.endswith("break") else token.content for token in tokens]
    opened, literal = [], set()
    for n, token in enumerate(tokens):
        if token.nesting == 1:
            opened.append(n)
        elif token.nesting == -1:
            start = opened.pop()
            before, after = "".join(texts[max(start - 4, 0) : start]), "".join(texts[n : n + 5])
            if not _is_emphasis(token.markup, before, "".join(texts[start:n]), after):
                literal |= {start, n}
    for n, token in enumerate(tokens):
        if n in literal:
            yield Token("text", "", 0, content=token.markup)
        elif token.type.endswith("break"):
            yield Token("text", "", 0, content="\n" + next(indents, ""))
        else:
            yield token


def _is_emphasis(mark: str, before: str, within: str, after: str) -> bool:
    if mark not in _EMPHASIS:
        return False
    leads, starts, follows = _EMPHASIS[mark]
    line = before[-9:].rpartition("\n")[2]
    return bool(re.search(leads, line) and re.match(starts, within) and re.match(follows, after))


def code_in(text: str) -> str | None:
    """The text of all fenced blocks, or None if there is none."""
    blocks = [
        token for token in MarkdownIt().parse(_with_longer_fences(text)) if token.type == "fence"
    ]
    for block, following in pairwise(blocks):
        # A fence without a language may have opened a block within this one, not closed it.
        in_a_string = any(block.content.count(quotes) % 2 for quotes in ('"""', "'''"))
        may_nest = in_a_string or block.info.strip().casefold() in ("markdown", "md")
        if may_nest and following.markup == block.markup and not following.info:
            raise FrontdeskError(_UNCLEAR + text)
    return "\n".join(block.content for block in blocks).rstrip("\n") if blocks else None


def _with_longer_fences(text: str) -> str:
    """Models nest fences of one length, and Markdown would end the outer with the inner."""
    lines = text.split("\n")
    fences = [(n, found) for n, line in enumerate(lines) if (found := _ANY_FENCE.match(line))]
    opened: list[tuple[int, re.Match[str]]] = []
    has_inner = False
    for n, fence in fences:
        start, outer = opened[0] if opened else (n, fence)
        if not fence[2].startswith(outer[2]) or len(fence[1]) >= len(outer[1]) + 4:
            continue
        if not opened or fence[3].strip():
            has_inner = bool(opened)
            opened.append((n, fence))
        elif opened.pop() and not opened and has_inner:
            longer = outer[2][0] * 20
            lines[start], lines[n] = outer[1] + longer + outer[3], fence[1] + longer
    if opened:
        raise FrontdeskError(_UNCLEAR + text)
    return "\n".join(lines)
