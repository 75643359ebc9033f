"""Saves gates into a file that a person wrote, and leaves every other character as it was."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from common.document import fold_key, parse
from common.errors import FrontdeskError, InputError
from common.files import read_text, write_text
from common.schema import bind
from router.routes import Gates

Edit = tuple[int, int, str]
"""The start and end of some text, and what replaces it."""


def save_gates(path: Path, gates: Gates) -> None:
    """Set `gates` at the top level of a YAML or JSON file, which need not exist yet."""
    before = parse(read_text(path), str(path)).data if path.exists() else None
    raw = path.read_bytes() if path.exists() else b""
    encoding = json.detect_encoding(raw)
    text = raw.decode(encoding)
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    is_json = path.suffix.lower() == ".json" or bool(re.match(r'\s*(\[\s*)?\{\s*"', text))
    for start, end, new in sorted(_edits(text, gates, is_json), reverse=True):
        text = text[:start] + new.replace("\n", newline) + text[end:]
    if not _reads_back(text, path, before, gates):
        raise FrontdeskError(
            f"Cannot add the gates to {path} without changing more, so it is untouched. "
            f"Add this to it yourself: {_pair('gates', gates, is_json)}"
        )
    write_text(path, text if encoding == "utf-8" else f"\ufeff{text}")


def _edits(text: str, gates: Gates, is_json: bool) -> list[Edit]:
    import yaml

    # YAML refuses JSON's escapes for emoji. Only the positions matter here, so blunt them.
    blunted = re.sub(r"(?<=\\u)[dD]", "0", text.rstrip())
    root: Any = yaml.compose(blunted, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    whole = _pair("gates", gates, is_json)
    if root is not None and root.id == "sequence":
        start, end = root.start_mark.index, root.end_mark.index
        if root.flow_style:
            return [(start, start, f'{{{whole}, "routes": '), (end, end, "}")]
        start -= root.start_mark.column
        return [(start, start, f"{whole}\nroutes:\n")]
    if root is None or root.id != "mapping":
        return [_append(text, f"{{{whole}}}" if is_json else whole)]
    if entry := _entry(root, "gates"):
        return _replace(text, *entry, gates, is_json)
    if root.flow_style:
        return [_prepend(text, root, whole)]
    return [_append(text, " " * root.start_mark.column + whole)]


def _replace(text: str, key: Any, old: Any, gates: Gates, is_json: bool) -> list[Edit]:
    if old.id != "mapping" or not old.value:
        return [(key.start_mark.index, old.end_mark.index, _pair("gates", gates, is_json))]
    edits = []
    for name, number in asdict(gates).items():
        if entry := _entry(old, name):
            start, end = entry[1].start_mark.index, entry[1].end_mark.index
            edits.append((start, end, f"{number:g}" if start < end else f" {number:g}"))
        else:
            edits.append(_prepend(text, old, _pair(name, number, is_json)))
    return edits


def _entry(mapping: Any, name: str) -> tuple[Any, Any] | None:
    return next((pair for pair in mapping.value if fold_key(pair[0].value) == name), None)


def _prepend(text: str, mapping: Any, pair: str) -> Edit:
    """Add a first entry to a mapping, laid out like the one that was first."""
    if not mapping.value:
        return mapping.end_mark.index - 1, mapping.end_mark.index - 1, pair
    mark = mapping.value[0][0].start_mark
    indent = text[mark.index - mark.column : mark.index]
    gap = " " if indent.strip() else f"\n{indent}"
    return mark.index, mark.index, pair + ("," if mapping.flow_style else "") + gap


def _append(text: str, line: str) -> Edit:
    """Add a last line, which in YAML must come before a closing `...` or `---`."""
    closing = re.search(r"(?<=[\r\n])(\.\.\.|---)\s*\Z", text)
    end = closing.start() if closing else len(text)
    return end, end, f"{line}\n" if text[:end][-1:] in "\r\n" else f"\n{line}\n"


def _pair(key: str, value: Gates | float, is_json: bool) -> str:
    name = f'"{key}"' if is_json else key
    if isinstance(value, Gates):
        inner = ", ".join(_pair(*item, is_json) for item in asdict(value).items())
        return f"{name}: {{{inner}}}"
    return f"{name}: {value:g}"


def _reads_back(text: str, path: Path, before: Any, gates: Gates) -> bool:
    def rest(data: Any) -> Any:
        if isinstance(data, Mapping):
            return {key: value for key, value in data.items() if fold_key(key) != "gates"}
        return {"routes": data} if data is not None else {}

    try:
        after = parse(text, str(path))
        return rest(after.data) == rest(before) and bind(Gates, after, "gates") == gates
    except InputError:
        return False
