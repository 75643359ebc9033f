"""A rendered template as pieces: the author's own text, and the values that were put into it.

They are kept apart so that each value can be escaped for where it lands: a URL, JSON or a formula.
"""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal, NewType

from common.errors import FrontdeskError

Json = NewType("Json", object)
"""The type of an argument that may be written as YAML or as JSON text."""

_SIGN = "[-−+*×/÷^]"
_NEGATIVE = re.compile(r"[-−]\d[\d.e+-]*")
_POWER = re.compile(r" *(\^|[²³]|\*\* ?\d)")
# It has an operator in it, and is neither a date, a list nor an equation.
_COMPOUND = re.compile(rf"(?!\d+-\d+-\d+$)(?=.*{_SIGN})[-−+]?[\w(.][^,;=]*(?<=[\w)])")


@dataclass(frozen=True)
class Piece:
    value: Any
    origin: Literal["file", "data", "secret"]


Pieces = NewType("Pieces", tuple[Piece, ...])
"""The type of an argument whose kind encodes each value itself, as `url` does."""


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def joined(pieces: Pieces) -> str:
    return "".join(as_text(piece.value) for piece in pieces)


def parse_json(pieces: Pieces) -> Any:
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


def as_operands(pieces: Pieces, *, is_formula: bool) -> Pieces:
    """The pieces with brackets that keep each value one operand: -4 in `{{ x }}^2` is `(-4)^2`.

    In a formula, every value with an operator gets them. In other text, only a negative base does.
    """
    texts = [*(as_text(piece.value) for piece in pieces), ""]
    result, before = [], ""
    for piece, text, after in zip(pieces, texts, texts[1:], strict=False):
        if piece.origin == "data" and is_formula:
            piece = _in_formula(before, piece, after)
        elif piece.origin == "data" and _NEGATIVE.fullmatch(text) and _POWER.match(after):
            piece = Piece(f"({text})", "data")
        result.append(piece)
        before = text.rstrip()[-1:] or before
    return Pieces(tuple(result))


def _in_formula(before: str, piece: Piece, after: str) -> Piece:
    if not (re.match(_SIGN, before) or re.match(rf" *({_SIGN}|[²³!])", after)):
        return piece
    if piece.value is None:
        raise FrontdeskError("A value in the sum is null: add '| default(…)'.")
    text = as_text(piece.value).partition("≈")[0].strip()  # the exact half of a result of calc
    # After another operand, as in `10 {{ change }} + 1`, its sign is the operator.
    if _COMPOUND.fullmatch(text) and not re.match(r"[\d)]", before):
        text = f"({text})"
    return Piece(text, "data")
