"""Turns a document into frozen dataclasses, naming the file and line of each mistake.

It uses the standard library alone, so it loads quickly. A field may be `str`, `int`, `float`,
`bool`, `Path`, `Any`, a `Literal`, `X | None`, `tuple[X, ...]`, `Mapping[str, X]`, a dataclass,
or `Annotated[X, check]`. A check, like a `__post_init__`, rejects by raising `InputError`.
A dataclass that names one field as its `SHORTHAND` may be written as that value alone.
"""

import dataclasses
import math
import os
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from common.config import Document, Keys, fold_key, typed
from common.errors import InputError
from common.names import unknown

T = TypeVar("T")

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_MAX_PROBLEMS = 20


def bind(kind: type[T], document: Document, *keys: str | int) -> T:
    """The document, or its part at `keys`, as a `kind`. One error lists every problem."""
    data = document.data
    for key in keys:
        if isinstance(key, str) and key not in data:
            key = next(found for found in data if fold_key(found) == key)
        data = data[key]
    binder = _Binder(document)
    result: T = binder.convert(kind, data, keys)
    if binder.problems:
        raise InputError("\n".join(binder.problems[:_MAX_PROBLEMS]))
    return result


def between(low: float, high: float = math.inf) -> Callable[[float], None]:
    """A check for `Annotated[float, between(0, 1)]`."""

    def check(value: float) -> None:
        if not low <= value <= high:
            allowed = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
            raise InputError(f"{value:g} is out of range. Use a number {allowed}.")

    return check


class _Binder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.problems: list[str] = []
        self.records: dict[Keys, Collection[str]] = {}  # the keys that each record met may have

    def report(self, keys: Keys, message: object) -> None:
        self.problems.append(f"{self.document.where(*keys)}: {message}")

    def convert(self, kind: Any, value: Any, keys: Keys) -> Any:
        try:
            return self._convert(kind, value, keys)
        except InputError as error:
            self.report(keys, error)
            return None

    def _convert(self, kind: Any, value: Any, keys: Keys) -> Any:
        if kind is str:  # first, for speed: the built-in routes hold thousands
            return _text(value, keys)
        origin, args = get_origin(kind), get_args(kind)
        if origin is Annotated:
            result = self._convert(args[0], value, keys)
            args[1](result)
            return result
        if origin in (Union, UnionType):
            # A section that may be absent can also be switched `off`, or `on` with its defaults.
            if dataclasses.is_dataclass(args[0]) and str(value).casefold() in _BOOLEANS:
                value = {} if _BOOLEANS[str(value).casefold()] else None
            return None if value is None else self._convert(args[0], value, keys)
        if origin is tuple:
            # One item needs no brackets, and an empty row is no item.
            items = enumerate(value if isinstance(value, list | tuple) else [value])
            return tuple(self.convert(args[0], v, (*keys, i)) for i, v in items if v is not None)
        if origin is Mapping:
            pairs = _mapping(value, keys).items()
            return {str(k): self.convert(args[1], v, (*keys, str(k))) for k, v in pairs}
        if origin is Literal:
            if (choice := fold_key(_text(value, keys))) not in args:
                raise InputError(unknown("value", str(value), args))
            return choice
        if dataclasses.is_dataclass(kind):
            return self._record(kind, value, keys)
        return typed(value) if kind is Any else self._scalar(kind, _text(value, keys), keys)

    def _record(self, kind: Any, value: Any, keys: Keys) -> Any:
        hints, required = _fields(kind)
        if hasattr(kind, "SHORTHAND") and not isinstance(value, Mapping):
            value = {kind.SHORTHAND: _text(value, keys)}
        given = _mapping(value, keys, like=next(iter(hints), "key"))
        problems, values = len(self.problems), {}
        self.records[keys] = hints
        for key, item in given.items():
            name = fold_key(str(key))
            if name not in hints:
                self.report((*keys, key), self._unknown_key(str(key), keys))
            elif name in values:
                self.report((*keys, key), f"Duplicate key '{key}'. Keep one of them.")
            elif item is not None:
                values[name] = self.convert(hints[name], item, (*keys, name))
        if len(self.problems) > problems:
            return None
        if missing := [name for name in required if name not in values]:
            raise InputError(f"'{missing[0]}' is missing or empty. Add it.")
        return kind(**values)

    def _unknown_key(self, key: str, keys: Keys) -> str:
        """The message for it. A key that an enclosing record has may be indented too far."""
        message = unknown("key", key, self.records[keys])
        for depth in reversed(range(len(keys))):
            if fold_key(key) in self.records.get(keys[:depth], ()):
                place = f"beside '{keys[depth]}'" if depth else "at the top level"
                return f"{message} If it is meant to stand {place}, indent it less."
        return message

    def _scalar(self, kind: Any, text: str, keys: Keys) -> Any:
        if kind is Path:
            # Relative to the file that names it, wherever the program was started.
            # Path.expanduser would raise for a ~name that is no user's.
            return Path(self.document.source).parent / os.path.expanduser(text)  # noqa: PTH111
        try:
            value = _BOOLEANS[text.strip().casefold()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            value = math.nan
        if isinstance(value, float) and not math.isfinite(value):
            wanted = {bool: "true or false", int: "a whole number", float: "a number such as 0.5"}
            raise InputError(f"{_label(keys)} must be {wanted[kind]}, not '{text}'.")
        return value


@cache
def _fields(kind: Any) -> tuple[dict[str, Any], list[str]]:
    hints = get_type_hints(kind, include_extras=True)
    fields = [field for field in dataclasses.fields(kind) if field.init]
    required = [f.name for f in fields if f.default is f.default_factory is dataclasses.MISSING]
    return {field.name: hints[field.name] for field in fields}, required


def _mapping(value: Any, keys: Keys, like: str = "name") -> Mapping[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise InputError(f"{_label(keys)} must be made of 'key: value' lines, like '{like}: …'.")
    return value


def _text(value: Any, keys: Keys) -> str:
    if value is None or isinstance(value, Mapping | list | tuple):
        raise InputError(
            f"{_label(keys)} must be one value, not a list or a mapping. "
            "If it is meant as text, put quotes around it."
        )
    return str(value)


def _label(keys: Keys) -> str:
    names = [key for key in keys if isinstance(key, str)]
    if keys and isinstance(keys[-1], int):
        return f"An item of '{names[-1]}'" if names else "An item"
    return f"'{names[-1]}'" if names else "The file"
