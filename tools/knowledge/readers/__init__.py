"""Reads a document as the headings and text that a person sees in it."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from common.callbacks import Warn
from common.errors import FrontdeskError, InputError, missing_extra
from tools.knowledge.passages import Block
from tools.knowledge.readers.typography import PICTURES, legible

MAX_DOCUMENT_BYTES = 200_000_000
# XML takes ten times its size to parse, while pictures are only carried along.
MAX_XML_BYTES = 100_000_000
MAX_TEXT_CHARS = 50_000_000
_MAX_NAMED = 10

# For each kind of file, the function in this package that yields its blocks.
READERS = {
    suffix: reader
    for reader, suffixes in {
        "text:read_markdown": ".md .markdown",
        "text:read": ".txt",
        "html:read": ".html .htm .xhtml",
        "tables:read_csv": ".csv .tsv",
        "pdf:read": ".pdf",
        "word:read": ".docx",
        "excel:read": ".xlsx .xlsm",
        "slides:read": ".pptx",
    }.items()
    for suffix in suffixes.split()
}
# Their readers take the file's main part, whose XML has this root.
_OFFICE = {"word:read": "document", "excel:read": "workbook", "slides:read": "presentation"}
# What the `documents` extra installs.
LIBRARIES = ("lxml", "openpyxl", "pypdfium2", "selectolax", "w3lib", "xlfmt")
# Formats that are not read, and what their own programs can save them as.
SAVE_AS = {
    **dict.fromkeys((".doc", ".docm", ".odt", ".rtf", ".pages", ".wps"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers", ".et"), ".xlsx"),
    **dict.fromkeys((".ppt", ".ppsx", ".odp", ".dps"), ".pptx"),
}


def read_blocks(path: Path, warn: Warn = lambda message: None) -> list[Block]:
    """A document's content. `warn` gets one message that names any parts that were left out.

    If the document yields no text, the error names it and says why.
    """
    suffix = path.suffix.lower()
    if not (reader := READERS.get(suffix)):
        other = SAVE_AS.get(suffix, ".docx, .pdf or .md")
        raise InputError(f"{path} is in a format that is not read. Save it as {other}.")
    try:
        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_DOCUMENT_BYTES:,} bytes. Split it.")
        read = resolve_name(f"{__name__}.{reader}")
        found = _office(path, _OFFICE[reader], read) if reader in _OFFICE else read(path)
        blocks = _collected(path, found)
    except FrontdeskError:
        raise
    except ModuleNotFoundError as error:
        raise missing_extra(f"Reading {path}", "documents") from error
    except (PermissionError, FileNotFoundError) as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check the path and its permissions."
        ) from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to read. Save it as a PDF.") from error
    except Exception as error:
        # The libraries raise errors of every kind, and the file may be sound.
        raise InputError(
            f"{path} cannot be read, and may be damaged ({error}). Save a new copy."
        ) from error
    unread = list(dict.fromkeys(block.unread for block in blocks if block.unread))
    more = f"; and {len(unread) - _MAX_NAMED:,} more" if len(unread) > _MAX_NAMED else ""
    named = "; ".join(unread[:_MAX_NAMED]) + more
    if not any(block.text.strip() for block in blocks):
        if {*unread} - {PICTURES} and reader in _OFFICE:
            raise InputError(f"{path} has no text without {named}. Save a new copy, or a PDF.")
        pictures = reader in ("pdf:read", "word:read", "slides:read")
        advice = ", so it may be scanned. Run OCR on it." if pictures else " to show."
        raise InputError(f"{path} has no text{advice}")
    if unread:
        warn(f"{path} is read without {named}.")
    return [block for block in blocks if not block.unread]


def _office(path: Path, root: str, read: Callable[..., Iterable[Block]]) -> Iterator[Block]:
    from tools.knowledge.readers.office import DAMAGE, Part

    renamed = f"another kind of file under that name. Open it and save it as {path.suffix}."
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
            xml = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
            for some, limit in (parts, MAX_DOCUMENT_BYTES), (xml, MAX_XML_BYTES):
                if sum(part.file_size for part in some) > limit:
                    raise InputError(f"{path} unpacks to over {limit:,} bytes. Split it.")
            package = Part(archive)
            main = package.address("officeDocument") and package.related("officeDocument")
            if not (main and main.name.endswith(".xml") and main.xml.tag.endswith(f"}}{root}")):
                raise InputError(f"{path} is {renamed}")
            for block in read(main):
                yield block
                if "�" in block.text:
                    yield Block("", unread="some symbols, which are given as �")
    except DAMAGE as error:
        # A locked file has the container of the formats before 2007.
        if (data := path.read_bytes()).startswith(b"\xd0\xcf\x11\xe0") and (
            "EncryptedPackage".encode("utf-16-le") in data
        ):
            raise InputError(f"{path} is locked. Save a copy without a password.") from error
        if re.match(rb"\xd0\xcf\x11\xe0|{\\rtf|%PDF|MIME|\W{0,9}<", data):
            raise InputError(f"{path} is {renamed}") from error
        raise InputError(f"{path} is damaged ({error}). Save a new copy.") from error


def _collected(path: Path, blocks: Iterable[Block]) -> list[Block]:
    kept, size = [], 0
    for block in blocks:
        if (size := size + len(block.text)) > MAX_TEXT_CHARS:
            raise InputError(f"{path} holds over {MAX_TEXT_CHARS:,} characters. Split it.")
        kept.append(replace(block, text=legible(block.text), header=legible(block.header)))
    return kept
