"""An Office file is a zip of XML parts. Each is parsed on demand, so that one can fail alone."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from lxml import etree

from tools.knowledge.passages import Block

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
TRUE = ("1", "true", "on")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, etree.XMLSyntaxError)

# Strict Open XML has the same elements in other namespaces.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


@dataclass(frozen=True)
class Part:
    """The part without a name stands for the whole file."""

    archive: zipfile.ZipFile
    name: str = ""

    def read(self) -> bytes:
        named = (n for n in self.archive.infolist() if n.filename.lower() == self.name.lower())
        if not (entry := self.archive.NameToInfo.get(self.name) or next(named, None)):
            raise zipfile.BadZipFile(f"{self.name} is missing")
        with self.archive.open(entry) as file:
            # No more is unpacked than the size that the archive claims, which has been checked.
            data = file.read(entry.file_size)
        return _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)

    @cached_property
    def xml(self) -> Any:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(), parser)

    @cached_property
    def _targets(self) -> dict[str, str]:
        """What the part refers to, by each relationship's id and by its type, such as `styles`."""
        folder, name = posixpath.split(self.name)
        try:
            links = Part(self.archive, posixpath.join(folder, "_rels", f"{name}.rels")).xml
        except DAMAGE:
            return {}
        keys = ((e, key) for e in links for key in (e.get("Id"), e.get("Type", "").split("/")[-1]))
        return {key: link.get("Target", "") for link, key in keys}

    def address(self, key: str | None) -> str:
        return self._targets.get(key or "", "")

    def related(self, key: str) -> "Part":
        name = posixpath.join("/", posixpath.dirname(self.name), unquote(self._targets[key]))
        return Part(self.archive, posixpath.normpath(name.replace("\\", "/")).lstrip("/"))

    def optional(self, key: str, unread: list[Block]) -> Any:
        """A related part's XML, or else an empty element. If it is damaged, `unread` is told."""
        try:
            if self.address(key):
                return self.related(key).xml
        except DAMAGE:
            unread.append(Block("", unread=f"its {key}"))
        return etree.Element("missing")


def or_unread(name: str, blocks: Iterable[Block]) -> Iterator[Block]:
    """A generator's blocks. If it fails, the part is named and the rest of the file is read."""
    try:
        yield from blocks
    except Exception:  # noqa: BLE001 - odd XML raises errors of every kind
        yield Block("", unread=name)


def unescaped(text: str) -> str:
    """Office writes a character that XML cannot hold as `_x000D_`."""
    return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text)
