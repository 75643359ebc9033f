"""Reading and editing the YAML and JSON files that users write, with the line of every value.

Scalars stay the text that was typed (`no`, `401`, `1.10`), because only the schema knows
which of them are meant as numbers.
"""

import io
import json
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from common.errors import FrontdeskError, InputError
from common.files import MAX_FILE_BYTES, read_text, write_text

MAX_DEPTH = 50
MAX_VALUES = 500_000  # counted with every alias written out

_ADVICE = {
    r"^ *\t": "It has a tab: indent with spaces.",
    r"^```": "Remove the ``` lines around the text.",
    r"^ *//": "A comment starts with #, not //.",
    r"^[ -]*\w+：": "It has a full-width colon: type ':' and a space.",
    r"(^ *|:)[\xa0\u3000]": "It has a no-break or full-width space: type an ordinary one.",
    r"[\[{]{50}": f"The limit of nesting is {MAX_DEPTH} levels.",
    "": "Check the brackets and indents, and put 'single quotes' around text with : # { [ * or \\.",
}

Keys = tuple[str | int, ...]
"""The path from the top of a document to one value, such as `("routes", 2, "name")`."""


class Plain(str):
    """A scalar written without quotes."""

    __slots__ = ()


@dataclass(frozen=True)
class Document:
    """Data from a file, or from a program, in which case there are no lines."""

    data: Any
    source: str = ""
    lines: Mapping[Keys, int] = field(default_factory=dict)

    def where(self, *keys: str | int) -> str:
        """`file:line` of a value, or of the nearest thing around it."""
        if not self.source:
            return ".".join(map(str, keys)) or "top level"
        found = tuple(fold_key(key) if isinstance(key, str) else key for key in keys)
        while found and found not in self.lines:
            found = found[:-1]
        return f"{self.source}:{self.lines.get(found, 1)}"


def fold_key(key: str) -> str:
    """`Not-For` and `not for` both mean `not_for`."""
    return key.strip().casefold().replace("-", "_").replace(" ", "_")


def typed(value: Any) -> Any:
    """The data with its unquoted numbers and booleans converted, for places with no schema."""
    if isinstance(value, Mapping):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, Plain):
        if re.fullmatch(r"true|false|-?\d[\d.e+-]*", value, re.IGNORECASE):
            with suppress(ValueError):
                return json.loads(value.lower())
        return str(value)
    return value


def load(path: Path, limit: int = MAX_FILE_BYTES) -> Document:
    return parse(read_text(path, limit), str(path))


def parse(text: str, source: str) -> Document:
    import yaml

    if source.lower().endswith(".json"):
        # JSON is YAML, but for the way it escapes characters such as emoji.
        text = re.sub(
            r"\\\\|(\\ud[89ab]..\\ud[c-f]..)", _join_surrogates, text.rstrip(), flags=re.I
        )
    # The C parser reads the built-in routes 25 times faster, which start-up depends on.
    builder = _Builder(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)), source)
    try:
        return Document(builder.document(), source, builder.lines)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        # The parser often fails one line after the mistake.
        nearby = "\n".join(text.split("\n", line)[max(line - 2, 0) : line])
        advice = next(fix for cause, fix in _ADVICE.items() if re.search(cause, nearby, re.M))
        raise InputError(f"{source}:{line}: Cannot read this: {error.problem}. {advice}") from error
    except yaml.reader.ReaderError as error:
        raise InputError(f"{source}: It holds a control character. Remove it.") from error


def _join_surrogates(match: re.Match[str]) -> str:
    with suppress(ValueError):
        if match[1]:
            return str(json.loads(f'"{match[1]}"'))
    return match[0]


class _Builder:
    """Builds data from parser events, so that a limit stops the work as soon as it is passed."""

    def __init__(self, events: Iterator[Any], source: str) -> None:
        self.events = events
        self.source = source
        self.lines: dict[Keys, int] = {}
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = 0
        self.deepest = 0

    def document(self) -> Any:
        data = None
        for event in self.events:
            if _kind(event) == "DocumentStart":
                following = self.value(next(self.events), ())
                if data is not None and following is not None:
                    raise self.error(event, "A second document starts here. Remove the '---'.")
                data = following if data is None else data
        return data

    def value(self, event: Any, keys: Keys) -> Any:
        self.lines.setdefault(keys, event.start_mark.line + 1)
        if _kind(event) == "Alias":
            if event.anchor not in self.anchors:
                raise self.error(event, f"Nothing above is named &{event.anchor}. Add quotes.")
            value, size, depth = self.anchors[event.anchor]
            self.count(event, size, len(keys) + depth)
            return value
        before = self.values
        self.count(event, 1, len(keys))
        if _kind(event) == "Scalar":
            self.values += len(event.value) // 100  # so that aliases cannot multiply long texts
            plain = None if event.value in ("", "~", "null") else Plain(event.value)
            value = event.value if event.style else plain
        elif _kind(event) == "SequenceStart":
            items = enumerate(self.until("SequenceEnd"))
            value = [self.value(item, (*keys, index)) for index, item in items]
        else:
            value = self.mapping(keys)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before, self.deepest - len(keys)
        return value

    def mapping(self, keys: Keys) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key in self.until("MappingEnd"):
            if _kind(key) != "Scalar":
                raise self.error(key, "A key must be text. Put quotes around text with {{ or [.")
            if key.value in found:
                raise self.error(key, f"Duplicate key '{key.value}'. Keep one of them.")
            inner = (*keys, fold_key(key.value))
            self.lines[inner] = key.start_mark.line + 1
            found[key.value] = self.value(next(self.events), inner)
        bases = found.get("<<") if isinstance(found.get("<<"), list) else [found.get("<<")]
        if not (bases and all(isinstance(base, dict) for base in bases)):
            return found
        del found["<<"]
        return dict(ChainMap(found, *bases))  # its own keys win, and then the earlier base's

    def until(self, end: str) -> Iterator[Any]:
        while _kind(event := next(self.events)) != end:
            yield event

    def count(self, event: Any, values: int, depth: int) -> None:
        self.values += values
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise self.error(event, f"Nested over the limit of {MAX_DEPTH} levels. Flatten it.")
        if self.values > MAX_VALUES:
            raise self.error(
                event, f"Over the limit of {MAX_VALUES:,} values, aliases included. Use fewer."
            )

    def error(self, event: Any, message: str) -> InputError:
        return InputError(f"{self.source}:{event.start_mark.line + 1}: {message}")


def _kind(event: object) -> str:
    return type(event).__name__.removesuffix("Event")


def set_values(path: Path, keys: Sequence[str], values: Mapping[str, Any]) -> None:
    """Put `values` into the mapping at `keys`. The file and the mapping need not exist yet."""
    from ruamel.yaml.error import YAMLError

    old = read_text(path) if path.exists() else ""
    before = typed(parse(old, str(path)).data)
    try:
        wanted = _updated(before, keys, values)
        if path.suffix.lower() == ".json":
            new = json.dumps(wanted, indent=2, ensure_ascii=False) + "\n"
        else:
            # ruamel lays out afresh whatever it reads, so it gets no more than it must change.
            start, end = _section(old, keys[0]) if isinstance(before, dict) else (0, len(old))
            new = _with_newline(old[:start]) + _edit(old[start:end], keys, values) + old[end:]
        if typed(parse(new, str(path)).data) != wanted or new.count("#") < old.count("#"):
            raise ValueError("other values or comments would change")
    except (YAMLError, ValueError, InputError) as error:
        raise FrontdeskError(
            f"Cannot edit {path} without changing more, so it is untouched. Add this yourself: "
            + json.dumps(_updated(None, keys, values), ensure_ascii=False)[1:-1]
        ) from error
    windows = path.exists() and b"\r" in path.read_bytes()
    write_text(path, new.replace("\n", "\r\n") if windows else new)


def _section(text: str, key: str) -> tuple[int, int]:
    """Where a top-level key stands with its value, or else where it can be added."""
    if not re.search(r"^\w", text, re.MULTILINE):  # all in braces, or all indented
        return 0, len(text)
    own = re.search(rf"^{key} *:.*\n?(?:(?:[ #].*)?\n|[ #].*)*", text, re.MULTILINE | re.IGNORECASE)
    end = len(re.sub(r"(?<=\n)(\.\.\.|---)\s*\Z", "", text))
    return own.span() if own else (end, end)


def _edit(text: str, keys: Sequence[str], values: Mapping[str, Any]) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.util import load_yaml_guess_indent

    yaml, out = YAML(), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, 10_000
    data, indent, offset = load_yaml_guess_indent(text, yaml=yaml)
    yaml.indent(mapping=offset or indent, sequence=indent, offset=offset)
    yaml.dump(_updated(data, keys, values), out)
    comments = _with_newline(text) if data is None else ""  # ruamel drops lone ones
    return comments + out.getvalue()


def _updated(data: Any, keys: Sequence[str], values: Mapping[str, Any]) -> Any:
    if isinstance(data, list):  # the one kind of file that may be a bare list
        data = {"routes": data}
    if not isinstance(data := {} if data is None else data, dict):
        raise ValueError("not a mapping")
    written = {fold_key(str(key)): key for key in data}
    if keys:
        values = {keys[0]: _updated(data.get(written.get(fold_key(keys[0]))), keys[1:], values)}
    for key, value in values.items():
        data[written.get(fold_key(key), key)] = value
    return data


def _with_newline(text: str) -> str:
    return text if text.endswith("\n") or not text else text + "\n"
