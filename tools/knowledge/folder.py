"""Lists the documents in a folder without opening any."""

import hashlib
import json
import os
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from stat import S_ISREG

import common.text
from common.errors import InputError
from tools.knowledge.readers import LIBRARIES, READERS, SAVE_AS

MAX_ENTRIES = 100_000
OTHER_KINDS = "files of kinds that are not read"
_MAX_NAMED = 10


def list_documents(folder: Path) -> tuple[dict[str, str], list[str]]:
    """For each relative path a stamp that changes whenever the file does, and what was skipped."""
    if not os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises if a parent is off limits
        raise InputError(f"There is no folder {folder}. Name the folder that holds the documents.")
    stamps: dict[str, str] = {}
    skipped: list[str] = []
    root, others = folder.resolve(), []
    for count, (name, entry) in enumerate(_walk(root, skipped)):
        if count == MAX_ENTRIES:
            raise InputError(f"{folder} holds over {MAX_ENTRIES:,} files. Name a smaller folder.")
        suffix, legible = Path(name).suffix.lower(), name.encode(errors="replace").decode()
        try:
            is_link = entry.is_symlink()
            if not (suffix in READERS or suffix in SAVE_AS or (is_link and entry.is_dir())):
                if entry.is_file():
                    others.append(legible)
            elif name != legible:
                skipped.append(f"The name of {root / legible} is not UTF-8. Rename it.")
            elif is_link and not Path(os.path.realpath(entry)).is_relative_to(root):
                # Passages are sent to a model, so a link must not bring in files from elsewhere.
                skipped.append(f"{entry.path} links out of the folder. Copy it in instead.")
            elif S_ISREG((status := entry.stat()).st_mode):
                stamps[name] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        except OSError as error:
            skipped.append(f"Cannot read {entry.path}: {error.strerror}.")
    if others:
        more = f" and {len(others) - _MAX_NAMED:,} more" if len(others) > _MAX_NAMED else ""
        named = ", ".join(sorted(others)[:_MAX_NAMED])
        skipped.append(f"{folder} holds {OTHER_KINDS}: {named}{more}.")
    return stamps, skipped


def fingerprint(folder: Path) -> str:
    """Changes whenever the folder's passages may have. It opens no document."""
    stamps = sorted(list_documents(folder)[0].items())
    return hashlib.sha256(json.dumps([code_version(), stamps]).encode()).hexdigest()


@cache
def code_version() -> str:
    """A hash of the code and libraries that index a file. If it changes, all is read anew."""
    sources = [Path(common.text.__file__), *sorted(Path(__file__).parent.rglob("*.py"))]
    specs = map(find_spec, (*LIBRARIES, "markdown_it", "Stemmer"))
    installed = [spec and spec.origin and Path(spec.origin).stat().st_mtime for spec in specs]
    described = b"".join(map(Path.read_bytes, sources)) + repr(installed).encode()
    return hashlib.sha256(described).hexdigest()[:12]


def _walk(root: Path, skipped: list[str]) -> Iterator[tuple[str, os.DirEntry[str]]]:
    waiting = [""]
    while waiting:
        inner = waiting.pop()
        try:
            with os.scandir(root / inner) as entries:
                # Hidden files, and the lock files that Word keeps beside an open document.
                for entry in (e for e in entries if not e.name.startswith((".", "~$"))):
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(f"{inner}{entry.name}/")
                    yield inner + entry.name, entry
        except OSError as error:
            skipped.append(f"Cannot read {root / inner}: {error.strerror}. Check its permissions.")
