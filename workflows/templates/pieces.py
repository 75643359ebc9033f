"""What a rendering gives: the author's own text, and apart from it the values put into it."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal, NewType

from common.errors import FrontdeskError


@dataclass(frozen=True)
class Piece:
    value: Any
    origin: Literal["file", "data", "secret"]


Pieces = NewType("Pieces", tuple[Piece, ...])
"""The type of an argument whose kind encodes each value itself, as `url` does."""

Json = NewType("Json", object)
"""The type of an argument that may be written as YAML or as JSON text."""


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def joined(pieces: Pieces) -> str:
    return "".join(as_text(piece.value) for piece in pieces)


def parsed_as_json(pieces: Pieces) -> Any:
    """Read JSON text in which no value can close a string or add a field."""
    parts, in_string = [], False
    for piece in pieces:
        if piece.origin == "file":
            parts.append(piece.value)
            in_string ^= re.sub(r"\\.", "", piece.value).count('"') % 2 == 1
        elif in_string:
            parts.append(json.dumps(as_text(piece.value))[1:-1])
        else:
            parts.append(json.dumps(piece.value))
    try:
        return json.loads("".join(parts), strict=False)
    except json.JSONDecodeError as error:
        raise FrontdeskError(
            f"This is not valid JSON: {error.msg}. Write it as 'key: value' lines."
        ) from error
