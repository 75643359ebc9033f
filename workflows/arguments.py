"""A step's arguments: from what the file says to the typed values that its kind takes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from common.config import Document
from common.errors import FrontdeskError
from common.schema import bind
from workflows.templates.pieces import (
    Json,
    Piece,
    Pieces,
    as_operands,
    as_text,
    joined,
    parsed_as_json,
)
from workflows.templates.template import Template

SUM = "expression"  # the key under which calc and algebra take theirs


@dataclass(frozen=True)
class Argument:
    name: str
    type: Any
    tree: Any  # the file's data, with a `Template` in place of each text that is one
    source: str
    line: int

    @property
    def templates(self) -> list[Template]:
        return list(_templates(self.tree))

    def value(self, scope: Mapping[str, Any]) -> Any:
        """Render each template once. What comes out is data, and is never rendered again."""
        tree = self.tree
        if self.type is Pieces:
            return _pieces(tree, scope)
        if self.type is Json and _is_json_text(tree):
            pieces = _pieces(tree, scope)
            try:
                return parsed_as_json(as_operands(pieces, is_sum=f'"{SUM}"' in joined(pieces)))
            except FrontdeskError as error:
                raise FrontdeskError(f"{self.source}:{self.line}: {error}") from error
        wanted = Any if self.type is Json else self.type
        value = _rendered(tree, scope, _takes_anything(wanted), self.name)
        if value is None:
            return None
        if wanted is str and isinstance(tree, Template):
            value = as_text(value)
        document = Document({self.name: value}, self.source, {(): self.line})
        return bind(wanted, document, self.name)


def _templates(tree: Any) -> Iterator[Template]:
    if isinstance(tree, Template):
        yield tree
    elif isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _templates(branch)


def _rendered(tree: Any, scope: Mapping[str, Any], keeps_types: bool, key: str) -> Any:
    if isinstance(tree, dict):
        return {name: _rendered(item, scope, keeps_types, name) for name, item in tree.items()}
    if isinstance(tree, list):
        return [_rendered(item, scope, keeps_types, key) for item in tree]
    if not isinstance(tree, Template):
        return tree
    if not tree.is_expression:
        return joined(as_operands(tree.render(scope), is_sum=key == SUM))
    value = tree.value(scope)
    return as_text(value) if isinstance(value, bool) and not keeps_types else value


def _pieces(tree: Any, scope: Mapping[str, Any]) -> Pieces:
    return tree.render(scope) if isinstance(tree, Template) else Pieces((Piece(str(tree), "file"),))


def _is_json_text(tree: Any) -> bool:
    text = tree.source if isinstance(tree, Template) else tree
    start = text.lstrip()[:2] if isinstance(text, str) else ""
    return start.startswith(("{", "[")) and start not in ("{{", "{%")


def _takes_anything(hint: Any) -> bool:
    return hint is Any or any(map(_takes_anything, get_args(hint)))
