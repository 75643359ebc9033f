"""The inputs that a workflow declares, and turning what a user gives into them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from common.document import Document, fold_key
from common.errors import InputError, unknown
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
    if missing := [input for name, input in declared.items() if name not in values]:
        raise InputError(
            "\n".join(
                f"{input.where}: The input '{input.name}' is missing. "
                f"Give it with --input {input.name}=VALUE."
                for input in missing
            )
        )
    return values
