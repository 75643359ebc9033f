"""Reads Markdown, text, PDF and Word files as headings and text."""

import logging
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from common.errors import FrontdeskError, InputError, missing_extra
from common.files import read_text
from tools.knowledge.passages import Block

MAX_DOCUMENT_BYTES = 200_000_000

# A line that only looks like a heading ranks below every real one.
_GUESSED_LEVEL = 20
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n\w[\w-]*:.*?\n---[ \t]*\n", re.DOTALL)
_SENTENCE_END = tuple(".!?。！？")
_LIST_ITEM = re.compile(r"[-*•·|]|.*[,;，；、]$|.*[:：\t].")

# pypdf reports each flaw that it works around.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_blocks(path: Path) -> list[Block]:
    """A document's content. If it cannot be read, the error names it and says why."""
    try:
        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_DOCUMENT_BYTES:,} bytes. Split it.")
        return list(READERS[path.suffix.lower()](path))
    except FrontdeskError:
        raise
    except ModuleNotFoundError as error:
        raise missing_extra(f"Reading {path}", "documents") from error
    except PermissionError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except Exception as error:
        # The PDF and Word libraries raise errors of every kind on a damaged file.
        raise InputError(
            f"{path} is damaged or locked ({error}). Save a new copy, without a password."
        ) from error


def _markdown(path: Path) -> Iterator[Block]:
    from markdown_it import MarkdownIt

    text = _FRONT_MATTER.sub("", _text_of(path))
    # Chinese is often typed without the space that Markdown wants after the #.
    text = re.sub(r"(?m)^(#{1,6})\u3000?(?=[\u3400-\u9fff])", r"\1 ", text)
    lines = text.split("\n")
    tokens = MarkdownIt().disable("inline").parse(text)
    done = 0
    for number, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        first, last = token.map
        source = "\n".join(lines[first:last])
        # A rule typed straight under a sentence would make that sentence a heading.
        if token.type == "heading_open" and not re.search(r"[.。]\n *-+$", source):
            block = Block(tokens[number + 1].content.strip("*_ "), int(token.tag[1]))
        elif bold := re.fullmatch(r"\*\*([^*\n]{1,80}?)[:：]?\*\*[:：]?\s*", source):
            block = Block(bold[1], _GUESSED_LEVEL)
        elif token.type == "html_block" and source.startswith("<!--"):
            block = Block(source.partition("-->")[2])
        else:
            continue
        yield Block("\n".join(lines[done:first]))
        yield block
        done = last
    yield Block("\n".join(lines[done:]))


def _text(path: Path) -> Iterable[Block]:
    text = _text_of(path)
    if re.search(r"(?m)^#{1,6} \S|\S *\n[=-]{3,} *$", text):
        return _markdown(path)
    return _lines(text)


def _text_of(path: Path) -> str:
    if "\0" in (text := read_text(path)):
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    # Text pasted from a web page brings no-break spaces, which would hide its headings.
    return "\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n"))


def _lines(text: str) -> Iterator[Block]:
    """Without markup, a heading is a short line that stands between sentences."""
    for previous, line in pairwise(["", *text.split("\n")]):
        title = line.strip().rstrip(":：")
        between = not previous.strip() or previous.rstrip().endswith(_SENTENCE_END)
        heading = between and _looks_like_heading(title)
        yield Block(title, _GUESSED_LEVEL) if heading else Block(line)


def _looks_like_heading(line: str) -> bool:
    short = len(line.encode(errors="replace")) <= 48 and len(line.split()) <= 6
    worded = any(map(str.isalpha, line)) and not line[0].islower()
    return short and worded and not line.endswith(_SENTENCE_END) and not _LIST_ITEM.match(line)


def _pdf(path: Path) -> Iterator[Block]:
    from pypdf import PdfReader

    reader = PdfReader(path)
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError(f"{path} is locked. Save a copy without the password.")
    pages = [page.extract_text() for page in reader.pages]
    if not any(page.strip() for page in pages):
        raise InputError(f"{path} has no text, so it may be scanned. Run OCR on it.")
    for number, page in enumerate(pages, 1):
        yield from (replace(block, page=number) for block in _lines(page))


def _word(path: Path) -> Iterator[Block]:
    import docx
    from docx.table import Table

    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{path} unpacks to over {MAX_DOCUMENT_BYTES:,} bytes. Split it.")
    document = docx.Document(str(path))
    levels = {style.style_id: _style_level(style) for style in document.styles}
    empty = True
    # Content controls (w:sdt) wrap the text of many templates.
    for element in document.element.body.xpath("(.|.//w:sdtContent)/*[self::w:p or self::w:tbl]"):
        if element.xpath("ancestor::w:tbl or ancestor::w:p"):
            continue
        if element.tag.endswith("}tbl"):
            block = Block(_table_text(Table(element, document)))
        else:
            block = _word_paragraph(
                element, _outline_level(element) or levels.get(element.style, 0)
            )
        empty = empty and not block.text.strip()
        yield block
    if empty:
        raise InputError(f"{path} has no text, so it may be scanned. Run OCR on it.")


def _style_level(style: Any) -> int:
    if style.name == "Title":
        return 1
    if numbered := re.fullmatch(r"heading (\d)", style.name or "", re.IGNORECASE):
        return int(numbered[1]) + 1
    base = getattr(style, "base_style", None)
    return _outline_level(style.element) or (_style_level(base) if base else 0)


def _outline_level(element: Any) -> int:
    """Word counts these from 0, and 9 is body text. Our level 1 is the title."""
    found = element.xpath("w:pPr/w:outlineLvl[@w:val < 9]/@w:val")
    return int(found[0]) + 2 if found else 0


def _word_paragraph(paragraph: Any, level: int) -> Block:
    # Tracked insertions are read, and tracked deletions are not.
    runs = paragraph.xpath(".//w:r[w:t or w:tab or w:br][not(ancestor::w:del or ancestor::w:pict)]")
    text = "".join(run.text for run in runs)
    bold = all(run.xpath("w:rPr/w:b[not(@w:val='0')]") for run in runs if run.text.strip())
    if not level and bold and _looks_like_heading(text.strip()):
        level = _GUESSED_LEVEL
    return Block(text, level)


def _table_text(table: Any) -> str:
    def cell_text(cell: Any) -> str:
        return " ".join(_word_paragraph(p, 0).text for p in cell._tc.xpath(".//w:p")).strip()

    return "\n".join(" | ".join(map(cell_text, row.cells)) for row in table.rows)


def _unsupported(path: Path) -> Iterable[Block]:
    raise InputError(f"{path} is in a format that is not read. Save it as .docx, .pdf or .md.")


READERS: dict[str, Callable[[Path], Iterable[Block]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _text,
    ".pdf": _pdf,
    ".docx": _word,
    # Their owners would take these for documents too, so they are named, not passed over.
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages", ".wps", ".pptx", ".xlsx"), _unsupported),
}
