"""Plain text, whose headings are guessed, and Markdown, kept as typed but for hidden parts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt

from common.errors import InputError
from common.files import read_text
from tools.knowledge.passages import Block
from tools.knowledge.readers.typography import GUESSED_LEVEL, ends_sentence, guessed_level

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n\w[\w-]*:.*?\n---[ \t]*\n", re.DOTALL)
_EMBEDDED_FILE = re.compile(r"data:[\w/+.;=-]{1,80};base64,(?:[\w+/=%]|\n(?=[\w+/=]{40}))+", re.A)
# Code comes first, so that what it holds is passed over.
_CODE_OR_HIDDEN = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`{1,9}).{1,2000}?(?P=ticks))"
    r"|<!--.{0,2000}?-->|(?<!~)~~[^\s~][^~]*~~|<(?P<tag>s|del|strike)>.{0,2000}?</(?P=tag)>"
    r"|^ *(?:[-*+]|\d+\.) +\[[^]\n]*\]\(#[^)\n]*\)$",  # An entry in a table of contents.
    re.DOTALL | re.MULTILINE,
)


def read(path: Path) -> Iterable[Block]:
    text = text_of(path)
    if re.search(r"(?m)^#{1,6} \S|\S\n[=-]{3,}$", text):
        return read_markdown(path)
    return with_guessed_headings(map(Block, text.split("\n")))


def read_markdown(path: Path) -> Iterator[Block]:
    text = _EMBEDDED_FILE.sub("", _FRONT_MATTER.sub("", text_of(path)))
    # Chinese is often typed without the space that Markdown wants after the #.
    text = re.sub(r"(?m)^(#{1,6})\u3000?(?=[\u3400-\u9fff])", r"\1 ", text)
    lines = text.split("\n")
    tokens = MarkdownIt().enable("table").disable("inline").parse(text)
    done = 0
    for number, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        first, last = token.map
        if first > done:
            yield Block("\n".join(lines[done:first]))
        done, source = last, "\n".join(lines[first:last])
        # A rule typed straight under a sentence would make that sentence a heading.
        if token.type == "heading_open" and not re.search(r"[.。]\n *-+$", source):
            yield Block(_visible(tokens[number + 1].content).strip("*_ "), int(token.tag[1]))
        elif bold := re.fullmatch(r"\*\*([^*\n]{1,80}?)[:：]?\*\*[:：]?\s*", source):
            yield Block(_visible(bold[1]), GUESSED_LEVEL)
        elif token.type == "table_open":
            header = _visible("\n".join(lines[first : first + 2]))
            carried = header
            for row in header, *map(_visible, lines[first + 2 : last]):
                # Markdown cannot merge cells, so a bold cell on its own names a section.
                section = re.fullmatch(r"[|\s]*\*\*[^|*]+\*\*[|\s]*", row)
                yield Block(row, header=header if section else carried)
                carried = f"{header}\n{row}" if section else carried
        elif token.type == "html_block" and source.startswith("<!--"):
            yield Block(source.partition("-->")[2])
        else:
            yield Block(source if token.tag == "code" else _visible(source))
    yield Block("\n".join(lines[done:]))


def text_of(path: Path) -> str:
    if "\0" in (text := read_text(path)):
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    # Text pasted from a web page brings no-break spaces, which would hide its headings.
    return "\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n"))


def with_guessed_headings(lines: Iterable[Block]) -> Iterator[Block]:
    """Without markup, a heading is a short line that stands between sentences."""
    previous = ""
    for line in lines:
        title = line.text.strip().rstrip(":：")
        between = not previous.strip() or ends_sentence(previous)
        level = guessed_level(title) if between and not line.header else 0
        yield replace(line, text=title, level=level) if level else line
        previous = line.text


def _visible(source: str) -> str:
    return _CODE_OR_HIDDEN.sub(lambda found: found["code"] or "", source)
