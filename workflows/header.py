"""The top level of a workflow's file: all that the router needs to know of it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any

from common.document import Document, fold_key, parse
from common.errors import InputError
from common.files import read_text
from common.schema import between, bind
from router.routes import Route

MAX_FILE_BYTES = 2_000_000
BODY = ("inputs", "steps", "output")


@dataclass(frozen=True)
class Header(Route):
    max_parallel: Annotated[int, between(1, 64)] = 8
    # Read later, and named here so that a misspelt one is recognised.
    inputs: Any = None
    steps: Any = None
    output: Any = None

    @property
    def route(self) -> Route | None:
        """A name and a description alone do not ask for queries."""
        if not (self.triggers or self.examples or self.patterns or self.templates or self.skills):
            return None
        return Route(**{field.name: getattr(self, field.name) for field in fields(Route)})


def read_document(path: Path) -> Document:
    return parse(read_text(path, MAX_FILE_BYTES), str(path))


def read_header(document: Document) -> Header:
    if not isinstance(document.data, dict):
        raise InputError(f"{document.where()}: A workflow is 'key: value' lines, with 'steps:'.")
    data = without(document.data, BODY)
    if entry(data, "name") is None:
        data = {**without(data, ["name"]), "name": Path(document.source).stem}
    return bind(Header, replace(document, data=data))


def entry(data: Mapping[str, Any], key: str) -> Any:
    """The value of a key, however the file spells it."""
    return next((value for found, value in data.items() if fold_key(found) == key), None)


def without(data: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if fold_key(key) not in keys}
