"""Read-only tools that list, read and search the files of one folder."""

import os
import re
import time
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from common.errors import FrontdeskError, InputError
from common.files import read_text
from tools.definition import Tool, ToolError, tool

MAX_OUTPUT_CHARS = 15_000
MAX_LINE_CHARS = 2_000
MAX_ENTRIES = 300
MAX_MATCHES = 100
MAX_SEARCH_SECONDS = 10.0

_NOT_SEARCHED = {"node_modules", "__pycache__", "venv"}
_CONTEXT_CHARS = 100


def file_tools(folder: Path) -> list[Tool]:
    """`list_files`, `read_file` and `search_files`, none of which can see outside `folder`."""
    root = Path(os.path.realpath(folder.expanduser()))
    if not os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises if it lacks permission
        raise InputError(f"{folder} is not a folder. Check the path.")

    @tool
    def list_files(path: str = ".") -> str:
        """List one folder of the user's project. Names that end in / are folders."""
        return _list(root, _locate(root, path))

    @tool
    def read_file(path: str, start_line: int = 1) -> str:
        """Read a text file of the user's project, with line numbers."""
        return _page(_lines(_locate(root, path)), max(start_line, 1))

    @tool
    def search_files(text: str, path: str = ".", glob: str = "*") -> str:
        """Find plain text, in any letter case, in the project's files. `glob` is like *.py."""
        if not text:
            raise ToolError("Give some text to search for.")
        return _search(root, _locate(root, path), text, glob)

    return [list_files, read_file, search_files]


def _locate(root: Path, name: str) -> Path:
    """The real path, with every link followed, if it is one that the tools may see."""
    try:
        target = (root / name).resolve()
        parts = target.parts[len(root.parts) :]
        # What a tool reads is sent to the model's service, and .env or .git/config may hold keys.
        if not target.is_relative_to(root) or any(part.startswith(".") for part in parts):
            raise ToolError(f"{name} is hidden, or outside the folder that the user shared.")
        target.stat()
    except (OSError, ValueError, RuntimeError) as error:
        raise ToolError(f"Cannot find {name}. Use list_files to see what there is.") from error
    return target


def _list(root: Path, folder: Path) -> str:
    try:
        with os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if not entry.name.startswith("."))
    except OSError as error:
        raise ToolError(f"Cannot list {folder.relative_to(root)}: {error.strerror}.") from error
    lines = []
    for name in names[:MAX_ENTRIES]:
        try:
            target = _locate(root, str(folder / name))
        except ToolError:
            lines.append(f"{name} (cannot be read)")
        else:
            lines.append(f"{name}/" if target.is_dir() else f"{name} ({target.stat().st_size:,} B)")
    if len(names) > MAX_ENTRIES:
        lines.append(f"[Cut: the first {MAX_ENTRIES} of {len(names):,} names.]")
    return "\n".join(lines) or "The folder is empty."


def _lines(file: Path) -> list[str]:
    # Opening a named pipe or a device could wait for ever.
    if not file.is_file():
        raise ToolError(f"{file.name} is not an ordinary file. For a folder, use list_files.")
    try:
        text = read_text(file)
    except InputError as error:
        raise ToolError(str(error).replace(str(file), file.name)) from error
    if "\0" in text:
        raise ToolError(f"{file.name} is a binary file, not text.")
    return text.removesuffix("\n").split("\n") if text else []


def _page(lines: list[str], start: int) -> str:
    shown, size = [], 0
    for number in range(start, len(lines) + 1):
        if size > MAX_OUTPUT_CHARS:
            shown.append(f"[Cut: there are {len(lines):,} lines. Go on at start_line={number}.]")
            break
        shown.append(f"{number}: {_excerpt(lines[number - 1], 0, MAX_LINE_CHARS)}")
        size += len(shown[-1]) + 1
    return "\n".join(shown) or f"The file has {len(lines):,} lines."


def _search(root: Path, start: Path, text: str, glob: str) -> str:
    wanted = re.compile(re.escape(text), re.IGNORECASE)
    deadline = time.monotonic() + MAX_SEARCH_SECONDS
    found: list[str] = []
    notes, skipped = [], 0
    for file in _walk(start):
        if len(found) >= MAX_MATCHES or time.monotonic() > deadline:
            notes.append("[Cut: not every file was searched. Narrow the path, glob or text.]")
            break
        name = file.relative_to(root).as_posix()
        if not _fits(name, glob):
            continue
        try:
            lines = _lines(_locate(root, name))
        except FrontdeskError:
            skipped += 1
        else:
            found += islice(_matches(name, lines, wanted), MAX_MATCHES + 1 - len(found))
    if len(found) > MAX_MATCHES:
        notes = [f"[Cut: the first {MAX_MATCHES} matches. Narrow the path, glob or text.]"]
    if skipped:
        notes.append(f"[Skipped {skipped:,} file(s): not text, too large or out of reach.]")
    return "\n".join((found[:MAX_MATCHES] or ["No matches."]) + notes)


def _fits(name: str, glob: str) -> bool:
    """By the whole path or by the file's name. `**/` may stand for no folder at all."""
    flat = glob.replace("**/", "")
    return fnmatch(name, glob) or fnmatch(name, flat) or fnmatch(Path(name).name, flat)


def _matches(name: str, lines: list[str], wanted: re.Pattern[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if match := wanted.search(line):
            start = max(match.start() - _CONTEXT_CHARS // 2, 0)
            yield f"{name}:{number}: {_excerpt(line, start, _CONTEXT_CHARS + 20).strip()}"


def _walk(start: Path) -> Iterator[Path]:
    """Links to folders are not followed, so the walk can neither leave nor loop."""
    if not start.is_dir():
        yield start
    for folder, folders, files in os.walk(start):
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in _NOT_SEARCHED)
        yield from (Path(folder, name) for name in sorted(files) if not name.startswith("."))


def _excerpt(line: str, start: int, length: int) -> str:
    end = start + length
    return ("…" if start else "") + line[start:end] + ("…" if len(line) > end else "")
