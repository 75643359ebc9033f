"""The inputs that a workflow declares, and reading them from arguments or from a query."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from common.config import Document, fold_key
from common.errors import InputError
from common.names import unknown
from common.schema import bind
from workflows.templates.pieces import as_text

MAX_INPUT_CHARS = 1_000_000

Type = Literal["string", "number", "integer", "boolean", "json", "path"]

_WANTED = {
    "number": "a number such as 12.5",
    "integer": "a whole number",
    "boolean": "true or false",
    "json": 'JSON, such as ["a", "b"]',
}

_ASSIGNMENT = re.compile(r"""(?<!\S)([\w-]+)=(?:"([^"]*)"|'([^']*)'|“([^”]*)”|(\S+))""")


@dataclass(frozen=True)
class Input:
    name: str
    where: str
    type: Type = "string"
    required: bool = True
    default: Any = None
    description: str = ""

    def convert(self, value: Any, folder: Path = Path()) -> Any:
        """The value, in this input's type. A path starts from `folder`."""
        if len(text := as_text(str(value) if isinstance(value, Path) else value)) > MAX_INPUT_CHARS:
            raise InputError(f"'{self.name}' is over the limit of {MAX_INPUT_CHARS:,} characters.")
        try:
            match self.type:
                case "number" if not text.strip().lstrip("+-").isdigit():
                    return bind(float, Document(text))
                case "number" | "integer":
                    return int(text)
                case "boolean":
                    return bind(bool, Document(text))
                case "json":
                    return json.loads(text, parse_constant=int)  # which refuses NaN
                case "path":
                    return str((folder / Path(text).expanduser()).absolute())
        except (InputError, ValueError, RuntimeError) as error:
            wanted = _WANTED.get(self.type, "a path")
            raise InputError(f"'{self.name}' must be {wanted}, not '{text[:60]}'.") from error
        return text


def find_input(declared: Mapping[str, Input], name: str) -> Input | None:
    """An input by its name, in any letter case."""
    alike = (input for input in declared.values() if fold_key(input.name) == fold_key(name))
    return declared.get(name) or next(alike, None)


def convert(declared: Mapping[str, Input], given: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name, value in given.items():
        if not (input := find_input(declared, name)):
            raise InputError(unknown("input", name, declared))
        values[input.name] = input.convert(value)
    return values


def resolve(declared: Mapping[str, Input], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every input's value. One that is optional and has no default is None."""
    values = {name: input.default for name, input in declared.items() if not input.required}
    values |= convert(declared, given)
    missing = [
        f"{input.where}: The input '{name}' is missing. Give it with --input {name}=VALUE."
        for name, input in declared.items()
        if name not in values
    ]
    if missing:
        raise InputError("\n".join(missing))
    return values


def assignments(
    text: str, inputs: Mapping[str, Input], *, addressed: bool
) -> tuple[dict[str, str], str]:
    """The inputs that a query gives as `name=value`, and the rest of its text.

    A value without quotes runs on to the next name, unless another input needs those words.
    `addressed` means that the user chose this workflow, and the router did not.
    """
    found = [(m, input) for m in _ASSIGNMENT.finditer(text) if (input := _named(m[1], inputs))]
    starts = [*(match.start() for match, _ in found), len(text)]
    given, rest = {}, [text[: starts[0]]]
    has_its_text = addressed and rest[0].strip()
    words_are_needed = text_input(inputs, [i.name for _, i in found]) and not has_its_text
    for (match, input), end in zip(found, starts[1:], strict=True):
        value, following = match[match.lastindex or 0], text[match.end() : end]
        is_figure = input.type in ("number", "integer", "boolean")
        if match[5] and not words_are_needed and (not is_figure or following.strip()[:1].isdigit()):
            value, following = (value + following).strip(), ""
        given[input.name] = value.rstrip(",，") if match[5] and end < len(text) else value
        rest.append(following)
    return given, "".join(rest).strip()


def text_input(inputs: Mapping[str, Input], given: Collection[str]) -> Input | None:
    """The input that a query's other words stand for: `query`, or the only required one."""
    required = [input for input in inputs.values() if input.required]
    input = inputs.get("query") or (required[0] if len(required) == 1 else None)
    return None if input is None or input.name in given else input


def _named(name: str, inputs: Mapping[str, Input]) -> Input | None:
    """The input of that name, or None: `x=1` may be plain text. A likely typo is an error."""
    input = find_input(inputs, name)
    if not input and get_close_matches(name.casefold(), map(str.casefold, inputs), cutoff=0.75):
        raise InputError(unknown("input", name, inputs))
    return input
